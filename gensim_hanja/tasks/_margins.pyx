"""Fit a linear support vector machine to dense and sparse features side by side.

liblinear's method (Hsieh et al. 2008), which would hold each dense entry in 16 bytes, twice.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int32_t, int64_t, uint64_t

from gensim_hanja._core.dot cimport dot
from gensim_hanja._core.keyindex cimport scramble

import numpy as np

cdef enum:
    MOST_PASSES = 200


def separate(
    const float[:, ::1] dense,
    const int64_t[::1] starts,
    const int32_t[::1] columns,
    const float[::1] values,
    Py_ssize_t width,
    const int8_t[::1] signs,
    float emphasis,
    float cost,
    float tolerance,
):
    """Weights for the dense features, the `width` sparse ones and a constant, in that order.

    They minimise `cost` times the squared hinge loss of the rows whose sign is not 0, plus half
    their own squares. The dense features count as if multiplied by `emphasis`. It stops once the
    slopes of the dual lie within `tolerance` of each other.
    """
    cdef Py_ssize_t size = dense.shape[1], rows = dense.shape[0], at, row, k, d
    result = np.zeros(size + width + 1, np.float32)
    cdef float[::1] weights = result, duals = np.zeros(rows, np.float32)
    cdef float[::1] curvatures = np.empty(rows, np.float32)
    cdef Py_ssize_t[::1] order = np.flatnonzero(signs)
    cdef Py_ssize_t active = order.shape[0]
    cdef float* sparse = &weights[size]
    cdef float ridge = 0.5 / cost, gain = emphasis * emphasis
    cdef float slope, step, highest, lowest, bar = INFINITY
    cdef uint64_t draws = 0
    with nogil:
        for at in range(active):
            row = order[at]
            curvatures[row] = 1 + ridge + gain * dot(&dense[row, 0], &dense[row, 0], size)
            for k in range(starts[row], starts[row + 1]):
                curvatures[row] += values[k] * values[k]
        for _ in range(MOST_PASSES):
            for at in range(active - 1, 0, -1):
                draws += 0x9E3779B97F4A7C15ULL
                k = scramble(draws) % <uint64_t>(at + 1)
                order[at], order[k] = order[k], order[at]
            highest, lowest, at = 0, 0, 0
            while at < active:
                row = order[at]
                slope = dot(&dense[row, 0], &weights[0], size) + sparse[width]
                for k in range(starts[row], starts[row + 1]):
                    slope += values[k] * sparse[columns[k]]
                slope = signs[row] * slope - 1 + ridge * duals[row]
                if duals[row] == 0 and slope > bar:  # Far from the margin: set it aside.
                    active -= 1
                    order[at], order[active] = order[active], row
                    continue
                at += 1
                if duals[row] == 0 and slope >= 0:
                    continue
                highest, lowest = max(highest, slope), min(lowest, slope)
                step = max(-slope / curvatures[row], -duals[row])
                duals[row] += step
                step *= signs[row]
                sparse[width] += step
                for k in range(starts[row], starts[row + 1]):
                    sparse[columns[k]] += step * values[k]
                step *= gain
                for d in range(size):
                    weights[d] += step * dense[row, d]
            if highest - lowest > tolerance:
                bar = highest if highest > 0 else INFINITY
            elif active == order.shape[0]:
                break
            else:
                active, bar = order.shape[0], INFINITY
    return result
