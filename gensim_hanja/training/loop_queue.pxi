# The rows that the training loop will soon need. Included, so that the methods inline.

cdef extern from "compilers.h":
    void prefetch_to_write(const void* address) noexcept nogil

cdef enum:
    LINE = 64
    MOST_LINES = 64  # The processor follows a longer row itself.
    MOST_WAITING = 256


@cython.final
cdef class Fetcher:
    """Has memory fetched before the loop needs it.

    Translating a far address stalls the processor, but many translations can overlap. So addresses
    wait, and each row's ends are then fetched in one burst. The lines between go to a queue, which
    the primitives work off at an even pace: most words need one row, and some dozens.
    """

    cdef Context* context
    cdef const char* starts[MOST_WAITING]
    cdef const char* ends[MOST_WAITING]
    cdef const void* entries[MOST_WAITING]
    cdef Py_ssize_t row_count, entry_count

    cdef inline void add_row(self, const void* row, Py_ssize_t row_bytes) noexcept nogil:
        self.starts[self.row_count] = <const char*>row
        self.ends[self.row_count] = <const char*>row + row_bytes - 1
        self.row_count += self.row_count < MOST_WAITING - 1

    cdef inline void add_entry(self, const void* entry) noexcept nogil:
        """Of a table that is only read."""
        self.entries[self.entry_count] = entry
        self.entry_count += self.entry_count < MOST_WAITING - 1

    cdef void release(self) noexcept nogil:
        cdef Context* context = self.context
        cdef size_t added = context.added
        cdef Py_ssize_t k, line
        for k in range(self.row_count):
            prefetch_to_write(self.starts[k])
        for k in range(self.entry_count):
            prefetch(self.entries[k])
        for k in range(self.row_count):
            prefetch_to_write(self.ends[k])
            for line in range(1, min((self.ends[k] - self.starts[k]) // LINE, MOST_LINES)):
                context.lines[added % QUEUED_LINES] = self.starts[k] + line * LINE
                added += 1
        context.added, self.row_count, self.entry_count = added, 0, 0
        if added - context.taken > QUEUED_LINES:
            context.taken = added - QUEUED_LINES
