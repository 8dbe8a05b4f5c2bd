"""From raw text to letters, and from letters to the keys of their n-grams.

Saved encoders, indexes and classifiers hold these keys, so neither rule may change.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from gensim_hanja._core.keyindex cimport extend_hash, scramble
from gensim_hanja._core.script cimport is_hanja

import numpy as np

cpdef enum Kind:
    SPACE, SILENT, SYLLABLE, JAMO, ALPHABETIC, DIGIT, SYMBOL

cpdef enum Shape:  # A key's top four bits. FIRST starts a word, LAST ends one, and WHOLE does both.
    ONE, TWO, THREE, FIRST_ONE, FIRST_TWO, FIRST_THREE, FIRST_FOUR, LAST_ONE, LAST_TWO, WHOLE_ONE
    ACROSS  # The two letters around a space.
    RUN  # A number, or a word in an alphabet. In the other shapes it counts as one letter.
    ASIDE
    JOINED  # Asks for the letters around a space, but as a TWO.

cdef enum:
    SHIFT = 60
    MOST_KEYS = 8  # For one letter.
    STEM = 5  # Letters by which two forms of an alphabetic word are matched.

SHAPE_SHIFT = SHIFT
cdef uint64_t STARTS_WORD = 1ULL << 63


def read_letters(const uint32_t[::1] codes, const int64_t[::1] starts, const uint16_t[:, ::1] table):
    """The letters of each text `codes[starts[i]:starts[i + 1]]`, and where each text's start.

    For each code point below 0x10000, `table` has its `Kind`, its letter, and its letter at the
    start of a word.
    """
    if table.shape[0] != 3 or table.shape[1] != 0x10000:
        raise ValueError("the alphabet is damaged")
    result = np.empty(2 * codes.shape[0] + 1, np.uint32)
    result_starts = np.zeros(starts.shape[0], np.int64)
    cdef uint32_t[::1] letters = result
    cdef int64_t[::1] ends = result_starts
    cdef Py_ssize_t text, at, end, count = 0
    cdef uint32_t code, letter, last, before_last
    cdef int kind, previous
    cdef bint opens
    with nogil:
        for text in range(starts.shape[0] - 1):
            previous, last, before_last, end = SPACE, 0, 0, starts[text + 1]
            for at in range(starts[text], end):
                code = codes[at]
                kind = kind_of(code, table)
                if previous == DIGIT and code in (c".", c",") and at + 1 < end:
                    if kind_of(codes[at + 1], table) == DIGIT:  # 3.5 and 1,000 are one number.
                        kind = DIGIT if code == c"." else SILENT
                if kind == SILENT:
                    continue
                opens = previous in (SPACE, SYMBOL) or (previous == JAMO) != (kind == JAMO)
                previous = kind
                if kind == SPACE:
                    continue
                letter = table[1 + opens, code] if code < 0x10000 else code
                if kind == SYMBOL or (letter != code and is_hanja(code)):
                    letters[count] = (letter if kind == SYMBOL else code) | IS_ASIDE
                    count += 1
                if kind == SYMBOL or (kind == JAMO and letter == last == before_last):
                    continue  # Any longer ㅋㅋㅋ is ㅋㅋ.
                before_last, last = last, letter
                letters[count] = (
                    letter | OPENS * opens
                    | IS_ALPHABETIC * (kind == ALPHABETIC) | IS_DIGIT * (kind == DIGIT)
                )
                count += 1
            ends[text + 1] = count
    return result[:count], result_starts


cdef inline int kind_of(uint32_t code, const uint16_t[:, ::1] table) noexcept nogil:
    if code < 0x10000:
        return table[0, code]
    if code >= 0xE0000 or 0x1F3FB <= code <= 0x1F3FF:  # Selectors and skin tones.
        return SILENT
    return SYLLABLE if is_hanja(code) else SYMBOL


def cut(const uint32_t[::1] letters, const int64_t[::1] starts, uint32_t shapes):
    """The keys of each text's n-grams whose `Shape` has a bit in `shapes`, and their starts."""
    result = np.empty(MOST_KEYS * letters.shape[0] + 1, np.uint64)
    result_starts = np.zeros(starts.shape[0], np.int64)
    cdef uint64_t[::1] keys = result, units = np.empty(letters.shape[0] + 1, np.uint64)
    cdef int64_t[::1] ends = result_starts
    cdef uint64_t* out = &keys[0]
    cdef Py_ssize_t text, count
    with nogil:
        for text in range(starts.shape[0] - 1):
            if starts[text] < starts[text + 1]:
                count = starts[text + 1] - starts[text]
                out = cut_singles(&letters[starts[text]], &count, &units[0], shapes, out)
                out = cut_units(&units[0], count, shapes, out)
            ends[text + 1] = out - &keys[0]
    return result[: out - &keys[0]], result_starts


cdef inline uint64_t* put(uint64_t* out, uint64_t state, int shape, bint wanted) noexcept nogil:
    out[0] = scramble(state) >> (64 - SHIFT) | <uint64_t>shape << SHIFT
    return out + wanted


cdef inline uint64_t* offer(
    uint64_t* out, uint64_t state, int shape, uint32_t shapes
) noexcept nogil:
    return put(out, state, shape, True) if shapes >> shape & 1 else out


cdef uint64_t* cut_singles(
    const uint32_t* letters, Py_ssize_t* count, uint64_t* units, uint32_t shapes, uint64_t* out
) noexcept nogil:
    """Write the keys of single units, and the units: letters, with each run hashed into one."""
    cdef Py_ssize_t at = 0, first, total = count[0]
    cdef uint32_t letter, family
    cdef uint64_t state
    count[0] = 0
    while at < total:
        letter, first = letters[at], at
        state, family = letter & CODE, letter & (IS_ALPHABETIC | IS_DIGIT)
        at += 1
        if letter & IS_ASIDE:
            out = offer(out, state, ASIDE, shapes)
            continue
        while family and at < total and letters[at] & ~<uint32_t>CODE == family:
            state = extend_hash(state * 0x10001, letters[at] & CODE)
            at += 1
            if family == IS_ALPHABETIC and at - first == STEM:
                out = offer(out, state, ASIDE, shapes)
        out = offer(out, state, RUN if family else ONE, shapes)
        units[count[0]] = scramble(state) >> 1 | (STARTS_WORD if letter & OPENS else 0)
        count[0] += 1
    units[count[0]] = STARTS_WORD
    return out


cdef uint64_t* cut_units(
    const uint64_t* units, Py_ssize_t count, uint32_t shapes, uint64_t* out
) noexcept nogil:
    cdef Py_ssize_t at
    cdef uint64_t state
    cdef bint opens
    for at in range(count):
        opens, state = units[at] >= STARTS_WORD, units[at] & ~STARTS_WORD
        if opens:
            out = offer(out, state, FIRST_ONE, shapes)
        if units[at + 1] >= STARTS_WORD:
            out = offer(out, state, WHOLE_ONE if opens else LAST_ONE, shapes)
            if at + 1 < count:
                state = longer(state, units[at + 1])
                out = offer(out, state, ACROSS, shapes)
                out = put(out, state, TWO, shapes >> JOINED & 1)
            continue
        state = longer(state, units[at + 1])
        out = offer(out, state, TWO, shapes)
        if opens:
            out = offer(out, state, FIRST_TWO, shapes)
        if units[at + 2] >= STARTS_WORD:
            out = offer(out, state, LAST_TWO, shapes)
            continue
        state = longer(state, units[at + 2])
        out = offer(out, state, THREE, shapes)
        if opens:
            out = offer(out, state, FIRST_THREE, shapes)
            if units[at + 3] < STARTS_WORD:
                out = offer(out, longer(state, units[at + 3]), FIRST_FOUR, shapes)
    return out


cdef inline uint64_t longer(uint64_t state, uint64_t unit) noexcept nogil:
    return extend_hash(state * 3, unit & ~STARTS_WORD)


def count_ids(const int32_t[::1] ids, const int64_t[::1] starts):
    """Each text's distinct ids in order of arrival, their counts, and starts. -1 is left out."""
    cdef Py_ssize_t text, at, slot, mask, longest = 0, count = 0
    for text in range(starts.shape[0] - 1):
        longest = max(longest, starts[text + 1] - starts[text])
    result, result_counts = np.empty(ids.shape[0], np.int32), np.empty(ids.shape[0], np.float32)
    result_starts = np.zeros(starts.shape[0], np.int64)
    cdef int32_t[::1] distinct = result
    cdef float[::1] counts = result_counts
    cdef int64_t[::1] ends = result_starts
    # A slot holds a place in `distinct`, and is free if that place is an earlier text's.
    cdef int64_t[::1] slots = np.full(slots_for(longest), -1, np.int64)
    with nogil:
        for text in range(starts.shape[0] - 1):
            mask = slots_for(starts[text + 1] - starts[text]) - 1
            for at in range(starts[text], starts[text + 1]):
                if ids[at] < 0:
                    continue
                slot = (<uint64_t>ids[at] * 0x9E3779B97F4A7C15ULL >> 32) & mask
                while slots[slot] >= ends[text] and distinct[slots[slot]] != ids[at]:
                    slot = (slot + 1) & mask
                if slots[slot] < ends[text]:
                    slots[slot], distinct[count], counts[count] = count, ids[at], 0
                    count += 1
                counts[slots[slot]] += 1
            ends[text + 1] = count
    return result[:count], result_counts[:count], result_starts


cdef inline Py_ssize_t slots_for(Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t size = 64
    while size < 3 * count:
        size *= 2
    return size
