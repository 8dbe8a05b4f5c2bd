"""Fit the weights of single words in single positions to what the dense scores leave over."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

# By kind of cue, in the order of `Cue` in _surroundings.pyx.
_STRENGTHS = np.array([1, 0.7, 1, 0.7, 0.5, 0.9, 0.8, 0.6, 0.7], np.float32)
_PENALTY, _STEPS = 0.2, 15


class Choices(NamedTuple):
    """A row for each reading on offer at each occurrence; an occurrence's rows lie together."""

    is_first: np.ndarray
    senses: np.ndarray
    cues: np.ndarray
    scores: np.ndarray  # Before any cue counts.
    targets: np.ndarray
    weights: np.ndarray

    @classmethod
    def joined(cls, batches: Iterable["Choices"]) -> "Choices":
        return cls(*map(np.concatenate, zip(*batches, strict=True)))


def shares(scores: np.ndarray, is_first: np.ndarray) -> np.ndarray:
    """The softmax over each occurrence's rows."""
    starts = np.flatnonzero(is_first)
    counts = np.diff(starts, append=len(scores))
    odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), counts))
    return odds / np.repeat(np.add.reduceat(odds, starts), counts)


def fit_cues(rows: Choices) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Softmax regression with an L2 penalty: the senses, their sorted cues, and the weights."""
    has_word = rows.cues & 0xFFFF > 0
    pairs = (rows.senses.astype(np.int64)[:, None] << 32 | rows.cues)[has_word]
    keys, columns = np.unique(pairs, return_inverse=True)
    strengths = _STRENGTHS[keys >> 16 & 15]
    starts = np.cumulative_sum(has_word.sum(axis=1), include_initial=True)
    present = sparse.csr_array((strengths[columns], columns, starts), (len(has_word), len(keys)))
    scores, targets, weights = (
        column.astype(np.float32) for column in (rows.scores, rows.targets, rows.weights)
    )
    curvature = 0.75 * (present.T @ weights) + _PENALTY
    fitted = np.zeros(len(keys), np.float32)
    for _ in range(_STEPS):
        errors = (targets - shares(scores + present @ fitted, rows.is_first)) * weights
        fitted += (present.T @ errors - _PENALTY * fitted) / curvature
    return keys >> 32, keys.astype(np.uint32), fitted * strengths
