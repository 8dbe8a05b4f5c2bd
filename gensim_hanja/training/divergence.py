"""Notice a learning rate so high that the rows swing ever wider."""

import math

import numpy as np

from gensim_hanja._core.stored import as_floats
from gensim_hanja.training.settings import Settings, for_mode
from gensim_hanja.vectors.store import RowStore

_SAMPLED_WORDS = 200
_LARGEST_SCORE = 40  # Sound training stays under 15, and a sigmoid is flat beyond 10.


def typical_score(store: RowStore, settings: Settings) -> float:
    """The root mean square product of an input and an output, over the vocabulary."""
    words = np.unique(np.geomspace(1, len(store.own), _SAMPLED_WORDS).astype(np.intp) - 1)
    outputs = as_floats(getattr(store.outputs, settings.output_names[-1])[words])
    averaged = 1 if settings.sg or not settings.cbow_mean else 2 * settings.window
    with np.errstate(all="ignore"):
        inputs = store.composed(words)
        if (positions := store.outputs.position_weights) is not None:
            inputs *= np.sqrt(np.square(positions).mean(axis=0))
        squares = np.square(inputs @ outputs.T, dtype=np.float64)
    return float(np.sqrt(squares.mean() / averaged))


def check_rows(store: RowStore, settings: Settings, loss: float) -> None:
    if math.isnan(loss) or not typical_score(store, settings) <= _LARGEST_SCORE:
        usual = for_mode(settings.sg, settings.hs, settings.cbow_mean, settings.window).alpha
        raise FloatingPointError(
            f"training diverged at alpha={settings.alpha:g}, and the weights are lost. Start again "
            f"with a lower alpha; the default for these settings is {usual:.3g}."
        )
