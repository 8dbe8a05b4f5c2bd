cimport cython

from gensim_hanja.isa cimport Primitives
from gensim_hanja._core.keyindex cimport prefetch


@cython.final
cdef class StoredRows:
    cdef object matrix
    cdef const Primitives* simd
    cdef char* start
    cdef Py_ssize_t count, size, pitch, row_bytes

    cdef inline void* row(self, Py_ssize_t number) noexcept nogil:
        return self.start + number * self.pitch

    cdef inline void* fetched(self, Py_ssize_t number) noexcept nogil:
        cdef char* row = self.start + number * self.pitch
        cdef Py_ssize_t at
        for at in range(0, min(self.row_bytes, 640), 64):  # The processor follows a longer row.
            prefetch(row + at)
        prefetch(row + self.row_bytes - 1)
        return row
