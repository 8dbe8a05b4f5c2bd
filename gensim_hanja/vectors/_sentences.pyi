from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats
from gensim_hanja.subwords.ngrams import Ngrams

def weights_of(ngrams: Ngrams) -> Floats: ...
def finish_rows(means: Floats, keys: NDArray[np.uint64], rarities: Floats) -> None: ...

class Summer:
    def __init__(
        self, vocabulary: object, rows: object, prepared: Floats, rarities: Floats
    ) -> None: ...
    def sums(self, sentences: list[Sequence[str]]) -> Floats: ...
