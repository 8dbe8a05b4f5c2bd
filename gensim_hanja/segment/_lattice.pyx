"""Find the words that cover each character, and the best path through their labels."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

cdef enum:
    BEGIN = 0
    INSIDE = 1
    END = 2
    SINGLE = 3
    NEWLINE = 10
    CODE_BITS = 21

# The two labels that may precede each label.
cdef int[4][2] PREVIOUS = [[END, SINGLE], [BEGIN, INSIDE], [BEGIN, INSIDE], [END, SINGLE]]


cdef struct Edge:
    uint64_t key  # Parent node and character; 0 marks a free place.
    int32_t word  # The word that ends here, or 0.


cdef class Trie:
    """Words by their characters. Edges live in one hash table, and a node is its edge's place."""

    cdef bytearray storage
    cdef Edge *edges
    cdef uint64_t mask

    def __cinit__(self, const uint32_t[::1] words):
        """Index `words`, code points with a newline after each word; the first word is 1."""
        cdef Py_ssize_t i
        cdef uint64_t key, node = 0, n_places = 2
        cdef int32_t word = 1
        cdef uint64_t n_edges = most_edges(words)
        while n_places <= n_edges + n_edges // 3:
            n_places *= 2
        self.storage = bytearray(n_places * sizeof(Edge))
        self.edges = <Edge *><char *>self.storage
        self.mask = n_places - 1
        for i in range(words.shape[0]):
            if words[i] == NEWLINE:
                if node:
                    self.edges[node - 1].word = word
                word += 1
                node = 0
            else:
                key = edge_key(node, words[i])
                node = self.place(key) + 1
                self.edges[node - 1].key = key

    cdef inline uint64_t place(self, uint64_t key) noexcept nogil:
        """Where `key` is, or the free place where it belongs."""
        cdef uint64_t at = (key * 0x9E3779B97F4A7C15ULL >> 32) & self.mask
        while self.edges[at].key and self.edges[at].key != key:
            at = (at + 1) & self.mask
        return at

    def candidates(self, const uint32_t[:, ::1] codes, int max_length):
        """Words of up to `max_length` characters that cover each position; 0 in an empty slot.

        `codes` is (time, batch) and the result (time, batch, slots). A word of length `l` that
        ends at `e` takes slot `l * (l - 1) / 2 + e - i` of character `i`.
        """
        if not 0 <= max_length <= 64:
            raise ValueError(f"max_length must be from 0 to 64, not {max_length}")
        cdef Py_ssize_t n_steps = codes.shape[0], n_rows = codes.shape[1], row, start, end, i, first
        cdef uint64_t node
        cdef Edge edge
        result = np.zeros((n_steps, n_rows, max_length * (max_length + 1) // 2), np.int32)
        cdef int32_t[:, :, ::1] slots = result
        for row in range(n_rows):
            for start in range(n_steps):
                node = 0
                for end in range(start, min(start + max_length, n_steps)):
                    node = self.place(edge_key(node, codes[end, row])) + 1
                    edge = self.edges[node - 1]
                    if not edge.key:
                        break
                    first = (end - start + 1) * (end - start) // 2
                    for i in range(start, end + 1):
                        slots[i, row, first + end - i] = edge.word
        return result


cdef uint64_t most_edges(const uint32_t[::1] words) noexcept nogil:
    """Characters outside a prefix shared with the word before: exact if the words are sorted."""
    cdef Py_ssize_t i, start = 0, previous_start = 0
    cdef uint64_t count = 0
    cdef bint shared = False
    for i in range(words.shape[0]):
        if words[i] == NEWLINE:
            previous_start, start, shared = start, i + 1, True
        else:
            shared = shared and words[i] == words[previous_start + i - start]
            count += not shared
    return count


cdef inline uint64_t edge_key(uint64_t node, uint32_t code) noexcept nogil:
    return (node + 1) << CODE_BITS | code


def best_starts(
    const float[:, :] scores, const float[:, ::1] transitions, const float[::1] bias=None
):
    """Viterbi over well-formed B, I, E, S sequences: the indices at which words start.

    `scores` is (time, 4), and `transitions[a, b]` scores `b` after `a`. `bias[i]` is added when a
    word starts at `i`: plus infinity forces a start there, and minus infinity forbids one.
    """
    cdef Py_ssize_t n = scores.shape[0], i
    if scores.shape[1] != 4 or transitions.shape[0] != 4 or transitions.shape[1] != 4:
        raise ValueError("scores must be (time, 4) and transitions (4, 4)")
    if bias is not None and bias.shape[0] != n:
        raise ValueError(f"bias has {bias.shape[0]} entries for {n} characters")
    if n == 0:
        return []
    cdef bytearray storage = bytearray(4 * n)
    cdef uint8_t *came_from = storage
    cdef double[4] best = [scores[0, BEGIN], -INFINITY, -INFINITY, scores[0, SINGLE]]
    cdef double[4] new
    cdef double first, second, start_bias
    cdef int label
    for i in range(1, n):
        start_bias = 0 if bias is None else bias[i]
        for label in range(4):
            first = best[PREVIOUS[label][0]] + transitions[PREVIOUS[label][0], label]
            second = best[PREVIOUS[label][1]] + transitions[PREVIOUS[label][1], label]
            came_from[4 * i + label] = PREVIOUS[label][second > first]
            new[label] = max(first, second) + scores[i, label]
            if label == BEGIN or label == SINGLE:
                new[label] += min(start_bias, 0)
            else:
                new[label] -= max(start_bias, 0)
        best = new
    label = END if best[END] > best[SINGLE] else SINGLE
    starts = []
    for i in range(n - 1, 0, -1):
        if label == BEGIN or label == SINGLE:
            starts.append(i)
        label = came_from[4 * i + label]
    starts.append(0)
    starts.reverse()
    return starts
