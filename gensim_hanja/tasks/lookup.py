"""How any kind of gensim vectors make a word: the only module here that knows their insides."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors, ft_ngram_hashes
from scipy import sparse

from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats
from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.subwords.compose import shares_of


def checked_vectors(wv: Any) -> KeyedVectors:
    """`wv`, or the vectors of a whole model."""
    wv = getattr(wv, "wv", wv)
    if not isinstance(wv, KeyedVectors):
        raise TypeError(
            f"wv must be gensim KeyedVectors, such as model.wv, not {wv!r:.50}. "
            "A file opens with HanjaKeyedVectors.load."
        )
    if not len(wv):
        raise ValueError("the vectors have no words; train them first")
    return wv


def indices_of(wv: KeyedVectors, words: Sequence[str]) -> np.ndarray:
    """Each word's place in the vocabulary, or -1."""
    return np.array([wv.get_index(word, -1) for word in words], np.int64)


def row_shares(wv: KeyedVectors, words: Sequence[str]) -> sparse.csr_array:
    """How much each row counts in each word: the vocabulary's rows, then the n-grams'."""
    indices = indices_of(wv, words)
    is_known = indices >= 0
    rows, ngram_shares, own_shares = _ngram_rows(wv, words, is_known)
    owners = np.repeat(np.arange(len(words)), rows.lengths)
    is_stored = rows.values >= 0
    owners = np.concatenate([np.flatnonzero(is_known), owners[is_stored]])
    columns = np.concatenate([indices[is_known], len(wv) + rows.values[is_stored]])
    shares = np.concatenate([own_shares[is_known], ngram_shares[is_stored]])
    width = len(wv) + _ngram_count(wv)
    return sparse.csr_array((shares, (owners, columns)), (len(words), width))


def checksum(wv: KeyedVectors | None) -> int:
    if wv is None:
        return 0
    vectors = wv.store.vectors if isinstance(wv, HanjaKeyedVectors) else wv.vectors
    return zlib.crc32(np.ascontiguousarray(getattr(vectors, "codes", vectors)).data)


def _ngram_count(wv: KeyedVectors) -> int:
    is_ours = isinstance(wv, HanjaKeyedVectors)
    return len(wv.store.ngrams if is_ours else getattr(wv, "vectors_ngrams", ()))


def _ngram_rows(
    wv: KeyedVectors, words: Sequence[str], is_known: np.ndarray
) -> tuple[Ragged, Floats, Floats]:
    """The rows of the words' n-grams (-1 for none), their shares, and those of the own rows."""
    if isinstance(wv, HanjaKeyedVectors):
        ngrams = wv.extractor.ngrams(map(wv.spelling_of, words))
        rows = Ragged(wv.store.table.rows_of(ngrams.keys), ngrams.starts)
        return rows, *shares_of(wv.store.table, ngrams, is_known)
    has_ngrams = isinstance(wv, FastTextKeyedVectors) and wv.bucket
    hashes: list[list[int]] = [
        ft_ngram_hashes(word, wv.min_n, wv.max_n, wv.bucket) if has_ngrams else [] for word in words
    ]
    values = np.array([row for rows in hashes for row in rows], np.int64)
    rows = Ragged.of_lengths(values, [len(rows) for rows in hashes])
    shares = np.reciprocal((rows.lengths + is_known).clip(1), dtype=np.float32)
    return rows, np.repeat(shares, rows.lengths), shares
