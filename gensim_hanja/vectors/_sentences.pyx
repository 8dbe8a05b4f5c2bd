"""Add up the n-gram vectors of sentences; sentences.py says what they are."""

cimport cython
from cpython.mem cimport PyMem_RawFree
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from gensim_hanja._core.dot cimport set_length
from gensim_hanja._core.keyindex cimport KeyIndex, prefetch
from gensim_hanja.isa cimport Primitives, primitives
from gensim_hanja._core.memory cimport grown
from gensim_hanja.subwords.ngrams cimport SHIFT, Ngrams

import numpy as np

from gensim_hanja.subwords.features import HANJA, nfc

cdef enum:
    GROUP = 64  # Rows added at a time.

cdef const Primitives* simd = primitives(None)
cdef uint64_t HANJA_LEVEL = HANJA
cdef float EXACT_MATCH = 0.5  # The random direction's length beside the mean's.
cdef float HANJA_WEIGHT = 1.5
# By length, whether it starts the word, and whether it ends it. A stem comes first.
cdef float[16] CHARACTER_WEIGHTS = [0, 0, 0, 0, 1, 0.5, 1.5, 0.5, 1.5, 0.5, 2, 0, 0, 0, 0, 0]
cdef const float[:, ::1] SIGNS = 2 * np.unpackbits(np.arange(256, dtype="u1")[:, None], 1).view(
    np.int8
).astype(np.float32) - 1


cdef inline float weight_of(uint64_t key, uint8_t shape) noexcept nogil:
    return HANJA_WEIGHT if key >> SHIFT == HANJA_LEVEL else CHARACTER_WEIGHTS[shape & 15]


def weights_of(Ngrams ngrams):
    """How much each of some measured n-grams counts."""
    result = np.empty(ngrams.count, np.float32)
    cdef float[::1] weights = result
    cdef const uint8_t* shapes = ngrams.shapes
    for at in range(ngrams.count):
        weights[at] = weight_of(ngrams.key_buffer[at], shapes[at])
    return result


cdef void finish(float* mean, Py_ssize_t size, uint64_t key, float rarity) noexcept nogil:
    """Add the key's own direction, a unit vector of signs that is the same on every machine."""
    cdef Py_ssize_t d, bit
    cdef uint64_t mixed = 0
    cdef float signs[8]
    cdef float step = EXACT_MATCH / sqrtf(size)
    set_length(mean, size, 1)
    for d in range(0, size, 8):
        if d % 32 == 0:
            mixed = key * (<uint64_t>(d // 32 + 1) * 0x9E3779B97F4A7C15ULL | 1)
            mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ULL >> 32
        memcpy(signs, &SIGNS[mixed >> d % 32 & 255, 0], sizeof(signs))
        if d + 8 <= size:
            for bit in range(8):
                mean[d + bit] += step * signs[bit]
        else:
            for bit in range(size - d):
                mean[d + bit] += step * signs[bit]
    set_length(mean, size, rarity)


def finish_rows(float[:, ::1] means, const uint64_t[::1] keys, const float[::1] rarities):
    """Turn the means of some n-grams' words into those n-grams' vectors."""
    cdef Py_ssize_t row
    with nogil:
        for row in range(means.shape[0]):
            finish(&means[row, 0], means.shape[1], keys[row], rarities[row])


cdef struct Use:
    uint64_t name  # The n-gram's number in the index or, if it has none, its key.
    float weight
    float count


@cython.final
cdef class Scratch:
    """The memory of one call."""

    cdef Use* uses
    cdef int32_t* slots
    cdef float* rows
    cdef Py_ssize_t count, capacity

    def __dealloc__(self):
        PyMem_RawFree(self.uses)
        PyMem_RawFree(self.slots)
        PyMem_RawFree(self.rows)

    cdef inline int note(self, uint64_t name, float weight) except -1:
        if self.count == self.capacity:
            self.capacity = max(2 * self.capacity, 128)
            self.uses = <Use*>grown(self.uses, self.capacity * sizeof(Use))
            self.slots = <int32_t*>grown(self.slots, 2 * self.capacity * sizeof(int32_t))
        self.uses[self.count] = Use(name, weight, 1)
        self.count += 1
        return 0

    cdef void merge_repeats(self) noexcept:
        cdef Py_ssize_t size = 2, distinct = 0, at, slot
        while size < 2 * self.count:
            size *= 2
        memset(self.slots, -1, size * sizeof(int32_t) if self.count else 0)
        for at in range(self.count):
            slot = (self.uses[at].name * 0x9E3779B97F4A7C15ULL >> 32) & (size - 1)
            while self.slots[slot] >= 0 and self.uses[self.slots[slot]].name != self.uses[at].name:
                slot = (slot + 1) & (size - 1)
            if self.slots[slot] >= 0:
                self.uses[self.slots[slot]].count += 1
            else:
                self.slots[slot], self.uses[distinct] = distinct, self.uses[at]
                distinct += 1
        self.count = distinct


@cython.final
cdef class Summer:
    """Built from a `sentences.Vocabulary` and its `sentences.WordRows`.

    The first n-grams have their vectors in `prepared`, and any other is worked out from its
    words. `rarities` ends with that of an n-gram that no word has.
    """

    cdef object extractor, fill
    cdef dict numbers
    cdef KeyIndex index
    cdef const float[:, ::1] prepared, units
    cdef const float[::1] rarities, weights
    cdef const int64_t[::1] starts, ngram_starts
    cdef const int32_t[::1] words, ngrams
    cdef const uint8_t[::1] ready

    def __init__(self, vocabulary, rows, prepared, rarities):
        self.extractor, self.index = vocabulary.extractor, vocabulary.index
        self.numbers, self.weights = vocabulary.numbers, vocabulary.weights
        self.ngrams, self.ngram_starts = vocabulary.ngrams.values, vocabulary.ngrams.starts
        self.words = vocabulary.words_of.indices.astype(np.int32, copy=False)
        self.starts = vocabulary.words_of.indptr.astype(np.int64, copy=False)
        self.units, self.ready, self.fill = rows.rows, rows.ready, rows.fill
        self.prepared, self.rarities = prepared, rarities

    def sums(self, list sentences):
        """A unit row for each list of words."""
        cdef Py_ssize_t size = self.units.shape[1], at, k, known
        result = np.zeros((len(sentences), size), np.float32)
        cdef float[:, ::1] totals = result
        cdef Ngrams unknown = None
        cdef Scratch scratch = Scratch.__new__(Scratch)
        scratch.rows = <float*>grown(NULL, (GROUP + 1) * size * sizeof(float))
        for at in range(len(sentences)):
            scratch.count = 0
            for word in sentences[at]:
                word = word if is_composed(word) else nfc(word)
                known = self.numbers.get(word, -1)
                if 0 <= known < self.units.shape[0]:
                    for k in range(self.ngram_starts[known], self.ngram_starts[known + 1]):
                        scratch.note(self.ngrams[k], self.weights[k])
                    continue
                if unknown is None:
                    unknown = Ngrams(self.extractor, (), False, True)
                self.note_unknown(word, unknown, scratch)
            scratch.merge_repeats()
            self.add_up(scratch, &totals[at, 0])
            set_length(&totals[at, 0], size, 1)
        return result

    cdef int note_unknown(self, word, Ngrams ngrams, Scratch scratch) except -1:
        ngrams.clear()
        del ngrams.shapes[:]
        ngrams.add(word)
        cdef const uint8_t* shapes = ngrams.shapes
        cdef uint64_t keys[GROUP]
        cdef float weights[GROUP]
        cdef int32_t found[GROUP]
        cdef Py_ssize_t count = 0, at, k
        for at in range(ngrams.count):
            keys[count] = ngrams.key_buffer[at]
            weights[count] = weight_of(keys[count], shapes[at])
            count += weights[count] > 0
            if count == GROUP or at + 1 == ngrams.count:
                self.index.find_into(keys, count, found)
                for k in range(count):
                    scratch.note(keys[k] if found[k] < 0 else found[k], weights[k])
                count = 0
        return 0

    cdef int add_up(self, Scratch scratch, float* total) except -1:
        cdef Py_ssize_t size = self.units.shape[1], count = 0, at, d
        cdef float* rows[GROUP]
        cdef float factors[GROUP]
        cdef float* part = scratch.rows + GROUP * size
        cdef Use use
        for at in range(scratch.count):
            use = scratch.uses[at]
            factors[count] = use.weight * sqrtf(use.count)
            if use.name < <uint64_t>self.prepared.shape[0]:
                rows[count] = <float*>&self.prepared[use.name, 0]
                for d in range(0, size, 16):
                    prefetch(rows[count] + d)
            else:
                rows[count] = scratch.rows + count * size
                self.work_out(use.name, rows[count])
            count += 1
            if count == GROUP or at + 1 == scratch.count:
                simd.gather(part, <void**>rows, factors, count, size)
                for d in range(size):
                    total[d] += part[d]
                count = 0
        return 0

    cdef int work_out(self, uint64_t ngram, float* vector) except -1:
        cdef Py_ssize_t size = self.units.shape[1], at, d
        cdef const float* unit
        memset(vector, 0, size * sizeof(float))
        if ngram >= <uint64_t>self.index.size:
            finish(vector, size, ngram, self.rarities[self.rarities.shape[0] - 1])
            return 0
        for at in range(self.starts[ngram], self.starts[ngram + 1]):
            if not self.ready[self.words[at]]:
                self.fill(np.asarray(self.words[at : self.starts[ngram + 1]]))
            unit = &self.units[self.words[at], 0]
            for d in range(size):
                vector[d] += unit[d]
        finish(vector, size, self.index.key_view[ngram], self.rarities[ngram])
        return 0


cdef inline bint is_composed(word) except -1:
    """A quick answer for most words: ASCII and whole syllables are in NFC."""
    cdef Py_UCS4 character
    if type(word) is not str:
        return False
    for character in <str>word:
        if not (character < 0x80 or 0xAC00 <= character <= 0xD7A3):
            return False
    return True
