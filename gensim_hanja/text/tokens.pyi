from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

SENTENCE_END_HASH: int
MAX_TOKEN_LENGTH: int

def hash_tokens(tokens: Iterable[str]) -> NDArray[np.uint64]: ...
def count_tokens(
    hashes: NDArray[np.uint64], ids: NDArray[np.int32], counts: NDArray[np.int64], floor: int
) -> NDArray[np.int64]: ...

class SentenceBatch:
    hashes: NDArray[np.uint64]
    def __init__(self, sentences: Iterator[Iterable[str]], size: int) -> None: ...
    def tokens(self, positions: NDArray[np.integer]) -> list[str]: ...

class TextBatch:
    hashes: NDArray[np.uint64]
    rest: str
    open_sentence: bool
    def __init__(
        self, text: str, prose: bool, final: bool = True, open_sentence: bool = False
    ) -> None: ...
    def tokens(self, positions: NDArray[np.integer]) -> list[str]: ...
    def all_tokens(self) -> list[str]: ...
