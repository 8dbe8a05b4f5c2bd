"""Learn what speaks for each sense, and how frequent the sense is in running text.

Each sense is a Gaussian over the tagger's features, all with one covariance, which makes its
score linear. Its mean starts from `Meanings`, moves towards its labelled examples, and then
towards the corpus occurrences that it explains. Cue weights are fitted to what is left over.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from tools.lexicon.homographs import Occurrences


class Source(NamedTuple):
    weight: float  # Of one example.
    saturation: float  # What all of a sense's examples can add up to.


LABELLED = {"examples": Source(1, 30), "glosses": Source(0.3, 8), "compounds": Source(0.3, 8)}
_CORPUS = Source(0.3, 8)
_MEANING_WEIGHT = 16  # In examples.
_CALIBRATION = 0.4  # Nearby words are not independent, so the Gaussians are overconfident.
_ROUNDS = 4
_PRIOR_OCCURRENCES = 12  # How firmly the lexicon's own estimate of frequency holds.
# By kind of cue, in the order of `Cue` in _context.pyx.
_CUE_STRENGTHS = np.array([1, 0.7, 1, 0.7, 0.5, 1, 1, 0.6])
_CUE_PENALTY, _CUE_STEPS, _CORPUS_CUE_WEIGHT = 0.12, 15, 0.1
# A labelled example is part of its own mean, and was chosen whatever its frequency, so its score
# and its prior are discounted when cues are fitted.
_OWN_SCORE, _OWN_PRIOR = 0.2, 0.8
_GUESSED_SCORE = 0.6


class Senses(NamedTuple):
    """One homograph's model, with a row for each of its readings."""

    vectors: np.ndarray
    biases: np.ndarray
    cue_keys: np.ndarray
    cue_weights: np.ndarray
    frequency_factors: np.ndarray


class SenseLearner:
    """Holds what all homographs share: the covariance, and the map from meaning to context."""

    def __init__(self, corpus: Mapping[str, Occurrences], vectors: Mapping[str, np.ndarray]):
        words = [word for word, seen in corpus.items() if len(seen.cues) >= 60 and word in vectors]
        means = np.array([np.mean(corpus[word].features, axis=0) for word in words])
        spread = np.vstack(
            [corpus[word].features[:30] - mean for word, mean in zip(words, means, strict=True)]
        )
        variances, axes = np.linalg.eigh(spread.T @ spread / len(spread))
        self._centre = means.mean(axis=0)
        self._whitening = axes / np.sqrt(variances + 0.3 * variances.mean())
        known = np.array([vectors[word] for word in words])
        self._to_context = np.linalg.solve(
            known.T @ known + np.eye(known.shape[1]), known.T @ self._whiten(means)
        )

    def learn(
        self,
        meanings: np.ndarray,
        labelled: Mapping[str, Occurrences],
        corpus: Occurrences | None,
        is_frequency_known: bool,
        other_examples: Occurrences | None = None,
    ) -> Senses:
        """Fit one homograph, given its labelled occurrences by source.

        `other_examples` are its unlabelled occurrences in the dictionary's examples. Those
        spread evenly over senses, so unlike the `corpus` they say nothing of frequency.
        """
        n_readings = len(meanings)
        sums = _MEANING_WEIGHT * meanings @ self._to_context
        counts = np.full((n_readings, 1), float(_MEANING_WEIGHT))
        # For the cues: occurrences, whitened features, targets and weights.
        batches = []
        for name, seen in labelled.items():
            features, targets = self._whiten(seen.features), np.eye(n_readings)[seen.labels]
            weights = _saturated(targets, LABELLED[name])
            sums, counts = sums + weights.T @ features, counts + weights.sum(axis=0)[:, None]
            batches.append((seen, features, targets, weights.sum(axis=1)))
        means = sums / counts
        offsets = [
            _OWN_SCORE * _scores(features, means) + _OWN_PRIOR * np.array(seen.priors)
            for seen, features, _, _ in batches
        ]

        shifts = np.zeros(n_readings)
        if corpus:
            features, priors = self._whiten(corpus.features), np.array(corpus.priors)
            for _ in range(_ROUNDS):
                scores = _scores(features, means)
                if not is_frequency_known:
                    shifts = _frequency_shifts(scores, priors)
                weights = _saturated(softmax(scores + priors + shifts, axis=1) ** 2, _CORPUS)
                means = (sums + weights.T @ features) / (counts + weights.sum(axis=0)[:, None])
        # Where the topic settles a reading, its cues are learnt for when there is no topic.
        for seen in filter(None, (corpus, other_examples)):
            features, priors = self._whiten(seen.features), np.array(seen.priors) + shifts
            scores = _scores(features, means)
            offsets.append(_GUESSED_SCORE * scores + priors)
            targets = softmax(1.5 * (scores + priors), axis=1)
            batches.append((seen, features, targets, np.full(len(targets), _CORPUS_CUE_WEIGHT)))

        vectors = _CALIBRATION * means @ self._whitening.T
        biases = -vectors @ self._centre - _CALIBRATION / 2 * (means**2).sum(axis=1)
        keys, cue_weights = np.zeros(0, int), np.zeros((n_readings, 0))
        if batches:
            keys, cue_weights = _fit_cues(
                [cues for seen, *_ in batches for cues in seen.cues],
                np.vstack(offsets),
                np.vstack([targets for _, _, targets, _ in batches]),
                np.concatenate([weights for *_, weights in batches]),
            )
        return Senses(vectors, biases, keys, cue_weights, np.exp(shifts))

    def _whiten(self, features: np.ndarray | list[np.ndarray]) -> np.ndarray:
        return (np.asarray(features) - self._centre) @ self._whitening


def _scores(features: np.ndarray, means: np.ndarray) -> np.ndarray:
    return _CALIBRATION * (features @ means.T - (means**2).sum(axis=1) / 2)


def _saturated(shares: np.ndarray, source: Source) -> np.ndarray:
    return shares * source.weight / (1 + shares.sum(axis=0) * source.weight / source.saturation)


def _frequency_shifts(scores: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """What to add to each reading's log prior so that it matches the corpus (EM)."""
    shifts = np.zeros(priors.shape[1])
    held = _PRIOR_OCCURRENCES * softmax(priors, axis=1).mean(axis=0) + 1e-9
    for _ in range(6):
        found = softmax(scores + priors + shifts, axis=1).sum(axis=0) + held
        expected = softmax(priors + shifts, axis=1).mean(axis=0) * found.sum() + 1e-9
        shifts += np.log(found / expected)
    # The contexts' models are rough, so the corpus only gets to nudge.
    return np.clip(0.4 * shifts, -1, 1)


def _fit_cues(
    cues: list[list[int]], offsets: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression with an L2 penalty: the sorted cues, and their weights by reading."""
    keys, columns = np.unique(np.concatenate(cues), return_inverse=True)
    strengths = _CUE_STRENGTHS[keys >> 16]
    starts = np.cumsum([0, *map(len, cues)])
    present = sparse.csr_array((strengths[columns], columns, starts))
    by_cue = present.T.tocsr()
    curvature = 0.75 * (by_cue @ weights)[:, None] + _CUE_PENALTY
    fitted = np.zeros((len(keys), targets.shape[1]))
    for _ in range(_CUE_STEPS):
        errors = (targets - softmax(offsets + present @ fitted, axis=1)) * weights[:, None]
        fitted += (by_cue @ errors - _CUE_PENALTY * fitted) / curvature
    return keys, fitted.T * strengths
