"""A linear classifier that picks its settings, and calibrates itself, by cross-validation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.tasks._margins import separate

type Numbers = NDArray[np.int64]

# The emphasis on meaning beside wording, and the cost of an error. The usual best comes first.
_SETTINGS = ((0.8, 0.3), (0.3, 1.0), (0.6, 1.0), (1.5, 0.3), (1.5, 0.05), (0.6, 0.1))
_LEAD = 1.0  # The log-likelihood that another setting must gain, since a few examples are noisy.
_FOLDS = 5
_TOLERANCE, _TRIAL_TOLERANCE = 0.05, 0.8  # A rough fit ranks the settings as well.
_ENOUGH_HELD_OUT = 3000
_TUNING_WORK, _LEAST_TUNED = 1_000_000, 5000  # Examples times classes; examples.
_USUAL_SHARPNESS = 3.5


class Examples(NamedTuple):
    dense: Floats
    wording: sparse.csr_array

    def scores(self, weights: Floats) -> Floats:
        size = self.dense.shape[1]
        return self.dense @ weights[:size] + self.wording @ weights[size:-1] + weights[-1]

    def take(self, rows: NDArray[np.integer]) -> "Examples":
        return Examples(self.dense[rows], self.wording[rows])


def fit_weights(examples: Examples, labels: Numbers, classes: int, originals: Numbers) -> Floats:
    """A column for each class, scaled so that the softmax of the scores is calibrated.

    `originals` is the first row with each row's text: copies are held out together.
    """
    folds = _folds(labels, originals)
    rng = np.random.default_rng(0)
    tuned = np.sort(rng.permutation(len(labels))[: max(_TUNING_WORK // classes, _LEAST_TUNED)])
    sample = examples if len(tuned) == len(labels) else examples.take(tuned)
    trials = [_tried(sample, labels[tuned], classes, folds[tuned], *each) for each in _SETTINGS]
    best = int(np.argmin([loss - _LEAD * (at == 0) for at, (loss, _) in enumerate(trials)]))
    everything = np.ones(len(labels), bool)
    weights = _weights(examples, labels, classes, everything, *_SETTINGS[best], _TOLERANCE)
    weights *= trials[best][1]
    return weights


def _folds(labels: Numbers, originals: Numbers) -> Numbers:
    """Deal each class's distinct texts out in turn."""
    firsts = np.random.default_rng(0).permutation(np.unique(originals))
    folds = np.empty(len(labels), np.int64)
    folds[firsts[np.argsort(labels[firsts], kind="stable")]] = np.arange(len(firsts)) % _FOLDS
    return folds[originals]


def _tried(
    examples: Examples, labels: Numbers, classes: int, folds: Numbers, emphasis: float, cost: float
) -> tuple[float, float]:
    """The loss on held-out examples, and the factor that calibrates their scores."""
    scores, answers = [np.empty((0, classes), np.float32)], [labels[:0]]
    for fold in range(_FOLDS):
        seen = folds != fold
        held_out = np.flatnonzero(~seen & np.isin(labels, labels[seen]))
        if len(held_out) and sum(map(len, answers)) < _ENOUGH_HELD_OUT:
            weights = _weights(examples, labels, classes, seen, emphasis, cost, _TRIAL_TOLERANCE)
            scores.append(examples.take(held_out).scores(weights))
            answers.append(labels[held_out])
    return _calibrated(np.concatenate(scores), np.concatenate(answers))


def _calibrated(scores: Floats, answers: Numbers) -> tuple[float, float]:
    # Neither a handful of examples nor a perfect score proves certainty (Platt 1999).
    doubt = 1 / (len(answers) + 2)

    def loss(log_factor: float) -> float:
        logs = log_softmax(np.exp(log_factor) * scores.astype(float), axis=1)
        right, any_class = logs[np.arange(len(answers)), answers].sum(), logs.mean(axis=1).sum()
        surprise = (log_factor - np.log(_USUAL_SHARPNESS)) ** 2
        return surprise - (1 - doubt) * right - doubt * any_class

    found = minimize_scalar(loss, bounds=(-3, 4), method="bounded", options={"xatol": 0.005})
    return found.fun, float(np.exp(found.x))


def _weights(
    examples: Examples,
    labels: Numbers,
    classes: int,
    used: NDArray[np.bool_],
    emphasis: float,
    cost: float,
    tolerance: float,
) -> Floats:
    """Each class against the rest."""
    dense, wording = examples
    parts = wording.indptr.astype(np.int64), wording.indices.astype(np.int32, copy=False)
    weights = np.empty((dense.shape[1] + wording.shape[1] + 1, classes), np.float32)

    def fit_class(part: slice) -> None:
        signs = (np.where(labels == part.start, 1, -1) * used).astype(np.int8)
        weights[:, part.start] = separate(
            dense, *parts, wording.data, wording.shape[1], signs, emphasis, cost, tolerance
        )

    in_parts(fit_class, 1 if classes == 2 else classes, 1, processors())
    if classes == 2:
        weights[:, 1] = -weights[:, 0]
    return weights
