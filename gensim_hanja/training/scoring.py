"""What a trained model predicts: the likelihood of sentences, and the words that fit a context."""

import logging
from collections.abc import Iterable

import numpy as np
from scipy.special import log_expit, softmax

from gensim_hanja._core.rows import Floats, row_ranges
from gensim_hanja._core.stored import as_floats
from gensim_hanja.training.settings import Settings
from gensim_hanja.vectors import lookup
from gensim_hanja.vectors.store import RowStore

logger = logging.getLogger(__name__)


def sentence_score(store: RowStore, settings: Settings, sentence: Iterable[str]) -> float:
    """The log probability under hierarchical softmax, over the words that the tree has."""
    outputs, (starts, nodes, codes) = store.outputs, store.outputs.tree.paths
    assert outputs.syn1 is not None
    indices = map(store.vocabulary.training_index, sentence)
    words = [index for index in indices if 0 <= index < len(starts) - 1]
    vectors, reach, total = lookup.vectors_of(store, words, raw=True), settings.window, 0.0
    for centre, word in enumerate(words):
        window = np.arange(max(centre - reach, 0), min(centre + reach + 1, len(words)))
        inputs = vectors[window[window != centre]]
        if not settings.sg and len(inputs):
            inputs = (inputs.mean if settings.cbow_mean else inputs.sum)(axis=0, keepdims=True)
        path = slice(starts[word], starts[word + 1])
        total += log_expit(inputs @ outputs.syn1[nodes[path]].T * (1.0 - 2 * codes[path])).sum()
    return total


def likeliest_words(
    store: RowStore, settings: Settings, context: list[str], topn: int
) -> list[tuple[str, float]] | None:
    inputs: Floats = lookup.vectors_of(store, context, raw=True)
    inputs, outputs = inputs[inputs.any(axis=1)], store.outputs
    if not len(inputs):
        logger.warning("the model knows nothing of any of the context words")
        return None
    if (positions := outputs.position_weights) is not None:  # The words come without positions.
        inputs *= np.delete(positions, len(positions) // 2, 0).mean(axis=0)
    rows, bag = outputs.syn1neg, (inputs.mean if settings.cbow_mean else inputs.sum)(axis=0)
    assert rows is not None
    chances = softmax(np.concatenate([as_floats(rows[part]) @ bag for part in row_ranges(rows)]))
    return [(store.vocabulary.keys[at], chances[at]) for at in np.argsort(-chances)[:topn]]
