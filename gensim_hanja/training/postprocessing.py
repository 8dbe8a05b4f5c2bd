"""What follows the last epoch: blend in the output vectors, pool each word's forms, then whiten."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from gensim_hanja._core.rows import Floats, return_freed_memory, row_ranges
from gensim_hanja._core.stored import as_floats
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.training.anchoring import anchored
from gensim_hanja.training.pooling import Families
from gensim_hanja.training.settings import Settings
from gensim_hanja.training.splitting import Splitter, split_keys, started_early
from gensim_hanja.vectors.store import RowStore

OUTPUT_BLEND = 0.6
POOLING = 0.85  # The share of the way that a form is pulled towards its family.
WHITENING = 0.15  # Each direction is scaled by its variance to the minus this.
# A toy corpus gives no mean worth removing, and keeps the vectors that gensim would give.
SMALLEST_CORPUS = 75_000
_FITTED_WORDS = 50_000


@contextmanager
def head_start(store: RowStore, settings: Settings, corpus_words: int) -> Iterator[Splitter]:
    """Wrap the epochs in this: it starts what `finish` needs and the epochs do not affect."""
    if _applies(store, settings, corpus_words):
        with started_early(store.vocabulary) as splitter:
            yield splitter
    else:
        yield split_keys


def finish(store: RowStore, settings: Settings, corpus_words: int, split: Splitter) -> None:
    """Derive what users see from the trained rows, which stay as they are."""
    store.recompose()
    if store.is_warm:
        if settings.postprocess and not store.is_locked and store.outputs.anchors is not None:
            store.show(anchored(store))
        return
    if not _is_toy(store, corpus_words):
        return_freed_memory()
    if not _applies(store, settings, corpus_words):
        return
    vectors, outputs = store.composed(), store.outputs.syn1neg
    if settings.negative and outputs is not None:
        blend_outputs(vectors, outputs[: len(vectors)])
    Families.of(split(store.vocabulary), vectors, _mean(vectors)).pull(vectors, POOLING)
    store.transform = Transform.whitening(vectors[:_FITTED_WORDS], WHITENING)
    # New n-grams start at the mean, which must therefore fit their rows exactly.
    store.transform.mean[:] = store.transform.mean.astype(store.ngrams.dtype)
    store.show(store.transformed(vectors))


def _is_toy(store: RowStore, corpus_words: int) -> bool:
    counted = max(corpus_words, store.vocabulary.column("count", 0).sum())
    return store.transform is None and counted < SMALLEST_CORPUS


def _applies(store: RowStore, settings: Settings, corpus_words: int) -> bool:
    is_exempt = store.is_warm or store.is_locked or _is_toy(store, corpus_words)
    return settings.postprocess and not is_exempt


def blend_outputs(vectors: Floats, outputs: Floats, share: float = OUTPUT_BLEND) -> None:
    if spread := _spread(outputs):
        scale, mean = share * _spread(vectors) / spread, _mean(outputs)
        for part in row_ranges(outputs):
            vectors[part] += (as_floats(outputs[part]) - mean) * scale


def _mean(rows: Floats) -> Floats:
    fitted = rows[:_FITTED_WORDS]
    sums = [as_floats(fitted[part]).sum(axis=0) for part in row_ranges(fitted)]
    return np.sum(sums, axis=0) / len(fitted)


def _spread(rows: Floats) -> float:
    """The root mean square distance from the mean."""
    fitted, mean = rows[:_FITTED_WORDS], _mean(rows)
    squares = [np.square(as_floats(fitted[part]) - mean).sum() for part in row_ranges(fitted)]
    return float(np.sqrt(np.sum(squares) / len(fitted)))
