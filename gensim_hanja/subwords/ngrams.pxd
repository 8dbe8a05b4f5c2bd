from libc.stdint cimport uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport KeyIndex
from gensim_hanja.hanja._search cimport Lattice, Search

cdef enum:
    SHIFT = 62


cdef class Ngrams:
    cdef uint64_t* key_buffer
    cdef uint32_t* text
    cdef uint32_t* waiting  # For each piece of a word: its kind, its length and its characters.
    cdef Py_ssize_t count, capacity, text_capacity, waiting_start, waiting_end, waiting_capacity
    cdef Py_ssize_t shortest[3]
    cdef Py_ssize_t longest[3]
    cdef uint64_t bucket
    cdef list ends
    cdef dict glosses
    cdef Search search
    cdef Lattice lattice
    cdef KeyIndex destination  # Where the keys will be looked up, if that is known.
    cdef readonly list spellings
    cdef readonly bytearray shapes

    cdef void clear(self)
    cdef int add(self, word) except -1
    cdef int queue(self, word) except -1
    cdef int cut_next(self) except -1 nogil
    cpdef tuple spelling_and_runs(self, word)
    cdef str glossed(self, word)
    cdef int push(self, str piece, uint32_t kind) except -1
    cdef int cut_hanja_of(self, const uint32_t* word, Py_ssize_t length) except -1 nogil
    cdef int cut(self, const uint32_t* word, Py_ssize_t length, int level) except -1 nogil
    cdef Py_ssize_t mark(self, const uint32_t* word, Py_ssize_t length, int level) except -1 nogil
    cdef int describe(self, Py_ssize_t start, Py_ssize_t size) except -1
