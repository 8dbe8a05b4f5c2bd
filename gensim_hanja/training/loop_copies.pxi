# The copies that spare the training loop memory traffic. Included, so that their methods inline.


cdef char* address_of(array):
    return <char*><uintptr_t>array.ctypes.data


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
    cdef Context* context
    cdef object shared, copies, bases
    cdef int32_t[::1] busy, updates
    cdef char* starts[2]  # From which places count: the shared rows, and the end of the copies.
    cdef char* bases_start
    cdef Py_ssize_t width, row_bytes
    cdef int period

    def __init__(self, matrix, busy, int period):
        self.shared = shared = with_padding(matrix)
        self.width, self.period = shared.shape[1], period
        self.row_bytes = self.width * shared.itemsize
        self.busy = np.array(busy, np.int32)
        self.updates = np.zeros(len(busy) + 8, np.int32)
        self.copies, self.bases = [resized(shared[busy], len(busy)) for _ in range(2)]
        self.starts[0] = address_of(shared)
        self.starts[1] = address_of(self.copies) + len(busy) * self.row_bytes
        self.bases_start = address_of(self.bases)

    cdef inline void* row(self, int32_t place) noexcept nogil:
        # Without a branch, which could not be predicted.
        return self.starts[place < 0] + place * self.row_bytes

    cdef inline void list_rows(
        self, const int32_t* places, Py_ssize_t count, void** rows
    ) noexcept nogil:
        cdef Py_ssize_t k
        for k in range(count):
            rows[k] = self.row(places[k])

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
        self.simd.exchange(
            self.row(self.busy[copy]), self.row(<int32_t>(copy - self.busy.shape[0])),
            self.bases_start + copy * self.row_bytes, self.context, self.width,
        )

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
    like : a matrix with the size and type of the words' rows
    """

    cdef const int32_t[::1] words, slot_of
    cdef const uint8_t[::1] periods
    cdef uint8_t[::1] uses_left
    cdef object rows  # Each vector now, and then as it was composed.
    cdef char* start
    cdef Py_ssize_t row_bytes

    def __init__(self, periods, like):
        words = np.flatnonzero(periods > 1).astype(np.int32)
        slot_of = np.full(len(periods), -1, np.int32)
        slot_of[words] = np.arange(len(words))
        self.words, self.periods, self.slot_of = words, periods[words].astype(np.uint8), slot_of
        self.uses_left = np.array(self.periods)
        self.rows = with_padding(new_rows(2 * len(words), like.shape[1], like.dtype))
        self.start, self.row_bytes = address_of(self.rows), self.rows.shape[1] * like.itemsize

    cdef inline bint count_use(self, int32_t held) noexcept nogil:
        """Whether the word is to be composed again at this use."""
        cdef uint8_t left = self.uses_left[held] - 1
        self.uses_left[held] = left or self.periods[held]
        return not left

    cdef inline void* vector(self, int32_t held) noexcept nogil:
        return self.start + held * self.row_bytes

    cdef inline void* base(self, int32_t held) noexcept nogil:
        return self.start + (self.words.shape[0] + held) * self.row_bytes
