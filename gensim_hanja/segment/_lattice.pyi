import numpy as np

from gensim_hanja._core.trie import Trie

def covering_words(trie: Trie, codes: np.ndarray, max_length: int) -> np.ndarray: ...
def best_starts(
    scores: np.ndarray, transitions: np.ndarray, bias: np.ndarray | None = None
) -> list[int]: ...
