import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats

def shortlist(products: Floats, scales: Floats, count: int) -> NDArray[np.intp]: ...

class Codes:
    errors: Floats
    def __init__(self, vectors: Floats, scales: Floats) -> None: ...
    def shortlist(
        self, query: Floats, count: int, start: int, end: int
    ) -> tuple[NDArray[np.intp], Floats]: ...
