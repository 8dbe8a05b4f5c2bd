"""The one search: the cheapest division of a text into lexicon entries (Viterbi)."""

cimport cython
from cpython.mem cimport PyMem_RawFree
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport INT32_MAX, INT64_MAX

from gensim_hanja._core.keyindex cimport prefetch
from gensim_hanja._core.memory cimport grown
from gensim_hanja._core.script cimport is_hanja

import numpy as np

cdef extern from "Python.h":
    Py_UCS4* PyUnicode_AsUCS4(object text, Py_UCS4* buffer, Py_ssize_t size, int null) except NULL
    bint Py_UNICODE_ISSPACE(Py_UCS4 character) nogil

cdef enum:
    RIVAL_BITS = 8
    MOST_RIVALS = 1 << RIVAL_BITS  # Edges before one place; real lexicons have a few dozen.
    LONGEST_TEXT = 10_000_000
    FETCHED_AHEAD = 6  # Characters.

MAX_LENGTH = LONGEST_TEXT


@cython.final
cdef class Lattice:
    """The working memory of one caller, so that threads share nothing that changes."""

    def __dealloc__(self):
        PyMem_RawFree(self.text)
        PyMem_RawFree(self.edges)

    cdef int clear(self, int32_t length) except -1 nogil:
        """Make room for a new `text`, which the caller then writes."""
        cdef Py_ssize_t size = length + 1, place
        if size > self.text_capacity:
            self.text = <Py_UCS4*> grown(self.text, size * (4 * sizeof(Py_UCS4) + sizeof(Run)))
            self.text_capacity = size
        self.output = self.text + size
        self.ending_at = <int32_t*> self.text + 2 * size
        self.path = self.ending_at + size
        self.runs = <Run*> (self.path + size)
        self.length, self.edge_count, self.text[length] = length, 0, 0
        for place in range(size):
            self.ending_at[place] = -1
        return 0

    cdef int add(
        self, int32_t start, int32_t end, int32_t entry, int32_t word_class, int32_t cost
    ) except -1 nogil:
        if self.edge_count == self.capacity:
            if self.capacity > INT32_MAX // 2:
                raise MemoryError()
            self.capacity = 2 * self.capacity if self.capacity else 8 * self.length + 16
            self.edges = <Edge*> grown(self.edges, self.capacity * sizeof(Edge))
        self.edges[self.edge_count] = Edge(
            total=0, start=start, end=end, entry=entry, cost=cost, word_class=word_class,
            previous=0, same_end=self.ending_at[end],
        )
        self.ending_at[end] = self.edge_count
        self.edge_count += 1
        return 0


@cython.final
cdef class Search:
    """Reads text with a `gensim_hanja.hanja.lexicon.Lexicon`."""

    def __cinit__(self, lexicon):
        lexicon.check()
        self.trie = Trie(lexicon.surface_codes(), lexicon.lengths)
        if not self.trie.is_sorted:
            raise ValueError("the Hanja lexicon is damaged: its entries are out of order")
        self.symbols, self.spellings = lexicon.symbols, lexicon.spellings
        self.lengths, self.offsets = lexicon.lengths, lexicon.offsets()
        self.classes, self.costs = lexicon.classes, lexicon.costs
        self.transitions, self.forms = lexicon.transitions, lexicon.forms
        roles, limits = lexicon.class_of, lexicon.cost_of
        self.token_boundary, self.first_word = roles.token_boundary, roles.first_word
        self.unknown_class, self.written_class = roles.unknown, roles.written_hanja
        self.unknown_cost, self.conversion_cost = limits.unknown, limits.conversion
        self.beam = limits.beam

    def runs(self, str token not None):
        return tuple(self.read_path(self.analyse(token, self.token_boundary), False))

    def spans(self, str token not None):
        return self.read_path(self.analyse(token, self.token_boundary), True)

    def cost(self, str token not None):
        """The cost of the token's best path."""
        return self.analyse(token, self.token_boundary).total

    def noun_length(self, str token not None):
        """Where the token's last noun or other uninflected word ends; 0 if it has none."""
        cdef Lattice lattice = self.analyse(token, self.token_boundary)
        cdef int32_t step
        for step in reversed(range(lattice.path_length)):
            if lattice.edges[lattice.path[step]].word_class >= self.first_word:
                return lattice.edges[lattice.path[step]].end
        return 0

    def pieces(self, str text not None, uint8_t boundary):
        """The best path, as rows of start, end and entry; an unknown character has entry -1."""
        if boundary >= self.transitions.shape[1]:
            raise ValueError(f"the lexicon has no class {boundary}")
        cdef Lattice lattice = self.analyse(text, boundary)
        cdef Edge* edge
        found = np.empty((lattice.path_length, 3), np.int32)
        cdef int32_t[:, ::1] rows = found
        for step in range(lattice.path_length):
            edge = &lattice.edges[lattice.path[step]]
            rows[step, 0], rows[step, 1], rows[step, 2] = edge.start, edge.end, edge.entry
        return found

    cdef Lattice analyse(self, str text, int32_t boundary):
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"cannot read {len(text):,} characters at once, only {MAX_LENGTH:,}")
        cdef Lattice lattice = Lattice.__new__(Lattice)
        lattice.clear(len(text))
        PyUnicode_AsUCS4(text, lattice.text, len(text), 0)
        self.fill(lattice, boundary)
        return lattice

    cdef int fill(self, Lattice lattice, int32_t boundary) except -1 nogil:
        """Lay out every entry that occurs in the text, and find the best path through them."""
        cdef int32_t start, first, ahead
        cdef Py_UCS4 character
        lattice.add(-1, 0, NO_ENTRY, boundary, 0)
        for start in range(min(lattice.length, FETCHED_AHEAD)):
            self.trie.expect(lattice.text[start], lattice.text[start + 1])
        for start in range(lattice.length):
            ahead = min(start + FETCHED_AHEAD, lattice.length - 1)
            self.trie.expect(lattice.text[ahead], lattice.text[ahead + 1])
            character = lattice.text[start]
            if Py_UNICODE_ISSPACE(character) or character == "_":
                lattice.ending_at[start + 1] = lattice.ending_at[start]
                continue
            first = lattice.edge_count
            self._extend(lattice, start, start, 0, False)
            # An edge from each place to the next keeps the lattice connected.
            if is_hanja(character):
                lattice.add(start, start + 1, NO_ENTRY, self.written_class, self.unknown_cost)
            elif lattice.ending_at[start + 1] < first:
                lattice.add(start, start + 1, NO_ENTRY, self.unknown_class, self.unknown_cost)
        self.find_path(lattice)
        return 0

    cdef int _extend(
        self, Lattice lattice, int32_t start, int32_t place, int32_t node, bint written
    ) except -1 nogil:
        """Follow the character at `place` from `node`: a Hanja by each of its sounds."""
        cdef uint32_t character = lattice.text[place]
        cdef Py_ssize_t first, row, earlier
        cdef int32_t child
        if not is_hanja(character):
            return self._visit(lattice, start, place + 1, self.trie.child(node, character), written)
        first = row = self._first_form(character)
        while self._is_form(row, character):
            earlier = first
            while self.forms[earlier, SYLLABLE] != self.forms[row, SYLLABLE]:
                earlier += 1
            if earlier == row:
                child = self.trie.child(node, self.forms[row, SYLLABLE])
                self._visit(lattice, start, place + 1, child, True)
            row += 1
        return 0

    cdef int _visit(
        self, Lattice lattice, int32_t start, int32_t end, int32_t node, bint written
    ) except -1 nogil:
        """Add the entries of `node` as edges, then go deeper."""
        cdef int32_t entry, cost, word_class = -1
        if node == 0:
            return 0
        cdef int32_t first = self.trie.nodes[node].first_key
        if self.trie.nodes[node].key_count:
            prefetch(&self.costs[first])
        for entry in range(first, first + self.trie.nodes[node].key_count):
            if not written:
                if self.classes[entry] != word_class:  # A class's cheapest reading comes first.
                    word_class = self.classes[entry]
                    lattice.add(start, end, entry, word_class, self.costs[entry])
                    prefetch(&self.offsets[entry])
            elif end - start > 1:
                cost = self._written_cost(lattice.text + start, entry)
                if cost >= 0:
                    lattice.add(start, end, entry, self.classes[entry], cost)
        if end < lattice.length:
            self._extend(lattice, start, end, node, written)
        return 0

    cdef int32_t _written_cost(self, const Py_UCS4* text, int32_t entry) noexcept nogil:
        """The cost of reading text in Hanja as this entry; -1 unless it has just those Hanja."""
        cdef uint32_t character, hanja
        cdef Py_ssize_t place, first, row
        cdef bint converts_korean = False
        for place in range(self.lengths[entry]):
            character, hanja = text[place], self.hanja(entry, place)
            if not is_hanja(character):
                if hanja:
                    return -1
            elif hanja != character:
                first = row = self._first_form(character)
                while self._is_form(row, character) and self.forms[row, KOREAN] != hanja:
                    row += 1
                if not self._is_form(row, character):
                    return -1
                converts_korean |= self.forms[first, KOREAN] == character
        return self.costs[entry] + (self.conversion_cost if converts_korean else 0)

    cdef Py_ssize_t _first_form(self, uint32_t character) noexcept nogil:
        cdef Py_ssize_t low = 0, high = self.forms.shape[0], middle
        while low < high:
            middle = (low + high) >> 1
            if self.forms[middle, WRITTEN] < character:
                low = middle + 1
            else:
                high = middle
        return low

    cdef bint _is_form(self, Py_ssize_t row, uint32_t character) noexcept nogil:
        return row < self.forms.shape[0] and self.forms[row, WRITTEN] == character

    cdef void find_path(self, Lattice lattice) noexcept nogil:
        """Fill `lattice.path` by the edges' present costs."""
        cdef Edge* edges = lattice.edges
        cdef Rivals rivals
        rivals.count = 0
        cdef int32_t index, step, start = -1
        for index in range(1, lattice.edge_count):
            if edges[index].start != start:
                start = edges[index].start
                gather(&rivals, self, lattice, start)
            follow(&rivals, &edges[index])
        cdef Edge last = edges[0]
        gather(&rivals, self, lattice, lattice.length)
        follow(&rivals, &last)

        lattice.total = last.total
        lattice.path_length, index = 0, last.previous
        while index:
            lattice.path_length, index = lattice.path_length + 1, edges[index].previous
        index = last.previous
        for step in reversed(range(lattice.path_length)):
            lattice.path[step], index = index, edges[index].previous

    cdef list read_path(self, Lattice lattice, bint with_offsets):
        """The Hanja runs on the path, as strings or as (start, end, string)."""
        cdef list found = []
        cdef Py_ssize_t at
        cdef Run run
        for at in range(self.spell_runs(lattice)):
            run = lattice.runs[at]
            hanja = PyUnicode_FromKindAndData(
                PyUnicode_4BYTE_KIND, lattice.output + run.start, run.end - run.start
            )
            found.append((run.start, run.end, hanja) if with_offsets else hanja)
        return found

    cdef Py_ssize_t spell_runs(self, Lattice lattice) noexcept nogil:
        """Write the path's Hanja to `lattice.output`, note their `runs`, and count those."""
        cdef Edge* edge
        cdef Py_ssize_t step, place, row, count = 0
        cdef uint32_t hanja
        cdef bint divides, after_loose_hanja = False
        for step in range(lattice.path_length):
            edge = &lattice.edges[lattice.path[step]]
            for place in range(edge.start, edge.end):
                if edge.entry != NO_ENTRY:
                    hanja = self.hanja(edge.entry, place - edge.start)
                    divides = self.starts_run(edge.entry, place - edge.start)
                else:  # Written Hanja that make no known word, such as a name, stay together.
                    hanja = lattice.text[place] if is_hanja(lattice.text[place]) else 0
                    divides = not after_loose_hanja
                    if hanja:
                        row = self._first_form(hanja)
                        hanja = self.forms[row, KOREAN] if self._is_form(row, hanja) else hanja
                after_loose_hanja = edge.entry == NO_ENTRY
                if hanja:
                    if divides or not count or place != lattice.runs[count - 1].end:
                        lattice.runs[count].start = place
                        count += 1
                    lattice.output[place], lattice.runs[count - 1].end = hanja, place + 1
        return count


cdef struct Rivals:  # The edges that lead up to one place.
    int32_t count
    int32_t edges[MOST_RIVALS]
    int64_t ranks[MOST_RIVALS]  # The total and, below it, the place here: one minimum finds both.
    const uint8_t* transitions[MOST_RIVALS]  # From the edge's class to each class.


cdef inline void gather(
    Rivals* rivals, Search search, Lattice lattice, int32_t place
) noexcept nogil:
    cdef Edge* edges = lattice.edges
    cdef int64_t best = INT64_MAX
    cdef int32_t index = lattice.ending_at[place]
    cdef bint spaced = edges[index].end != place or place == 0 or place == lattice.length
    while index >= 0:
        best, index = min(best, edges[index].total), edges[index].same_end
    rivals.count, index = 0, lattice.ending_at[place]
    while index >= 0 and rivals.count < MOST_RIVALS:
        rivals.edges[rivals.count] = index
        rivals.ranks[rivals.count] = edges[index].total * MOST_RIVALS + rivals.count
        rivals.transitions[rivals.count] = &search.transitions[spaced, edges[index].word_class, 0]
        rivals.count += edges[index].total <= best + search.beam
        index = edges[index].same_end


cdef inline void follow(const Rivals* rivals, Edge* edge) noexcept nogil:
    cdef int64_t step, best = INT64_MAX
    cdef int32_t rival
    for rival in range(rivals.count):
        step = rivals.transitions[rival][edge.word_class]
        best = min(best, rivals.ranks[rival] + step * MOST_RIVALS)
    edge.total = (best >> RIVAL_BITS) + edge.cost
    edge.previous = rivals.edges[best & (MOST_RIVALS - 1)]
