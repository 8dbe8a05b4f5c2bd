"""The post-processing that follows composition, alike for known and unknown words."""

from functools import cached_property

import numpy as np

from gensim_hanja._core.rows import Floats, row_ranges


class Transform:
    """Subtracts a mean, then multiplies by a matrix."""

    def __init__(self, mean: Floats, matrix: Floats) -> None:
        self.mean, self.matrix = mean, matrix

    @classmethod
    def whitening(cls, rows: Floats, power: float, votes: Floats | None = None) -> "Transform":
        """Centre `rows`, and scale each direction by its variance to the minus `power`."""
        votes = np.ones(len(rows), np.float32) if votes is None else votes
        shares = votes / max(float(votes.sum()), 1)
        mean, covariance = np.zeros(rows.shape[1]), np.zeros((rows.shape[1], rows.shape[1]))
        for part in row_ranges(rows):
            mean += shares[part] @ rows[part]
        for part in row_ranges(rows):
            centred = (rows[part] - mean.astype(np.float32)) * np.sqrt(shares[part, None])
            covariance += centred.T @ centred
        variances, axes = np.linalg.eigh(covariance)
        # The floor keeps a small vocabulary's empty directions from being blown up.
        scales = np.maximum(variances / (variances.mean() or 1), 0.1) ** -power
        return cls(mean.astype(np.float32), (axes * scales @ axes.T).astype(np.float32))

    def apply(self, vectors: Floats, shares: Floats | None = None) -> None:
        """In place. A row made of only a share of its n-grams loses that share of the mean."""
        for part in row_ranges(vectors):
            means = self.mean if shares is None else shares[part, None] * self.mean
            np.dot(vectors[part] - means, self.matrix, out=vectors[part])

    def undo(self, vectors: Floats) -> Floats:
        return vectors @ self._inverse + self.mean

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self.matrix.astype(np.float64)).astype(np.float32)
