"""Correct the senses' linear scores where they confuse the readings of one word."""

import numpy as np
from scipy import sparse

from tools.lexicon.cues import Choices, shares

_PENALTY, _STEPS, _INTERCEPT = 0.3, 8, 0.4


def fit_residuals(
    rows: Choices, features: np.ndarray, n_senses: int
) -> tuple[np.ndarray, np.ndarray]:
    """Softmax regression with an L2 penalty: a vector and a bias to add for each sense."""
    centre = features.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(features[::10].T))
    # Partly whitened and of about unit length, so that one size of step suits every direction.
    damped = variances + variances.mean()
    whitening = (axes / np.sqrt(damped * (variances / damped).sum())).astype(np.float32)
    inputs = np.pad((features - centre) @ whitening, [(0, 0), (0, 1)], constant_values=_INTERCEPT)
    places, shape = (rows.senses, np.arange(len(inputs))), (n_senses, len(inputs))
    curvature = _PENALTY + 0.3 + 0.08 * np.bincount(rows.senses, rows.weights, n_senses)[:, None]
    fitted = np.zeros((n_senses, inputs.shape[1]), np.float32)
    for _ in range(_STEPS):
        scores = rows.scores + np.vecdot(inputs, fitted[rows.senses])
        errors = (rows.targets - shares(scores, rows.is_first)) * rows.weights
        by_sense = sparse.csr_array((errors.astype(np.float32), places), shape)
        fitted += (by_sense @ inputs - _PENALTY * fitted) / curvature
    vectors = fitted[:, :-1] @ whitening.T
    return vectors, _INTERCEPT * fitted[:, -1] - vectors @ centre
