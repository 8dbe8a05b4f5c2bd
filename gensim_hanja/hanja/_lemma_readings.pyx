"""The ways to read one word, ranked without its context.

The search lays out the pieces. A reading is a path through them that starts with the pieces of the
lemma; whatever comes after is its tail. A linear model ranks the cheapest few.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int16_t

from gensim_hanja._core.keyindex cimport prefetch
from gensim_hanja._core.script cimport is_syllable
from gensim_hanja.hanja._search cimport NO_ENTRY, Edge

import numpy as np

include "_lemma_paths.pxi"

cdef enum:  # As in `lemma_tables`.
    TWIN = 1
    USER = 2
    NOUN = 0
    ADVERB = 3
    AUXILIARY = 4
    DEPENDENT = 5
    NUMBER = 7
    OTHER = 10

cdef enum:
    BEAM = 84  # Eighths of a nat, like every cost. A cost of 1 is a score of -1 to start from.
    MARGIN = 104  # In sixteenths of a nat: what context can make up for.
    USER_BONUS = 1000

MAX_WORD_LENGTH = LONGEST_WORD


@cython.final
@cython.no_gc
cdef class Word:
    """The readings of a word that its context may choose from. It never changes."""

    def starting_with(self, str front not None):
        """Only the readings whose lemma starts so, if there are any; a new `Word` in any case."""
        cdef Word kept = Word.__new__(Word)
        chosen = [at for at, lemma in enumerate(self.lemmas) if lemma.startswith(front)]
        chosen = chosen or range(self.count)
        kept.spelling, kept.last_character = self.spelling, self.last_character
        kept.count, kept.lemmas = len(chosen), tuple([self.lemmas[at] for at in chosen])
        for place, at in enumerate(chosen):
            kept.readings[place] = self.readings[at]
        return kept

    def options(self):
        """Each one's lemma, part of speech, score, where its tail starts and the class before it."""
        cdef const Reading* reading
        rows = []
        for at in range(self.count):
            reading = &self.readings[at]
            rows.append(
                (self.lemmas[at], reading.part, reading.score, reading.tail_start, reading.closing_class)
            )
        return rows


@cython.final
cdef class Readings:
    """Reads single words with `LemmaTables`."""

    def __cinit__(self, tables):
        self.search = Search(tables.lexicon)
        self.changes, self.marks, self.weights = tables.changes, tables.marks, tables.weights
        self.roles, self.parts, self.divides = tables.roles, tables.parts, tables.divides
        self.last_weight = len(tables.weights) - 1
        self.removed = np.array([removed for removed, _ in tables.rewrites], np.int32)
        self.added = [added for _, added in tables.rewrites]
        self.class_names = tables.class_names
        self.ready_words = KeyIndex()
        self.ready_words.add(tables.ready_words)
        self.ready_facts, self.ready_readings = tables.ready_facts, tables.ready_readings

    cpdef Word read(self, str word):
        """A word in NFC. One over `MAX_WORD_LENGTH` is its own lemma."""
        cdef Word result = Word.__new__(Word)
        if not self._recall(word, result):
            self._rank(word, result)
        if not result.count or len(word) > LONGEST_WORD or not is_word(word):
            result.count, result.lemmas = 1, (word,)
            result.readings[0] = Reading(result.spelling, 0, 0, 0, OTHER, 0, 0, 0, 0)
            result.readings[0].tail_start = min(len(word), 255)
        elif result.count == 1:
            result.lemmas = (self._lemma(word, result.readings),)
        else:
            result.lemmas = tuple([
                self._lemma(word, &result.readings[at]) for at in range(result.count)
            ])
        return result

    def made_ready(self, list words not None):
        """The `ready_` arrays of `LemmaTables`, for some words that are all syllables."""
        cdef Word read
        cdef Reading* r
        keys, facts, rows = [], [], []
        for word in words:
            read = self.read(word)
            keys.append(state_of(word))
            facts.append((len(rows), read.count, read.next_word, read.may_be_tail, read.is_listed))
            for at in range(read.count):
                r = &read.readings[at]
                classes = r.first_class << 16 | r.closing_class << 8 | r.last_class
                rest = (r.score & 0xFFFF) << 16 | r.part << 8 | r.tail_start
                rows.append((r.change, classes, rest & 0xFFFFFFFF))
        return {
            "ready_words": np.array(keys, np.uint64),
            "ready_facts": np.array(facts, np.uint32).reshape(-1, 5),
            "ready_readings": np.array(rows, np.uint32).reshape(-1, 3),
        }

    cdef bint _recall(self, str word, Word result) noexcept:
        """The commonest words come analysed, as a new process would spend most time on them."""
        cdef uint64_t key = state_of(word)
        cdef int32_t number, at, length = len(word)
        self.ready_words.find_into(&key, 1, &number)
        if number < 0 or not 0 < length <= LONGEST_WORD:
            return False
        cdef Py_UCS4 text[LONGEST_WORD]
        cdef const uint32_t* facts = &self.ready_facts[number, 0]
        cdef const uint32_t* row
        cdef Reading* reading
        for at in range(length):
            text[at] = word[at]
        result.spelling, result.last_character, result.count = key >> 32, text[length - 1], facts[1]
        result.next_word, result.may_be_tail, result.is_listed = facts[2], facts[3], facts[4]
        for at in range(result.count):
            row, reading = &self.ready_readings[facts[0] + at, 0], &result.readings[at]
            reading.change, reading.score = row[0], <int16_t>(row[2] >> 16)
            reading.first_class, reading.closing_class = row[1] >> 16, row[1] >> 8 & 255
            reading.last_class, reading.part = row[1] & 255, row[2] >> 8 & 255
            reading.tail_start = row[2] & 255
            reading.lemma = lemma_hash(self, text, reading)
            reading.tail = hash_of(text, reading.tail_start, length)
        return True

    cdef int _rank(self, str word, Word result) except -1:
        cdef Candidates found
        cdef Candidate* best
        self._propose(word, &found, result)
        cdef int32_t at, left = found.count
        while left and result.count < MOST_READINGS:
            best = found.items
            for at in range(1, left):
                if found.items[at].reading.score > best.reading.score:
                    best = &found.items[at]
            if result.count and best.reading.score < result.readings[0].score - MARGIN:
                break
            result.readings[result.count] = best.reading
            result.count += 1
            left -= 1
            best[0] = found.items[left]
        return 0

    def candidates(self, str word not None):
        """For training: each candidate's lemma, part of speech, cost and features."""
        cdef Candidates found
        cdef Candidate* candidate
        self._propose(word, &found, Word.__new__(Word))
        rows = []
        for at in range(found.count):
            candidate = &found.items[at]
            features = (<char*>candidate.features)[: sizeof(candidate.features)]
            lemma = self._lemma(word, &candidate.reading)
            rows.append((lemma, candidate.reading.part, candidate.cost, features))
        return rows

    cdef Lattice _propose(self, str word, Candidates* found, Word result):
        """Fill `found` with scored candidates, and `result` with what holds for all of them."""
        cdef Lattice lattice = self.search.analyse(spelt_for_search(word), 0)
        cdef Paths* paths = <Paths*>PyMem_Malloc(lattice.edge_count * sizeof(Paths))
        if not paths:
            raise MemoryError()
        cdef Edge* edge
        cdef Candidate candidate
        cdef Candidate* best = found.items
        cdef int32_t index, at, least = NEVER // 2, length = lattice.length
        cdef const uint8_t* roles = &self.roles[0]
        found.count = 0
        result.spelling = hash_of(lattice.text, 0, length)
        result.last_character = lattice.text[length - 1] if length else 0
        find_heads(self.search, lattice, roles, paths)
        find_tails(self.search, lattice, roles, paths)
        for index in range(1, lattice.edge_count):
            least = min(least, paths[index].head + paths[index].tail.cost)
        try:
            for index in range(1, lattice.edge_count):
                edge = &lattice.edges[index]
                result.is_listed |= edge.end - edge.start == length and roles[edge.word_class] == WORD
                candidate.cost = paths[index].head + paths[index].tail.cost
                if candidate.cost > least + BEAM or candidate.cost >= NEVER // 2:
                    continue
                candidate.edge, candidate.entry = index, edge.entry
                self._offer(lattice, paths, found, &candidate)
                while edge.entry != NO_ENTRY and candidate.entry + 1 < self.marks.shape[0]:
                    candidate.entry += 1
                    if not self.marks[candidate.entry] & TWIN:
                        break
                    candidate.cost += self.search.costs[candidate.entry]
                    candidate.cost -= self.search.costs[candidate.entry - 1]
                    self._offer(lattice, paths, found, &candidate)

            for at in range(found.count):
                self._describe(lattice, &found.items[at], least)
            for at in range(found.count):
                for index in range(WORD_FEATURES):
                    found.items[at].reading.score += self.weights[
                        found.items[at].features[index] & self.last_weight
                    ]
                if found.items[at].reading.score > best.reading.score:
                    best = &found.items[at]
            if found.count:
                result.next_word = missing_space(lattice, paths, self.divides, best.edge)
                result.may_be_tail = cost_as_tail(self.search, lattice, roles, paths) < least
        finally:
            PyMem_Free(paths)
        return lattice

    cdef int _offer(
        self, Lattice lattice, const Paths* paths, Candidates* found, Candidate* candidate
    ) except -1:
        """Keep the cheapest candidates, and one of each lemma and part of speech."""
        cdef Edge* last = &lattice.edges[candidate.edge]
        cdef Edge* first = last
        cdef Reading* reading = &candidate.reading
        cdef int32_t at, worst = 0
        reading.change = 0 if candidate.entry == NO_ENTRY else self.changes[candidate.entry]
        reading.tail_start = last.end
        reading.lemma = lemma_hash(self, lattice.text, reading)

        candidate.pieces, candidate.has_unknown = 1, self.roles[last.word_class] == UNKNOWN
        at, candidate.lost, reading.last_class = paths[candidate.edge].tail.following, 0, last.word_class
        while at:
            reading.last_class = lattice.edges[at].word_class
            if self.roles[reading.last_class] != TAIL and self.parts[reading.last_class] != AUXILIARY:
                candidate.lost += lattice.edges[at].end - lattice.edges[at].start
            at = paths[at].onward.following
        at = paths[candidate.edge].previous
        while at:
            first, at = &lattice.edges[at], paths[at].previous
            candidate.pieces += 1
            candidate.has_unknown |= self.roles[first.word_class] == UNKNOWN
        cdef bint is_users = first.entry != NO_ENTRY and self.marks[first.entry] & USER
        candidate.user_length = first.end if is_users else 0
        reading.first_class, reading.closing_class = first.word_class, last.word_class
        reading.part = self.parts[last.word_class]
        if first != last and self.roles[last.word_class] != CLOSING and reading.part != ADVERB:
            reading.part = compound_part(
                self.parts[first.word_class], reading.part, self.roles[last.word_class] == SUFFIX
            )

        for at in range(found.count):
            if found.items[at].reading.lemma == reading.lemma:
                if found.items[at].reading.part == reading.part:
                    worst = at
                    break
            if found.items[at].cost > found.items[worst].cost:
                worst = at
        else:
            if found.count < MOST_CANDIDATES:
                found.items[found.count] = candidate[0]
                found.count += 1
                return 0
        if candidate.cost < found.items[worst].cost:
            found.items[worst] = candidate[0]
        return 0

    cdef void _describe(self, Lattice lattice, Candidate* candidate, int32_t least) noexcept:
        """Fill in a candidate's features, and its score before their weights."""
        cdef const Py_UCS4* text = lattice.text
        cdef Reading* reading = &candidate.reading
        cdef uint32_t* features = candidate.features
        cdef int32_t end = reading.tail_start, length = lattice.length
        cdef uint64_t part = reading.part, word_class = reading.closing_class
        cdef uint64_t known = part << 1 | candidate.has_unknown
        cdef uint64_t build = known << 8 | min(candidate.pieces, 4) << 4 | min(end, 7)
        cdef uint64_t gap = (candidate.cost - least + 7) // 8
        cdef uint64_t tail = hash_of(text, end, length)
        cdef uint64_t turn = hash_of(text, end, min(end + 1, length))
        reading.tail = tail
        features[0] = feature(0, reading.lemma, part)
        features[1] = feature(1, reading.lemma, tail << 8 | part)
        features[2] = feature(2, tail, known)
        features[3] = feature(3, tail, word_class)
        features[4] = feature(4, gap, known)
        features[5] = feature(5, text[end - 1], turn << 8 | known)
        features[6] = feature(6, hash_of(text, max(end - 2, 0), end), known << 1 | (end == length))
        features[7] = feature(7, build, min(length - end, 4))
        features[8] = feature(8, text[0], build)
        features[9] = feature(9, reading.first_class, word_class << 4 | min(candidate.pieces, 4))
        features[10] = feature(10, hash_of(text, max(end - 3, 0), end), part)
        features[11] = feature(11, hash_of(text, max(end - 2, 0), length), tail << 8 | part)
        features[12] = feature(12, text[end - 1], build << 1 | (end == length))
        features[13] = feature(13, min(candidate.lost, 4), known << 4 | min(end, 3))
        features[14] = feature(14, min(candidate.lost, 2), reading.last_class << 8 | part)
        reading.score = least - candidate.cost + USER_BONUS * candidate.user_length
        for at in range(WORD_FEATURES):
            prefetch(&self.weights[features[at] & self.last_weight])

    cdef str _lemma(self, str word, const Reading* reading):
        cdef str kept = word[: reading.tail_start - self.removed[reading.change]]
        return kept + <str>self.added[reading.change] if reading.change else kept


cdef inline uint32_t lemma_hash(Readings self, const Py_UCS4* text, const Reading* reading) noexcept:
    cdef uint64_t state = hash_state(text, 0, reading.tail_start - self.removed[reading.change])
    cdef Py_UCS4 character
    if reading.change:
        for character in <str>self.added[reading.change]:
            state = extend_hash(state, character)
    return state >> 32


cdef inline uint64_t state_of(str word) noexcept:
    cdef uint64_t state = 1
    cdef Py_UCS4 character
    for character in word:
        state = extend_hash(state, character)
    return state


cpdef str spelt_for_search(str word):
    """The front of a word, with 0 for a digit or a sign after one, and a for all but syllables."""
    cdef Py_UCS4 spelt[LONGEST_WORD]
    cdef Py_UCS4 character, before = 0
    cdef Py_ssize_t at, length = min(len(word), LONGEST_WORD)
    cdef bint changed = length < len(word)
    for at in range(length):
        character = word[at]
        if not is_syllable(character):
            changed = True
            if character.isdigit() or (before == "0" and not character.isalpha()):
                character = "0"
            else:
                character = "a"
        spelt[at] = before = character
    return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, spelt, length) if changed else word


cdef bint is_word(str token) noexcept:
    """As opposed to an emoji, a sign, or loose letters such as ㅋㅋ."""
    cdef Py_UCS4 character
    for character in token:
        if is_syllable(character) or (character.isalnum() and not "ㄱ" <= character <= "ㆎ"):
            return True
    return False


cdef inline uint64_t hash_state(const Py_UCS4* text, int32_t start, int32_t end) noexcept:
    cdef uint64_t state = 1
    for at in range(start, end):
        state = extend_hash(state, text[at])
    return state


cdef inline uint32_t hash_of(const Py_UCS4* text, int32_t start, int32_t end) noexcept:
    return hash_state(text, start, end) >> 32


cpdef inline int compound_part(int first, int last, bint is_suffix) noexcept:
    """The part of speech of uninflected pieces: 3개 is a number and 3학년 a noun."""
    if (is_suffix or last == DEPENDENT or last == first) and ADVERB <= first <= NUMBER:
        return first
    return NOUN
