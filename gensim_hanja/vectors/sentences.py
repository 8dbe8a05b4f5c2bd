"""Sentence vectors from short n-grams, each weighted by its rarity.

A Korean word changes with its particles and endings, so two sentences match far better by their
syllables, syllable pairs and Hanja than by their words. Each such n-gram stands for the mean of
the vocabulary words that contain it, plus a fixed random direction that marks an exact match.
"""

from collections.abc import Iterable
from itertools import islice

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.subwords.compose import sum_rows
from gensim_hanja.subwords.features import HANJA, Extractor, nfc
from gensim_hanja.subwords.ngrams import HASH_SPACE
from gensim_hanja.subwords.table import levels_of
from gensim_hanja.subwords.transform import Transform

_BATCH_SENTENCES = 2000
_PREPARED_FROM = 8  # Words that have an n-gram; a rarer one is quick to work out at each use.
_FITTED_WORDS = 50_000
_EXACT_MATCH = 0.5  # The random direction's length beside the mean's.
_COMMON, _RAREST = 0.1, 3e-5  # Occurrences a word, between which rarity counts.
# By length, whether it starts the word, and whether it ends it. A stem comes first.
_CHARACTER_WEIGHTS = np.zeros((4, 2, 2), np.float32)
_CHARACTER_WEIGHTS[1] = [[1.0, 0.5], [1.5, 0.5]]
_CHARACTER_WEIGHTS[2] = [[1.5, 0.5], [2.0, 0.0]]
_HANJA_WEIGHT = 1.5


class SentenceEncoder:
    """Built from the vocabulary, its counts and its vectors alone, whatever the model's n-grams."""

    def __init__(self, wv: KeyedVectors) -> None:
        reader = wv.extractor.reader
        self._extractor = Extractor((1, 3), (0, 0), (1, 1 if reader else 0), HASH_SPACE, reader)
        self._extractor.glosses = wv.extractor.glosses
        keys, _, starts = self._weighted_ngrams(map(str, wv.index_to_key))
        self._index = KeyIndex()
        ids, ones = self._index.add(keys), np.ones(len(keys), np.float32)
        words_of = sparse.csc_array((ones, ids, starts), (len(self._index), len(wv))).tocsr()
        self._words_of = Ragged(words_of.indices.astype(np.int32), words_of.indptr.astype(np.int64))
        counts = np.maximum(wv.expandos.get("count", np.ones(len(wv))), 1).astype(np.float32)
        self._frequencies, self._votes = words_of @ counts / counts.sum(), np.sqrt(counts)
        self._totals = words_of @ self._votes
        self._units = unit_rows(np.asarray(wv.vectors, np.float32))
        self._whitening = Transform.whitening(
            self._units[:_FITTED_WORDS], 0.5, self._votes[:_FITTED_WORDS]
        )

        self._common = KeyIndex()
        self._common.add(self._index.keys[self._words_of.lengths >= _PREPARED_FROM])
        self._common_vectors = self._ngram_vectors(self._common.keys)

    def encode(self, sentences: Iterable[Iterable[str]]) -> Floats:
        iterator = iter(sentences)
        parts = [np.empty((0, self._units.shape[1]), np.float32)]
        while batch := list(islice(iterator, _BATCH_SENTENCES)):
            parts.append(self._encode_batch(batch))
        return np.concatenate(parts)

    def _encode_batch(self, sentences: list[Iterable[str]]) -> Floats:
        if any(isinstance(sentence, str) for sentence in sentences):
            raise TypeError(
                "each sentence must be a list of tokens, as in [['학교에', '간다'], ...]"
            )
        words: dict[str, int] = {}
        tokens = Ragged.numbering(sentences, words)
        keys, weights, starts = self._weighted_ngrams(map(nfc, words))
        distinct = KeyIndex()
        ids = distinct.add(keys)
        weight_of = np.empty(len(distinct), np.float32)
        weight_of[ids] = weights
        of_tokens = Ragged(ids, starts).select(tokens.values)
        used, counts = Ragged(of_tokens.values, of_tokens.starts[tokens.starts]).counted()
        factors = np.sqrt(counts, dtype=np.float32) * weight_of[used.values]
        return unit_rows(_sums(used, factors, self._vectors_of(distinct.keys)))

    def _weighted_ngrams(
        self, words: Iterable[str]
    ) -> tuple[NDArray[np.uint64], Floats, NDArray[np.int64]]:
        """The keys of the n-grams that count, their weights, and where each word's start."""
        ngrams = self._extractor.ngrams(words, measure=True)
        weights = _CHARACTER_WEIGHTS.take(np.frombuffer(ngrams.shapes, np.uint8))
        weights[levels_of(ngrams.keys) == HANJA] = _HANJA_WEIGHT
        used = np.flatnonzero(weights)
        return ngrams.keys[used], weights[used], used.searchsorted(ngrams.starts)

    def _vectors_of(self, keys: NDArray[np.uint64]) -> Floats:
        ids = self._common.find(keys)
        vectors = np.empty((len(keys), self._units.shape[1]), np.float32)
        is_common = ids >= 0
        vectors[is_common] = self._common_vectors[ids[is_common]]
        if not is_common.all():
            vectors[~is_common] = self._ngram_vectors(keys[~is_common])
        return vectors

    def _ngram_vectors(self, keys: NDArray[np.uint64]) -> Floats:
        ids = self._index.find(keys)
        seen, known = ids >= 0, ids[ids >= 0]
        vectors = _EXACT_MATCH * _random_directions(keys, self._units.shape[1])
        words = self._words_of.select(known)
        means = _sums(words, self._votes[words.values], self._units) / self._totals[known, None]
        self._whitening.apply(means)
        vectors[seen] += unit_rows(means)
        frequencies = np.zeros(len(keys), np.float32)
        frequencies[seen] = self._frequencies[known]
        return unit_rows(vectors) * np.log1p(_COMMON / (frequencies + _RAREST))[:, None]


def _sums(rows: Ragged, factors: Floats, table: Floats) -> Floats:
    sums = np.empty((len(rows), table.shape[1]), np.float32)
    sum_rows(rows.starts, rows.values, factors, table, sums)
    return sums


def _random_directions(keys: NDArray[np.uint64], size: int) -> Floats:
    """A unit vector of signs for each key, the same on every machine."""
    salts = np.arange(1, size // 32 + 2, dtype=np.uint64) * np.uint64(
        0x9E3779B97F4A7C15
    ) | np.uint64(1)
    mixed = keys[:, None] * salts
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)
    bits = np.unpackbits(mixed.astype("<u4").view(np.uint8), axis=1, count=size)
    return (2 * bits.astype(np.float32) - 1) * np.float32(size**-0.5)
