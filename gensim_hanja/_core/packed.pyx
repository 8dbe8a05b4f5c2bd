"""A matrix with a few bits an entry, whose rows are read without unpacking the rest."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from gensim_hanja.isa cimport Primitives, primitives

import numpy as np

from gensim_hanja._core.rows import TINY, padded_size, row_ranges

# In standard deviations: the least squared error on a normal variable.
CLIPS = {3: 2.15, 4: 2.55, 5: 2.95, 6: 3.4, 8: 3.9}


@cython.final
cdef class PackedRows:
    """Entry d of a row is field `d // n` of its code `d % n`, so that a field is one stretch.

    Parameters
    ----------
    codes : (rows, n) uint32, each of `32 // bits` fields
    steps : (rows,) the distance between two levels of each row
    """

    def __init__(self, codes, steps, size, bits):
        if bits not in CLIPS or codes.shape != (len(steps), codes_for(size, bits)):
            raise ValueError("the compressed rows are damaged")
        self.code_view, self.step_view = codes, steps
        self.codes, self.steps, self.size, self.bits = codes, steps, size, bits
        self.count = len(steps)

    @staticmethod
    def of(matrix, bits):
        """Round each row to even steps, which leave out its extremes where that loses less."""
        steps, levels = np.empty(len(matrix), np.float32), np.empty(matrix.shape, np.uint8)
        half = 1 << bits - 1
        for part in row_ranges(matrix):
            rows = np.asarray(matrix[part])
            spreads = np.sqrt(np.mean(rows**2, axis=1))
            tried = np.array([CLIPS[bits] * spreads, np.abs(rows).max(axis=1)])[..., None] / half
            rounded = np.floor(rows / np.maximum(tried, TINY)).clip(-half, half - 1)
            errors = np.square((rounded + 0.5) * tried - rows).sum(axis=2)
            best = errors.argmin(axis=0), np.arange(len(rows))
            steps[part], levels[part] = tried[best][:, 0], rounded[best] + half
        return PackedRows.of_levels(levels, steps, bits)

    @staticmethod
    def of_levels(levels, steps, bits):
        size = levels.shape[1]
        width = codes_for(size, bits)
        codes = np.zeros((len(levels), width), np.uint32)
        for field, start in enumerate(range(0, size, width)):
            stretch = levels[:, start : start + width].astype(np.uint32)
            codes[:, : stretch.shape[1]] |= stretch << field * bits
        return PackedRows(codes, steps, size, bits)

    def to_state(self):
        return {"codes": self.codes, "steps": self.steps, "size": self.size, "bits": self.bits}

    def take(self, rows):
        """These rows, still packed."""
        return PackedRows(self.codes[rows], self.steps[rows], self.size, self.bits)

    @property
    def shape(self):
        return self.count, self.size

    @property
    def nbytes(self):
        return self.codes.nbytes + self.steps.nbytes

    def __len__(self):
        return self.count

    def __getitem__(self, rows):
        """Unpack a row, a slice of rows or an array of them."""
        is_slice = isinstance(rows, slice)
        chosen = np.arange(*rows.indices(self.count)) if is_slice else np.asarray(rows, np.int64)
        result = np.zeros((chosen.size, self.size), np.float32)
        cdef const int64_t[:] numbers = chosen.reshape(-1)
        cdef float[:, ::1] unpacked = result
        cdef Py_ssize_t at
        for at in range(numbers.shape[0]):
            if not -self.count <= numbers[at] < self.count:
                raise IndexError(f"row {numbers[at]} of {self.count}")
        with nogil:
            for at in range(numbers.shape[0]):
                self.add_row(numbers[at] + self.count * (numbers[at] < 0), 1, &unpacked[at, 0])
        return result.reshape(*chosen.shape, self.size)

    def dot(self, vector, Py_ssize_t start, Py_ssize_t stop, isa=None):
        """`self[start:stop] @ vector`, without unpacking the rows."""
        if not 0 <= start <= stop <= self.count:
            raise IndexError(f"rows {start} to {stop} of {self.count}")
        cdef const Primitives* simd = primitives(isa)
        cdef Py_ssize_t width = self.code_view.shape[1], pitch = padded_size(width), field
        # The scan reads past a row's end, so it leaves out the last rows.
        cdef Py_ssize_t end = max(min(stop, self.count - (pitch - 1) // width), start)
        query = np.zeros((32 // self.bits, pitch), np.float32)
        for field in range(len(query)):
            stretch = vector[field * width : (field + 1) * width]
            query[field, : len(stretch)] = np.ldexp(stretch, -field * self.bits)
        products = np.zeros(stop - start, np.float32)
        cdef float[:, ::1] factors = query
        cdef float[::1] sums = products
        if start < end:
            with nogil:
                simd.scan_packed(
                    &self.code_view[start, 0], end - start, width, self.bits, &factors[0, 0], pitch,
                    &sums[0],
                )
        products += np.sum(vector) / 2  # A level stands for the middle of its step.
        products *= self.steps[start:stop]
        products[end - start :] = self[end:stop] @ vector
        return products

    cdef void add_row(self, Py_ssize_t row, float factor, float* total) noexcept nogil:
        cdef const uint32_t* codes = &self.code_view[row, 0]
        cdef Py_ssize_t width = self.code_view.shape[1], left = self.size, d
        cdef uint32_t mask = (1U << self.bits) - 1, shift = 0
        cdef float step = factor * self.step_view[row], middle = mask / <float>2
        while left > 0:
            for d in range(min(width, left)):
                total[d] += (<int32_t>(codes[d] >> shift & mask) - middle) * step
            total += width
            left -= width
            shift += self.bits


def codes_for(Py_ssize_t size, Py_ssize_t bits):
    """How many 32-bit codes a row takes."""
    return (size - 1) // (32 // bits) + 1
