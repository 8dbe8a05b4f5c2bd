import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats

def unit_sums(
    starts: NDArray[np.int64], rows: NDArray[np.int32], counts: Floats, table: PackedRows
) -> Floats: ...
