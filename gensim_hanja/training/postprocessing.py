"""What follows the last epoch: blend in the output vectors, pool each word's forms, then whiten.

The first two go into each word's own row, so a vector is still composed from its rows and takes no
more memory. `model.blend` and `model.families` record them, so that training can take them out
again and go on.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gensim.models import FastText

from gensim_hanja._core.rows import Floats, resized, return_freed_memory, row_ranges
from gensim_hanja.defaults import OUTPUT_BLEND, POOLING, WHITENING
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.training.families import Families, Numbers
from gensim_hanja.training.plan import is_locked

# A toy corpus gives no mean worth removing, and keeps the vectors that gensim would give.
SMALLEST_CORPUS = 75_000
_FITTED_WORDS = 50_000


def finish(model: FastText) -> None:
    wv = model.wv
    is_toy = (
        wv.transform is None and max(model.corpus_total_words or 0, _counted(wv)) < SMALLEST_CORPUS
    )
    if not is_toy:
        return_freed_memory()
    if not model.postprocess or is_toy or is_locked(model):
        wv.adjust_vectors()
        return
    restore_rows(model)
    vectors = wv.compose_known(wv.terms, 0)
    if model.negative and (spread := _spread(model.syn1neg)):
        scale = OUTPUT_BLEND * _spread(vectors) / spread
        model.blend = {"scale": scale, "mean": _mean(model.syn1neg), "words": len(wv)}
        _add_blend(model, 1, vectors)
    model.families = Families.of(wv, vectors, _mean(vectors), POOLING)
    _pull(model, vectors, undo=False)
    wv.transform = Transform.whitening(vectors[:_FITTED_WORDS], WHITENING)
    wv.vectors = wv.transformed(vectors)


def restore_rows(model: FastText) -> None:
    """Leave the rows as training left them. Under locks, they stay as they are for good."""
    if not is_locked(model):
        if model.families:
            _pull(model, model.wv.compose_known(model.wv.terms, 0), undo=True)
        if model.blend:
            _add_blend(model, -1)
    model.blend = model.families = None
    model.wv.release_vectors()  # Last, since supplied vectors have nothing to take out.


def input_vectors(model: FastText, words: Sequence[Any]) -> Floats:
    """The words' vectors as training sees them, with the post-processing undone."""
    wv = model.wv
    vectors = wv[words]
    indices = np.array([wv.get_index(word, -1) for word in words], np.int64)
    known = indices >= 0
    if wv.transform:
        vectors[known] = _unpooled(model, indices[known])
        unknown = [word for word, index in zip(words, indices, strict=True) if index < 0]
        vectors[~known] = wv.compose_unknown(unknown, raw=True)
    if model.blend:
        blended = known & (indices < model.blend["words"])
        vectors[blended] -= _blend_of(model, indices[blended])
    return vectors


def _pull(model: FastText, vectors: Floats, undo: bool) -> None:
    wv = model.wv
    wv.vectors_vocab = resized(wv.vectors_vocab, len(wv))
    for words, change in model.families.pulls(vectors, undo):
        vectors[words] += change
        change /= wv.terms.own_weights[words, None]
        wv.vectors_vocab[words] += change


def _unpooled(model: FastText, words: Numbers) -> Floats:
    wv = model.wv
    if not model.families:
        return wv.transform.undo(wv.vectors[words])
    rows, families = model.families.around(words)
    vectors = wv.transform.undo(wv.vectors[rows])
    for moved, change in families.pulls(vectors, undo=True):
        vectors[moved] += change
    return vectors[np.searchsorted(rows, words)]


def _add_blend(model: FastText, sign: int, vectors: Floats | None = None) -> None:
    wv = model.wv
    wv.vectors_vocab = resized(wv.vectors_vocab, len(wv))
    for part in row_ranges(wv.vectors_vocab[: model.blend["words"]]):
        blend = _blend_of(model, part)
        wv.vectors_vocab[part] += blend * (sign / wv.terms.own_weights[part, None])
        if vectors is not None:
            vectors[part] += blend


def _blend_of(model: FastText, words: Any) -> Floats:
    return (model.syn1neg[words] - model.blend["mean"]) * model.blend["scale"]


def _counted(wv: Any) -> int:
    return int(wv.expandos["count"].sum())


def _mean(rows: Floats) -> Floats:
    return rows[:_FITTED_WORDS].mean(axis=0, dtype=np.float64).astype(np.float32)


def _spread(rows: Floats) -> float:
    """The root mean square distance from the mean."""
    fitted, mean = rows[:_FITTED_WORDS], _mean(rows)
    squares = sum(
        np.square(fitted[part] - mean).sum(dtype=np.float64) for part in row_ranges(fitted)
    )
    return float(np.sqrt(squares / len(fitted)))
