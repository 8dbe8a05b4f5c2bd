# The rows that the training loop will soon need. Included, so that the methods inline.

cdef enum:
    QUEUE_SIZE = 256


@cython.final
cdef class RowQueue:
    """Spreads fetching evenly over the arithmetic: most words need one row, and some dozens."""

    cdef float* rows[QUEUE_SIZE]
    cdef size_t added, taken

    cdef inline void add(self, float* row) noexcept nogil:
        self.rows[self.added % QUEUE_SIZE] = row
        self.added += 1

    cdef inline Upcoming take(self) noexcept nogil:
        """The oldest sixth of the rows that wait."""
        cdef size_t waiting = min(self.added - self.taken, <size_t>QUEUE_SIZE)
        cdef size_t first = (self.added - waiting) % QUEUE_SIZE
        cdef size_t count = min((waiting + 5) // 6, QUEUE_SIZE - first)
        self.taken = self.added - waiting + count
        return Upcoming(&self.rows[first], count)
