"""Find the words that cover each character, and the best path through their labels."""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t, uint32_t

from gensim_hanja._core.trie cimport Trie

import numpy as np

cdef enum:
    BEGIN = 0
    INSIDE = 1
    END = 2
    SINGLE = 3

# The two labels that may precede each label.
cdef int[4][2] PREVIOUS = [[END, SINGLE], [BEGIN, INSIDE], [BEGIN, INSIDE], [END, SINGLE]]


def covering_words(Trie trie not None, const uint32_t[:, ::1] codes, int max_length):
    """Words of up to `max_length` characters that cover each position; 0 in an empty slot.

    Words are the trie's keys, numbered from 1. `codes` is (time, batch) and the result (time,
    batch, slots). A word of length `l` that ends at `e` takes slot `l * (l - 1) / 2 + e - i` of
    character `i`.
    """
    if not 0 <= max_length <= 64:
        raise ValueError(f"max_length must be from 0 to 64, not {max_length}")
    cdef Py_ssize_t n_steps = codes.shape[0], n_rows = codes.shape[1], row, start, end, i, first
    cdef int32_t node, word
    result = np.zeros((n_steps, n_rows, max_length * (max_length + 1) // 2), np.int32)
    cdef int32_t[:, :, ::1] slots = result
    for row in range(n_rows):
        for start in range(n_steps):
            node = 0
            for end in range(start, min(start + max_length, n_steps)):
                node = trie.child(node, codes[end, row])
                if not node:
                    break
                word = trie.nodes[node].first_key + trie.nodes[node].key_count
                first = (end - start + 1) * (end - start) // 2
                for i in range(start, end + 1):
                    slots[i, row, first + end - i] = word
    return result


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
