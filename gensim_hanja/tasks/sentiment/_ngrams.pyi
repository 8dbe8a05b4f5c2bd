import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.ragged import Ragged

def hash_ngrams(spellings: list[str], lengths: list[range]) -> Ragged: ...
def distinct_known(ids: NDArray[np.int32], starts: NDArray[np.int64]) -> Ragged: ...
