"""Cut words into character, jamo and Hanja n-grams, and hash each into a 64-bit key.

A key's top two bits are its level, so the levels never share an n-gram.
"""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.mem cimport PyMem_RawFree
from libc.stdint cimport int8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from gensim_hanja._core.keyindex cimport extend_hash, scramble
from gensim_hanja._core.memory cimport grown
from gensim_hanja.hanja._search cimport Run

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.notation import parse_inline

cdef extern from "Python.h":
    Py_UCS4* PyUnicode_AsUCS4(object text, Py_UCS4* buffer, Py_ssize_t size, int null) except NULL

cdef enum:  # The pieces that wait to be cut.
    PLAIN_WORD  # Whose Hanja are yet to be found.
    GLOSSED_WORD  # Whose runs of Hanja follow it.
    HANJA_PIECE

cdef enum:
    CHAR = 0
    JAMO = 1
    HANJA = 2
    LONGEST_WORD = 100_000
    FIRST_SYLLABLE = 0xAC00
    LAST_SYLLABLE = 0xD7A3

LEVEL_SHIFT = SHIFT
HASH_SPACE = 2**SHIFT
cdef uint64_t GENSIM_SPACE = 1ULL << 32

cdef uint32_t INITIALS[19]
cdef uint32_t VOWELS[21]
cdef uint32_t FINALS[28]
INITIALS[:] = [ord(jamo) for jamo in "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"]
VOWELS[:] = [ord(jamo) for jamo in "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"]
FINALS[:] = [ord(jamo) for jamo in "∅ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"]


cdef inline uint32_t extend_gensim_hash(uint32_t state, uint32_t character) noexcept nogil:
    """fastText's FNV-1a over a character's UTF-8 bytes, each one sign-extended."""
    cdef int tail = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000)
    cdef uint32_t byte = character >> 6 * tail | (0xFF80 >> tail if tail else 0)
    state = (state ^ <uint32_t><int8_t>byte) * 16777619U
    while tail:
        tail -= 1
        state = (state ^ <uint32_t><int8_t>(0x80 | character >> 6 * tail & 0x3F)) * 16777619U
    return state


@cython.final
cdef class Ngrams:
    """The n-grams of a list of words, in order.

    Parameters
    ----------
    extractor : features.Extractor
        The rule. Up to 2**32, its `bucket` gives character n-grams gensim's hash.
    words : iterable of str, in NFC
    spell : bool
        Whether to list the n-grams' text in `spellings`.
    measure : bool
        Whether to give each a byte in `shapes`: 4 times its length without marks (at most 63),
        plus 2 if it starts with one, plus 1 if it ends with one.
    """

    def __cinit__(self, extractor, words=(), bint spell=False, bint measure=False):
        self.shortest[CHAR], self.longest[CHAR] = extractor.min_n, extractor.max_n
        self.shortest[JAMO], self.longest[JAMO] = extractor.min_jn, extractor.max_jn
        self.shortest[HANJA], self.longest[HANJA] = extractor.min_hn, extractor.max_hn
        self.bucket, self.glosses, reader = extractor.bucket, extractor.glosses, extractor.reader
        self.search = None if reader is None else reader.search
        self.lattice = Lattice.__new__(Lattice)
        self.spellings = [] if spell else None
        self.shapes = bytearray() if measure else None
        self.ends = []
        for word in words:
            self.add(word)

    def __dealloc__(self):
        PyMem_RawFree(self.key_buffer)
        PyMem_RawFree(self.text)
        PyMem_RawFree(self.waiting)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.key_buffer, self.count * sizeof(uint64_t), True, flags)

    @property
    def keys(self):
        """Read-only."""
        return np.frombuffer(self, np.uint64) if self.count else np.empty(0, np.uint64)

    @property
    def starts(self):
        """Word i has `keys[starts[i]:starts[i + 1]]`."""
        return np.array([0, *self.ends], np.int64)

    cdef void clear(self):
        self.count = self.waiting_start = self.waiting_end = 0
        del self.ends[:]

    cdef int add(self, word) except -1:
        self.queue(word)
        self.cut_next()
        self.ends.append(self.count)
        return 0

    cdef int queue(self, word) except -1:
        """Copy a word for `cut_next`, which needs no GIL."""
        cdef str text = self.glossed(word)
        if "(" not in text:
            return self.push(text, PLAIN_WORD)
        spelling, runs = self.spelling_and_runs(word)
        self.push(spelling, GLOSSED_WORD)
        for run in <tuple>runs:
            self.push(run, HANJA_PIECE)
        return 0

    cdef int cut_next(self) except -1 nogil:
        """Append the keys of the word that has waited longest."""
        cdef const uint32_t* piece = self.waiting + self.waiting_start
        cdef const uint32_t* end = self.waiting + self.waiting_end
        cdef Py_ssize_t first = self.count
        cdef bint is_sought = piece[0] == PLAIN_WORD and self.search is not None
        if is_sought and piece[1] > 1:
            self.search.trie.expect(piece[2], piece[3])
        self.cut(piece + 2, piece[1], CHAR)
        self.cut(piece + 2, piece[1], JAMO)
        if self.destination is not None:  # Its slots arrive while the Hanja are sought.
            self.destination.expect(self.key_buffer + first, self.count - first)
        if is_sought:
            self.cut_hanja_of(piece + 2, piece[1])
        piece += 2 + piece[1]
        while piece < end and piece[0] == HANJA_PIECE:
            self.cut(piece + 2, piece[1], HANJA)
            piece += 2 + piece[1]
        self.waiting_start = piece - self.waiting
        if piece == end:
            self.waiting_start = self.waiting_end = 0
        return 0

    cpdef tuple spelling_and_runs(self, word):
        """A word without its glosses, and its runs of Hanja."""
        cdef str text = self.glossed(word)
        plain, spans = parse_inline(text) if "(" in text else (text, ())
        if not spans:
            return text, () if self.search is None else self.search.runs(text)
        # A gloss of several words, as in 국립 박물관(國立博物館), ends with this word's part.
        written = [hanja[max(len(hanja) + start - end, 0) :] for start, end, hanja in spans]
        written += HANJA_RUN.findall(plain)
        if self.search is not None:
            written = [run for hanja in written for run in self.search.runs(hanja)]
        return plain, tuple(written)

    cdef str glossed(self, word):
        if len(word) > LONGEST_WORD:
            raise ValueError(
                f"a word of {len(word):,} characters is over the limit of {LONGEST_WORD:,}"
            )
        return self.glosses.get(word) or (word if type(word) is str else str.__str__(word))

    cdef int push(self, str piece, uint32_t kind) except -1:
        cdef Py_ssize_t length = len(piece), at = self.waiting_end, needed = at + 2 + length
        if needed > self.waiting_capacity:
            self.waiting = <uint32_t*>grown(self.waiting, 2 * needed * sizeof(uint32_t))
            self.waiting_capacity = 2 * needed
        self.waiting[at], self.waiting[at + 1], self.waiting_end = kind, length, needed
        PyUnicode_AsUCS4(piece, <Py_UCS4*>self.waiting + at + 2, length, 0)
        return 0

    cdef int cut_hanja_of(self, const uint32_t* word, Py_ssize_t length) except -1 nogil:
        cdef Py_ssize_t at
        cdef Run run
        self.lattice.clear(length)
        memcpy(self.lattice.text, word, length * sizeof(uint32_t))
        self.search.fill(self.lattice, self.search.token_boundary)
        for at in range(self.search.spell_runs(self.lattice)):
            run = self.lattice.runs[at]
            self.cut(<uint32_t*>self.lattice.output + run.start, run.end - run.start, HANJA)
        return 0

    cdef int cut(self, const uint32_t* word, Py_ssize_t length, int level) except -1 nogil:
        if not self.bucket or self.longest[level] < max(self.shortest[level], 1):
            return 0
        length = self.mark(word, length, level)
        cdef Py_ssize_t needed = self.count + length * min(self.longest[level], length)
        if needed > self.capacity:
            self.key_buffer = <uint64_t*>grown(self.key_buffer, 2 * needed * sizeof(uint64_t))
            self.capacity = 2 * needed
        cdef bint like_gensim = level == CHAR and self.bucket <= GENSIM_SPACE
        cdef Py_ssize_t start, size
        cdef uint64_t state, key
        for start in range(length):
            state = 2166136261U
            for size in range(1, min(self.longest[level], length - start) + 1):
                if like_gensim:
                    state = extend_gensim_hash(<uint32_t>state, self.text[start + size - 1])
                else:
                    state = extend_hash(state, self.text[start + size - 1])
                if size < self.shortest[level] or (size == 1 and start in (0, length - 1)):
                    continue  # A lone boundary mark is no n-gram.
                key = state if like_gensim else scramble(state) >> (64 - SHIFT)
                if level == CHAR and key >= self.bucket:
                    key %= self.bucket
                self.key_buffer[self.count] = key | <uint64_t>level << SHIFT
                self.count += 1
                if self.spellings is not None or self.shapes is not None:
                    with gil:
                        self.describe(start, size)
        return 0

    cdef Py_ssize_t mark(self, const uint32_t* word, Py_ssize_t length, int level) except -1 nogil:
        """Put the word's symbols between boundary marks in `text`, and return their number."""
        cdef Py_ssize_t end = 1, needed = 3 * length + 2, at
        cdef uint32_t syllable
        if needed > self.text_capacity:
            self.text = <uint32_t*>grown(self.text, needed * sizeof(uint32_t))
            self.text_capacity = needed
        self.text[0] = ord("<")
        for at in range(length):
            if level == JAMO and FIRST_SYLLABLE <= word[at] <= LAST_SYLLABLE:
                syllable = word[at] - FIRST_SYLLABLE
                self.text[end] = INITIALS[syllable // 588]
                self.text[end + 1] = VOWELS[syllable // 28 % 21]
                self.text[end + 2] = FINALS[syllable % 28]
                end += 3
            else:
                self.text[end] = word[at]
                end += 1
        if level == JAMO and end == length + 1:
            return 0  # Without a syllable, the level would only repeat the characters.
        self.text[end] = ord(">")
        return end + 1

    cdef int describe(self, Py_ssize_t start, Py_ssize_t size) except -1:
        cdef int starts = self.text[start] == ord("<")
        cdef int ends = self.text[start + size - 1] == ord(">")
        if self.spellings is not None:
            self.spellings.append("".join([chr(self.text[start + i]) for i in range(size)]))
        if self.shapes is not None:
            self.shapes.append(4 * min(size - starts - ends, 63) + 2 * starts + ends)
        return 0
