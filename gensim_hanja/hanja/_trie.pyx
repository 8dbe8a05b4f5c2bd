"""A trie over the lexicon's sorted entries, built at load so that saved models stay small."""

cimport cython

import numpy as np

cdef enum:
    DEPTHS = 258  # An entry has at most 255 characters; the root and a sentinel take two more.


@cython.final
cdef class Trie:
    """Nodes are numbered level by level, which makes each node's children a sorted range.

    The arrays are those of `gensim_hanja.hanja.lexicon.Lexicon`, already checked.
    """

    def __cinit__(self, symbols, spellings, lengths):
        self.symbols, self.spellings, self.lengths = symbols, spellings, lengths
        self.offsets = np.cumsum(lengths, dtype=np.int32) - lengths

        cdef Py_ssize_t entry, depth
        cdef uint8_t[::1] shared = np.empty(len(lengths), np.uint8)
        cdef int32_t[::1] next_node = np.zeros(DEPTHS, np.int32)
        next_node[1] = 1
        for entry in range(shared.shape[0]):
            shared[entry] = self._shared_prefix(entry)
            for depth in range(shared[entry] + 1, self.lengths[entry] + 1):
                next_node[depth + 1] += 1
        for depth in range(1, DEPTHS):
            next_node[depth] += next_node[depth - 1]

        cdef int32_t node = 0, node_count = next_node[DEPTHS - 1]
        self.first_level = np.zeros(0x10000, np.int32)
        self.labels = np.zeros(node_count, np.uint16)
        self.children = np.full(node_count + 1, node_count, np.int32)
        self.entries = np.zeros((node_count, 2), np.int32)
        for entry in range(shared.shape[0]):
            for depth in range(shared[entry] + 1, self.lengths[entry] + 1):
                node = next_node[depth]
                next_node[depth] += 1
                self.labels[node] = self.character(entry, depth - 1)
                self.children[node] = next_node[depth + 1]
                self.entries[node, 0] = self.entries[node, 1] = entry
                if depth == 1:
                    self.first_level[self.labels[node]] = node
            self.entries[node, 1] = entry + 1

    cdef Py_ssize_t _shared_prefix(self, Py_ssize_t entry) except -1:
        """How many characters an entry shares with the one before it."""
        cdef Py_ssize_t place = 0
        if entry == 0:
            return 0
        while place < self.lengths[entry - 1]:
            if place == self.lengths[entry] or (
                self.character(entry, place) < self.character(entry - 1, place)
            ):
                raise ValueError("the Hanja lexicon is damaged: its entries are out of order")
            if self.character(entry, place) != self.character(entry - 1, place):
                break
            place += 1
        return place
