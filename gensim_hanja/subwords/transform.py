"""The post-processing that follows composition, alike for known and unknown words."""

from gensim_hanja.rows import Floats, row_ranges


class Transform:
    """Subtracts the vocabulary's mean vector."""

    def __init__(self, mean: Floats) -> None:
        self.mean = mean

    def apply(self, vectors: Floats, shares: Floats | None = None) -> None:
        """Transform rows in place. A row made of only a share of its n-grams moves by that share."""
        if shares is None:
            vectors -= self.mean
            return
        for part in row_ranges(vectors):
            vectors[part] -= shares[part, None] * self.mean

    def undo(self, vectors: Floats) -> Floats:
        return vectors + self.mean
