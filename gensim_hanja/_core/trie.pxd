cimport cython
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport prefetch

cdef enum:
    LAST_DIRECT = 0xFFFF  # A first character up to this has a node at a fixed place.
    FIRST_HASHED = LAST_DIRECT + 2  # Before it lie the root, 0, and those nodes.

cdef struct Node:
    int32_t link  # The parent plus 1; 0 in a free place.
    uint32_t label  # The character that leads here.
    int32_t first_key
    uint16_t key_count  # Equal keys, numbered from `first_key`, that end here.
    uint16_t child_marks  # Bit i is set if a child's label leaves i when divided by 16.


@cython.final
cdef class Trie:
    cdef Node[::1] nodes
    cdef uint64_t places  # Of the hashed nodes.
    cdef readonly bint is_sorted

    cdef inline int32_t child(self, int32_t node, uint32_t character) noexcept nogil:
        """The node one character further on, or 0; the root is 0 too.

        A first character may get a node that has neither keys nor children.
        """
        if node == 0 and character <= LAST_DIRECT:
            return character + 1
        if not self.nodes[node].child_marks >> character % 16 & 1:
            return 0
        node = self.place_of(node, character)
        return node if self.nodes[node].link else 0

    cdef inline void expect(self, uint32_t first, uint32_t second) noexcept nogil:
        """Fetch the nodes of a key that starts with these characters."""
        prefetch(&self.nodes[min(first, <uint32_t> LAST_DIRECT) + 1])
        prefetch(&self.nodes[self.home(first + 1, second)])

    cdef inline int32_t home(self, uint64_t parent, uint32_t label) noexcept nogil:
        cdef uint64_t mixed = (parent << 21 ^ label) * 0x9E3779B97F4A7C15ULL
        return FIRST_HASHED + <int32_t>((mixed >> 32) * self.places >> 32)

    cdef inline int32_t place_of(self, int32_t parent, uint32_t label) noexcept nogil:
        """The hashed place that holds this node or would take it."""
        cdef int32_t at = self.home(parent, label)
        while self.nodes[at].link and (
            self.nodes[at].link != parent + 1 or self.nodes[at].label != label
        ):
            at = at + 1 if at + 1 < self.nodes.shape[0] else FIRST_HASHED
        return at
