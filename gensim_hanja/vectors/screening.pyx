"""Narrow a search for the highest cosines down to a short list that is sure to hold them."""

cimport cython
from libc.math cimport INFINITY, fabsf, sqrtf
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from gensim_hanja.isa cimport SCAN_WORDS, Primitives, primitives

import numpy as np

from gensim_hanja._core.rows import new_rows

cdef enum:
    RUN = 256  # Words scanned at a time.
    MAGNITUDE = 0x7FFFFFFF

cdef const Primitives* simd = primitives(None)
cdef float ROUNDING = 1e-4  # Far above what float32 loses in a cosine.


@cython.final
cdef class Sieve:
    """Keeps each word that could be among the `count` best of those that it has seen so far."""

    cdef float[::1] heap  # The highest scores that words are sure to have, least first.
    cdef Py_ssize_t[::1] indices
    cdef float[::1] scores
    cdef Py_ssize_t kept

    def __init__(self, Py_ssize_t count, Py_ssize_t words):
        self.heap = np.full(max(min(count, words), 1), -INFINITY, np.float32)
        self.indices, self.scores = np.empty(words, np.intp), np.empty(words, np.float32)

    cdef void sift(
        self, const float* products, const float* scales, const float* errors,
        Py_ssize_t first, Py_ssize_t length,
    ) noexcept nogil:
        cdef Py_ssize_t at
        cdef float bar = self.heap[0], score
        cdef int passes = 0
        for at in range(length):
            passes |= not products[at] * scales[at] + errors[at] < bar
        for at in range(length if passes else 0):
            score = products[at] * scales[at]
            if not score + errors[at] < self.heap[0]:
                self.indices[self.kept], self.scores[self.kept] = first + at, score
                self.kept += 1
                if score - errors[at] > self.heap[0]:
                    self.replace_least(score - errors[at])

    cdef void replace_least(self, float score) noexcept nogil:
        cdef Py_ssize_t at = 0, child = 1
        while child < self.heap.shape[0]:
            child += child + 1 < self.heap.shape[0] and self.heap[child + 1] < self.heap[child]
            if self.heap[child] >= score:
                break
            self.heap[at], at, child = self.heap[child], child, 2 * child + 1
        self.heap[at] = score

    cdef tuple result(self):
        return np.array(self.indices[: self.kept]), np.array(self.scores[: self.kept])


def shortlist(const float[::1] products, const float[::1] scales, Py_ssize_t count):
    """Indices among which are those of the `count` highest `products * scales`."""
    cdef Py_ssize_t words = min(products.shape[0], scales.shape[0]), first, run
    cdef Sieve sieve = Sieve(count, words)
    cdef float errors[RUN]
    with nogil:
        for first in range(RUN):
            errors[first] = 0
        for run in range((words + RUN - 1) // RUN):
            first = run * RUN
            sieve.sift(&products[first], &scales[first], errors, first, min(RUN, words - first))
    return sieve.result()[0]


@cython.final
cdef class Codes:
    """`vectors * scales[:, None]` at one byte an entry, laid out for the `scan` primitive.

    Attributes
    ----------
    errors : (words,) array
        The furthest that each word's estimated product with a unit vector can be off.
    """

    cdef readonly object errors
    cdef float[::1] steps, error_view
    cdef uint32_t[:, ::1] lines
    cdef Py_ssize_t size, quads

    def __init__(self, vectors, const float[::1] scales):
        cdef const float[:, ::1] rows = np.ascontiguousarray(vectors, np.float32)
        cdef Py_ssize_t words = min(rows.shape[0], scales.shape[0]), word
        self.size, self.quads = rows.shape[1], (rows.shape[1] + 3) // 4
        blocks = (words + SCAN_WORDS - 1) // SCAN_WORDS
        self.lines = new_rows(blocks * self.quads, SCAN_WORDS).view(np.uint32)
        self.steps = np.empty(words, np.float32)
        self.error_view = self.errors = np.empty(words, np.float32)
        cdef int32_t[::1] levels = np.full(4 * self.quads, 128, np.int32)
        with nogil:
            for word in range(words):
                self.encode(word, &rows[word, 0], scales[word], &levels[0])

    cdef void encode(
        self, Py_ssize_t word, const float* entries, float scale, int32_t* levels
    ) noexcept nogil:
        # The maximum and the sum are of integers, which compilers may reorder into vectors.
        cdef int32_t bits, top_bits = 0, miss
        cdef uint32_t squares = 0
        cdef float top, factor, level
        cdef Py_ssize_t size = self.size, d
        for d in range(size):
            memcpy(&bits, entries + d, 4)
            top_bits = max(top_bits, bits & MAGNITUDE)
        memcpy(&top, &top_bits, 4)
        factor = 127 / max(top, <float>1e-30)
        for d in range(size):
            level = entries[d] * factor + 128
            levels[d] = <int32_t>(level + <float>0.5)
            miss = <int32_t>(fabsf(level - levels[d]) * 256) + 1  # In 256ths, rounded up.
            squares += <uint32_t>miss * <uint32_t>miss
        self.steps[word] = scale / factor
        self.error_view[word] = sqrtf(squares) / 256 * self.steps[word] + ROUNDING
        for d in range(self.quads):  # The top byte is signed, and the others are 128 too high.
            self.lines[word // SCAN_WORDS * self.quads + d, word % SCAN_WORDS] = (
                <uint32_t>levels[4 * d] | <uint32_t>levels[4 * d + 1] << 8
                | <uint32_t>levels[4 * d + 2] << 16 | <uint32_t>(levels[4 * d + 3] ^ 128) << 24
            )

    def shortlist(self, const float[:] query, Py_ssize_t count, Py_ssize_t start, Py_ssize_t end):
        """Indices that include the `count` best from `start` to `end`, and their estimates."""
        if query.shape[0] != self.size or start < 0 or end > self.steps.shape[0]:
            raise ValueError("the query does not fit the codes")
        cdef float[::1] factors = np.zeros(4 * self.quads, np.float32)
        cdef Sieve sieve = Sieve(count, max(end - start, 0))
        cdef float products[RUN]
        cdef float excess = 0
        cdef Py_ssize_t d, first = start, block, last
        with nogil:
            for d in range(self.size):
                factors[d] = query[d] / (1 << 8 * (d % 4))
                excess += 128 * query[d] * (d % 4 < 3)
            while first < end:
                block = first // SCAN_WORDS
                last = min(block * SCAN_WORDS + RUN, end)
                simd.scan(
                    &self.lines[block * self.quads, 0], (last - 1) // SCAN_WORDS + 1 - block,
                    self.quads, &factors[0], products,
                )
                for d in range(last - block * SCAN_WORDS):
                    products[d] -= excess
                sieve.sift(
                    products + first % SCAN_WORDS, &self.steps[first], &self.error_view[first],
                    first, last - first,
                )
                first = last
        return sieve.result()
