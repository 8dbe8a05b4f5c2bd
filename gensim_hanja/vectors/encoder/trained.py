"""`TrainedEncoder`: a text's vector is the sum of trained rows, one for each of its n-grams."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.formats import container
from gensim_hanja.text.inputs import Text, listed_strings
from gensim_hanja.vectors.encoder._summing import unit_sums
from gensim_hanja.vectors.encoder.alphabet import Alphabet
from gensim_hanja.vectors.encoder.features import SHAPES, Features

SHIPPED = Path(__file__).parents[1] / "data/encoder.bin"
KIND = "sentence encoder"

_TEXTS_AT_ONCE = 512


class TrainedEncoder:
    """Turns raw Korean text into vectors whose cosines follow meaning.

    It never changes, so threads may share it.

    Examples
    --------
    >>> late, delayed, tasty = TrainedEncoder.default().encode(
    ...     ["배송이 늦어요", "택배가 아직 안 왔어요", "국물이 맛있어요"]
    ... )
    >>> bool(late @ delayed > late @ tasty)
    True
    """

    def __init__(self, alphabet: Alphabet, features: Features, rows: PackedRows) -> None:
        self.alphabet, self.features, self.rows = alphabet, features, rows

    @staticmethod
    @cache
    def default() -> "TrainedEncoder":
        """The encoder that ships with the package, mapped from its file."""
        return TrainedEncoder.from_state(container.read(SHIPPED, KIND, mmap="r"))

    @property
    def vector_size(self) -> int:
        return self.rows.shape[1]

    def encode(self, texts: Iterable[Text]) -> Floats:
        """One unit row for each string or token list, and zeros for an empty or missing one."""
        strings = listed_strings(texts)
        vectors = np.empty((len(strings), self.vector_size), np.float32)

        def encode_part(part: slice) -> None:
            rows, counts = self.alphabet.counted(strings[part], SHAPES, self.features.rows)
            vectors[part] = unit_sums(rows.starts, rows.values, counts, self.rows)

        in_parts(encode_part, len(strings), _TEXTS_AT_ONCE, processors())
        return vectors

    def importance(self, keys: NDArray[np.uint64]) -> Floats:
        """How much each n-gram says: 1 for a usual or unknown one, and far less for an ending."""
        rows = self.features.known_rows(keys)
        return np.where(rows < 0, 1, self.rows.steps[rows] / self._usual_step)

    @cached_property
    def _usual_step(self) -> np.float32:
        return np.median(self.rows.steps[::16])

    def to_state(self) -> dict[str, Any]:
        return {
            "alphabet": self.alphabet.table,
            "keys": self.features.keys,
            "rows": self.rows.to_state(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        keys, rows = state["keys"], PackedRows(**state["rows"])
        return cls(Alphabet(state["alphabet"]), Features(keys, len(rows) - len(keys)), rows)

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        return type(self).from_state, (self.to_state(),)
