from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from gensim_hanja.subwords.features import Extractor

HASH_SPACE: int
LEVEL_SHIFT: int

class Ngrams:
    spellings: list[str]
    shapes: bytearray
    def __init__(
        self,
        extractor: Extractor,
        words: Iterable[str] = (),
        spell: bool = False,
        measure: bool = False,
    ) -> None: ...
    def spelling_and_runs(self, word: str) -> tuple[str, tuple[str, ...]]: ...
    @property
    def keys(self) -> NDArray[np.uint64]: ...
    @property
    def starts(self) -> NDArray[np.int64]: ...
