"""The log probability of a sentence under hierarchical softmax."""

import numpy as np
from gensim.models import FastText
from scipy.special import log_expit

from gensim_hanja._core.rows import Floats
from gensim_hanja.training.huffman import Paths


def sentence_score(model: FastText, words: list[int], vectors: Floats, paths: Paths) -> float:
    """`vectors` holds the input vector of each of `words`."""
    starts, nodes, codes = paths
    total = 0.0
    for centre, word in enumerate(words):
        window = np.arange(
            max(centre - model.window, 0), min(centre + model.window + 1, len(words))
        )
        inputs = vectors[window[window != centre]]
        if not model.sg and len(inputs):
            inputs = (inputs.mean if model.cbow_mean else inputs.sum)(axis=0, keepdims=True)
        path = slice(starts[word], starts[word + 1])
        total += log_expit(inputs @ model.syn1[nodes[path]].T * (1.0 - 2 * codes[path])).sum()
    return total
