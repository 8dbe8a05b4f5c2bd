from cpython.mem cimport PyMem_Realloc
from libc.stdint cimport uint32_t, uint64_t

cdef enum:
    SHIFT = 62


cdef inline void* grown(void* block, Py_ssize_t size) except NULL:
    block = PyMem_Realloc(block, size)
    if block == NULL:
        raise MemoryError()
    return block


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
    cdef readonly bytearray shapes

    cdef void clear(self)
    cdef int add(self, word) except -1
    cpdef tuple spelling_and_runs(self, word)
    cdef int cut(self, str word, int level) except -1
    cdef Py_ssize_t mark(self, str word, int level) except -1
    cdef spell(self, Py_ssize_t start, Py_ssize_t size)
    cdef measure(self, Py_ssize_t start, Py_ssize_t size)
