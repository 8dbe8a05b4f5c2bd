"""Find the texts that differ only by spacing, punctuation or typos."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.search._copies import CODE_MASK, TYPO_COST, band_keys, bare_letters, close_pairs
from gensim_hanja.vectors.encoder import TrainedEncoder
from gensim_hanja.vectors.encoder._cutting import Shape
from gensim_hanja.vectors.encoder.alphabet import ngram_keys, shape_mask, shapes_of

type Pairs = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]

MOST_COPIES = 20  # With more, all the pairs of one text would grow as their square.

_BANDS, _BANDS_FOR_A_THRESHOLD = 24, 64
_LETTERS_FOR_A_TYPO, _LETTERS_FOR_A_SLIP = 6, 4
_MOST_TYPOS = 500
_STEMS = (Shape.FIRST_TWO, Shape.WHOLE_ONE)
_SPELLING = shape_mask([*_STEMS, Shape.TWO, Shape.FIRST_THREE])
_ORDINARY_NGRAMS = 30_000


def near_copies(texts: Sequence[str], encoder: TrainedEncoder, threshold: float | None) -> Pairs:
    """The earlier and the later text of each pair, and its score."""
    read = encoder.alphabet.letters(texts)
    values, starts, hashes, sets = bare_letters(read.values, read.starts)
    letters = Ragged(values, starts)
    copies: dict[int | str, list[int]] = {}
    for at, key in enumerate(hashes.tolist()):
        if key := key or "".join(texts[at].split()):  # Such as an emoji alone.
            copies.setdefault(key, []).append(at)
    groups = [group for key, group in copies.items() if not isinstance(key, str)]
    firsts = np.array([group[0] for group in groups], np.int64)
    distinct = letters.select(firsts)
    pairs = [(i, j, 1.0) for group in copies.values() for i, j in _pairs_within(group)]
    lengths = distinct.lengths
    for (a, b), cost in _costs(distinct, sets[firsts], threshold).items():
        is_doubtful = threshold is None and cost >= TYPO_COST
        if is_doubtful and _is_another_word(distinct.select(np.array([a, b])), cost, encoder):
            continue
        score = 1 - cost / TYPO_COST / max(lengths[a], lengths[b])
        pairs += [(min(pair), max(pair), score) for pair in _pairs_across(groups[a], groups[b])]
    table = np.array(sorted(pairs)).reshape(-1, 3)
    return table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2]


def _costs(
    letters: Ragged, sets: NDArray[np.uint64], threshold: float | None
) -> dict[tuple[int, int], int]:
    lengths = letters.lengths
    if threshold is None:
        typos = np.sqrt(lengths / _LETTERS_FOR_A_TYPO) * (lengths >= _LETTERS_FOR_A_SLIP)
    else:
        typos = (1 - threshold) * lengths
    budgets = (TYPO_COST * np.minimum(typos, _MOST_TYPOS) + 1e-6).astype(np.int32)
    # In a crowded bucket only neighbours are compared, so texts that are alike must lie close.
    place_bits = np.uint64(max(len(letters), 1).bit_length())
    costs: dict[tuple[int, int], int] = {}
    keys = band_keys(letters.values, letters.starts, 0)
    for band in range(1, 1 + (_BANDS if threshold is None else _BANDS_FOR_A_THRESHOLD)):
        earlier, keys = keys, band_keys(letters.values, letters.starts, band)
        order = np.argsort(keys << place_bits | earlier >> (np.uint64(64) - place_bits))
        close_pairs(letters.values, letters.starts, sets, budgets, keys, order, costs)
    return costs


def _is_another_word(pair: Ragged, cost: int, encoder: TrainedEncoder) -> bool:
    """Whether the edits are all side by side, or swap one ordinary word for another."""
    a, b = (letters & CODE_MASK for letters in pair)
    shorter = min(len(a), len(b))
    same_start = int(np.argmin(np.r_[a[:shorter] == b[:shorter], False]))
    same_end = int(np.argmin(np.r_[(a[-shorter:] == b[-shorter:])[::-1], False]))
    changed_letters = max(len(a), len(b)) - min(same_start + same_end, shorter)
    if cost > TYPO_COST:
        return bool(changed_letters <= (cost + 1) // TYPO_COST)
    if len(a) != len(b) or changed_letters != 1:
        return False
    first, second = (set(keys.tolist()) for keys in ngram_keys(pair, _SPELLING))
    changed = np.array(list(first ^ second), np.uint64)
    rows = encoder.features.known_rows(changed)
    stems = rows[np.isin(shapes_of(changed), _STEMS)]
    return bool(len(stems) and rows.min() >= 0 and stems.max() < _ORDINARY_NGRAMS)


def _pairs_within(group: list[int]) -> Iterator[tuple[int, int]]:
    return combinations(group, 2) if len(group) <= MOST_COPIES else product(group[:1], group[1:])


def _pairs_across(first: list[int], second: list[int]) -> Iterator[tuple[int, int]]:
    first, second = (group if len(group) <= MOST_COPIES else group[:1] for group in (first, second))
    return product(first, second)
