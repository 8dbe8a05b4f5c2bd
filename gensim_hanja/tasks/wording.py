"""Tf-idf over the n-grams that the sentence encoder cuts."""

from collections.abc import Sequence
from itertools import batched
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.rows import TINY, Floats
from gensim_hanja.vectors.encoder.alphabet import Alphabet
from gensim_hanja.vectors.encoder.features import SHAPES

_TEXTS_AT_ONCE = 2000


class Wording:
    """Gives each text a unit row with a column for each of `keys`."""

    def __init__(self, alphabet: Alphabet, keys: NDArray[np.uint64], rarities: Floats) -> None:
        self._alphabet, self._index, self._rarities = alphabet, KeyIndex(), rarities
        self._index.add(keys)

    @classmethod
    def of(cls, alphabet: Alphabet, texts: Sequence[str], most: int) -> Self:
        """With the `most` n-grams that the most texts hold."""
        index = KeyIndex()
        parts = batched(texts, _TEXTS_AT_ONCE, strict=False)
        ids = [alphabet.counted(part, SHAPES, index.add)[0].values for part in parts]
        holders = np.bincount(np.concatenate(ids), minlength=len(index))
        kept = np.argsort(-holders, kind="stable")[:most]
        rarities = 1 + np.log((1 + len(texts)) / (1 + holders[kept]))
        return cls(alphabet, index.keys[kept], rarities.astype(np.float32))

    def rows(self, texts: Sequence[str]) -> sparse.csr_array:
        parts = batched(texts, _TEXTS_AT_ONCE, strict=False)
        return sparse.vstack([self._rows(part) for part in parts], format="csr")

    def _rows(self, texts: Sequence[str]) -> sparse.csr_array:
        held, counts = self._alphabet.counted(texts, SHAPES, self._index.find)
        values = (1 + np.log(counts)) * self._rarities[held.values]
        owners = np.arange(len(texts)).repeat(held.lengths)
        values /= np.sqrt(np.bincount(owners, values**2, len(texts)) + TINY)[owners]
        parts = values, held.values, held.starts.astype(np.int32)
        return sparse.csr_array(parts, (len(texts), len(self._rarities)))

    def to_state(self) -> dict[str, Any]:
        return {"keys": self._index.keys, "rarities": self._rarities}
