"""Fit a linear model that picks one of several choices, each described by numbered cues."""

import numpy as np

_BATCH = 2000


def fit_choices(
    cues: np.ndarray,
    groups: np.ndarray,
    is_right: np.ndarray,
    weights: np.ndarray,
    size: int,
    *,
    penalty: float,
    epochs: int,
    rate: float = 0.5,
) -> np.ndarray:
    """Softmax regression with an L1 penalty, by FTRL (McMahan et al. 2013).

    Parameters
    ----------
    cues : ndarray of shape (n_choices, n_cues)
        Places in the result, which has `size` weights.
    groups : ndarray of shape (n_choices,)
        Equal, in a row, for the choices of one decision.
    is_right, weights : ndarray of shape (n_choices,)
        Decisions without a right choice are left out.
    """
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    counts = np.diff(starts, append=len(groups))
    usable = np.flatnonzero(np.logical_or.reduceat(is_right, starts))
    pull, squares = np.zeros(size), np.zeros(size)
    slots = np.zeros(size, np.intp)

    def current(places: np.ndarray | slice) -> np.ndarray:
        beyond = np.maximum(np.abs(pull[places]) - penalty, 0)
        return np.sign(pull[places]) * beyond * rate / (1 + np.sqrt(squares[places]))

    generator = np.random.default_rng(0)
    for _ in range(epochs):
        for batch in np.array_split(generator.permutation(usable), len(usable) // _BATCH + 1):
            firsts = np.cumulative_sum(counts[batch], include_initial=True)
            rows = np.repeat(starts[batch] - firsts[:-1], counts[batch]) + np.arange(firsts[-1])
            places = cues[rows].ravel()
            slots[places] = np.arange(len(places))  # One slot for each distinct place.
            fitted = current(places)
            scores = fitted.reshape(len(rows), -1).sum(axis=1)
            odds = np.exp(np.clip(scores, -60, 60))
            shares = odds / np.repeat(np.add.reduceat(odds, firsts[:-1]), counts[batch])
            errors = np.repeat((is_right[rows] - shares) * weights[rows], cues.shape[1])
            steps = np.bincount(slots[places], errors, len(places))[slots[places]]
            grown = squares[places] + steps**2
            pull[places] += steps + fitted * (np.sqrt(grown) - np.sqrt(squares[places])) / rate
            squares[places] = grown
    return current(slice(None))
