"""Learn what speaks for each sense from the features of its contexts.

In each view of the features, a sense is a Gaussian with a covariance that all senses share, which
makes its score linear. Its mean starts from `Meanings` and moves towards its labelled examples,
furthest in the directions where words differ most.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse


class Source(NamedTuple):
    weight: float  # Of one example.
    saturation: float  # What all of a sense's examples can add up to.


class View(NamedTuple):
    columns: slice
    firmness: float  # Of the mean that a sense starts from.
    weight: float  # Below 1, as the features are far from independent.
    # The share of the Gaussian's penalty for a distinctive mean that is applied.
    penalty: float = 1.0


class Examples(NamedTuple):
    features: np.ndarray
    senses: np.ndarray
    source: Source


class Dense(NamedTuple):
    """A linear score for each sense, and each example's score for its own, had it been left out."""

    vectors: np.ndarray
    biases: np.ndarray
    left_out: dict[str, np.ndarray]


_RIDGE = 0.05


def learn_dense(
    views: list[View],
    pool: np.ndarray,
    pool_vectors: np.ndarray,
    meanings: np.ndarray,
    labelled: Mapping[str, Examples],
) -> Dense:
    """Fit every sense.

    Parameters
    ----------
    views : list of View
        They cover the features, in order.
    pool : ndarray of shape (n_words, n_occurrences, n_features)
        Contexts of ordinary words, which show how contexts vary within and between words.
    pool_vectors, meanings : ndarray
        The vectors of those words, and the estimated vector of each sense.
    """
    parts = [_learn_view(view, pool, pool_vectors, meanings, labelled) for view in views]
    return Dense(
        np.hstack([part.vectors for part in parts]),
        sum(part.biases for part in parts),
        {name: sum(part.left_out[name] for part in parts) for name in labelled},
    )


def _learn_view(
    view: View,
    pool: np.ndarray,
    pool_vectors: np.ndarray,
    meanings: np.ndarray,
    labelled: Mapping[str, Examples],
) -> Dense:
    word_means = pool[:, :, view.columns].mean(axis=1)
    spread = np.concatenate(pool[:, ::2, view.columns] - word_means[:, None])
    within = spread.T @ spread / len(spread)
    centre = word_means.mean(axis=0)
    between, axes = linalg.eigh(
        np.cov(word_means.T), within + np.diag(_RIDGE * np.diag(within) + 1e-9)
    )
    axes = axes.astype(np.float32)
    to_context = np.linalg.solve(
        pool_vectors.T @ pool_vectors + np.eye(pool_vectors.shape[1]),
        pool_vectors.T @ ((word_means - centre) @ axes),
    )
    counts = np.tile(view.firmness / (between + 1e-6), (len(meanings), 1))
    sums = meanings @ to_context * counts
    weighed = {}
    for name, (features, senses, source) in labelled.items():
        whitened = (features[:, view.columns] - centre) @ axes
        seen = np.bincount(senses, minlength=len(meanings))
        weights = source.weight / (1 + seen[senses] * source.weight / source.saturation)
        by_sense = sparse.csr_array(
            (weights, (senses, np.arange(len(senses)))), (len(meanings), len(senses))
        )
        sums += by_sense @ whitened
        counts += by_sense.sum(axis=1)[:, None]
        weighed[name] = whitened, senses, weights[:, None]

    left_out = {}
    for name, (whitened, senses, weights) in weighed.items():
        means = (sums[senses] - weights * whitened) / (counts[senses] - weights)
        left_out[name] = view.weight * (means * (whitened - view.penalty / 2 * means)).sum(axis=1)
    means = sums / counts
    vectors = view.weight * means @ axes.T
    biases = -vectors @ centre - view.weight * view.penalty / 2 * (means**2).sum(axis=1)
    return Dense(vectors.astype(np.float32), biases.astype(np.float32), left_out)
