"""Read any text as letters, and cut those into n-grams."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats
from gensim_hanja.vectors.encoder._cutting import SHAPE_SHIFT, Shape, count_ids, cut, read_letters

_nfc = partial(unicodedata.normalize, "NFC")


@dataclass(frozen=True, eq=False)
class Alphabet:
    """Folds case, width and Hanja (學校 is 학교), and drops punctuation.

    The table is saved with whatever uses it, so a later Unicode or lexicon changes no answer.
    """

    table: NDArray[np.uint16]

    def letters(self, texts: Sequence[str]) -> Ragged:
        texts = list(map(_nfc, texts))
        codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
        starts = np.zeros(len(texts) + 1, np.int64)
        np.fromiter(map(len, texts), np.int64, len(texts)).cumsum(out=starts[1:])
        return Ragged(*read_letters(codes, starts, self.table))

    def counted(
        self,
        texts: Sequence[str],
        shapes: int,
        number: Callable[[NDArray[np.uint64]], NDArray[np.int32]],
    ) -> tuple[Ragged, Floats]:
        """Each text's distinct n-grams, as `number` has them, and how often it holds them."""
        keys = ngram_keys(self.letters(texts), shapes)
        ids, counts, starts = count_ids(number(keys.values), keys.starts)
        return Ragged(ids, starts), counts


def shape_mask(shapes: Iterable[Shape]) -> int:
    return sum(1 << shape for shape in set(shapes))


def ngram_keys(letters: Ragged, mask: int) -> Ragged:
    """Each text's n-grams of the shapes in a `shape_mask`, as 64-bit keys."""
    return Ragged(*cut(letters.values, letters.starts, mask))


def shapes_of(keys: NDArray[np.uint64]) -> NDArray[np.uint8]:
    return (keys >> np.uint64(SHAPE_SHIFT)).astype(np.uint8)
