import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats

MOST_COUNT: int
NO_HIT: int

def quantised(vectors: Floats) -> tuple[NDArray[np.int8], Floats]: ...
def count_holders(
    starts: NDArray[np.int64], postings: NDArray[np.uint32], owners: NDArray[np.int32]
) -> NDArray[np.int32]: ...
def unpacked(hits: NDArray[np.int64]) -> tuple[NDArray[np.int64], Floats]: ...

class Ranker:
    def __init__(
        self, segment: object, first: int, mean_length: float, mean_passage_length: float
    ) -> None: ...
    def best(
        self,
        queries: NDArray[np.int16],
        query_steps: Floats,
        starts: NDArray[np.int64],
        terms: NDArray[np.intp],
        weights: Floats,
        count: int,
    ) -> NDArray[np.int64]: ...
