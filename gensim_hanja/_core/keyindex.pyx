"""A hash table that numbers 64-bit keys, held in two arrays so that it can be mapped."""

cimport cython
from libc.string cimport memset

import numpy as np

cdef enum:
    EMPTY = -1
    GROUP = 128  # Keys whose cache misses are overlapped.
    FETCHED_SLOTS = 24
    MAX_KEYS = 1 << 30


@cython.final
cdef class KeyIndex:
    """Numbers distinct keys from 0 in order of arrival.

    A slot holds a key's number and, in the bits that no number needs, a mark from its hash, which
    spares reading most other keys. A mark of 0 says nothing.

    `find` is safe from many threads; `add` needs the index to itself.
    """

    def __cinit__(self):
        self.key_view = self.key_array = np.empty(0, np.uint64)
        self.slots = self.slot_array = np.full(1, EMPTY, np.int32)

    def __len__(self):
        return self.size

    def __reduce__(self):
        return KeyIndex, (), (self.keys, self.slot_array)

    def __setstate__(self, state):
        keys, slots = state
        if len(slots) <= len(keys) or len(slots) & (len(slots) - 1):
            raise ValueError("the n-gram index is damaged")
        self.key_view, self.slots = keys, slots
        self.key_array, self.slot_array, self.size = keys, slots, len(keys)

    @property
    def keys(self):
        return self.key_array[: self.size]

    @property
    def nbytes(self):
        return self.key_array.nbytes + self.slot_array.nbytes

    def find(self, const uint64_t[::1] keys):
        """The number of each key, or -1."""
        result = np.empty(keys.shape[0], np.int32)
        cdef int32_t[::1] ids = result
        if keys.shape[0]:
            with nogil:
                self.find_into(&keys[0], keys.shape[0], &ids[0])
        return result

    def add(self, const uint64_t[::1] keys):
        """The number of each key, giving new keys the next numbers."""
        result = np.empty(keys.shape[0], np.int32)
        cdef int32_t[::1] ids = result
        cdef Py_ssize_t at = 0, slot
        while at < keys.shape[0]:
            if self.size == self.key_view.shape[0]:
                self.reserve(2 * self.size)
            with nogil:
                while at < keys.shape[0] and self.size < self.key_view.shape[0]:
                    if at % GROUP == 0:
                        self.prefetch_for(&keys[at], min(GROUP, keys.shape[0] - at))
                    slot = self.probe(keys[at])
                    if self.slots[slot] == EMPTY:
                        # `reserve` allocated both arrays, so they are writable.
                        (<uint64_t*>&self.key_view[self.size])[0] = keys[at]
                        (<int32_t*>&self.slots[slot])[0] = self.size | self.mark_of(keys[at])
                        self.size += 1
                    ids[at] = self.held_at(slot)
                    at += 1
        return result

    cdef void expect(self, const uint64_t* keys, Py_ssize_t count) noexcept nogil:
        """Fetch the first slot of each key."""
        cdef Py_ssize_t mask = self.slots.shape[0] - 1, at
        for at in range(count):
            prefetch(&self.slots[scramble(keys[at]) & mask])

    cdef void find_into(self, const uint64_t* keys, Py_ssize_t count, int32_t* ids) noexcept nogil:
        self.find_values(keys, count, NULL, ids)

    cdef void find_values(
        self, const uint64_t* keys, Py_ssize_t count, const int32_t* values, int32_t* found
    ) noexcept nogil:
        """Each key's entry in `values`, which has one for every number, or else the number."""
        cdef Py_ssize_t first = 0, at
        if not self.size:
            memset(found, EMPTY, count * sizeof(int32_t))
            return
        while first < count:
            self.find_group(keys + first, min(GROUP, count - first), values, found + first)
            first += GROUP
        for at in range(count if values else 0):
            found[at] = values[max(found[at], 0)] | -(found[at] == EMPTY)

    cdef void find_group(
        self, const uint64_t* keys, Py_ssize_t count, const int32_t* values, int32_t* ids
    ) noexcept nogil:
        """Try each key's likeliest slot, then the later ones, so that no miss waits for another."""
        cdef Py_ssize_t mask = self.slots.shape[0] - 1, pending = 0, at, k, step
        cdef Py_ssize_t waiting[GROUP]
        cdef Py_ssize_t homes[GROUP]
        cdef int32_t held
        for at in range(count):
            homes[at] = scramble(keys[at]) & mask
            prefetch(&self.slots[homes[at]])
        for at in range(count):
            homes[at] = self.candidate(homes[at], keys[at])
            ids[at] = held = self.held_at(homes[at])
            prefetch(&self.key_view[max(held, 0)])
            if values:
                prefetch(values + max(held, 0))
        for at in range(count):
            waiting[pending] = at
            pending += (ids[at] != EMPTY) & (self.key_view[max(ids[at], 0)] != keys[at])
        for k in range(pending):
            for step in range(1, FETCHED_SLOTS):
                held = self.held_at((homes[waiting[k]] + step) & mask)
                if held == EMPTY:
                    break
                prefetch(&self.key_view[held])
        for k in range(pending):
            at = waiting[k]
            ids[at] = EMPTY
            for step in range(1, mask + 1):  # Only a table from a bad file has no empty slot.
                held = self.held_at((homes[at] + step) & mask)
                if held == EMPTY or self.key_view[held] == keys[at]:
                    ids[at] = held
                    break

    cdef Py_ssize_t probe(self, uint64_t key) noexcept nogil:
        """The slot that holds `key` or would take it."""
        cdef Py_ssize_t mask = self.slots.shape[0] - 1
        cdef Py_ssize_t slot = self.candidate(scramble(key) & mask, key)
        while self.slots[slot] != EMPTY and self.key_view[self.slots[slot] & mask] != key:
            slot = self.candidate((slot + 1) & mask, key)
        return slot

    cdef void prefetch_for(self, const uint64_t* keys, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t mask = self.slots.shape[0] - 1, at
        cdef int32_t held
        self.expect(keys, count)
        for at in range(count):
            held = self.held_at(self.candidate(scramble(keys[at]) & mask, keys[at]))
            if held != EMPTY:
                prefetch(&self.key_view[held])

    cdef reserve(self, Py_ssize_t capacity):
        """Move to arrays that are at most two thirds full with `capacity` keys."""
        if self.size >= MAX_KEYS:
            raise MemoryError(f"more than {MAX_KEYS:,} distinct words or n-grams")
        cdef Py_ssize_t slot_count = 256, at
        while slot_count * 2 // 3 < capacity:
            slot_count *= 2
        keys = np.empty(slot_count * 2 // 3, np.uint64)
        keys[: self.size] = self.keys
        slots = np.full(slot_count, EMPTY, np.int32)
        self.key_view = self.key_array = keys
        self.slots = self.slot_array = slots
        cdef int32_t[::1] writable = slots
        cdef Py_ssize_t slot
        with nogil:
            for at in range(self.size):
                if at + GROUP < self.size:
                    prefetch(&writable[scramble(self.key_view[at + GROUP]) & (slot_count - 1)])
                slot = scramble(self.key_view[at]) & (slot_count - 1)
                while writable[slot] != EMPTY:
                    slot = (slot + 1) & (slot_count - 1)
                writable[slot] = at | self.mark_of(self.key_view[at])
