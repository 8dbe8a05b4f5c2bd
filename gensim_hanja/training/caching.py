"""Decide which words train through a cached vector, and keep that from destabilising training.

A cached word hands its change to its rows late. If many such words share a row, they all correct
the same error before any of them sees the result, and the row swings ever wider. Words that are
not cached correct it at once. So a row takes from cached words only as much as one of
them could overshoot by, or as the uncached words can outweigh. It makes up for the rest from the
use at which a word is composed again, whose change is on time and stands for the whole period.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts
from gensim_hanja.subwords.table import Terms, sharing_factors

# How often an epoch a cached word is composed again, at least: CBOW, at its higher rate, bears
# less delay than skip-gram. A longer epoch than this has more, in proportion.
_BAG_REFRESHES, _SKIP_GRAM_REFRESHES, _LONG_EPOCH = 25, 10, 14_000_000
_LONGEST_PERIOD = 16
# A row takes in full the late changes of this many uses, or this many for each prompt one.
_LATE_USES, _LATE_PER_PROMPT = 12, 1.5
# One use is a noisy sample of its period, so it moves a row by at most this much of a full step.
_LONGEST_PROMPT_STEP = 0.3


def cache_periods(uses: NDArray[np.float64], skip_gram: int) -> NDArray[np.int32]:
    """How many uses of each word may pass before it is composed again; 1 leaves it uncached."""
    refreshes = _SKIP_GRAM_REFRESHES if skip_gram else _BAG_REFRESHES
    periods = uses / (refreshes * max(uses.sum() / _LONG_EPOCH, 1))
    return np.clip(periods, 1, _LONGEST_PERIOD).astype(np.int32)


def row_totals(terms: Terms, *of_words: NDArray) -> list[Floats]:
    """For each of some values of words, its sum over the words that have each row."""
    shape = (len(terms.own_weights), int(terms.rows.max(initial=0)) + 1)
    ones = np.ones(len(terms.rows), np.float32)
    starts = terms.starts.astype(sparse.get_index_dtype(maxval=len(ones)))  # Or rows is copied.
    has_row = sparse.csr_array((ones, terms.rows, starts), shape)
    return [values.astype(np.float32) @ has_row for values in of_words]


def row_limits(
    terms: Terms, uses: NDArray[np.float64], periods: NDArray[np.int32]
) -> tuple[Floats, Floats]:
    """For each row, its share of a late change, and how many uses a prompt one may stand for."""
    cached = periods > 1
    held_back, late, prompt, sharers = row_totals(
        terms, periods * cached, uses * cached, uses * ~cached, periods > 0
    )
    shares = np.maximum(_LATE_USES / held_back.clip(1), _LATE_PER_PROMPT * prompt / late.clip(1))
    return shares.clip(max=1), _LONGEST_PROMPT_STEP / sharing_factors(sharers)


def cached_steps(
    terms: Terms, uses: NDArray[np.float64], periods: NDArray[np.int32]
) -> tuple[Floats, Floats]:
    """Each term's step for a word's whole change, and for the use at which it is composed."""
    if (periods == 1).all():
        return terms.steps, terms.steps
    shares, most_uses = row_limits(terms, uses, periods)
    late, prompt = np.empty((2, len(terms.steps)), np.float32)

    def split(words: slice) -> None:
        starts = terms.starts[words.start : words.stop + 1]
        used = slice(starts[0], starts[-1])
        period = np.repeat(periods[words].astype(np.float32), np.diff(starts))
        rows, steps = terms.rows[used], terms.steps[used]
        share = np.maximum(shares.take(rows), period == 1)
        late[used] = steps * share
        prompt[used] = steps * np.minimum((1 - share) * period, most_uses.take(rows))

    in_parts(split, len(periods), step=2048, threads=4)
    return late, prompt
