"""Hash the character n-grams of texts. Saved classifiers depend on these hashes."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

import numpy as np

from gensim_hanja._core.ragged import Ragged


def hash_ngrams(list spellings, list lengths):
    """The keys of each text. Spelling `i` of a text gives the n-grams of `lengths[i]`, a range.

    `spellings` holds `len(lengths)` strings for each text, one text after another.
    """
    cdef Py_ssize_t n_forms = len(lengths), count = 0, at, start, end, size, shortest, longest
    cdef Py_ssize_t widest = max(map(len, lengths))
    cdef str text
    keys = np.empty(widest * sum(map(len, spellings)), np.uint64)
    starts = np.zeros(len(spellings) // n_forms + 1, np.int64)
    cdef uint64_t[::1] hashes = keys
    cdef int64_t[::1] ends = starts[1:]
    cdef uint64_t state
    cdef int kind
    cdef void* data
    for at in range(ends.shape[0] * n_forms):
        text, sizes = spellings[at], lengths[at % n_forms]
        shortest, longest = sizes[0], sizes[0] + len(sizes) - 1
        size, kind, data = len(text), PyUnicode_KIND(text), PyUnicode_DATA(text)
        for start in range(size):
            state = 1
            for end in range(start, min(start + longest, size)):
                state = (state + <uint64_t>PyUnicode_READ(kind, data, end)) * 0x9E3779B97F4A7C15ULL
                state ^= state >> 29
                if end - start + 1 >= shortest:
                    hashes[count] = state
                    count += 1
        ends[at // n_forms] = count
    return Ragged(keys[:count], starts)


def distinct_known(const int32_t[::1] ids, const int64_t[::1] starts):
    """Each text's ids without the negative ones, and without repeats."""
    lengths = np.diff(starts)
    if starts[0] < 0 or starts[len(lengths)] > ids.shape[0] or lengths.min(initial=0) < 0:
        raise ValueError("the starts do not fit the ids")
    values, bounds = np.empty(ids.shape[0], np.int32), np.zeros(starts.shape[0], np.int64)
    cdef int32_t[::1] kept = values, seen = np.empty(8 * lengths.max(initial=0) + 1, np.int32)
    cdef int64_t[::1] ends = bounds
    cdef Py_ssize_t row, at, count = 0
    cdef uint64_t slot, size
    with nogil:
        for row in range(starts.shape[0] - 1):
            size = 1
            while size < 4 * <uint64_t>(starts[row + 1] - starts[row]):
                size *= 2
            memset(&seen[0], -1, size * sizeof(int32_t))
            for at in range(starts[row], starts[row + 1]):
                if ids[at] < 0:
                    continue
                slot = (<uint64_t>ids[at] * 0x9E3779B97F4A7C15ULL >> 32) & (size - 1)
                while seen[slot] >= 0 and seen[slot] != ids[at]:
                    slot = (slot + 1) & (size - 1)
                kept[count] = ids[at]
                count += seen[slot] < 0
                seen[slot] = ids[at]
            ends[row + 1] = count
    return Ragged(values[:count], bounds)
