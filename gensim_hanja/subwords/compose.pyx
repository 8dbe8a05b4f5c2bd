"""Add up weighted rows: how every word, known or not, gets its vector outside training."""

from libc.stdint cimport int32_t, int64_t

from gensim_hanja.keyindex cimport KeyIndex, prefetch
from gensim_hanja.subwords.ngrams cimport SHIFT, Ngrams

import numpy as np

cdef enum:
    GROUP = 64  # Rows whose cache misses are overlapped.


cdef int add_group(
    float* total, const int32_t* rows, const float* weights, Py_ssize_t count,
    const float[:, :] table,
) except -1 nogil:
    cdef Py_ssize_t size = table.shape[1], k, d
    cdef const float* row
    cdef float weight
    for k in range(count):
        if not 0 <= rows[k] < table.shape[0]:
            raise ValueError("vectors_ngrams has fewer rows than the model uses")
        for d in range(0, size, 16):
            prefetch(&table[rows[k], d])
    for k in range(count):
        row, weight = &table[rows[k], 0], weights[k]
        for d in range(size):
            total[d] += weight * row[d]
    return 0


cdef check_table(const float[:, :] table, Py_ssize_t size):
    if table.shape[1] != size or (table.shape[0] and size > 1 and table.strides[1] != 4):
        raise ValueError(f"vectors_ngrams must have contiguous rows of {size} numbers")


def add_rows(
    float[:, ::1] sums,
    const int64_t[::1] starts,
    const int32_t[::1] rows,
    const float[::1] weights,
    const float[:, :] table,
):
    """`sums[i] += weights[k] * table[rows[k]]` for k in `range(starts[i], starts[i + 1])`."""
    cdef Py_ssize_t i, k, end
    check_table(table, sums.shape[1])
    if starts.shape[0] != sums.shape[0] + 1 or weights.shape[0] != rows.shape[0]:
        raise ValueError("starts, rows and weights do not fit together")
    with nogil:
        for i in range(sums.shape[0]):
            end = min(starts[i + 1], rows.shape[0])
            k = max(starts[i], 0)
            while k < end:
                add_group(&sums[i, 0], &rows[k], &weights[k], min(GROUP, end - k), table)
                k += GROUP


def average_ngrams(Ngrams ngrams not None, ngram_table, const float[:, :] table, Py_ssize_t size):
    """Compose words from their n-grams alone. One that training never saw adds nothing.

    Returns
    -------
    vectors : (words, size) array
    shares : (words,) array
        The weight of the n-grams found, over the divisor.
    """
    cdef KeyIndex index = ngram_table.index
    cdef const int32_t[::1] row_of = ngram_table.rows
    cdef float level_weights[4]
    cdef float divisor_weights[4]
    level_weights[:] = [*ngram_table.weights.tolist(), 0]
    divisor_weights[:] = [*ngram_table.divisor_weights.tolist(), 0]
    check_table(table, size)
    vectors = np.zeros((len(ngrams.ends), size), np.float32)
    shares = np.zeros(len(ngrams.ends), np.float32)
    cdef float[:, ::1] sums = vectors
    cdef float[::1] found = shares
    cdef int32_t ids[GROUP]
    cdef float weights[GROUP]
    cdef Py_ssize_t i, start = 0, end, first, count, k, kept
    cdef float divisor
    for i, end in enumerate(ngrams.ends):
        divisor = 0
        for k in range(start, end):
            divisor += divisor_weights[ngrams.key_buffer[k] >> SHIFT]
        divisor = divisor or 1
        first = start
        while first < end:
            count, kept = min(GROUP, end - first), 0
            index.find_into(ngrams.key_buffer + first, count, ids)
            for k in range(count):
                if 0 <= ids[k] < row_of.shape[0]:
                    ids[kept] = row_of[ids[k]]
                    weights[kept] = level_weights[ngrams.key_buffer[first + k] >> SHIFT] / divisor
                    found[i] += weights[kept]
                    kept += 1
            add_group(&sums[i, 0], ids, weights, kept, table)
            first += count
        start = end
    return vectors, shares
