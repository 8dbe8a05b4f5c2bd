import numpy as np
from numpy.typing import NDArray

from gensim_hanja.rows import Floats
from gensim_hanja.subwords.ngrams import Ngrams
from gensim_hanja.subwords.table import NgramTable

def add_rows(
    sums: Floats, starts: NDArray[np.int64], rows: NDArray[np.int32], weights: Floats, table: Floats
) -> None: ...
def average_ngrams(
    ngrams: Ngrams, ngram_table: NgramTable, table: Floats, size: int
) -> tuple[Floats, Floats]: ...
