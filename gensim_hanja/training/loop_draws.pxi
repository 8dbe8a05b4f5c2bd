# The training loop's random choices. Included, so that the methods inline.

cdef enum:
    POOL = 16  # Positions from one use of a negative to the next.


@cython.final
cdef class Draws:
    """The negatives and the window's reach at each of the last POOL positions."""

    cdef uint64_t state
    cdef int32_t[:, ::1] negatives
    cdef Py_ssize_t reaches[POOL]
    cdef uint64_t[:, ::1] numbers  # Of four positions: drawn early, to fetch their aliases.
    cdef const uint32_t[:, ::1] aliases
    cdef Py_ssize_t reuse, window
    cdef bint shrink_windows

    def __init__(self, negative, reuse, aliases, window, shrink_windows):
        self.numbers = np.empty((4, negative), np.uint64)
        self.negatives = np.empty((POOL, negative), np.int32)
        self.reuse, self.aliases = reuse, aliases
        self.window, self.shrink_windows = window, shrink_windows

    cdef inline uint64_t random(self) noexcept nogil:
        self.state += 0x9E3779B97F4A7C15ULL
        return scramble(self.state)

    cdef void start(self) noexcept nogil:
        self.draw_numbers(0)
        self.draw_numbers(1)
        self.choose_negatives(0)

    cdef inline void advance(self, Py_ssize_t position) noexcept nogil:
        """Settle this position's reach and the next one's negatives."""
        self.draw_numbers(position + 2)
        self.choose_negatives(position + 1)
        self.reaches[position % POOL] = self.window
        if self.shrink_windows:
            self.reaches[position % POOL] = 1 + ((self.random() >> 32) * self.window >> 32)

    cdef inline Py_ssize_t first_renewed(self, Py_ssize_t position) noexcept nogil:
        return 0 if position < POOL else <uint32_t>position // POOL % <uint32_t>self.reuse

    cdef inline Py_ssize_t renewal_step(self, Py_ssize_t position) noexcept nogil:
        return 1 if position < POOL else self.reuse

    cdef inline uint64_t alias_column(self, uint64_t number) noexcept nogil:
        return (number >> 32) * <uint64_t>self.aliases.shape[0] >> 32

    cdef inline void draw_numbers(self, Py_ssize_t position) noexcept nogil:
        cdef Py_ssize_t k = self.first_renewed(position)
        while k < self.numbers.shape[1]:
            self.numbers[position & 3, k] = self.random()
            prefetch(&self.aliases[self.alias_column(self.numbers[position & 3, k]), 0])
            k += self.renewal_step(position)

    cdef inline void choose_negatives(self, Py_ssize_t position) noexcept nogil:
        cdef Py_ssize_t k = self.first_renewed(position)
        cdef uint64_t number, column
        cdef uint32_t alias
        while k < self.numbers.shape[1]:
            number = self.numbers[position & 3, k]
            column = self.alias_column(number)
            alias = self.aliases[column, 1]
            self.negatives[position % POOL, k] = <int32_t>(
                column if <uint32_t>number < self.aliases[column, 0] else alias
            )
            k += self.renewal_step(position)
