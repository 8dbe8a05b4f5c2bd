"""Hash texts so that near copies collide, and measure how far two texts are apart."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from gensim_hanja._core.keyindex cimport extend_hash, scramble
from gensim_hanja._core.script cimport is_syllable
from gensim_hanja.vectors.encoder._cutting cimport CODE, IS_ASIDE, IS_DIGIT, OPENS

import numpy as np

cdef enum:
    SLIP = 1  # One jamo of a syllable is wrong.
    TYPO = 2  # A letter is wrong, missing, added, or swapped with the next.
    NEVER = 1 << 20  # The texts say different things.
    NEGATES = IS_ASIDE << 1
    NEIGHBOURS = 40  # Texts of a bucket that each one is compared with.

TYPO_COST, CODE_MASK = TYPO, CODE


def bare_letters(const uint32_t[::1] letters, const int64_t[::1] starts):
    """The letters without asides, and their starts; each text's hash, and its set of letters."""
    cdef Py_ssize_t texts = starts.shape[0] - 1, text, at, count = 0
    result, result_starts = np.empty(letters.shape[0], np.uint32), np.zeros(texts + 1, np.int64)
    result_hashes, result_sets = np.zeros((2, texts), np.uint64)
    cdef uint32_t[::1] bare = result
    cdef int64_t[::1] ends = result_starts
    cdef uint64_t[::1] hashes = result_hashes, sets = result_sets
    cdef uint32_t letter
    with nogil:
        for text in range(texts):
            for at in range(starts[text], starts[text + 1]):
                letter = letters[at]
                if not letter & IS_ASIDE:
                    bare[count] = letter | NEGATES * is_negation(letter)
                    hashes[text] = extend_hash(hashes[text] + 1, letter & CODE)
                    sets[text] |= 1ULL << (scramble(letter & CODE) & 63)
                    count += 1
            ends[text + 1] = count
    return result[:count].copy(), result_starts, result_hashes, result_sets


cdef inline bint is_negation(uint32_t letter) noexcept nogil:
    return letter == OPENS | <uint32_t>ord("안") or letter & CODE == ord("못")


def band_keys(const uint32_t[::1] letters, const int64_t[::1] starts, uint64_t band):
    """Three MinHashes of each text's letter pairs in one key; two for a text that is short."""
    result = np.empty(starts.shape[0] - 1, np.uint64)
    cdef uint64_t[::1] keys = result
    cdef uint64_t salt = scramble(band + 1), pair
    cdef uint32_t least[3]
    cdef uint64_t code, last
    cdef Py_ssize_t text, at
    with nogil:
        for text in range(keys.shape[0]):
            least[0] = least[1] = least[2] = <uint32_t>-1
            last = 0
            for at in range(starts[text], starts[text + 1] + 1):
                code = letters[at] & CODE if at < starts[text + 1] else 0
                pair, last = scramble((last << 24 | code) + salt), code
                least[0] = min(least[0], <uint32_t>pair)
                least[1] = min(least[1], <uint32_t>(pair >> 32))
                least[2] = min(least[2], <uint32_t>(pair * 0x9E3779B97F4A7C15ULL >> 32))
            if band % 4 == 0 and starts[text + 1] - starts[text] <= 9:
                least[2] = 0
            keys[text] = scramble(scramble(<uint64_t>least[0] << 32 | least[1]) + least[2])
    return result


def close_pairs(
    const uint32_t[::1] letters,
    const int64_t[::1] starts,
    const uint64_t[::1] sets,
    const int32_t[::1] budgets,
    const uint64_t[::1] keys,
    const Py_ssize_t[::1] order,
    dict costs,
):
    """Compare texts of one key, which `order` puts together, and note those within budget.

    `costs` maps each such pair `(earlier, later)` to the cost of the edits between them.
    """
    cdef Py_ssize_t at, near, i, j
    cdef int budget, cost
    cdef int32_t[::1] scratch = np.empty(3 * (2 * np.max(budgets, initial=0) + 3), np.int32)
    for at in range(order.shape[0]):
        for near in range(at + 1, min(at + 1 + NEIGHBOURS, order.shape[0])):
            i, j = min(order[at], order[near]), max(order[at], order[near])
            if keys[i] != keys[j]:
                break
            budget = max(budgets[i], budgets[j])
            if (
                TYPO * llabs(starts[i + 1] - starts[i] - starts[j + 1] + starts[j]) > budget
                or count_bits(sets[i] ^ sets[j]) > 2 * budget
                or (budget > 16 and (i, j) in costs)
            ):
                continue
            cost = edit_cost(
                &letters[starts[i]], starts[i + 1] - starts[i],
                &letters[starts[j]], starts[j + 1] - starts[j], budget, &scratch[0],
            )
            if cost <= budget:
                costs[i, j] = cost


cdef inline int count_bits(uint64_t bits) noexcept nogil:
    bits -= bits >> 1 & 0x5555555555555555ULL
    bits = (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56


cdef inline bint same(uint32_t a, uint32_t b) noexcept nogil:
    return not (a ^ b) & CODE


cdef inline int gap_cost(uint32_t letter) noexcept nogil:
    return NEVER if letter & (IS_DIGIT | NEGATES) else TYPO


cdef inline int change_cost(uint32_t a, uint32_t b) noexcept nogil:
    if same(a, b):
        return 0
    if a & b & IS_DIGIT:
        return NEVER
    a, b = min(a & CODE, b & CODE), max(a & CODE, b & CODE)
    if (a == ord("없") and b == ord("있")) or (a == ord("안") and b == ord("잘")):
        return NEVER
    if not (is_syllable(a) and is_syllable(b)):
        return TYPO
    a, b = a - 0xAC00, b - 0xAC00
    if (a // 588 != b // 588) + (a // 28 % 21 != b // 28 % 21) + (a % 28 != b % 28) == 1:
        return SLIP
    return TYPO


cdef int edit_cost(
    const uint32_t* a, Py_ssize_t rows, const uint32_t* b, Py_ssize_t columns, int budget,
    int32_t* scratch,
) noexcept nogil:
    """The cheapest edits from `a` to `b`, or anything over `budget` if they cost more.

    Only the band of the table that the budget reaches is filled: place k of row i is column
    `i + k - reach - 1`.
    """
    while rows and columns and same(a[0], b[0]):
        a, b, rows, columns = a + 1, b + 1, rows - 1, columns - 1
    while rows and columns and same(a[rows - 1], b[columns - 1]):
        rows, columns = rows - 1, columns - 1
    cdef Py_ssize_t reach = budget // TYPO, width = 2 * reach + 3, i, j, k
    cdef int32_t* now = scratch
    cdef int32_t* above = scratch + width
    cdef int32_t* twice_above = scratch + 2 * width
    cdef int32_t cost, least, least_above = 0
    for k in range(3 * width):
        scratch[k] = NEVER
    for i in range(rows + 1):
        now, above, twice_above, least = twice_above, now, above, NEVER
        for k in range(1, width - 1):
            j = i + k - reach - 1
            cost = 0 if i == j == 0 else NEVER
            if i and 0 <= j <= columns:
                cost = min(cost, above[k + 1] + gap_cost(a[i - 1]))
            if 0 < j <= columns:
                cost = min(cost, now[k - 1] + gap_cost(b[j - 1]))
                if i:
                    cost = min(cost, above[k] + change_cost(a[i - 1], b[j - 1]))
                if i > 1 and j > 1 and same(a[i - 1], b[j - 2]) and same(a[i - 2], b[j - 1]):
                    if not a[i - 1] & a[i - 2] & IS_DIGIT:
                        cost = min(cost, twice_above[k] + TYPO)
            now[k], least = cost, min(least, cost)
        if min(least, least_above) > budget:
            return NEVER
        least_above = least
    return now[columns - rows + reach + 1]
