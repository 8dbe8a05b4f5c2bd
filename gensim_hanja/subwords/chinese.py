"""Starting values for Hanja rows, from Chinese word vectors."""

import logging
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats
from gensim_hanja.hanja.variants import chinese_forms

logger = logging.getLogger(__name__)

# A Hanja n-gram is one of some forty rows in an average, so a weaker start is lost.
START_NORM = 25.0


class ChineseStart(NamedTuple):
    keys: NDArray[np.uint64]
    vectors: Floats


def chinese_start(
    ngrams: Mapping[int, str], look_up: Callable[[set[str]], Mapping[str, Floats]], size: int
) -> ChineseStart:
    """Vectors for the Hanja n-grams that are Chinese words.

    Parameters
    ----------
    ngrams : mapping
        Each Hanja n-gram's key and spelling.
    look_up : callable
        Gives the vectors that it has of a set of Chinese words.
    size : int
        Our vector size.
    """
    forms = {key: chinese_forms(text) for key, text in ngrams.items() if text == text.strip("<>")}
    found = look_up({form for spellings in forms.values() for form in spellings})
    usable = {word for word, row in found.items() if np.isfinite(row).all() and row.any()}
    matches = {key: [form for form in forms[key] if form in usable] for key in forms}
    words = {key: spellings[0] for key, spellings in matches.items() if spellings}
    single = [key for key in forms if len(ngrams[key]) == 1]
    logger.info(
        "Chinese vectors cover %i of %i Hanja n-grams, and %i of %i single Hanja",
        len(words), len(forms), sum(key in words for key in single), len(single),
    )  # fmt: skip
    if forms and not words:
        raise ValueError(
            f"chinese_vectors has none of the corpus's {len(forms)} Hanja n-grams, such as "
            f"{ngrams[next(iter(forms))]}. It must hold Chinese words, in UTF-8."
        )
    vectors = np.zeros((len(words), size), np.float32)
    if words:
        vectors[:] = _fitted(np.array([found[word] for word in words.values()]), size)
    return ChineseStart(np.array(list(words), np.uint64), vectors)


def _fitted(vectors: Floats, size: int) -> NDArray[np.float64]:
    """Centre, keep the `size` main directions or pad with zeros, and scale each row."""
    rows = vectors / np.linalg.norm(vectors.astype(np.float64), axis=1, keepdims=True)
    if len(np.unique(rows[:100], axis=0)) > 1:  # Centring would erase a lone vector.
        rows -= rows.mean(axis=0)
    if rows.shape[1] > size:
        rows = rows @ np.linalg.eigh(rows.T @ rows)[1][:, : -size - 1 : -1]
    rows = np.pad(rows, ((0, 0), (0, size - rows.shape[1])))
    return rows * (START_NORM / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12))
