# cython: boundscheck=False, wraparound=False, cdivision=True
"""Sum rows of a table, and train just the rows that were summed."""

from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef extern from *:
    void __builtin_prefetch(const void* address) noexcept nogil

cdef enum:
    WIDTH = 256  # Known to the compiler, so that a sum stays in registers.

SIZE = WIDTH


cdef inline void fetch(const float* row) noexcept nogil:
    cdef int d
    for d in range(0, WIDTH, 16):
        __builtin_prefetch(row + d)


cdef inline void add_rows(
    float* result, const float* table, const int32_t* rows, const float* weights,
    Py_ssize_t count, bint from_memory,
) noexcept nogil:
    cdef float total[WIDTH]
    cdef const float* row
    cdef Py_ssize_t k, d
    for d in range(WIDTH):
        total[d] = 0
    for k in range(count):
        if from_memory and k + 4 < count:
            fetch(table + <Py_ssize_t>rows[k + 4] * WIDTH)
        row = table + <Py_ssize_t>rows[k] * WIDTH
        for d in range(WIDTH):
            total[d] += weights[k] * row[d]
    for d in range(WIDTH):
        result[d] = total[d]


def sums(const float[:, ::1] table, const int64_t[::1] starts, const int32_t[::1] rows,
         const float[::1] weights):
    result = np.empty((starts.shape[0] - 1, WIDTH), np.float32)
    cdef float[:, ::1] out = result
    cdef Py_ssize_t i, at
    for i in range(out.shape[0]):
        at = starts[i]
        add_rows(&out[i, 0], &table[0, 0], &rows[at], &weights[at], starts[i + 1] - at, True)
    return result


def descend(float[:, ::1] table, float[::1] squares, float[::1] visits, const float[::1] rates,
            const float[:, ::1] gradients, const int64_t[::1] starts, const int32_t[::1] texts,
            const float[::1] weights, const int64_t[::1] rows, float rate, float memory):
    """A step of RMSProp, with one mean square a row, which only the row's own visits update.

    Row `rows[i]` was added to `texts[starts[i]:starts[i + 1]]` with those `weights`.
    """
    cdef float change[WIDTH]
    cdef float square, step
    cdef Py_ssize_t i, d, row, at
    for i in range(rows.shape[0]):
        if i + 3 < rows.shape[0]:
            fetch(&table[rows[i + 3], 0])
        row, at = rows[i], starts[i]
        add_rows(change, &gradients[0, 0], &texts[at], &weights[at], starts[i + 1] - at, False)
        square = 0
        for d in range(WIDTH):
            square += change[d] * change[d]
        squares[row] = memory * squares[row] + square
        visits[row] = memory * visits[row] + 1
        step = rate * rates[row] / (sqrtf(squares[row] / visits[row]) + 1e-20)
        for d in range(WIDTH):
            table[row, d] -= step * change[d]
