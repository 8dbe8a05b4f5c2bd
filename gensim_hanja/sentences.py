"""Sentence vectors from short n-grams, each weighted by its rarity.

A Korean word changes with its particles and endings, so two sentences match far better by their
syllables, syllable pairs and Hanja than by their words. Each such n-gram stands for the mean of
the vocabulary words that contain it, plus a fixed random direction that marks an exact match.
"""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja.keyindex import KeyIndex
from gensim_hanja.rows import Floats, unit_rows
from gensim_hanja.subwords.features import HANJA, Extractor, nfc
from gensim_hanja.subwords.ngrams import HASH_SPACE
from gensim_hanja.subwords.table import levels_of
from gensim_hanja.subwords.transform import Transform

if TYPE_CHECKING:
    from gensim_hanja.weights import SubwordWeights

_BATCH_SENTENCES = 20_000
_FITTED_WORDS = 50_000
_EXACT_MATCH = 0.5  # The random direction's length beside the mean's.
_COMMON, _RAREST = 0.1, 3e-5  # Occurrences a word, between which rarity counts.
# By (characters, whether it starts the word, whether it ends it). A stem comes first.
_CHARACTER_WEIGHTS = {
    (1, False, False): 1.0, (1, True, False): 1.5, (1, False, True): 0.5, (1, True, True): 0.5,
    (2, False, False): 1.5, (2, True, False): 2.0, (2, False, True): 0.5,
}  # fmt: skip
_HANJA_WEIGHT = 1.5


class SentenceEncoder:
    """Built from the vocabulary, its counts and its vectors alone, whatever the model's n-grams."""

    def __init__(self, wv: "SubwordWeights") -> None:
        reader = wv.extractor.reader
        self._extractor = Extractor((1, 3), (0, 0), (1, 1 if reader else 0), HASH_SPACE, reader)
        self._extractor.glosses = wv.extractor.glosses
        ngrams, self._index = self._extractor.ngrams(map(str, wv.index_to_key)), KeyIndex()
        ids = self._index.add(ngrams.keys)
        self._words_of = _counts_matrix(ids, ngrams.starts, len(self._index)).T.tocsr()
        counts = np.maximum(wv.expandos.get("count", np.ones(len(wv))), 1).astype(np.float32)
        self._frequencies = self._words_of @ counts / counts.sum()

        votes = np.sqrt(counts)
        self._words_of.data = votes[self._words_of.indices]
        self._totals = self._words_of.sum(axis=1)
        self._units = unit_rows(np.asarray(wv.vectors))
        self._whitening = Transform.whitening(
            self._units[:_FITTED_WORDS], 0.5, votes[:_FITTED_WORDS]
        )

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
        numbered = [[words.setdefault(word, len(words)) for word in tokens] for tokens in sentences]
        starts = np.cumsum([0, *map(len, numbered)])
        tokens = np.array([number for numbers in numbered for number in numbers], np.int32)
        ngrams, distinct = self._extractor.ngrams(map(nfc, words), spell=True), KeyIndex()
        ids = distinct.add(ngrams.keys)
        examples = np.empty(len(distinct), np.int64)
        examples[ids] = np.arange(len(ids))
        weights = np.array([_shape_weight(ngrams.spellings[at]) for at in examples], np.float32)
        weights[levels_of(distinct.keys) == HANJA] = _HANJA_WEIGHT
        used = np.flatnonzero(weights)
        per_word = _counts_matrix(ids, ngrams.starts, len(distinct))[:, used]
        occurrences = _counts_matrix(tokens, starts, len(words)) @ per_word
        ngram_vectors = self._ngram_vectors(distinct.keys[used]) * weights[used, None]
        return unit_rows(occurrences.sqrt() @ ngram_vectors)

    def _ngram_vectors(self, keys: NDArray[np.uint64]) -> Floats:
        ids = self._index.find(keys)
        seen, known = ids >= 0, ids[ids >= 0]
        vectors = _EXACT_MATCH * _random_directions(keys, self._units.shape[1])
        means = self._words_of[known] @ self._units / self._totals[known, None]
        self._whitening.apply(means)
        vectors[seen] += unit_rows(means)
        frequencies = np.zeros(len(keys), np.float32)
        frequencies[seen] = self._frequencies[known]
        return unit_rows(vectors) * np.log1p(_COMMON / (frequencies + _RAREST))[:, None]


def _counts_matrix(columns: NDArray, starts: NDArray, width: int) -> sparse.csr_array:
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, starts), (len(starts) - 1, width))


def _shape_weight(ngram: str) -> float:
    starts, ends = ngram[0] == "<", ngram[-1] == ">"
    return _CHARACTER_WEIGHTS.get((len(ngram) - starts - ends, starts, ends), 0)


def _random_directions(keys: NDArray[np.uint64], size: int) -> Floats:
    """A unit vector of signs for each key, the same on every machine."""
    salts = np.arange(1, size // 32 + 2, dtype=np.uint64) * np.uint64(
        0x9E3779B97F4A7C15
    ) | np.uint64(1)
    mixed = keys[:, None] * salts
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)
    bits = np.unpackbits(mixed.astype("<u4").view(np.uint8), axis=1, count=size)
    return (2 * bits.astype(np.float32) - 1) * np.float32(size**-0.5)
