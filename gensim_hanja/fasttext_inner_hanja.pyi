import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats
from gensim_hanja.subwords.table import Terms

class Table:
    def __init__(self, matrix: Floats, busy: NDArray[np.intp], period: int) -> None: ...

class WordCache:
    def __init__(self, periods: NDArray[np.int32], like: Floats) -> None: ...

class Worker:
    def __init__(
        self,
        *,
        word_rows: Table,
        ngram_rows: Table,
        cache: WordCache,
        terms: Terms,
        keep: NDArray[np.uint32],
        negative: int,
        reuse: int,
        negative_rows: Table | None,
        aliases: NDArray[np.uint32] | None,
        tree_rows: Table | None,
        paths: tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.uint8]] | None,
        position_rows: Table | None,
        skip_gram: bool,
        cbow_mean: bool,
        window: int,
        shrink_windows: bool,
        compute_loss: bool,
        isa: str | None = None,
    ) -> None: ...
    def train(
        self, tokens: NDArray[np.int32], first_alpha: float, last_alpha: float, seed: int
    ) -> tuple[int, float]: ...
    def stop(self) -> None: ...
    def fill_cache(self, part: int = 0, parts: int = 1) -> None: ...
    def empty_cache(self, part: int = 0, parts: int = 1) -> None: ...
    def flush(self) -> None: ...
