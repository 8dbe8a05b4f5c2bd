"""What follows the last epoch: blend in the output vectors, pool each word's forms, then whiten."""

import numpy as np

from gensim_hanja._core.rows import Floats, return_freed_memory, row_ranges
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.training.anchoring import anchored
from gensim_hanja.training.pooling import Families
from gensim_hanja.training.settings import Settings
from gensim_hanja.vectors.store import RowStore

OUTPUT_BLEND = 0.6
POOLING = 0.85  # The share of the way that a form is pulled towards its family.
WHITENING = 0.15  # Each direction is scaled by its variance to the minus this.
# A toy corpus gives no mean worth removing, and keeps the vectors that gensim would give.
SMALLEST_CORPUS = 75_000
_FITTED_WORDS = 50_000


def finish(store: RowStore, settings: Settings, corpus_words: int) -> None:
    """Derive what users see from the trained rows, which stay as they are."""
    store.recompose()
    if store.is_warm:
        if settings.postprocess and not store.is_locked and store.outputs.anchors is not None:
            store.show(anchored(store))
        return
    counted = max(corpus_words, store.vocabulary.column("count", 0).sum())
    is_toy = store.transform is None and counted < SMALLEST_CORPUS
    if not is_toy:
        return_freed_memory()
    if not settings.postprocess or is_toy or store.is_locked:
        return
    vectors, outputs = store.composed(), store.outputs.syn1neg
    if settings.negative and outputs is not None:
        blend_outputs(vectors, outputs[: len(vectors)])
    Families.of(store.vocabulary, vectors, _mean(vectors)).pull(vectors, POOLING)
    store.transform = Transform.whitening(vectors[:_FITTED_WORDS], WHITENING)
    store.show(store.transformed(vectors))


def blend_outputs(vectors: Floats, outputs: Floats, share: float = OUTPUT_BLEND) -> None:
    if spread := _spread(outputs):
        scale, mean = share * _spread(vectors) / spread, _mean(outputs)
        for part in row_ranges(outputs):
            vectors[part] += (outputs[part] - mean) * scale


def _mean(rows: Floats) -> Floats:
    return rows[:_FITTED_WORDS].mean(axis=0, dtype=np.float64).astype(np.float32)


def _spread(rows: Floats) -> float:
    """The root mean square distance from the mean."""
    fitted, mean = rows[:_FITTED_WORDS], _mean(rows)
    squares = sum(
        np.square(fitted[part] - mean).sum(dtype=np.float64) for part in row_ranges(fitted)
    )
    return float(np.sqrt(squares / len(fitted)))
