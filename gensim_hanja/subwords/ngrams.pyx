"""Cut words into character, jamo and Hanja n-grams, and hash each into a 64-bit key.

A key's top two bits are its level, so the levels never share an n-gram.
"""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.mem cimport PyMem_Free
from libc.stdint cimport int8_t, uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport extend_hash, scramble

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.notation import parse_inline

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

cdef str INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
cdef str VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
cdef str FINALS = "∅ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"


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
        self.find_runs = None if reader is None else reader.search.runs
        self.spellings = [] if spell else None
        self.shapes = bytearray() if measure else None
        self.ends = []
        for word in words:
            self.add(word)

    def __dealloc__(self):
        PyMem_Free(self.key_buffer)
        PyMem_Free(self.text)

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
        self.count = 0
        del self.ends[:]

    cdef int add(self, word) except -1:
        spelling, runs = self.spelling_and_runs(word)
        if self.bucket:
            self.cut(spelling, CHAR)
            self.cut(spelling, JAMO)
            for run in <tuple>runs:
                self.cut(run, HANJA)
        self.ends.append(self.count)
        return 0

    cpdef tuple spelling_and_runs(self, word):
        """A word without its glosses, and its runs of Hanja."""
        if len(word) > LONGEST_WORD:
            raise ValueError(
                f"a word of {len(word):,} characters is over the limit of {LONGEST_WORD:,}"
            )
        cdef str text = self.glosses.get(word) or str.__str__(word)  # Also of a subclass.
        plain, spans = parse_inline(text) if "(" in text else (text, ())
        if not spans:
            return text, () if self.find_runs is None else self.find_runs(text)
        # A gloss of several words, as in 국립 박물관(國立博物館), ends with this word's part.
        written = [hanja[max(len(hanja) + start - end, 0) :] for start, end, hanja in spans]
        written += HANJA_RUN.findall(plain)
        if self.find_runs is not None:
            written = [run for hanja in written for run in self.find_runs(hanja)]
        return plain, tuple(written)

    cdef int cut(self, str word, int level) except -1:
        if self.longest[level] < max(self.shortest[level], 1):
            return 0
        cdef Py_ssize_t length = self.mark(word, level)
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
                if self.spellings is not None:
                    self.spell(start, size)
                if self.shapes is not None:
                    self.measure(start, size)
        return 0

    cdef Py_ssize_t mark(self, str word, int level) except -1:
        """Put the word's symbols between boundary marks in `text`, and return their number."""
        cdef Py_ssize_t length = 1, needed = 3 * len(word) + 2
        cdef Py_UCS4 character
        cdef int syllable
        if needed > self.text_capacity:
            self.text = <uint32_t*>grown(self.text, needed * sizeof(uint32_t))
            self.text_capacity = needed
        self.text[0] = ord("<")
        for character in word:
            if level == JAMO and FIRST_SYLLABLE <= <int>character <= LAST_SYLLABLE:
                syllable = <int>character - FIRST_SYLLABLE
                self.text[length] = ord(INITIALS[syllable // 588])
                self.text[length + 1] = ord(VOWELS[syllable // 28 % 21])
                self.text[length + 2] = ord(FINALS[syllable % 28])
                length += 3
            else:
                self.text[length] = character
                length += 1
        if level == JAMO and length == len(word) + 1:
            return 0  # Without a syllable, the level would only repeat the characters.
        self.text[length] = ord(">")
        return length + 1

    cdef spell(self, Py_ssize_t start, Py_ssize_t size):
        self.spellings.append("".join([chr(self.text[start + i]) for i in range(size)]))

    cdef measure(self, Py_ssize_t start, Py_ssize_t size):
        cdef int starts = self.text[start] == ord("<")
        cdef int ends = self.text[start + size - 1] == ord(">")
        self.shapes.append(4 * min(size - starts - ends, 63) + 2 * starts + ends)
