"""Score every text of a segment against queries, and keep the best."""

cimport cython
from libc.math cimport fabsf
from libc.stdint cimport INT64_MIN, int8_t, int16_t, int32_t, int64_t, uint32_t
from libc.string cimport memcpy

from gensim_hanja._core.keyindex cimport prefetch

import numpy as np

MOST_COUNT = 255
NO_HIT = INT64_MIN
cdef float SATURATION = 1.2, LENGTH_SHARE = 0.75  # BM25's k1 and b.
cdef str DAMAGED = "the index is damaged"

cdef enum:
    AHEAD = 2048  # Bytes of codes on their way from memory.


def quantised(const float[:, ::1] vectors):
    """Each row at one byte an entry, and the step between two of its levels."""
    result, result_steps = np.empty_like(vectors, np.int8), np.empty(len(vectors), np.float32)
    cdef int8_t[:, ::1] codes = result
    cdef float[::1] steps = result_steps
    cdef Py_ssize_t row, d
    cdef float top, factor
    with nogil:
        for row in range(vectors.shape[0]):
            top = 0
            for d in range(vectors.shape[1]):
                top = max(top, fabsf(vectors[row, d]))
            steps[row], factor = top / 127, 127 / top if top > 0 else 0
            for d in range(vectors.shape[1]):
                codes[row, d] = <int32_t>(vectors[row, d] * factor + <float>128.5) - 128
    return result, result_steps


def count_holders(
    const int64_t[::1] starts, const uint32_t[::1] postings, const int32_t[::1] owners
):
    """How many texts own the passages in each term's postings."""
    result = np.zeros(starts.shape[0] - 1, np.int32)
    cdef int32_t[::1] holders = result
    cdef Py_ssize_t term, at
    cdef int32_t last
    with nogil:
        for term in range(holders.shape[0]):
            last = -1
            for at in range(starts[term], starts[term + 1]):
                holders[term] += owners[postings[at] >> 8] != last
                last = owners[postings[at] >> 8]
    return result


def unpacked(hits):
    """The indices and scores in what `Ranker.best` returns."""
    bits = (hits >> 32).astype(np.int32)
    return ~hits & 0xFFFFFFFF, (bits ^ (bits >> 31 & 0x7FFFFFFF)).view(np.float32)


cdef inline int64_t packed(float score, int64_t index) noexcept nogil:
    """A number that is greater for a higher score, and among equals for an earlier text."""
    cdef int32_t bits
    memcpy(&bits, &score, 4)
    return <int64_t>(bits ^ (bits >> 31 & 0x7FFFFFFF)) * (1LL << 32) + <uint32_t>~index


cdef inline void replace_least(int64_t* heap, Py_ssize_t size, int64_t hit) noexcept nogil:
    cdef Py_ssize_t at = 0, child = 1
    while child < size:
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= hit:
            break
        heap[at], at, child = heap[child], child, 2 * child + 1
    heap[at] = hit


cdef inline int32_t product(
    const int16_t* query, const int8_t* codes, Py_ssize_t size
) noexcept nogil:
    cdef int32_t total = 0
    cdef Py_ssize_t d
    for d in range(size):
        total += query[d] * <int16_t>codes[d]
    return total


@cython.final
cdef class Ranker:
    """A segment whose first text has the index `first`, among texts of these mean lengths."""

    cdef const int8_t[:, ::1] codes
    cdef const float[::1] steps, brakes, passage_factors
    cdef const int32_t[::1] owners
    cdef const int64_t[::1] starts
    cdef const uint32_t[::1] postings
    cdef Py_ssize_t first

    def __init__(self, segment, first, mean_length, mean_passage_length):
        self.codes, self.steps, self.owners = segment.codes, segment.steps, segment.owners
        self.starts, self.postings, self.first = segment.posting_starts, segment.postings, first
        # A mapped file's larger arrays have had no checksum.
        if not 0 <= segment.owners.min() <= segment.owners.max() < self.steps.shape[0]:
            raise ValueError(DAMAGED)
        self.brakes = brakes_of(segment.lengths, mean_length)
        passage_brakes = brakes_of(segment.passage_lengths, mean_passage_length)
        self.passage_factors = (SATURATION + 1) / (1 + passage_brakes)

    def best(
        self,
        const int16_t[:, ::1] queries,
        const float[::1] query_steps,
        const int64_t[::1] starts,
        const Py_ssize_t[::1] terms,
        const float[::1] weights,
        Py_ssize_t count,
    ):
        """Each query's `count` best texts in any order, packed, and filled up with `NO_HIT`.

        A score is the product of the two vectors plus the BM25 of the query's `terms`, with
        their `weights` for idf. For a text of several passages, half of that is its best one's.
        """
        cdef Py_ssize_t texts = self.steps.shape[0], query, k
        cdef bint has_passages = self.owners.shape[0] > texts
        result = np.full((queries.shape[0], min(count, texts)), NO_HIT, np.int64)
        cdef int64_t[:, ::1] heaps = result
        cdef float[::1] matches = np.zeros(texts, np.float32)
        cdef float[::1] in_passages = np.zeros(self.owners.shape[0] * has_passages, np.float32)
        cdef bint is_whole = queries.shape[1] == self.codes.shape[1]
        with nogil:
            for query in range(queries.shape[0] * is_whole):
                for k in range(starts[query], starts[query + 1]):
                    if terms[k] >= 0:
                        is_whole &= self.match(terms[k], weights[k], matches, in_passages)
                if has_passages:
                    self.mix_in_passages(matches, in_passages)
                self.rank(&queries[query, 0], query_steps[query], matches, heaps[query])
        if not is_whole:
            raise ValueError(DAMAGED)
        return result

    cdef bint match(
        self, Py_ssize_t term, float weight, float[::1] matches, float[::1] in_passages
    ) noexcept nogil:
        cdef Py_ssize_t start = self.starts[term], end = self.starts[term + 1], at, passage, text
        cdef Py_ssize_t passages = self.owners.shape[0]
        cdef float count = 0, most = weight * (SATURATION + 1)
        if not 0 <= start <= end <= self.postings.shape[0]:
            return False
        for at in range(start, end):
            text = passage = self.postings[at] >> 8
            if passage >= passages:
                return False
            count += self.postings[at] & 255
            if in_passages.shape[0]:
                in_passages[passage] += weight
                text = self.owners[passage]
                passage = self.postings[min(at + 1, end - 1)] >> 8
                if at + 1 < end and passage < passages and self.owners[passage] == text:
                    continue
            matches[text] += most * count / (count + self.brakes[text])
            count = 0
        return True

    cdef void mix_in_passages(self, float[::1] matches, float[::1] in_passages) noexcept nogil:
        cdef Py_ssize_t passages = self.owners.shape[0], passage, first = 0, text
        cdef float best = 0
        for passage in range(passages):
            best = max(best, in_passages[passage] * self.passage_factors[passage])
            in_passages[passage], text = 0, self.owners[passage]
            if passage + 1 == passages or self.owners[passage + 1] != text:
                if passage > first:
                    matches[text] = (matches[text] + best) / 2
                best, first = 0, passage + 1

    cdef void rank(
        self, const int16_t* query, float step, float[::1] matches, int64_t[::1] heap
    ) noexcept nogil:
        cdef Py_ssize_t size = self.codes.shape[1], text, d
        cdef const int8_t* codes
        cdef int64_t hit
        cdef float score
        for text in range(self.steps.shape[0]):
            codes = &self.codes[text, 0]
            for d in range(0, size, 64):
                prefetch(codes + AHEAD + d)
            score = product(query, codes, size) * step * self.steps[text] + matches[text]
            hit = packed(score, self.first + text)
            # An empty text is no hit, and an empty query has none.
            if hit > heap[0] and (matches[text] > 0 or step * self.steps[text] > 0):
                replace_least(&heap[0], heap.shape[0], hit)
            matches[text] = 0


def brakes_of(lengths, mean):
    return SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE / float(mean) * lengths)
