"""Decide which words train through a cached vector, and keep that from destabilising training.

A cached word hands its change to its rows late. If many such words share a row, they all correct
the same error before any of them sees the result, and the row swings ever wider. Words that are
not cached correct it at once. So a row takes from cached words only as much as one or two of
them could overshoot by, or as the uncached words can outweigh.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts
from gensim_hanja.subwords.table import Terms

# A cached word is composed again within this many trained words, and this often an epoch.
# With 16 times, related words are already measurably worse.
_STALEST, _FEWEST_REFRESHES = 560_000, 25
_LONGEST_PERIOD = 16
# A row takes in full the late changes of this many uses, or this many for each prompt one.
_LATE_USES, _LATE_PER_PROMPT = 24, 1.5


def cache_periods(uses: NDArray[np.float64]) -> NDArray[np.int32]:
    """How many uses of each word may pass before it is composed again; 1 leaves it uncached."""
    refreshes = max(_FEWEST_REFRESHES, uses.sum() / _STALEST)
    return np.clip(uses / refreshes, 1, _LONGEST_PERIOD).astype(np.int32)


def row_totals(terms: Terms, *of_words: NDArray) -> list[Floats]:
    """For each of some values of words, its sum over the words that have each row."""
    shape = (len(terms.own_weights), int(terms.rows.max(initial=0)) + 1)
    ones = np.ones(len(terms.rows), np.float32)
    starts = terms.starts.astype(sparse.get_index_dtype(maxval=len(ones)))  # Or rows is copied.
    has_row = sparse.csr_array((ones, terms.rows, starts), shape)
    return [values.astype(np.float32) @ has_row for values in of_words]


def late_shares(terms: Terms, uses: NDArray[np.float64], periods: NDArray[np.int32]) -> Floats:
    """For each row, the share that it takes of a cached word's change."""
    cached = periods > 1
    held_back, late, prompt = row_totals(terms, periods * cached, uses * cached, uses * ~cached)
    shares = np.maximum(_LATE_USES / held_back.clip(1), _LATE_PER_PROMPT * prompt / late.clip(1))
    return shares.clip(max=1)


def slowed_by_cache(terms: Terms, uses: NDArray[np.float64], periods: NDArray[np.int32]) -> Terms:
    """The terms with each cached word's steps cut to its rows' shares."""
    if (periods == 1).all():
        return terms
    shares, steps = late_shares(terms, uses, periods), terms.steps.copy()

    def slow(words: slice) -> None:
        starts = terms.starts[words.start : words.stop + 1]
        used, is_uncached = slice(starts[0], starts[-1]), periods[words] == 1
        steps[used] *= np.maximum(
            shares.take(terms.rows[used]), is_uncached.repeat(np.diff(starts))
        )

    in_parts(slow, len(periods), step=2048, threads=4)
    return terms._replace(steps=steps)
