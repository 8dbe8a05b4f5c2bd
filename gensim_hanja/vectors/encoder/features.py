"""Which of the encoder's rows a text uses."""

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja.vectors.encoder._cutting import Shape
from gensim_hanja.vectors.encoder.alphabet import shape_mask, shapes_of

SHAPES = shape_mask(shape for shape in Shape if shape != Shape.JOINED)
# Unknown ones of these shapes share some spare rows, so that a rare name still matches itself.
_SPARED = np.isin(np.arange(16), [Shape.ONE, Shape.TWO, Shape.RUN, Shape.ASIDE])


class Features:
    """Gives a row to each of `keys`, and `spare` more rows to the n-grams outside them."""

    def __init__(self, keys: NDArray[np.uint64], spare: int) -> None:
        self.keys, self.spare = keys, spare
        self._index = KeyIndex()
        self._index.add(keys)

    def __len__(self) -> int:
        return len(self.keys) + self.spare

    def known_rows(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each key's own row, or -1. The more frequent n-grams come first."""
        return self._index.find(keys)

    def rows(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each key's own or spare row, or -1."""
        rows = self.known_rows(keys)
        unknown = np.flatnonzero(rows < 0)
        spared = unknown[_SPARED[shapes_of(keys[unknown])]]
        rows[spared] = len(self.keys) + keys[spared] % np.uint64(self.spare)
        return rows
