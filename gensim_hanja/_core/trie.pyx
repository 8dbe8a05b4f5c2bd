"""A trie over strings of code points, quick enough to build that none is ever saved."""

cimport cython
from libc.stdint cimport UINT16_MAX

import numpy as np

cdef object NODE = np.dtype(
    [("link", "i4"), ("label", "u4"), ("first", "i4"), ("count", "u2"), ("marks", "u2")]
)


@cython.final
cdef class Trie:
    """A node's place is a hash of its parent and label, so a step costs one cache miss.

    Keys are numbered from 0. They may come in any order, though sorted ones take less room. Equal
    keys in a row share a node; of equal keys that lie apart, the later are found.

    Parameters
    ----------
    codes : ndarray of uint32
        The keys, end to end.
    lengths : ndarray of int
    """

    def __cinit__(self, const uint32_t[::1] codes not None, lengths):
        lengths = np.ascontiguousarray(lengths, np.intp)
        if lengths.min(initial=0) < 0 or lengths.sum() != codes.shape[0]:
            raise ValueError("the keys do not match their lengths")
        if max(codes.shape[0], len(lengths)) >= 1 << 30:
            raise ValueError("a trie holds fewer than 2**30 characters")
        cdef const Py_ssize_t[::1] sizes = lengths
        cdef Py_ssize_t[::1] shared = np.zeros(len(lengths), np.intp)  # With the key before.
        cdef Py_ssize_t key, depth, before = 0, start = 0, most_nodes = 0
        self.is_sorted = True
        for key in range(sizes.shape[0]):
            depth = 0
            while depth < min(sizes[key], start - before) and (
                codes[start + depth] == codes[before + depth]
            ):
                depth += 1
            if depth < start - before and (
                depth == sizes[key] or codes[start + depth] < codes[before + depth]
            ):
                self.is_sorted = False
            shared[key] = depth
            most_nodes += sizes[key] - depth
            before, start = start, start + sizes[key]
        self.places = most_nodes * 5 // 3 + 1
        nodes = np.empty(FIRST_HASHED + self.places, NODE)  # `zeros` would get no huge pages.
        nodes.view(np.uint8).fill(0)
        self.nodes = nodes

        cdef int32_t[::1] path = np.zeros(lengths.max(initial=0) + 1, np.int32)
        start = 0
        for key in range(sizes.shape[0]):
            for depth in range(shared[key], sizes[key]):
                path[depth + 1] = add_node(self, path[depth], codes[start + depth])
            add_key(&self.nodes[path[sizes[key]]], key)
            start += sizes[key]


cdef inline int32_t add_node(Trie trie, int32_t parent, uint32_t label) noexcept:
    cdef bint is_direct = parent == 0 and label <= LAST_DIRECT
    cdef int32_t node = label + 1 if is_direct else trie.place_of(parent, label)
    trie.nodes[node].link, trie.nodes[node].label = parent + 1, label
    trie.nodes[parent].child_marks |= 1 << label % 16
    return node


cdef inline void add_key(Node* node, int32_t key) noexcept:
    if node.first_key + node.key_count != key or node.key_count == UINT16_MAX:
        node.first_key, node.key_count = key, 0
    node.key_count += 1
