"""Choose the sound of each Hanja, from the words that cover it and the characters around it."""

cimport cython
from cpython.unicode cimport PyUnicode_4BYTE_KIND, PyUnicode_FromKindAndData
from libc.stdint cimport int8_t, int32_t, uint16_t, uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport extend_hash
from gensim_hanja._core.script cimport is_hanja, is_syllable
from gensim_hanja.hanja._search cimport NO_ENTRY, SYLLABLE, Edge, Lattice, Search

from array import array

import numpy as np

cdef enum:
    KOREAN_FORM = 1  # The columns of `characters`.
    MARKED = 2
    N_CUES = 17
    LONGEST_RUN = 1000  # A longer one is read in parts.
    REACH = 5  # Syllables on either side of a run that may belong to its words.
    MARKED_BONUS = 48  # In the units of the weights.

cdef enum:  # Syllables are numbered by initial, then vowel, then final.
    FIRST_SYLLABLE = 0xAC00
    FINALS = 28
    PER_INITIAL = 21 * FINALS
    NIEUN = 2
    RIEUL = 5
    IEUNG = 11
    FINAL_NIEUN = 4
    Y_VOWELS = 1 << 2 | 1 << 3 | 1 << 6 | 1 << 7 | 1 << 12 | 1 << 17 | 1 << 20  # ㅑㅒㅕㅖㅛㅠㅣ

cdef struct Site:  # One character of a run, and the piece of the path that covers it.
    Py_ssize_t at, run_start, run_end
    Py_ssize_t piece_start, piece_end, length_before, length_after
    uint32_t proposal  # The sound that the piece's entry gives it, or 0.
    int32_t cost
    bint is_fixed


cpdef inline uint32_t initial_sound(uint32_t syllable) noexcept:
    """The initial-sound rule: a word starts with 노, 여 and 이, not with 로, 녀 and 리."""
    cdef uint32_t number = syllable - FIRST_SYLLABLE
    cdef uint32_t initial = number // PER_INITIAL, rest = number % PER_INITIAL
    if initial != NIEUN and initial != RIEUL:
        return syllable
    initial = IEUNG if Y_VOWELS >> rest // FINALS & 1 else NIEUN
    return FIRST_SYLLABLE + initial * PER_INITIAL + rest


@cython.final
cdef class SoundChooser:
    """Applies a `gensim_hanja.hanja.spelling.SoundModel` to the paths of a search."""

    cdef Search search
    cdef const uint32_t[:, ::1] characters
    cdef const uint16_t[:, ::1] sounds
    cdef const int8_t[::1] weights
    cdef const int32_t[::1] rows  # Code point -> its row; row 0 has no sounds.
    cdef int32_t open_noun, closed_noun, user_cost

    def __cinit__(self, Search search not None, lexicon, model):
        model.check()
        self.search, self.weights = search, model.weights
        self.characters, self.sounds = model.characters, model.sounds
        rows = np.zeros(model.characters[:, 0].max() + 1, np.int32)
        rows[model.characters[:, 0]] = np.arange(len(model.characters))
        self.rows = rows
        self.open_noun, self.closed_noun = lexicon.class_of.open_noun, lexicon.class_of.closed_noun
        self.user_cost = lexicon.cost_of.user_word

    def spell(self, str text not None):
        """The text with a syllable in place of each Hanja that has a known sound."""
        return self._spell(text, None)

    def observe(self, str text not None):
        """For training: a row of place, sound and places in `weights` for each choice on offer."""
        found = array("i")
        self._spell(text, found)
        return np.frombuffer(found, np.int32).reshape(-1, 2 + N_CUES)

    def can_sound(self, Py_UCS4 hanja, Py_UCS4 syllable):
        """Whether a character has this sound by itself, or in some word of the lexicon."""
        cdef Py_ssize_t choice, form = self.search._first_form(hanja)
        while self.search._is_form(form, hanja):
            if self.search.forms[form, SYLLABLE] == syllable:
                return True
            form += 1
        for choice in range(self.sounds.shape[1]):
            if syllable and self.sounds[self._row(hanja), choice] == syllable:
                return True
        return False

    cdef inline int32_t _row(self, uint32_t character) noexcept:
        return self.rows[character] if character < self.rows.shape[0] else 0

    cdef str _spell(self, str text, found):
        cdef bytearray buffer = bytearray(4 * len(text))
        cdef Py_UCS4* spelt = <Py_UCS4*> <char*> buffer
        cdef Py_ssize_t start = 0, end
        cdef const uint16_t* sounds
        cdef bint is_open
        while start < len(text):
            spelt[start], end, is_open = text[start], start, False
            while end < min(len(text), start + LONGEST_RUN) and is_hanja(text[end]):
                sounds = &self.sounds[self._row(text[end]), 0]
                spelt[end] = sounds[0] or <uint32_t> text[end]
                is_open |= sounds[1] or not sounds[0]
                end += 1
            if is_open:
                self._spell_run(text, start, end, spelt, found)
            start = max(end, start + 1)
        return PyUnicode_FromKindAndData(PyUnicode_4BYTE_KIND, spelt, len(text))

    cdef int _spell_run(
        self, str text, Py_ssize_t start, Py_ssize_t end, Py_UCS4* spelt, found
    ) except -1:
        cdef Py_ssize_t first = start, stop = end, step, at
        while first > max(start - REACH, 0) and is_syllable(text[first - 1]):
            first -= 1
        while stop < min(end + REACH, len(text)) and is_syllable(text[stop]):
            stop += 1
        cdef Lattice lattice = self.search.analyse(text[first:stop], self.search.token_boundary)
        cdef Edge* edge
        cdef Site site
        site.run_start, site.run_end = start, end
        for step in range(lattice.path_length):
            edge = &lattice.edges[lattice.path[step]]
            site.piece_start, site.piece_end = first + edge.start, first + edge.end
            site.length_before = piece_length(lattice, step - 1)
            site.length_after = piece_length(lattice, step + 1)
            site.cost, site.proposal = edge.cost, 0
            # Only the user's words and the very commonest nouns are this cheap.
            site.is_fixed = edge.entry != NO_ENTRY and edge.cost <= self.user_cost and (
                edge.word_class == self.open_noun or edge.word_class == self.closed_noun
            )
            for at in range(max(site.piece_start, start), min(site.piece_end, end)):
                site.at = at
                if edge.entry != NO_ENTRY:
                    site.proposal = self.search.character(edge.entry, at - site.piece_start)
                if site.is_fixed or (site.proposal and not self._row(text[at])):
                    spelt[at] = site.proposal
                elif self.sounds[self._row(text[at]), 1]:
                    spelt[at] = self._likeliest(text, &site, found)
                    spelt[at] = self._by_the_rules(text, spelt, &site)
        return 0

    cdef uint32_t _likeliest(self, str text, const Site* site, found) except 0:
        cdef int32_t row = self._row(text[site.at]), score, best_score = 0
        cdef uint32_t sound, best = 0
        cdef uint64_t[N_CUES] cues
        cdef Py_ssize_t choice, cue
        if self.characters[row, MARKED] and site.run_end - site.run_start == 1:
            return self.characters[row, MARKED]
        for choice in range(self.sounds.shape[1]):
            sound = self.sounds[row, choice]
            if not sound:
                break
            self._describe(text, site, sound, cues)
            score = MARKED_BONUS * (sound == self.characters[row, MARKED])
            for cue in range(N_CUES):
                cues[cue] = (cues[cue] >> 32) * self.weights.shape[0] >> 32
                score += self.weights[cues[cue]]
            if found is not None:
                found.extend([site.at, sound] + [cues[cue] for cue in range(N_CUES)])
            if not best or score > best_score:
                best, best_score = sound, score
        return best

    cdef void _describe(self, str text, const Site* site, uint32_t sound, uint64_t* cues) noexcept:
        """Hash what may speak for a sound. The shipped weights depend on every line."""
        cdef Py_ssize_t at = site.at
        cdef uint64_t usual = self._usual_sound(text, at)
        cdef uint64_t own = self._seen(text, at) << 16 | sound
        # Cues of a sound's kind carry over to characters that training has rarely seen.
        cdef uint64_t kind = 0 if sound == usual else 1 if sound == initial_sound(usual) else 2
        cdef uint64_t before = self._seen(text, at - 1), after = self._seen(text, at + 1)
        cdef uint64_t place = min(at - site.run_start, 4) << 4 | min(site.run_end - at, 5)
        cdef uint64_t piece = min(at - site.piece_start, 2) << 4 | min(site.piece_end - at, 3)
        cdef uint64_t beside = min(site.length_before, 3) << 4 | min(site.length_after, 3)
        cdef uint64_t agrees = (sound == site.proposal) << 8 | site.cost // 12
        cdef uint64_t final = (self._usual_sound(text, at - 1) - FIRST_SYLLABLE) % FINALS
        cdef uint64_t initial = (self._usual_sound(text, at + 1) - FIRST_SYLLABLE) // PER_INITIAL
        cues[:N_CUES] = [
            mix(1, own, 0, 0),
            mix(2, own, before, 0),
            mix(3, own, after, 0),
            mix(4, own, before, after),
            mix(5, own, before, self._seen(text, at - 2)),
            mix(6, own, after, self._seen(text, at + 2)),
            mix(7, own, place, 0),
            mix(8, own, piece, agrees),
            mix(9, own, piece, beside),
            mix(10, own, final, at == site.run_start),
            mix(11, own, initial, 0),
            mix(12, own, place << 8 | piece, agrees >> 8),
            mix(13, kind, piece, agrees),
            mix(14, kind, place << 8 | piece, beside),
            mix(15, kind, before, place),
            mix(16, kind, before, piece),
            mix(17, kind, after, piece),
        ]

    cdef inline uint64_t _seen(self, str text, Py_ssize_t at) noexcept:
        """A Hanja in its Korean form, or a syllable; 0 for anything else."""
        cdef uint32_t character = <uint32_t> text[at] if 0 <= at < len(text) else 0
        if is_syllable(character):
            return character
        return self.characters[self._row(character), KOREAN_FORM]

    cdef inline uint32_t _usual_sound(self, str text, Py_ssize_t at) noexcept:
        cdef uint32_t character = <uint32_t> text[at] if 0 <= at < len(text) else 0
        return character if is_syllable(character) else self.sounds[self._row(character), 0]

    cdef uint32_t _by_the_rules(self, str text, const Py_UCS4* spelt, const Site* site) noexcept:
        """The chosen sound, in the form that standard spelling gives it at this place."""
        cdef uint32_t sound = spelt[site.at]
        cdef Py_UCS4 before = spelt[site.at - 1] if site.at else " "
        if site.at == site.run_start:
            if site.piece_start < site.at:  # 그女 is one word of the lexicon.
                return site.proposal
            if not before.isalnum() or not is_suffix(site):
                return initial_sound(sound)
            sound = self._inner_sound(text[site.at], sound)
            if <Py_UCS4> sound in "량란릉" and self._follows_native_word(text, site.at):
                return initial_sound(sound)  # 구름양, 어린이난
        if <Py_UCS4> sound in "렬률" and sound != site.proposal and not ends_closed(before):
            return initial_sound(sound)
        return sound

    cdef uint32_t _inner_sound(self, uint32_t hanja, uint32_t sound) noexcept:
        """Undo the initial-sound rule."""
        cdef const uint16_t[::1] sounds = self.sounds[self._row(hanja)]
        for choice in range(sounds.shape[0]):
            if sounds[choice] != sound and initial_sound(sounds[choice]) == sound:
                return sounds[choice]
        return sound

    cdef bint _follows_native_word(self, str text, Py_ssize_t end) noexcept:
        cdef Py_ssize_t start = end
        while start > max(end - 2 * REACH, 0) and is_syllable(text[start - 1]):
            start -= 1
        spans = self.search.spans(text[start:end])
        return start < end and not any([span[1] == end - start for span in spans])


cdef inline bint ends_closed(uint32_t character) noexcept:
    """Whether it is a syllable that ends in a consonant other than ㄴ."""
    return is_syllable(character) and (character - FIRST_SYLLABLE) % FINALS not in (0, FINAL_NIEUN)


cdef inline bint is_suffix(const Site* site) noexcept:
    """Whether a run starts with one Hanja that belongs to what it is joined to: 노동力, 2女."""
    return site.piece_end == site.at + 1 and (site.run_end == site.at + 1 or site.length_after > 1)


cdef inline Py_ssize_t piece_length(Lattice lattice, Py_ssize_t step) noexcept:
    if not 0 <= step < lattice.path_length:
        return 0
    return lattice.edges[lattice.path[step]].end - lattice.edges[lattice.path[step]].start


cdef inline uint64_t mix(uint64_t cue, uint64_t first, uint64_t second, uint64_t third) noexcept:
    return extend_hash(extend_hash(first << 8 | cue, 0), second << 32 | third)
