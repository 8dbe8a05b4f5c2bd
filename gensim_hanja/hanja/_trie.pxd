cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

cdef enum:
    STARTS_RUN = 0x8000  # Set on a symbol of a spelling where a compound divides.
    SYMBOL_BITS = 0x7FFF


@cython.final
cdef class Trie:
    cdef const uint32_t[:, ::1] symbols
    cdef const uint16_t[::1] spellings
    cdef const uint8_t[::1] lengths
    cdef int32_t[::1] offsets  # Entry -> its first place in `spellings`.
    cdef int32_t[::1] first_level  # Character -> node, or 0.
    cdef uint16_t[::1] labels  # Node -> the character that leads to it.
    cdef int32_t[::1] children  # A node's children are children[node] .. children[node + 1].
    cdef int32_t[:, ::1] entries  # Node -> the start and stop of its entries.

    cdef Py_ssize_t _shared_prefix(self, Py_ssize_t entry) except -1

    cdef inline uint32_t character(self, Py_ssize_t entry, Py_ssize_t place) noexcept:
        return self.symbols[self.spellings[self.offsets[entry] + place] & SYMBOL_BITS, 0]

    cdef inline uint32_t hanja(self, Py_ssize_t entry, Py_ssize_t place) noexcept:
        return self.symbols[self.spellings[self.offsets[entry] + place] & SYMBOL_BITS, 1]

    cdef inline bint starts_run(self, Py_ssize_t entry, Py_ssize_t place) noexcept:
        return place == 0 or self.spellings[self.offsets[entry] + place] & STARTS_RUN

    cdef inline int32_t child(self, int32_t node, uint32_t character) noexcept:
        """The node one character further on, or 0; the root is 0 too."""
        if node == 0:
            return self.first_level[character] if character <= 0xFFFF else 0
        cdef int32_t low = self.children[node], count = self.children[node + 1] - low, half
        if count == 0:
            return 0
        while count > 1:
            half = count >> 1
            low += half if self.labels[low + half] <= character else 0
            count -= half
        return low if self.labels[low] == character else 0
