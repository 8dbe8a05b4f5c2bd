from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gensim_hanja._core.rows import Floats
from gensim_hanja.subwords.ngrams import Ngrams

def shares_of(table: Any, ngrams: Ngrams, has_own_row: ArrayLike) -> tuple[Floats, Floats]: ...
def merge_repeats(
    starts: NDArray[np.int64], rows: NDArray[np.int32], shares: Floats, row_count: int
) -> Floats: ...
def sum_rows(
    starts: NDArray[np.int64], rows: NDArray[np.int32], weights: Floats, table: Floats, sums: Floats
) -> None: ...

class Composer:
    def __init__(self, extractor: Any, table: Any, rows: Any, transform: Any) -> None: ...
    def compose_into(self, words: list[Any], vectors: Floats, raw: bool) -> None: ...
    def vector(self, word: Any) -> Floats: ...
