"""Turn text and token lists into token hashes, without a Python object for each token.

A token's identity is its 64-bit hash. The lowest bit is set on an irregular token: one that may
stand for another spelling (it has a bracket, or NFC might change it) or is over the length limit.
"""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gensim_hanja._core.keyindex cimport extend_hash, scramble

import unicodedata
from functools import cache

import numpy as np

cdef extern from "Python.h" nogil:
    Py_UCS4 read_character "PyUnicode_READ"(int kind, void* data, Py_ssize_t index)
    bint Py_UNICODE_ISSPACE(Py_UCS4 character)
    bint Py_UNICODE_ISALNUM(Py_UCS4 character)

cdef enum:
    END_HASH = 0
    LONGEST_TOKEN = 1000
    SEED = 0x1234567

SENTENCE_END_HASH = END_HASH
MAX_TOKEN_LENGTH = LONGEST_TOKEN


cdef inline bint is_syllable(Py_UCS4 c) noexcept nogil:
    return 0xAC00 <= c <= 0xD7A3


cdef inline bint is_hanja(Py_UCS4 c) noexcept nogil:
    return (
        0x4E00 <= c <= 0x9FFF or 0x3400 <= c <= 0x4DBF or 0xF900 <= c <= 0xFAFF
        or 0x20000 <= c <= 0x323AF
    )


cdef inline bint is_regular(Py_UCS4 c) noexcept nogil:
    return (
        is_syllable(c) or (c < 0x300 and c != "(") or 0x2010 <= c <= 0x2027
        or 0x3041 <= c <= 0x3096 or 0x30A1 <= c <= 0x9FFF or 0x1F300 <= c <= 0x1FAFF
    )


cdef inline uint64_t hash_span(
    int kind, void* data, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    cdef uint64_t state = SEED
    cdef bint regular = end - start <= LONGEST_TOKEN
    cdef Py_UCS4 character
    cdef Py_ssize_t at
    for at in range(start, end):
        character = read_character(kind, data, at)
        state = extend_hash(state, <uint64_t>character)
        regular &= is_regular(character)
    return (scramble(state) | 3) ^ <uint64_t>regular  # Never END_HASH.


cdef inline uint64_t hash_token(object token) except END_HASH:
    if not isinstance(token, str):
        raise TypeError(
            f"a token must be a string, not {type(token).__name__} ({token!r:.50}). "
            "The corpus should look like [['학교에', '간다'], ...]."
        )
    return hash_span(PyUnicode_KIND(token), PyUnicode_DATA(token), 0, len(<str>token))


def hash_tokens(tokens):
    return np.array([hash_token(token) for token in tokens], np.uint64)


def count_tokens(
    const uint64_t[::1] hashes, const int32_t[::1] ids, int64_t[::1] counts, int64_t floor
):
    """Add 1 to each of `counts[ids]`; return where one reaches `floor`, or 1 if it is irregular."""
    if len(ids) != len(hashes) or np.asarray(ids).view(np.uint32).max(initial=0) >= len(counts):
        raise ValueError("the hashes, their numbers and the counts do not fit together")
    positions = np.empty(ids.shape[0], np.int64)
    cdef int64_t[::1] reached = positions
    cdef Py_ssize_t at, found = 0
    with nogil:
        for at in range(ids.shape[0]):
            counts[ids[at]] += 1
            reached[found] = at
            found += counts[ids[at]] == (1 if hashes[at] & 1 else floor)
    return positions[:found]


@cython.final
cdef class SentenceBatch:
    """The next sentences of an iterator, up to about `size` tokens.

    `hashes` has `SENTENCE_END_HASH` after each sentence, and is empty once the iterator is.
    """

    cdef readonly object hashes
    cdef list strings

    def __init__(self, sentences, Py_ssize_t size):
        self.strings = []
        buffer = np.empty(1024, np.uint64)
        cdef uint64_t[::1] hashes = buffer
        cdef Py_ssize_t start, at
        for sentence in sentences:
            if isinstance(sentence, (str, bytes)) or not hasattr(sentence, "__iter__"):
                raise TypeError(
                    f"each sentence must be a list of tokens, not {type(sentence).__name__} "
                    f"({sentence!r:.50}). The corpus should look like [['학교에', '간다'], ...]; "
                    "for a file, pass corpus_file=path or KoreanCorpus(path)."
                )
            start = len(self.strings)
            self.strings.extend(sentence)
            if len(self.strings) >= hashes.shape[0]:
                hashes = buffer = np.resize(buffer, 4 * len(self.strings))
            for at in range(start, len(self.strings)):
                hashes[at] = hash_token(self.strings[at])
            hashes[len(self.strings)] = END_HASH
            self.strings.append("")
            if len(self.strings) >= size:
                break
        self.hashes = buffer[: len(self.strings)]

    def tokens(self, positions):
        return [str.__str__(self.strings[at]) for at in positions.tolist()]


@cache
def _word_characters():
    """Which characters below 0x10000 are letters, digits or the marks that combine with them."""
    return bytes([
        unicodedata.category(chr(code))[0] in "LNM" and not 0xFE00 <= code <= 0xFE0F
        and code not in (0x20E3, 0x318D, 0x3164)  # A keycap, a middle dot and a blank.
        for code in range(0x10000)
    ])


@cython.final
cdef class TextBatch:
    """The tokens of a piece of text; each line that has any is a sentence.

    Parameters
    ----------
    text : str
    prose : bool
        Split by the rule for raw prose, not at whitespace.
    final : bool
        Whether the text ends here. If not, a token that may go on is left in `rest`.
    open_sentence : bool
        Whether the line began, with tokens, in the batch before. Updated for the next batch.
    """

    cdef readonly object hashes
    cdef readonly str rest
    cdef readonly bint open_sentence
    cdef str text
    cdef int kind
    cdef void* data
    cdef Py_ssize_t length
    cdef bint prose
    cdef const uint8_t[::1] word_characters
    cdef int64_t[:, ::1] spans

    def __init__(self, str text not None, bint prose, bint final=True, bint open_sentence=False):
        self.text, self.prose, self.open_sentence = text, prose, open_sentence
        self.kind, self.data, self.length = PyUnicode_KIND(text), PyUnicode_DATA(text), len(text)
        if prose:
            self.word_characters = _word_characters()
        buffer = np.empty(self.length + 1, np.uint64)
        self.spans = np.empty((self.length + 1, 2), np.int64)
        cdef uint64_t[::1] hashes = buffer
        cdef Py_ssize_t at = 0, end, count = 0
        with nogil:
            while at < self.length:
                end = self.token_end(at)
                if end > at:
                    if not final and self.may_go_on(at, end):
                        break
                    hashes[count] = hash_span(self.kind, self.data, at, end)
                    self.spans[count, 0], self.spans[count, 1] = at, end
                    count += 1
                    self.open_sentence = True
                    at = end
                    continue
                if self.open_sentence and self.at(at) == "\n":
                    hashes[count] = END_HASH
                    count += 1
                    self.open_sentence = False
                at += 1
            if final and self.open_sentence:
                hashes[count] = END_HASH
                count += 1
                self.open_sentence = False
        self.hashes = buffer[:count]
        # The front of an endless token is enough to show that it is too long.
        end = at + 2 * LONGEST_TOKEN if self.length - at > 4 * LONGEST_TOKEN else self.length
        self.rest = text[at:end]

    def tokens(self, positions):
        return [self.token(position) for position in positions.tolist()]

    cdef str token(self, Py_ssize_t position):
        if self.hashes[position] == END_HASH:
            return ""
        cdef str token = self.text[self.spans[position, 0] : self.spans[position, 1]]
        return token[: len(token) - 1] + ")" if self.prose and token.endswith((",", ";")) else token

    cdef inline Py_UCS4 at(self, Py_ssize_t index) noexcept nogil:
        return read_character(self.kind, self.data, index) if index < self.length else 0

    cdef inline bint in_token(self, Py_UCS4 c) noexcept nogil:
        if is_syllable(c):
            return True
        if not self.prose:  # Files that were joined have byte-order marks inside.
            return not Py_UNICODE_ISSPACE(c) and c != 0xFEFF
        return self.word_characters[<int>c] if c < 0x10000 else Py_UNICODE_ISALNUM(c)

    cdef inline Py_ssize_t token_end(self, Py_ssize_t start) noexcept nogil:
        cdef Py_ssize_t end = start, after
        while True:
            while end < self.length and self.in_token(self.at(end)):
                end += 1
            after = self.hanja_end(end) if self.prose and end > start else end
            if after <= end + 1 or self.at(after) not in "),;":
                return end
            end = after + 1
            if self.at(after) != ")":  # 학교(學校, school): the gloss ends the token.
                return end

    cdef inline Py_ssize_t hanja_end(self, Py_ssize_t bracket) noexcept nogil:
        """Where the Hanja end in a bracket that follows Hangul; `bracket` if there is none."""
        cdef Py_UCS4 before = self.at(bracket - 1)
        cdef Py_ssize_t end = bracket + 1
        if self.at(bracket) != "(" or not (is_syllable(before) or 0x1160 <= before <= 0x11FF):
            return bracket
        while is_hanja(self.at(end)):
            end += 1
        return end

    cdef inline bint may_go_on(self, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
        return end == self.length or (self.prose and self.hanja_end(end) == self.length)
