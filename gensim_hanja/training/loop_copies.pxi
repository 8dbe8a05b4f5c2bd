# The copies that spare the training loop memory traffic. Included, so that their methods inline.


@cython.final
cdef class Table:
    """One thread's access to a weight matrix that all threads overwrite.

    Cores that keep writing the same rows wait for each other's caches. So the thread works on
    its own copy of each busy row, and exchanges it with the shared one every `period` updates.
    The loop names a row by its place: its number, or, if it is busy, its negative index in `busy`.

    Parameters
    ----------
    matrix : (rows, size) array from `new_rows`
    busy : row numbers, without repeats
    """

    cdef const Primitives* simd
    cdef float[:, ::1] shared, copies, bases
    cdef int32_t[::1] busy, updates
    cdef float* shared_start
    cdef float* copies_end
    cdef Py_ssize_t width
    cdef int period

    def __init__(self, matrix, busy, int period):
        self.shared = with_padding(matrix)
        self.width, self.period = self.shared.shape[1], period
        self.busy = np.array(busy, np.int32)
        self.updates = np.zeros(len(busy) + 8, np.int32)
        copies, bases = new_rows(len(busy), self.width), new_rows(len(busy), self.width)
        bases[:] = copies[:] = with_padding(matrix)[busy]
        self.copies, self.bases = copies, bases
        self.shared_start = <float*><uintptr_t>matrix.ctypes.data
        self.copies_end = <float*><uintptr_t>copies.ctypes.data + len(busy) * self.width

    cdef inline float* row(self, int32_t place) noexcept nogil:
        return (self.copies_end if place < 0 else self.shared_start) + place * self.width

    cdef inline void list_rows(
        self, const int32_t* places, Py_ssize_t count, float** rows
    ) noexcept nogil:
        cdef float* starts[2]
        cdef Py_ssize_t width = self.width, k
        starts[0], starts[1] = self.shared_start, self.copies_end
        for k in range(count):  # Without a branch, which could not be predicted.
            rows[k] = starts[places[k] < 0] + places[k] * width

    cdef inline void count_updates(self, const int32_t* places, Py_ssize_t count) noexcept nogil:
        cdef Py_ssize_t busy = self.busy.shape[0], copy, k
        for k in range(count if busy else 0):
            copy = busy + min(places[k], k & 7)  # The other rows count nothing, in spare places.
            self.updates[copy] += places[k] < 0
            if self.updates[copy] >= self.period:
                self.exchange(copy)

    cdef inline void count_update_of_all(self) noexcept nogil:
        self.updates[0] += 1
        if self.updates[0] >= self.period:
            self.flush()

    cdef void exchange(self, Py_ssize_t copy) noexcept nogil:
        self.updates[copy] = 0
        cdef float* shared = &self.shared[self.busy[copy], 0]
        self.simd.exchange(shared, &self.copies[copy, 0], &self.bases[copy, 0], self.width)

    cdef void flush(self) noexcept nogil:
        cdef Py_ssize_t copy
        for copy in range(self.busy.shape[0]):
            self.exchange(copy)


@cython.final
cdef class WordCache:
    """The composed vectors of frequent words, which train in place of their rows for a while.

    Parameters
    ----------
    periods : (words,) how many uses pass before a word is composed again; 1 leaves it out.
    size : the vector size
    """

    cdef const int32_t[::1] words, periods, slot_of
    cdef int32_t[::1] uses_left
    cdef float[:, ::1] vectors, bases  # Each vector now, and as it was composed.

    def __init__(self, periods, size):
        words = np.flatnonzero(periods > 1).astype(np.int32)
        slot_of = np.full(len(periods), -1, np.int32)
        slot_of[words] = np.arange(len(words))
        self.words, self.periods, self.slot_of = words, periods[words].astype(np.int32), slot_of
        self.uses_left = np.zeros(len(words) + 1, np.int32)
        self.vectors = with_padding(new_rows(len(words), size))
        self.bases = with_padding(new_rows(len(words), size))
