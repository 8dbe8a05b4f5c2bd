"""The chances with which words are kept as examples and drawn as negatives."""

import numpy as np
from numpy.typing import NDArray

_CERTAIN = 2**32 - 1


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """word2vec's subsampling. A `sample` of 1 or more is the count at which it begins."""
    if not sample:
        return np.ones(len(counts))
    threshold = sample * counts.sum() if sample < 1 else int(sample * (3 + np.sqrt(5)) / 2)
    ratios = threshold / np.maximum(counts, 1)
    return np.minimum(np.sqrt(ratios) + ratios, 1)


def as_thresholds(chances: NDArray[np.float64]) -> NDArray[np.uint32]:
    return (chances * _CERTAIN).astype(np.uint32)


def negative_weights(counts: NDArray[np.int64], exponent: float) -> NDArray[np.float64]:
    logs = np.log(counts) * exponent
    return np.exp(logs - logs.max())


def cumulative_table(counts: NDArray[np.int64], exponent: float, domain: int) -> NDArray[np.uint32]:
    totals = np.cumsum(negative_weights(counts, exponent))
    return np.round(totals / totals[-1] * domain).astype(np.uint32)


def alias_table(weights: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Walker's table for drawing i in proportion to `weights[i]`: rows of (threshold, alias).

    Column i gives i if a 32-bit draw is under its threshold, and its alias otherwise.
    """
    mass = weights * (len(weights) / weights.sum())
    is_light = mass < min(1, mass.max())
    light, heavy = np.flatnonzero(is_light), np.flatnonzero(~is_light)
    # Lay the light columns' gaps end to end, and the heavy ones' surpluses beside them. A heavy
    # column fills each gap that starts within its surplus, and the next one repays the excess.
    gaps = np.concatenate([[0], np.cumsum(1 - mass[light])])
    surpluses = np.cumsum(mass[heavy] - 1)
    aliases = np.empty(len(mass), np.int64)
    aliases[light] = heavy[np.searchsorted(surpluses[:-1], gaps[:-1], side="right")]
    aliases[heavy] = np.append(heavy[1:], heavy[-1])
    mass[heavy] = 1 - (gaps[np.searchsorted(gaps[:-1], surpluses)] - surpluses)
    return np.column_stack([as_thresholds(mass.clip(0, 1)), aliases.astype(np.uint32)])
