"""Pool what the forms of one word have learnt apart: 학교, 학교는, 학교에서 and the rest.

Each form has only a part of the word's contexts. Its direction is modelled as its family's centre
plus an offset for its particle or ending, and is pulled towards that.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.rows import Floats, row_ranges, unit_rows
from gensim_hanja.hanja.inflection import split_word
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.vectors.vocabulary import Vocabulary

Numbers = NDArray[np.intp]

_RIDGE = 3  # In forms: the offset of an inflection that few families have stays small.
_MOST_INFLECTIONS = 1000  # The rarer ones share one offset.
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
    def of(cls, vocabulary: Vocabulary, vectors: Floats, mean: Floats) -> "Families":
        families, inflections = _numbered_splits(vocabulary, len(vectors))
        lengths = np.concatenate(
            [np.linalg.norm(vectors[part] - mean, axis=1) for part in row_ranges(vectors)]
        )
        offsets = np.zeros((inflections.max() + 1, len(mean)), np.float32)
        everyone = cls(np.arange(len(vectors)), families, inflections, lengths, offsets, mean)
        found = everyone._keeping(lengths > 0)
        found.offsets = found._fitted_offsets(vectors)
        sizes, alike = np.bincount(found.families)[found.families], np.empty(len(found.words), bool)
        for part, own, expected in found._directions(vectors):
            others = unit_rows(expected * sizes[part, None].astype(np.float32) - own)
            alike[part] = np.einsum("ij,ij->i", own, others) >= _LEAST_COSINE
        return found._keeping(alike)

    def pull(self, vectors: Floats, strength: float) -> None:
        """Move each word, in place, this share of the way to where its family suggests."""
        for part, own, expected in self._directions(vectors):
            expected -= own
            expected *= strength * self.lengths[part, None]
            vectors[self.words[part]] += expected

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

    def _directions(self, vectors: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
        """A run of words at a time, their directions and those that their families suggest."""
        centres, shares = self._averages(vectors), self._inflection_shares()
        for part in row_ranges(centres):
            centres[part] -= shares[part] @ self.offsets
        for part in row_ranges(vectors[: len(self.words)]):
            own = vectors[self.words[part]]
            own -= self.mean
            own /= self.lengths[part, None]
            yield part, own, centres[self.families[part]] + self.offsets[self.inflections[part]]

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


def _numbered_splits(vocabulary: Vocabulary, count: int) -> tuple[Numbers, Numbers]:
    reader = vocabulary.extractor.reader or WordReader.default()
    glosses = vocabulary.extractor.glosses
    stems: dict[Any, int] = {}
    inflections: dict[str, int] = {}
    numbers = []
    for key in map(str, vocabulary.keys[:count]):
        plain, hanja = parse_inline(glosses.get(key, key))  # Each sense has a family of its own.
        stem, inflection = split_word(plain, reader, vocabulary.index)
        numbers.append(stems.setdefault((stem, hanja) if hanja else stem, len(stems)))
        numbers.append(inflections.setdefault(inflection, len(inflections)))
    tails = np.array(numbers[1::2], np.intp)
    ranks = np.argsort(np.argsort(-np.bincount(tails), kind="stable"))
    return np.array(numbers[::2], np.intp), ranks.clip(max=_MOST_INFLECTIONS)[tails]
