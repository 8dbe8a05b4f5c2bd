cimport cython
from libc.stdint cimport int32_t, uint64_t


cdef inline uint64_t scramble(uint64_t value) noexcept nogil:
    """SplitMix64's finaliser. Saved models depend on it."""
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline uint64_t extend_hash(uint64_t state, uint64_t character) noexcept nogil:
    """One step of the 64-bit string hash. Saved models depend on it."""
    state = (state ^ character) * 0x9E3779B97F4A7C15ULL
    return state ^ (state >> 32)


cdef extern from "compilers.h":
    void prefetch(const void* address) noexcept nogil


@cython.final
cdef class KeyIndex:
    cdef object key_array, slot_array
    cdef const uint64_t[::1] key_view
    cdef const int32_t[::1] slots
    cdef Py_ssize_t size

    cdef void expect(self, const uint64_t* keys, Py_ssize_t count) noexcept nogil
    cdef void find_into(self, const uint64_t* keys, Py_ssize_t count, int32_t* ids) noexcept nogil
    cdef void find_values(
        self, const uint64_t* keys, Py_ssize_t count, const int32_t* values, int32_t* found
    ) noexcept nogil
    cdef void find_group(
        self, const uint64_t* keys, Py_ssize_t count, const int32_t* values, int32_t* ids
    ) noexcept nogil
    cdef Py_ssize_t probe(self, uint64_t key) noexcept nogil
    cdef void prefetch_for(self, const uint64_t* keys, Py_ssize_t count) noexcept nogil
    cdef reserve(self, Py_ssize_t capacity)

    cdef inline int32_t held_at(self, Py_ssize_t slot) noexcept nogil:
        """-1 for an empty slot, or one that a bad file points out of range."""
        cdef int32_t number = self.slots[slot] & (self.slots.shape[0] - 1)
        return number if (self.slots[slot] >= 0) & (number < self.size) else -1

    cdef inline int32_t mark_of(self, uint64_t key) noexcept nogil:
        return (scramble(key) >> 33) & -self.slots.shape[0]

    cdef inline Py_ssize_t candidate(self, Py_ssize_t slot, uint64_t key) noexcept nogil:
        """The first slot from this one that is empty, or whose mark may be the key's."""
        cdef Py_ssize_t mask = self.slots.shape[0] - 1, _
        cdef int32_t mark = self.mark_of(key), held
        for _ in range(mask):
            held = self.slots[slot] & ~mask
            if (held <= 0) | (held == mark):
                break
            slot = (slot + 1) & mask
        return slot
