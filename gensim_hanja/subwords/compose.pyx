"""Add up weighted rows: how every word, known or not, gets its vector outside training."""

cimport cython
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int32_t, int64_t, uint64_t, uintptr_t

from gensim_hanja.isa cimport Primitives, primitives
from gensim_hanja._core.keyindex cimport KeyIndex, prefetch
from gensim_hanja.subwords.ngrams cimport SHIFT, Ngrams, grown

from unicodedata import normalize

import numpy as np

from gensim_hanja._core.rows import resized

cdef extern from "Python.h":
    enum:
        PyBUF_WRITABLE
    int PyObject_GetBuffer(object, Py_buffer*, int) except -1
    void PyBuffer_Release(Py_buffer*)

cdef enum:
    OVERLAPPED = 8  # Words whose cache misses overlap, and whose rows still fit the cache.

cdef const Primitives* simd = primitives(None)
cdef object empty = np.empty, FLOAT = np.dtype(np.float32)
cdef str LACKS_ROWS = "vectors_ngrams has fewer rows than the model uses"


cdef check_table(const float[:, :] table, Py_ssize_t size):
    if table.shape[1] != size or (table.shape[0] and size > 1 and table.strides[1] != 4):
        raise ValueError(f"vectors_ngrams must have contiguous rows of {size} numbers")


cdef inline float* fetched_row(const float[:, :] table, int32_t row) noexcept nogil:
    cdef Py_ssize_t d
    for d in range(0, min(table.shape[1], 128), 16):  # The processor follows a longer row itself.
        prefetch(&table[row, d])
    return <float*>&table[row, 0]


def sum_rows(
    const int64_t[::1] starts,
    const int32_t[::1] rows,
    const float[::1] weights,
    const float[:, :] table,
    float[:, ::1] sums,
):
    """Set `sums[i]` to the sum of `weights[k] * table[rows[k]]` over k from `starts[i]` on."""
    cdef Py_ssize_t i, k, first, count, most = 0
    check_table(table, sums.shape[1])
    cdef bint fit = starts.shape[0] == sums.shape[0] + 1 and weights.shape[0] == rows.shape[0]
    for i in range(sums.shape[0] if fit else 0):
        fit &= 0 <= starts[i] <= starts[i + 1] <= rows.shape[0]
        most = max(most, starts[i + 1] - starts[i])
    if not fit:
        raise ValueError("starts, rows and weights do not fit together")
    for k in range(rows.shape[0]):
        if not 0 <= rows[k] < table.shape[0]:
            raise ValueError(LACKS_ROWS)
    cdef uintptr_t[::1] addresses = np.empty(most + 1, np.uintp)
    with nogil:
        for i in range(sums.shape[0]):
            first, count = starts[i], starts[i + 1] - starts[i]
            for k in range(count):
                addresses[k] = <uintptr_t>fetched_row(table, rows[first + k])
            simd.gather(
                &sums[i, 0], <float**>&addresses[0], &weights[first] if count else NULL, count,
                sums.shape[1],
            )


@cython.final
cdef class Batch:
    """The n-grams of some words, and the working memory of the one call that composes them."""

    cdef Ngrams ngrams
    cdef Py_ssize_t* starts
    cdef float** rows
    cdef float* weights
    cdef float* centred
    cdef int32_t* ids
    cdef Py_ssize_t capacity  # In bytes.
    cdef bint lacks_rows

    def __cinit__(self, extractor):
        self.ngrams = Ngrams.__new__(Ngrams, extractor)

    cdef int fill(self, list words, Py_ssize_t size) except -1:
        self.ngrams.clear()
        for word in words:
            if not isinstance(word, str):
                raise KeyError(f"Key {word!r} not present")
            if not self.ngrams.bucket:
                raise KeyError(f"Key {word!r} not present, and the model has no n-grams")
            self.ngrams.add(normalize("NFC", word))
        cdef Py_ssize_t places = len(self.ngrams.ends) + 1, count = self.ngrams.count + places, at
        cdef Py_ssize_t needed = 8 * places + 16 * count + 4 * size
        if needed > self.capacity:
            self.starts, self.capacity = <Py_ssize_t*>grown(self.starts, needed), needed
        self.rows = <float**>(self.starts + places)
        self.weights = <float*>(self.rows + count)
        self.ids = <int32_t*>(self.weights + count)
        self.centred = <float*>(self.ids + count)
        self.starts[0] = 0
        for at in range(1, places):
            self.starts[at] = self.ngrams.ends[at - 1]
        return 0

    def __dealloc__(self):
        PyMem_Free(self.starts)

    cdef int check(self) except -1:
        if self.lacks_rows:
            raise ValueError(LACKS_ROWS)
        return 0


@cython.final
cdef class Composer:
    """Composes words from their n-grams alone. One that training never saw adds nothing.

    It holds on to the arrays of `wv`, so check `serves(wv)` before each use.
    """

    cdef tuple sources
    cdef object extractor
    cdef Batch spare  # Spares `vector` its allocations.
    cdef KeyIndex index
    cdef const int32_t[::1] row_of
    cdef const float[:, :] table
    cdef const float[::1] mean
    cdef const float[:, :] matrix
    cdef uintptr_t[::1] matrix_rows
    cdef float level_weights[4]
    cdef float divisor_weights[4]
    cdef Py_ssize_t size

    def __init__(self, wv):
        cdef Py_ssize_t d
        self.sources = sources_of(wv)
        self.extractor, self.size, self.table = wv.extractor, wv.vector_size, wv.vectors_ngrams
        check_table(self.table, self.size)
        self.index, self.row_of = wv.table.index, wv.table.rows
        self.level_weights[:] = [*wv.table.weights.tolist(), 0]
        self.divisor_weights[:] = [*wv.table.divisor_weights.tolist(), 0]
        self.mean = None
        if wv.transform:
            self.mean = np.reshape(wv.transform.mean, self.size)
            matrix = np.reshape(wv.transform.matrix, (self.size, self.size))
            self.matrix = resized(matrix, self.size)  # Aligned rows load faster.
            self.matrix_rows = empty(self.size, np.uintp)
            for d in range(self.size):
                self.matrix_rows[d] = <uintptr_t>&self.matrix[d, 0]

    def serves(self, wv):
        cdef tuple sources = sources_of(wv)
        cdef Py_ssize_t at
        for at in range(len(sources)):
            if sources[at] is not self.sources[at]:
                return False
        return True

    def compose_into(self, list words not None, float[:, ::1] vectors, bint raw):
        """Write the words' vectors; if `raw`, without the post-processing."""
        if len(words) != vectors.shape[0] or vectors.shape[1] != self.size:
            raise ValueError("the words and the array do not fit together")
        cdef Batch batch = Batch.__new__(Batch, self.extractor)
        cdef Py_ssize_t first = 0, count = len(words)
        batch.fill(words, self.size)
        with nogil:
            while first < count:
                self.compose(batch, first, min(first + OVERLAPPED, count), &vectors[0, 0], raw)
                first += OVERLAPPED
        batch.check()

    def vector(self, word):
        """One word's vector, without the cost of a memoryview."""
        cdef Batch batch = self.spare or Batch.__new__(Batch, self.extractor)
        cdef Py_buffer result
        self.spare = None  # Another thread may run while the word is read.
        batch.fill([word], self.size)
        vector = empty(self.size, FLOAT)
        PyObject_GetBuffer(vector, &result, PyBUF_WRITABLE)
        self.compose(batch, 0, 1, <float*>result.buf, False)
        PyBuffer_Release(&result)
        batch.check()
        self.spare = batch
        return vector

    cdef void compose(
        self, Batch batch, Py_ssize_t first, Py_ssize_t last, float* vectors, bint raw
    ) noexcept nogil:
        cdef Py_ssize_t* starts = batch.starts
        cdef const uint64_t* keys = batch.ngrams.key_buffer + starts[first]
        cdef Py_ssize_t count = starts[last] - starts[first], word, k, kept = 0, start, end
        cdef Py_ssize_t kept_before[OVERLAPPED + 1]
        cdef int32_t* ids = batch.ids
        cdef float divisor, found
        cdef float* vector
        self.index.find_into(keys, count, ids)
        for k in range(count):
            ids[k] = self.row_of[ids[k]] if 0 <= ids[k] < self.row_of.shape[0] else -1
        raw |= self.mean is None
        for word in range(first, last):
            start, end = starts[word] - starts[first], starts[word + 1] - starts[first]
            kept_before[word - first], divisor, found = kept, 0, 0
            for k in range(start, end):
                divisor += self.divisor_weights[keys[k] >> SHIFT]
                if ids[k] >= self.table.shape[0]:
                    batch.lacks_rows = True
                elif ids[k] >= 0:
                    batch.rows[kept] = fetched_row(self.table, ids[k])
                    batch.weights[kept] = self.level_weights[keys[k] >> SHIFT]
                    found += batch.weights[kept]
                    kept += 1
            if not raw:  # A word loses only the share of the mean that its n-grams bring.
                batch.rows[kept], batch.weights[kept] = <float*>&self.mean[0], -found
                kept += 1
            for k in range(kept_before[word - first], kept):
                batch.weights[k] /= divisor or 1
        kept_before[last - first] = kept
        for word in range(first, last):
            start, end = kept_before[word - first], kept_before[word - first + 1]
            vector = vectors + word * self.size
            simd.gather(
                vector if raw else batch.centred, batch.rows + start, batch.weights + start,
                end - start, self.size,
            )
            if not raw:
                simd.gather(
                    vector, <float**>&self.matrix_rows[0], batch.centred, self.size, self.size
                )


cdef inline tuple sources_of(wv):
    table = wv.table
    return wv.extractor, wv.extractor.glosses, table, table.rows, wv.vectors_ngrams, wv.transform
