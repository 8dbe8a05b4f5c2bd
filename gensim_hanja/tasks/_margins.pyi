import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats

def separate(
    dense: Floats,
    starts: NDArray[np.int64],
    columns: NDArray[np.int32],
    values: Floats,
    width: int,
    signs: NDArray[np.int8],
    emphasis: float,
    cost: float,
    tolerance: float,
) -> Floats: ...
