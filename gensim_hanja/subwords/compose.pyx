"""Add up weighted rows: how every word, known or not, gets its vector outside training."""

cimport cython
from cpython.mem cimport PyMem_RawFree
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t, uintptr_t
from libc.string cimport memset

from gensim_hanja.isa cimport Primitives, primitives
from gensim_hanja._core.keyindex cimport KeyIndex
from gensim_hanja._core.memory cimport grown
from gensim_hanja._core.packed cimport PackedRows
from gensim_hanja._core.script cimport is_simple
from gensim_hanja._core.stored cimport StoredRows
from gensim_hanja.subwords.ngrams cimport SHIFT, Ngrams

import numpy as np

from gensim_hanja._core.rows import resized
from gensim_hanja.subwords.features import nfc

cdef enum:
    OVERLAPPED = 8  # Words whose cache misses overlap, and whose rows still fit the cache.

cdef const Primitives* simd = primitives(None)
cdef str LACKS_ROWS = "vectors_ngrams has fewer rows than the model uses"


cdef struct Weights:  # What an n-gram of each level adds to its word's sum, and to the divisor.
    float in_sum[4]
    float in_divisor[4]


cdef Weights weights_of(table) except *:
    cdef Weights weights
    weights.in_sum[:] = [*table.weights.tolist(), 0]
    weights.in_divisor[:] = [*table.divisor_weights.tolist(), 0]
    return weights


cdef inline float weigh(
    const Weights* weights, const uint64_t* keys, Py_ssize_t count, bint has_own_row, float* shares
) noexcept nogil:
    """The one rule of composition: write each n-gram's share, and return that of an own row."""
    cdef float divisor = has_own_row, own_share
    cdef Py_ssize_t k
    for k in range(count):
        divisor += weights.in_divisor[keys[k] >> SHIFT]
    own_share = 1 / (divisor or 1)
    for k in range(count):
        shares[k] = weights.in_sum[keys[k] >> SHIFT] * own_share
    return own_share


def shares_of(table, Ngrams ngrams not None, has_own_row):
    """How much each n-gram counts in its word, and how much each word's own row would."""
    cdef Weights weights = weights_of(table)
    cdef const int64_t[::1] starts = ngrams.starts
    cdef Py_ssize_t words = starts.shape[0] - 1, word
    cdef const uint8_t[:] has_own = np.broadcast_to(np.asarray(has_own_row, np.uint8), words)
    result = np.empty(ngrams.count + 1, np.float32), np.empty(words, np.float32)
    cdef float[::1] shares = result[0], own_shares = result[1]
    with nogil:
        for word in range(words):
            own_shares[word] = weigh(
                &weights, ngrams.key_buffer + starts[word], starts[word + 1] - starts[word],
                has_own[word], &shares[starts[word]],
            )
    return result[0][: ngrams.count], result[1]


def merge_repeats(int64_t[::1] starts, int32_t[::1] rows, float[::1] shares, Py_ssize_t row_count):
    """Add up the shares of each word's repeated rows, in place; return how often each occurs."""
    result = np.empty(rows.shape[0], np.float32)
    cdef float[::1] repeats = result
    cdef int64_t[::1] place_of = np.full(row_count, -1, np.int64)
    cdef int64_t word, k = 0, first, kept = 0
    if not starts[starts.shape[0] - 1] == rows.shape[0] == shares.shape[0]:
        raise ValueError("starts, rows and shares do not fit together")
    for word in range(starts.shape[0] - 1):
        first = kept
        while k < min(starts[word + 1], rows.shape[0]):
            if not 0 <= rows[k] < row_count:
                raise ValueError(LACKS_ROWS)
            if place_of[rows[k]] >= first:
                shares[place_of[rows[k]]] += shares[k]
                repeats[place_of[rows[k]]] += 1
            else:
                place_of[rows[k]] = kept
                rows[kept], shares[kept], repeats[kept] = rows[k], shares[k], 1
                kept += 1
            k += 1
        starts[word + 1] = kept
    return result[:kept]


def sum_rows(
    const int64_t[::1] starts,
    const int32_t[::1] rows,
    const float[::1] weights,
    matrix,
    float[:, ::1] sums,
):
    """Set `sums[i]` to the sum of `weights[k] * matrix[rows[k]]` for k from `starts[i]` on."""
    cdef Py_ssize_t i, k, first, count, most = 0
    cdef StoredRows table = StoredRows(matrix)
    if table.size != sums.shape[1]:
        raise ValueError(f"vectors_ngrams must have rows of {sums.shape[1]} numbers")
    cdef bint fit = starts.shape[0] == sums.shape[0] + 1 and weights.shape[0] == rows.shape[0]
    for i in range(sums.shape[0] if fit else 0):
        fit &= 0 <= starts[i] <= starts[i + 1] <= rows.shape[0]
        most = max(most, starts[i + 1] - starts[i])
    if not fit:
        raise ValueError("starts, rows and weights do not fit together")
    for k in range(rows.shape[0]):
        if not 0 <= rows[k] < table.count:
            raise ValueError(LACKS_ROWS)
    cdef uintptr_t[::1] addresses = np.empty(most + 1, np.uintp)
    with nogil:
        for i in range(sums.shape[0]):
            first, count = starts[i], starts[i + 1] - starts[i]
            for k in range(count):
                addresses[k] = <uintptr_t>table.fetched(rows[first + k])
            table.simd.gather(
                &sums[i, 0], <void**>&addresses[0], &weights[first] if count else NULL, count,
                sums.shape[1],
            )


@cython.final
cdef class Batch:
    """The n-grams of some words, and the working memory of the one call that composes them."""

    cdef Ngrams ngrams
    cdef object array
    cdef Py_ssize_t starts[OVERLAPPED + 1]
    cdef void** rows
    cdef float* shares
    cdef float* centred
    cdef int32_t* ids
    cdef Py_ssize_t capacity  # In bytes.
    cdef float[::1] vector  # Copying it is quicker than asking a new array for its memory.

    def __cinit__(self, extractor, KeyIndex index, Py_ssize_t size):
        self.vector = self.array = np.empty(size, np.float32)
        self.ngrams = Ngrams.__new__(Ngrams, extractor)
        self.ngrams.destination = index

    def __dealloc__(self):
        PyMem_RawFree(self.rows)

    cdef int queue(self, word) except -1:
        if not isinstance(word, str):
            raise KeyError(f"Key {word!r} not present")
        if not self.ngrams.bucket:
            raise KeyError(f"Key {word!r} not present, and the model has no n-grams")
        return self.ngrams.queue(word if type(word) is str and is_simple(word) else nfc(word))

    cdef int cut(self, Py_ssize_t words) except -1 nogil:
        """Take the next words from the queue, in place of the last."""
        cdef Py_ssize_t word
        self.ngrams.count = 0
        for word in range(words):
            self.ngrams.cut_next()
            self.starts[word + 1] = self.ngrams.count
        cdef Py_ssize_t count = self.ngrams.count, needed = 16 * count + 4 * self.vector.shape[0]
        if needed > self.capacity:
            self.rows, self.capacity = <void**>grown(self.rows, needed), needed
        self.shares = <float*>(self.rows + count)
        self.ids = <int32_t*>(self.shares + count)
        self.centred = <float*>(self.ids + count)
        return 0


@cython.final
cdef class Composer:
    """Composes words from their n-grams alone. One that training never saw adds nothing."""

    cdef object extractor
    cdef Batch spare  # Spares `vector` its allocations.
    cdef KeyIndex index
    cdef const int32_t[::1] row_of
    cdef StoredRows table
    cdef PackedRows packed  # In place of `table`.
    cdef const float[::1] mean
    cdef const float[:, :] matrix
    cdef uintptr_t[::1] matrix_rows
    cdef Weights weights
    cdef Py_ssize_t size, row_count

    def __init__(self, extractor, table, rows, transform):
        cdef Py_ssize_t d
        self.extractor, self.weights = extractor, weights_of(table)
        self.row_count, self.size = rows.shape
        if isinstance(rows, PackedRows):
            self.packed = rows
        else:
            self.table = StoredRows(rows)
        self.index, self.row_of = table.index, table.rows
        self.mean = None
        if transform:
            self.mean = np.reshape(transform.mean, self.size)
            matrix = np.reshape(transform.matrix, (self.size, self.size))
            self.matrix = resized(matrix, self.size)  # Aligned rows load faster.
            self.matrix_rows = np.empty(self.size, np.uintp)
            for d in range(self.size):
                self.matrix_rows[d] = <uintptr_t>&self.matrix[d, 0]

    def compose_into(self, list words not None, float[:, ::1] vectors, bint raw):
        """Write the words' vectors; if `raw`, without the post-processing."""
        if len(words) != vectors.shape[0] or vectors.shape[1] != self.size:
            raise ValueError("the words and the array do not fit together")
        cdef Batch batch = Batch.__new__(Batch, self.extractor, self.index, self.size)
        cdef Py_ssize_t first = 0, count = len(words)
        for word in words:
            batch.queue(word)
        with nogil:
            while first < count:
                self.compose(batch, min(OVERLAPPED, count - first), &vectors[first, 0], raw)
                first += OVERLAPPED

    def vector(self, word):
        cdef Batch batch = self.spare or Batch.__new__(Batch, self.extractor, self.index, self.size)
        self.spare = None  # Another thread may run while the word is read.
        batch.queue(word)
        self.compose(batch, 1, &batch.vector[0], False)
        vector = batch.array.copy()
        self.spare = batch
        return vector

    cdef int compose(self, Batch batch, Py_ssize_t words, float* vectors, bint raw) except -1 nogil:
        """Write the vectors of the next words in the batch's queue."""
        batch.cut(words)
        cdef const uint64_t* keys = batch.ngrams.key_buffer
        cdef Py_ssize_t count = batch.ngrams.count, word, k, kept = 0, start, end
        cdef Py_ssize_t kept_before[OVERLAPPED + 1]
        cdef int32_t* ids = batch.ids
        cdef float* shares = batch.shares
        cdef float* vector
        if self.index.size > self.row_of.shape[0]:
            raise ValueError(LACKS_ROWS)
        self.index.find_values(keys, count, &self.row_of[0] if self.index.size else NULL, ids)
        for word in range(words):
            start, end = batch.starts[word], batch.starts[word + 1]
            kept_before[word] = kept
            weigh(&self.weights, keys + start, end - start, False, shares + start)
            for k in range(start, end):
                if ids[k] >= self.row_count:
                    raise ValueError(LACKS_ROWS)
                if ids[k] >= 0:
                    if self.table is not None:
                        batch.rows[kept] = self.table.fetched(ids[k])
                    ids[kept], shares[kept] = ids[k], shares[k]
                    kept += 1
        kept_before[words] = kept
        for word in range(words):
            start, end = kept_before[word], kept_before[word + 1]
            vector = vectors + word * self.size
            if raw or self.mean is None:
                self.add_up(batch, start, end, vector)
            else:
                self.add_up(batch, start, end, batch.centred)
                self.transform(batch, start, end, vector)
        return 0

    cdef inline void add_up(
        self, Batch batch, Py_ssize_t start, Py_ssize_t end, float* total
    ) noexcept nogil:
        cdef Py_ssize_t k
        if self.table is not None:
            self.table.simd.gather(
                total, batch.rows + start, batch.shares + start, end - start, self.size
            )
            return
        memset(total, 0, self.size * sizeof(float))
        for k in range(start, end):
            self.packed.add_row(batch.ids[k], batch.shares[k], total)

    cdef inline void transform(
        self, Batch batch, Py_ssize_t start, Py_ssize_t end, float* vector
    ) noexcept nogil:
        """A word loses only the share of the mean that its n-grams bring."""
        cdef const float* mean = &self.mean[0]
        cdef float* centred = batch.centred
        cdef float found = 0
        cdef Py_ssize_t k
        for k in range(start, end):
            found += batch.shares[k]
        for k in range(self.size):
            centred[k] -= found * mean[k]
        simd.gather(vector, <void**>&self.matrix_rows[0], centred, self.size, self.size)
