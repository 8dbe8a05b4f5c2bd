"""Notice a learning rate so high that the rows swing ever wider."""

import math

import numpy as np

from gensim_hanja.training.settings import Settings, for_mode
from gensim_hanja.vectors.store import RowStore

_SAMPLED_WORDS = 200
_LARGEST_SCORE = 1e9


def typical_score(store: RowStore, settings: Settings) -> float:
    """The root mean square product of a word's input and an output, over the vocabulary."""
    words = np.unique(np.geomspace(1, len(store.own), _SAMPLED_WORDS).astype(np.intp) - 1)
    outputs = getattr(store.outputs, settings.output_names[-1])[words]
    with np.errstate(all="ignore"):
        return float(np.sqrt(np.square(store.composed(words) @ outputs.T, dtype=np.float64).mean()))


def check_rows(store: RowStore, settings: Settings, loss: float) -> None:
    if math.isnan(loss) or not typical_score(store, settings) <= _LARGEST_SCORE:
        usual = for_mode(settings.sg, settings.hs, settings.cbow_mean, settings.window).alpha
        raise FloatingPointError(
            f"training diverged at alpha={settings.alpha:g}, and the weights are lost. Start again "
            f"with a lower alpha; the default for these settings is {usual:.3g}."
        )
