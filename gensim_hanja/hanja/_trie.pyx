"""A trie over the lexicon's sorted entries, built at load so that saved models stay small."""

cimport cython

import numpy as np

cdef object NODE = np.dtype(
    [("parent", "i4"), ("first", "i4"), ("stop", "i4"), ("label", "u2"), ("marks", "u2")]
)


@cython.final
cdef class Trie:
    """A node's place is a hash of its parent and label, so a step costs one cache miss.

    The arrays are those of `gensim_hanja.hanja.lexicon.Lexicon`, already checked.
    """

    def __cinit__(self, symbols, spellings, lengths):
        self.symbols, self.spellings, self.lengths = symbols, spellings, lengths
        self.offsets = np.cumsum(lengths, dtype=np.int32) - lengths

        cdef Py_ssize_t entry, depth, node_count = 0
        cdef uint8_t[::1] shared = np.empty(len(lengths), np.uint8)
        for entry in range(shared.shape[0]):
            shared[entry] = self._shared_prefix(entry)
            node_count += self.lengths[entry] - shared[entry]
        self.places = node_count * 5 // 3 + 1
        self.nodes = np.zeros(FIRST_HASHED + self.places, NODE)

        cdef int32_t path[256]  # An entry has at most 255 characters.
        cdef int32_t parent, node = 0
        cdef uint32_t label
        path[0] = 0
        for entry in range(shared.shape[0]):
            for depth in range(shared[entry], self.lengths[entry]):
                parent, label = path[depth], self.character(entry, depth)
                path[depth + 1] = node = self.place_of(parent, label) if parent else label + 1
                self.nodes[node] = Node(parent, entry, entry, label, 0)
                self.nodes[parent].child_marks |= 1 << label % 16
            self.nodes[node].stop_entry = entry + 1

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
