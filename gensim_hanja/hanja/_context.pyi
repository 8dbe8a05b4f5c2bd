import numpy as np

from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.reader import WordReader

class Chooser:
    def __init__(self, reader: WordReader, model: ContextModel) -> None: ...
    def spans(self, text: str) -> list[tuple[int, int, str]]: ...
    def observe(
        self, text: str, wanted: np.ndarray
    ) -> list[tuple[int, int, list[int], list[float], np.ndarray, list[int]]]: ...
