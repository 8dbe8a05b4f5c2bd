from libc.stdint cimport uint32_t, uint64_t

cdef enum:
    SHIFT = 62


cdef class Ngrams:
    cdef uint64_t* key_buffer
    cdef uint32_t* text
    cdef Py_ssize_t count, capacity, text_capacity
    cdef Py_ssize_t shortest[3]
    cdef Py_ssize_t longest[3]
    cdef uint64_t bucket
    cdef list ends
    cdef dict glosses
    cdef object find_runs
    cdef readonly list spellings

    cdef int add(self, word) except -1
    cpdef tuple spelling_and_runs(self, word)
    cdef int cut(self, str word, int level) except -1
    cdef Py_ssize_t mark(self, str word, int level) except -1
    cdef spell(self, Py_ssize_t start, Py_ssize_t size)
