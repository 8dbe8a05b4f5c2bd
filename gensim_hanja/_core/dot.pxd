# Products of float rows, in a fixed order of sixteen sums that any compiler turns into vectors.

from libc.math cimport sqrtf


cdef inline float dot(const float* a, const float* b, Py_ssize_t size) noexcept nogil:
    cdef float sums[16]
    cdef Py_ssize_t d, lane
    for lane in range(16):
        sums[lane] = 0
    for d in range(0, size - 15, 16):
        for lane in range(16):
            sums[lane] += a[d + lane] * b[d + lane]
    for d in range(size - size % 16, size):
        sums[0] += a[d] * b[d]
    for lane in range(1, 16):
        sums[0] += sums[lane]
    return sums[0]


cdef inline void set_length(float* row, Py_ssize_t size, float length) noexcept nogil:
    """A row of zeros stays as it is."""
    cdef float now = sqrtf(dot(row, row, size)), factor = length / now if now > 0 else 0
    cdef Py_ssize_t d
    for d in range(size):
        row[d] *= factor
