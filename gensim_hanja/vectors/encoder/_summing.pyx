"""Add up the packed rows of each text."""

from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t

from gensim_hanja._core.dot cimport set_length
from gensim_hanja._core.keyindex cimport prefetch
from gensim_hanja._core.packed cimport PackedRows

import numpy as np

cdef enum:
    AHEAD = 8  # Rows on their way from memory.


def unit_sums(
    const int64_t[::1] starts, const int32_t[::1] rows, const float[::1] counts, PackedRows table
):
    """For each text, the direction of the sum of its rows, each times the root of its count."""
    cdef Py_ssize_t size = table.size, last = table.code_view.shape[1] - 1, text, k, coming
    for k in range(rows.shape[0]):
        if not 0 <= rows[k] < table.count:
            raise ValueError("the encoder is damaged")
    result = np.zeros((starts.shape[0] - 1, size), np.float32)
    cdef float[:, ::1] sums = result
    cdef float* total
    with nogil:
        for text in range(sums.shape[0]):
            total = &sums[text, 0]
            for k in range(starts[text], starts[text + 1]):
                coming = rows[min(k + AHEAD, rows.shape[0] - 1)]
                prefetch(&table.step_view[coming])
                prefetch(&table.code_view[coming, 0])
                prefetch(&table.code_view[coming, last])
                table.add_row(rows[k], sqrtf(counts[k]), total)
            set_length(total, size, 1)
    return result
