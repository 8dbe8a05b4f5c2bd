"""Choose among each word's readings by its neighbours, a text at a time."""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t

from gensim_hanja._core.script cimport is_hanja, is_syllable
from gensim_hanja.hanja._lemma_readings cimport LONGEST_WORD, Reading, Readings, Word, feature

from gensim_hanja.hanja.lemma_words import cut_run, glossed_length, in_hangul, with_glosses

cdef enum:
    CONTEXT_FEATURES = 15
    MOST_CACHED = 1 << 17  # About 40 MB.
    NO_WORD = 0  # What stands for a neighbour at either end of the text.
    PUNCTUATION = 1

cdef struct Neighbour:
    Reading reading
    uint32_t last_character


@cython.final
cdef class TextReader:
    """Reads texts. What a run of characters between spaces holds does not depend on the rest of
    the text, so it is remembered; only the choice among readings is made anew.

    Parameters
    ----------
    readings : Readings
    unspaced : bool
        Whether to divide words that are run together.
    glosses : bool
        Whether a lemma keeps its Hanja gloss.
    """

    cdef Readings readings
    cdef bint unspaced, glosses
    cdef dict cache  # Run -> its `Word`, or a tuple of its words and punctuation.

    def __cinit__(self, Readings readings not None, bint unspaced=False, bint glosses=False):
        self.readings, self.unspaced, self.glosses, self.cache = readings, unspaced, glosses, {}

    def lemmas(self, str text not None, uint32_t parts):
        """The lemmas whose part of speech has its bit set in `parts`."""
        cdef list words = self.words(in_hangul(text) if has_hanja(text) else text), found = []
        cdef Py_ssize_t at
        cdef int32_t choice
        cdef Word word
        for at in range(len(words)):
            word = <Word>words[at]
            if word is not None:
                choice = self.choose(words, at) if word.count > 1 else 0
                if parts >> word.readings[choice].part & 1:
                    found.append(word.lemmas[choice])
        return found

    def examples(self, list words not None):
        """For training: the features of each reading of each `Word`; None stands for punctuation."""
        cdef uint32_t features[CONTEXT_FEATURES]
        cdef Word word
        rows = []
        for at, word in enumerate(words):
            rows.append([])
            for choice in range(word.count if word is not None and word.count > 1 else 0):
                describe(words, at, choice, features)
                rows[at].append((<char*>features)[: sizeof(features)])
        return rows

    cdef list words(self, str text):
        cdef list words = []
        for run in text.split():
            held = self.cache.get(run)
            if held is None:
                held = self.remember(run)
            if type(held) is Word:
                words.append(held)
            else:
                words.extend(<tuple>held)
        return words

    cdef object remember(self, str run):
        cdef Py_ssize_t at, end = 0, length = len(run)
        cdef list words = []
        cdef Word fresh
        while end < length and is_syllable(run[end]):
            end += 1
        at = end
        while at < length and run[at] in ".,!?":
            at += 1
        if end == length:
            self.add_word(words, run, False)
        elif end and at == length:
            words = self.words(run[:end])
            words.append(None)
        else:
            for word, after_word, glosses in cut_run(run):
                if not word:
                    words.append(None)
                elif not glosses:
                    self.add_word(words, word, after_word)
                else:
                    # What has a gloss is no ending: 사기(士氣)가 is no form of 사다.
                    fresh = self.readings.read(word).starting_with(word[: glossed_length(glosses)])
                    if self.glosses:
                        fresh.lemmas = tuple([with_glosses(word, glosses, s) for s in fresh.lemmas])
                    words.append(fresh)
        held = words[0] if len(words) == 1 and words[0] is not None else tuple(words)
        if len(self.cache) >= MOST_CACHED:
            self.cache.clear()
        if length <= LONGEST_WORD:
            self.cache[run] = held
        return held

    cdef int add_word(self, list words, str spelling, bint after_word) except -1:
        cdef Py_ssize_t start = 0, end
        cdef Word word = self.word(spelling)
        if after_word and word.may_be_tail:
            return 0
        while self.unspaced and word.next_word:
            end = start + word.next_word
            words.append(self.word(spelling[start:end]))
            start, word = end, self.word(spelling[end : end + LONGEST_WORD + 1])
        words.append(self.word(spelling[start:]) if len(spelling) > LONGEST_WORD else word)
        return 0

    cdef Word word(self, str spelling):
        held = self.cache.get(spelling)
        if type(held) is Word:
            return <Word>held
        cdef Word word = self.readings.read(spelling)
        if held is None and not (self.unspaced and word.next_word) and is_plain(spelling):
            self.cache[spelling] = word
        return word

    cdef int32_t choose(self, list words, Py_ssize_t at) noexcept:
        cdef uint32_t features[CONTEXT_FEATURES]
        cdef Word word = <Word>words[at]
        cdef int32_t choice, score, index, best = 0, best_score = 0
        for choice in range(word.count):
            describe(words, at, choice, features)
            score = word.readings[choice].score
            for index in range(CONTEXT_FEATURES):
                score += self.readings.weights[features[index] & self.readings.last_weight]
            if choice == 0 or score > best_score:
                best, best_score = choice, score
        return best


cdef bint is_plain(str word) noexcept:
    """Whether it would be read just so if it stood between spaces."""
    cdef Py_UCS4 character
    for character in word:
        if not is_syllable(character):
            return False
    return len(word) <= LONGEST_WORD


cdef bint has_hanja(str text) noexcept:
    cdef Py_UCS4 character
    for character in text:
        if is_hanja(character):
            return True
    return False


cdef inline Neighbour neighbour(list words, Py_ssize_t at) noexcept:
    """The likeliest reading of a word out of context, so that no choice waits for another."""
    cdef Neighbour found
    cdef bint is_inside = 0 <= at < len(words)
    if is_inside and words[at] is not None:
        found.reading = (<Word>words[at]).readings[0]
        found.last_character = (<Word>words[at]).last_character
    else:
        found.last_character = PUNCTUATION if is_inside else NO_WORD
        found.reading = Reading(found.last_character, 0, 0, 0, 0, 0, 0, 0, 0)
        found.reading.part = 255 - found.last_character
    return found


cdef void describe(list words, Py_ssize_t at, int32_t choice, uint32_t* features) noexcept:
    cdef Reading own = (<Word>words[at]).readings[choice]
    cdef Neighbour before = neighbour(words, at - 1), after = neighbour(words, at + 1)
    cdef uint64_t lemma = <uint64_t>own.lemma << 8 | own.part
    cdef uint64_t form = lemma ^ <uint64_t>own.tail << 8
    cdef uint64_t shape = own.part << 8 | own.last_class
    cdef uint64_t sides = before.reading.part << 8 | after.reading.part
    features[0] = feature(20, lemma, before.reading.lemma)
    features[1] = feature(21, lemma, after.reading.lemma)
    features[2] = feature(22, lemma, before.last_character)
    features[3] = feature(23, lemma, before.reading.last_class)
    features[4] = feature(24, form, after.reading.first_class << 8 | after.reading.part)
    features[5] = feature(25, form, sides)
    features[6] = feature(26, lemma, neighbour(words, at - 2).reading.lemma)
    features[7] = feature(26, lemma, neighbour(words, at + 2).reading.lemma)
    features[8] = feature(27, shape, after.reading.lemma)
    features[9] = feature(28, shape, after.reading.first_class << 8 | after.reading.part)
    features[10] = feature(29, own.part << 8 | own.first_class, before.reading.last_class)
    features[11] = feature(30, own.part, before.last_character)
    features[12] = feature(31, own.part, before.reading.lemma)
    features[13] = feature(32, shape, sides)
    features[14] = feature(33, form, before.reading.lemma)
