cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport prefetch

cdef enum:
    STARTS_RUN = 0x8000  # Set on a symbol of a spelling where a compound divides.
    SYMBOL_BITS = 0x7FFF
    FIRST_HASHED = 0x10001  # Before it lie the root, 0, and a node for each first character.

cdef struct Node:
    int32_t parent  # 0 in a free place.
    int32_t first_entry
    int32_t stop_entry
    uint16_t label  # The character that leads here.
    uint16_t child_marks  # Bit i is set if a child's label leaves i when divided by 16.


@cython.final
cdef class Trie:
    cdef const uint32_t[:, ::1] symbols
    cdef const uint16_t[::1] spellings
    cdef const uint8_t[::1] lengths
    cdef int32_t[::1] offsets  # Entry -> its first place in `spellings`.
    cdef Node[::1] nodes
    cdef uint64_t places  # Of the hashed nodes.

    cdef Py_ssize_t _shared_prefix(self, Py_ssize_t entry) except -1

    cdef inline uint32_t character(self, Py_ssize_t entry, Py_ssize_t place) noexcept:
        return self.symbols[self.spellings[self.offsets[entry] + place] & SYMBOL_BITS, 0]

    cdef inline uint32_t hanja(self, Py_ssize_t entry, Py_ssize_t place) noexcept:
        return self.symbols[self.spellings[self.offsets[entry] + place] & SYMBOL_BITS, 1]

    cdef inline bint starts_run(self, Py_ssize_t entry, Py_ssize_t place) noexcept:
        return place == 0 or self.spellings[self.offsets[entry] + place] & STARTS_RUN

    cdef inline int32_t child(self, int32_t node, uint32_t character) noexcept:
        """The node one character further on, or 0; the root is 0 too."""
        if character > 0xFFFF:
            return 0
        if node == 0:
            return character + 1
        if not self.nodes[node].child_marks >> character % 16 & 1:
            return 0
        node = self.place_of(node, character)
        return node if self.nodes[node].parent else 0

    cdef inline void expect(self, uint32_t first, uint32_t second) noexcept:
        """Fetch the nodes of a word that starts with these characters."""
        prefetch(&self.nodes[min(first, 0xFFFF) + 1])
        prefetch(&self.nodes[self.home(first + 1, second)])

    cdef inline int32_t home(self, uint64_t parent, uint32_t label) noexcept:
        cdef uint64_t mixed = (parent << 16 | label) * 0x9E3779B97F4A7C15ULL
        return FIRST_HASHED + <int32_t>((mixed >> 32) * self.places >> 32)

    cdef inline int32_t place_of(self, int32_t parent, uint32_t label) noexcept:
        """The place that holds this node or would take it."""
        cdef int32_t at = self.home(parent, label)
        while self.nodes[at].parent and (
            self.nodes[at].parent != parent or self.nodes[at].label != label
        ):
            at = at + 1 if at + 1 < self.nodes.shape[0] else FIRST_HASHED
        return at
