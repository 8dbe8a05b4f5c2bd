cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from gensim_hanja._core.trie cimport Trie

cdef enum:
    NO_ENTRY = -1  # The entry of an edge over one character that the lexicon lacks.
    STARTS_RUN = 0x8000  # Set on a symbol of a spelling where a compound divides.
    SYMBOL_BITS = 0x7FFF
    WRITTEN = 0  # The columns of `forms`.
    SYLLABLE = 1
    KOREAN = 2

cdef struct Edge:
    int64_t total  # Of the best path that ends with this edge.
    int32_t start
    int32_t end
    int32_t entry
    int32_t cost
    int32_t word_class
    int32_t previous  # The edge before it on that path.
    int32_t same_end  # An earlier edge that ends at the same place, or -1.

cdef struct Run:
    int32_t start
    int32_t end


@cython.final
cdef class Lattice:
    cdef Py_UCS4* text
    cdef Py_UCS4* output
    cdef int32_t* ending_at  # Place -> the last edge that ends there or at spaces before it.
    cdef int32_t* path
    cdef Run* runs
    cdef Edge* edges  # In order of their start. Edge 0 is the boundary before the text.
    cdef int64_t total  # The cost of the path.
    cdef int32_t length, path_length, edge_count, capacity, text_capacity

    cdef int clear(self, int32_t length) except -1 nogil
    cdef int add(
        self, int32_t start, int32_t end, int32_t entry, int32_t word_class, int32_t cost
    ) except -1 nogil


@cython.final
cdef class Search:
    cdef Trie trie  # Its keys are the entries.
    cdef const uint32_t[:, ::1] symbols
    cdef const uint16_t[::1] spellings
    cdef const uint8_t[::1] lengths
    cdef const int32_t[::1] offsets  # Entry -> its first place in `spellings`.
    cdef const uint8_t[::1] classes
    cdef const uint8_t[::1] costs
    cdef const uint8_t[:, :, ::1] transitions
    cdef const uint32_t[:, ::1] forms
    cdef int32_t token_boundary, first_word, unknown_class, written_class
    cdef int32_t unknown_cost, conversion_cost, beam

    cdef Lattice analyse(self, str text, int32_t boundary)
    cdef int fill(self, Lattice lattice, int32_t boundary) except -1 nogil
    cdef void find_path(self, Lattice lattice) noexcept nogil
    cdef list read_path(self, Lattice lattice, bint with_offsets)
    cdef Py_ssize_t spell_runs(self, Lattice lattice) noexcept nogil
    cdef int _extend(
        self, Lattice lattice, int32_t start, int32_t place, int32_t node, bint written
    ) except -1 nogil
    cdef int _visit(
        self, Lattice lattice, int32_t start, int32_t end, int32_t node, bint written
    ) except -1 nogil
    cdef int32_t _written_cost(self, const Py_UCS4* text, int32_t entry) noexcept nogil
    cdef Py_ssize_t _first_form(self, uint32_t character) noexcept nogil
    cdef bint _is_form(self, Py_ssize_t row, uint32_t character) noexcept nogil

    cdef inline uint16_t _symbol(self, Py_ssize_t entry, Py_ssize_t place) noexcept nogil:
        return self.spellings[self.offsets[entry] + place]

    cdef inline uint32_t character(self, Py_ssize_t entry, Py_ssize_t place) noexcept nogil:
        return self.symbols[self._symbol(entry, place) & SYMBOL_BITS, 0]

    cdef inline uint32_t hanja(self, Py_ssize_t entry, Py_ssize_t place) noexcept nogil:
        return self.symbols[self._symbol(entry, place) & SYMBOL_BITS, 1]

    cdef inline bint starts_run(self, Py_ssize_t entry, Py_ssize_t place) noexcept nogil:
        return place == 0 or self._symbol(entry, place) & STARTS_RUN


cdef inline Edge* edge_at(Lattice lattice, Py_ssize_t step) noexcept:
    """An edge of the path; beyond either end, the boundary."""
    return &lattice.edges[lattice.path[step] if 0 <= step < lattice.path_length else 0]


cdef inline bint is_spaced(Lattice lattice, Py_ssize_t step) noexcept:
    """Whether a space or an end of the text comes just before this step."""
    if not 0 < step < lattice.path_length:
        return True
    return edge_at(lattice, step - 1).end != edge_at(lattice, step).start
