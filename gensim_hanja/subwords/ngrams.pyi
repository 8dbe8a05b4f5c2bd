from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

HASH_SPACE: int
LEVEL_SHIFT: int

class Ngrams:
    spellings: list[str]
    def __init__(
        self,
        words: Iterable[tuple[str, tuple[str, ...]]],
        lengths: tuple[tuple[int, int], ...],
        bucket: int,
        spell: bool = False,
    ) -> None: ...
    @property
    def keys(self) -> NDArray[np.uint64]: ...
    @property
    def starts(self) -> NDArray[np.int64]: ...
