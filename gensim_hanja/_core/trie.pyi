import numpy as np
from numpy.typing import ArrayLike

class Trie:
    is_sorted: bool
    def __init__(self, codes: np.ndarray, lengths: ArrayLike) -> None: ...
