"""Pool what the forms of one word have learnt apart: 학교, 학교는, 학교에서 and the rest.

Each form has only a part of the word's contexts. Its direction is modelled as its family's centre
plus an offset for its particle or ending, and is pulled towards that.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.rows import Floats, by_rows, row_ranges
from gensim_hanja.training.splitting import Splits

Numbers = NDArray[np.intp]

_RIDGE = 3  # In forms: the offset of an inflection that few families have stays small.
_LEAST_COSINE = 0.35  # With the rest of the family. Below it are look-alikes, as 주로 is to 주.


@dataclass
class Families:
    """The vocabulary words that have relatives. The first four arrays have one entry each."""

    words: Numbers
    families: Numbers
    inflections: Numbers
    lengths: Floats
    offsets: Floats
    mean: Floats

    @classmethod
    def of(cls, splits: Splits, vectors: Floats, mean: Floats) -> "Families":
        def lengths_of(part: slice) -> Floats:
            centred = vectors[part] - mean
            return np.sqrt(np.vecdot(centred, centred))

        families, inflections = (numbers[: len(vectors)] for numbers in splits)
        lengths = np.concatenate(by_rows(lengths_of, vectors))
        offsets = np.zeros((inflections.max() + 1, len(mean)), np.float32)
        everyone = cls(np.arange(len(vectors)), families, inflections, lengths, offsets, mean)
        found = everyone._keeping(lengths > 0)
        found.offsets = found._fitted_offsets(vectors)
        sizes, alike = np.bincount(found.families)[found.families], np.empty(len(found.words), bool)

        def compare(part: slice, own: Floats, expected: Floats) -> None:
            others = expected * sizes[part, None].astype(np.float32) - own
            least = _LEAST_COSINE * np.sqrt(np.vecdot(others, others))
            alike[part] = np.vecdot(own, others) > least

        found._with_directions(vectors, compare)
        return found._keeping(alike)

    def pull(self, vectors: Floats, strength: float) -> None:
        """Move each word, in place, this share of the way to where its family suggests."""

        def move(part: slice, own: Floats, expected: Floats) -> None:
            expected -= own
            expected *= strength * self.lengths[part, None]
            vectors[self.words[part]] += expected

        self._with_directions(vectors, move)

    def _keeping(self, chosen: NDArray[np.bool_]) -> "Families":
        chosen = chosen & (np.bincount(self.families, chosen)[self.families] > 1)
        return replace(
            self,
            words=self.words[chosen],
            families=np.unique(self.families[chosen], return_inverse=True)[1],
            inflections=self.inflections[chosen],
            lengths=self.lengths[chosen],
        )

    def _fitted_offsets(self, vectors: Floats) -> Floats:
        """Ridge regression, with the centres eliminated."""
        shares, count = self._inflection_shares(), len(self.offsets)
        crossed = shares.T @ sparse.diags_array(np.bincount(self.families), dtype=np.float32)
        forms = np.bincount(self.inflections, minlength=count)
        system = np.diag(forms + _RIDGE) - (crossed @ shares).toarray()
        sums = self._sums(vectors, self.inflections, count) - crossed @ self._averages(vectors)
        return np.linalg.solve(system, sums).astype(np.float32)

    def _with_directions(
        self, vectors: Floats, use: Callable[[slice, Floats, Floats], None]
    ) -> None:
        """Give `use` runs of words, their directions and those that their families suggest."""
        centres, shares = self._averages(vectors), self._inflection_shares()
        for part in row_ranges(centres):
            centres[part] -= shares[part] @ self.offsets

        def run(part: slice) -> None:
            own = vectors[self.words[part]]
            own -= self.mean
            own /= self.lengths[part, None]
            use(part, own, centres[self.families[part]] + self.offsets[self.inflections[part]])

        by_rows(run, vectors[: len(self.words)])

    def _averages(self, vectors: Floats) -> Floats:
        sizes = np.bincount(self.families).astype(np.float32)
        sums = self._sums(vectors, self.families, len(sizes))
        sums /= sizes[:, None]
        return sums

    def _sums(self, vectors: Floats, groups: Numbers, count: int) -> Floats:
        """Of each group's directions."""
        scales = sparse.csr_array((1 / self.lengths, (groups, self.words)), (count, len(vectors)))
        sums, totals = scales @ vectors, scales.sum(axis=1)
        for part in row_ranges(sums):
            sums[part] -= totals[part, None] * self.mean
        return sums

    def _inflection_shares(self) -> sparse.csr_array:
        sizes = np.bincount(self.families).astype(np.float32)
        places = self.families, self.inflections
        return sparse.csr_array((1 / sizes[self.families], places), (len(sizes), len(self.offsets)))
