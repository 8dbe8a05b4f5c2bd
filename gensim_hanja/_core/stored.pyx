"""Read and fill matrices of float32 or float16, which NumPy converts ten times more slowly."""

cimport cython
from libc.stdint cimport int32_t, uint16_t, uint64_t, uintptr_t

from gensim_hanja.isa cimport primitives
from gensim_hanja._core.keyindex cimport scramble

import numpy as np

cdef extern from "simd_operations.h" nogil:
    void plain_store_halves(uint16_t* at, float x)


@cython.final
cdef class StoredRows:
    """A matrix whose rows the primitives can read."""

    def __cinit__(self, matrix):
        self.matrix, self.simd = matrix, primitives(None, matrix.dtype)
        self.count, self.size = matrix.shape
        if self.count and self.size > 1 and matrix.strides[1] != matrix.itemsize:
            raise ValueError("the numbers of each row must be contiguous")
        self.start, self.pitch = <char*><uintptr_t>matrix.ctypes.data, matrix.strides[0]
        self.row_bytes = self.size * matrix.itemsize


def as_floats(matrix):
    """The matrix as float32: itself, if it is so."""
    if matrix.dtype != np.float16:
        return np.asarray(matrix, np.float32)
    result = np.empty(matrix.shape, np.float32)
    cdef StoredRows halves = StoredRows(matrix), floats = StoredRows(result)
    cdef Py_ssize_t at
    cdef float whole = 1
    cdef void* row
    with nogil:
        for at in range(halves.count):
            row = halves.row(at)
            halves.simd.gather(<float*>floats.row(at), &row, &whole, 1, halves.size)
    return result


def randomise(matrix, seed):
    """Fill with gensim's starting distribution, uniform within ±1/size."""
    if not matrix.flags.writeable:
        raise ValueError("the matrix is read-only")
    cdef StoredRows rows = StoredRows(matrix)
    cdef uint64_t state = scramble(seed % 2**64)
    cdef float scale = 2.0**-31 / rows.size, value
    cdef bint is_half = matrix.itemsize == 2
    cdef Py_ssize_t at, d
    with nogil:
        for at in range(rows.count):
            for d in range(rows.size):
                state += 0x9E3779B97F4A7C15ULL
                value = <int32_t>scramble(state) * scale
                if is_half:
                    plain_store_halves(<uint16_t*>rows.row(at) + d, value)
                else:
                    (<float*>rows.row(at))[d] = value
