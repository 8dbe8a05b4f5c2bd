import numpy as np

from gensim_hanja.hanja.context import ContextModel

TOPIC_WEIGHTS: tuple[float, ...]

class Describer:
    n_features: int
    def __init__(self, model: ContextModel) -> None: ...
    def features(self, surroundings: np.ndarray) -> np.ndarray: ...
