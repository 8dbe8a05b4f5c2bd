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
from gensim_hanja.subwords.table import Terms

# A cached word is composed again within this many trained words, and this often an epoch.
_STALEST, _FEWEST_REFRESHES = 560_000, 25
_LONGEST_PERIOD = 16
# A row takes in full the late changes of this many uses, or this many for each prompt one.
_LATE_USES, _LATE_PER_PROMPT = 24, 1.5


def cache_periods(uses: NDArray[np.float64]) -> NDArray[np.int32]:
    """How many uses of each word may pass before it is composed again; 1 leaves it uncached."""
    refreshes = max(_FEWEST_REFRESHES, uses.sum() / _STALEST)
    return np.clip(uses / refreshes, 1, _LONGEST_PERIOD).astype(np.int32)


def row_totals(terms: Terms, of_words: NDArray) -> NDArray[np.float64]:
    """For each row, the sum of a value over the words that have the row."""
    shape = (len(of_words), int(terms.rows.max(initial=0)) + 1)
    ones = np.broadcast_to(np.float32(1), len(terms.rows))
    return of_words.astype(np.float32) @ sparse.csr_array((ones, terms.rows, terms.starts), shape)


def late_shares(terms: Terms, uses: NDArray[np.float64], periods: NDArray[np.int32]) -> Floats:
    """For each row, the share that it takes of a cached word's change."""
    cached = periods > 1
    held_back = row_totals(terms, periods * cached)
    late, prompt = row_totals(terms, uses * cached), row_totals(terms, uses * ~cached)
    shares = np.maximum(_LATE_USES / held_back.clip(1), _LATE_PER_PROMPT * prompt / late.clip(1))
    return shares.clip(max=1).astype(np.float32)


def slowed_by_cache(terms: Terms, uses: NDArray[np.float64], periods: NDArray[np.int32]) -> Terms:
    """The terms with each cached word's steps cut to its rows' shares."""
    cached = np.flatnonzero(np.repeat(periods > 1, np.diff(terms.starts)))
    if not len(cached):
        return terms
    steps = terms.steps.copy()
    steps[cached] *= late_shares(terms, uses, periods)[terms.rows[cached]]
    return terms._replace(steps=steps)
