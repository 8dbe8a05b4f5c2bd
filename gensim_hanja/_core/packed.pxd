cimport cython
from libc.stdint cimport uint32_t


@cython.final
cdef class PackedRows:
    cdef readonly object codes, steps
    cdef const uint32_t[:, ::1] code_view
    cdef const float[::1] step_view
    cdef readonly Py_ssize_t size, bits
    cdef Py_ssize_t count

    cdef void add_row(self, Py_ssize_t row, float factor, float* total) noexcept nogil
