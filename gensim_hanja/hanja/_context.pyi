import numpy as np

from gensim_hanja.hanja._surroundings import Describer
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.reader import WordReader

OCCURRENCE: np.dtype

class Chooser:
    describer: Describer
    def __init__(self, reader: WordReader, model: ContextModel) -> None: ...
    def spans(
        self, text: str, ambiguous_only: bool = False, skip_everyday: bool = False
    ) -> list[tuple[int, int, str]]: ...
    def observe(self, text: str, groups: np.ndarray, quotas: np.ndarray) -> bytearray: ...
