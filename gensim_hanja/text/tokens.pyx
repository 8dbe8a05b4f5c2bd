"""Turn text and token lists into token hashes, without a Python object for each token.

A token's identity is the 64-bit hash of its NFC spelling. The lowest bit is set on an irregular
token: one that may stand for another (it has a bracket or a rare script) or is over the limit.
"""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from gensim_hanja._core.keyindex cimport extend_hash, scramble
from gensim_hanja._core.script cimport Gloss, gloss_at, is_syllable, opens_bracket

from unicodedata import normalize

import numpy as np

from gensim_hanja.text import characters

cdef extern from "Python.h" nogil:
    Py_UCS4 read_character "PyUnicode_READ"(int kind, void* data, Py_ssize_t index)
    bint Py_UNICODE_ISSPACE(Py_UCS4 character)
    bint Py_UNICODE_ISALNUM(Py_UCS4 character)

cdef enum:
    END_HASH = 0
    LONGEST_TOKEN = 1000
    SEED = 0x1234567
    IRREGULAR = 1
    SETTLED = 2  # Set in every final hash, so that none is END_HASH.
    LOOKAHEAD = 256  # What follows a token by more than this cannot change it.
    JOINER = 0x200D

cdef enum:  # As in characters.py.
    SEPARATOR, WORD, EMOJI, INVISIBLE

SENTENCE_END_HASH = END_HASH
MAX_TOKEN_LENGTH = LONGEST_TOKEN


cdef inline bint survives_nfc(Py_UCS4 c) noexcept nogil:
    return (
        is_syllable(c) or c < 0x300 or 0x2010 <= c <= 0x2027 or 0x2460 <= c <= 0x27BF
        or 0x3041 <= c <= 0x3096 or 0x30A1 <= c <= 0x9FFF or 0x1F300 <= c <= 0x1FAFF
    )


cdef inline bint is_digit(Py_UCS4 c) noexcept nogil:
    return "0" <= c <= "9"


cdef inline bint is_latin(Py_UCS4 c) noexcept nogil:
    return "a" <= c <= "z" or "A" <= c <= "Z"


cdef inline uint64_t hash_span(
    int kind, void* data, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Without `SETTLED` if the characters must be normalised and hashed again."""
    cdef uint64_t state = SEED
    cdef bint regular = end - start <= LONGEST_TOKEN, settled = True
    cdef Py_UCS4 character
    cdef Py_ssize_t at
    for at in range(start, end):
        character = read_character(kind, data, at)
        state = extend_hash(state, <uint64_t>character)
        if not is_syllable(character):
            regular &= character != "("
            settled &= survives_nfc(character)
    return (scramble(state) | 3) ^ <uint64_t>(regular & settled) ^ (0 if settled else SETTLED)


cdef inline uint64_t hash_string(object token) noexcept:
    return hash_span(PyUnicode_KIND(token), PyUnicode_DATA(token), 0, len(<str>token))


cdef inline uint64_t hash_token(object token) except END_HASH:
    if not isinstance(token, str):
        raise TypeError(
            f"a token must be a string, not {type(token).__name__} ({token!r:.50}). "
            "The corpus should look like [['학교에', '간다'], ...]."
        )
    cdef uint64_t hashed = hash_string(token)
    return hashed if hashed & SETTLED else hash_string(normalize("NFC", token)) | SETTLED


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
            found += counts[ids[at]] == (1 if hashes[at] & IRREGULAR else floor)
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
                    "for raw texts, pass KoreanCorpus.from_texts(texts), and for a file, "
                    "KoreanCorpus(path) or corpus_file=path."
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
        return [normalize("NFC", str.__str__(self.strings[at])) for at in positions.tolist()]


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
    cdef const uint8_t[::1] classes
    cdef uint64_t[::1] hashed
    cdef int64_t[:, ::1] spans
    cdef Py_ssize_t count, scanned, held_end

    def __init__(self, str text not None, bint prose, bint final=True, bint open_sentence=False):
        self.prose = prose
        if prose:
            self.classes = characters.classes()
        self.hashed = buffer = np.empty(len(text) + 1, np.uint64)
        self.spans = np.empty((len(text) + 1, 2), np.int64)
        if not self.scan(text, final, open_sentence, prose):
            self.scan(characters.without_invisible(text), final, open_sentence, False)
        cdef Py_ssize_t at
        for at in range(self.count):
            if self.hashed[at] & 3 == IRREGULAR:
                self.hashed[at] = hash_token(self.token(at))
        self.hashes = buffer[: self.count]
        self.rest = self.text[self.scanned :]
        if self.held_end - self.scanned > 8 * LONGEST_TOKEN:
            # The front of an endless token is enough to show that it is too long.
            self.rest = self.rest[: 4 * LONGEST_TOKEN] + self.text[self.held_end :]

    def tokens(self, positions):
        return [self.token(position) for position in positions.tolist()]

    def all_tokens(self):
        """The tokens, with "" where a sentence ends."""
        return [self.token(position) for position in range(self.count)]

    cdef str token(self, Py_ssize_t position):
        if not 0 <= position < self.count:
            raise IndexError(f"there is no token {position}")
        if self.hashed[position] == END_HASH:
            return ""
        cdef str token = self.text[self.spans[position, 0] : self.spans[position, 1]]
        if self.prose and self.hashed[position] & IRREGULAR:
            token = characters.with_plain_glosses(token)
        return normalize("NFC", token)

    cdef bint scan(self, str text, bint final, bint open_sentence, bint refuse_invisible):
        """Find and hash the tokens. False if it gave up at an invisible character."""
        self.text, self.length = text, len(text)
        self.kind, self.data = PyUnicode_KIND(text), PyUnicode_DATA(text)
        cdef Py_ssize_t at = 0, end = 0, count = 0
        cdef Py_ssize_t last_end = self.length if final else self.length - LOOKAHEAD
        with nogil:
            while at < self.length:
                end = self.read_token(at, &self.hashed[count])
                if end > at:
                    if end > last_end:
                        break
                    self.spans[count, 0], self.spans[count, 1] = at, end
                    count += 1
                    open_sentence = True
                    at = end + (self.at(end) == " ")
                    continue
                if open_sentence and self.at(at) == "\n":
                    self.hashed[count] = END_HASH
                    count += 1
                    open_sentence = False
                elif refuse_invisible and self.class_of(self.at(at)) == INVISIBLE:
                    return False
                at += 1
        if final and open_sentence:
            self.hashed[count] = END_HASH
            count += 1
        self.open_sentence = open_sentence and not final
        self.count, self.scanned, self.held_end = count, at, end
        return True

    cdef inline Py_ssize_t read_token(self, Py_ssize_t start, uint64_t* hashed) noexcept nogil:
        """Where the token at `start` ends, or `start` if there is none."""
        cdef Py_ssize_t end = start
        cdef uint64_t state = SEED
        cdef Py_UCS4 c = self.at(start)
        while is_syllable(c):  # Most tokens are only syllables, and are read once.
            state = extend_hash(state, <uint64_t>c)
            end += 1
            c = self.at(end)
        if c == " " and end - start <= LONGEST_TOKEN and not opens_bracket(self.at(end + 1)):
            hashed[0] = (scramble(state) | 3) ^ IRREGULAR
            return end
        cdef bint plain = True
        end = self.prose_end(start, &plain) if self.prose else self.unspaced_end(end)
        hashed[0] = hash_span(self.kind, self.data, start, end) if plain else IRREGULAR
        return end

    cdef inline Py_UCS4 at(self, Py_ssize_t index) noexcept nogil:
        return read_character(self.kind, self.data, index) if index < self.length else 0

    cdef inline int class_of(self, Py_UCS4 c) noexcept nogil:
        if is_syllable(c):
            return WORD
        if c < self.classes.shape[0]:
            return self.classes[<int>c]
        if 0xE0100 <= c <= 0xE01EF:
            return INVISIBLE
        return WORD if Py_UNICODE_ISALNUM(c) else SEPARATOR

    cdef inline Py_ssize_t unspaced_end(self, Py_ssize_t end) noexcept nogil:
        cdef Py_UCS4 c
        while end < self.length:
            c = self.at(end)
            # Files that were joined have byte-order marks inside.
            if not is_syllable(c) and (Py_UNICODE_ISSPACE(c) or c == 0xFEFF):
                break
            end += 1
        return end

    cdef inline Py_ssize_t prose_end(self, Py_ssize_t start, bint* plain) noexcept nogil:
        """Where the token at `start` ends. Clears `plain` if a gloss in it must be rewritten."""
        cdef int first = self.class_of(self.at(start))
        if first != WORD:
            return self.emoji_end(start) if first == EMOJI else start
        cdef Py_ssize_t end = start + 1, bracket, n_marks
        cdef Py_UCS4 c
        cdef Gloss gloss
        while True:
            c = self.at(end)
            while self.class_of(c) == WORD:
                end += 1
                c = self.at(end)
            bracket = end + (c == " ")
            if opens_bracket(self.at(bracket)):
                gloss = gloss_at(self.kind, self.data, self.length, bracket)
                if not gloss.hanja_end:
                    return end
                plain[0] &= bracket == end and not gloss.spaced and self.at(gloss.hanja_end) == ")"
                end = gloss.hanja_end + 1 + (self.at(gloss.hanja_end) == " ")
                if end != gloss.end or self.at(end - 1) not in ")）":
                    return end  # 학교(學校, school): the note's words are tokens of their own.
            elif bracket == end and (n_marks := self.marks_in_word(start, end)):
                end += n_marks
            else:
                return end

    cdef inline int marks_in_word(self, Py_ssize_t start, Py_ssize_t at) noexcept nogil:
        """How many marks at `at` belong to the word, as in 3.5%, 1,000, K-POP, A/S and C++."""
        cdef Py_UCS4 before = self.at(at - 1), mark = self.at(at), after = self.at(at + 1)
        if is_digit(before):
            if mark == ",":
                return (
                    is_digit(after) and is_digit(self.at(at + 2)) and is_digit(self.at(at + 3))
                    and not is_digit(self.at(at + 4))
                )
            return mark in "%％" or (mark in ".:/-" and is_digit(after))
        if not is_latin(before):
            return 0
        cdef bint is_initial = at == start + 1
        if mark == "+" and after == "+":
            return 2
        if mark in "+#":
            return is_initial and not (is_latin(after) or is_digit(after))
        if mark == "-":
            return is_latin(after) or is_digit(after) or is_initial and self.class_of(after) == WORD
        return is_latin(after) and (mark in ".&'’" or (mark == "/" and is_initial))

    cdef inline Py_ssize_t emoji_end(self, Py_ssize_t start) noexcept nogil:
        """One picture: a flag's two letters, or emoji with their skin tones and joiners."""
        cdef Py_ssize_t end = start + 1
        if 0x1F1E6 <= self.at(start) <= 0x1F1FF:
            return end + (0x1F1E6 <= self.at(end) <= 0x1F1FF)
        while True:
            if 0x1F3FB <= self.at(end) <= 0x1F3FF:
                end += 1
            elif self.at(end) == JOINER and self.class_of(self.at(end + 1)) == EMOJI:
                end += 2
            else:
                return end
