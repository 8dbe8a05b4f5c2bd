"""Sentence vectors from short n-grams, each weighted by its rarity.

A Korean word changes with its particles and endings, so two sentences match far better by their
syllables, syllable pairs and Hanja than by their words. Each such n-gram stands for the mean of
the vocabulary words that contain it, plus a fixed random direction that marks an exact match.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.subwords.features import Extractor
from gensim_hanja.subwords.ngrams import HASH_SPACE
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.text.inputs import listed_texts
from gensim_hanja.vectors._sentences import Summer, finish_rows, weights_of

_PREPARED_FROM = 8  # Words that have an n-gram; a rarer one is quick to work out at each use.
_MORE_PREPARED = 30_000  # Of those rarer ones, the most frequent in text.
_FITTED_WORDS = 50_000
_COMMON, _RAREST = 0.1, 3e-5  # Occurrences a word, between which rarity counts.


class SentenceEncoder:
    """Built from the vocabulary, its counts and its vectors alone, whatever the model's n-grams."""

    def __init__(self, wv: Any) -> None:
        counts = np.maximum(wv.expandos.get("count", np.ones(len(wv))), 1).astype(np.float32)
        vocabulary = Vocabulary(wv, counts)
        frequencies = np.pad(vocabulary.words_of @ counts / counts.sum(), (0, 1))
        rarities = np.log1p(_COMMON / (frequencies + _RAREST))
        words = WordRows(wv, np.sqrt(counts))

        common = vocabulary.words_of[: vocabulary.common].tocsc()
        prepared = np.zeros((common.shape[0], wv.vector_size), np.float32)
        for start in range(0, len(wv), _FITTED_WORDS):
            part = np.arange(start, min(start + _FITTED_WORDS, len(wv)))
            # Compressed vectors stay small: only the rows that sentences need are kept.
            rows = words.whitened(part) if wv.is_compressed else words.fill(part)
            prepared += common[:, start : start + len(part)] @ rows
        finish_rows(prepared, vocabulary.index.keys, rarities)

        self._tokenize = wv.tokenize
        self._summer = Summer(vocabulary, words, prepared, rarities)

    def encode(self, texts: Iterable[str | Iterable[str]]) -> Floats:
        """One unit row for each string or token list, and zeros for an empty or missing one."""
        listed = listed_texts(texts)
        return self._summer.sums([self._tokenize(t) if type(t) is str else t for t in listed])


class WordRows:
    """The words' directions, whitened and weighted. A row takes memory only once it is filled."""

    def __init__(self, wv: Any, votes: Floats) -> None:
        self._vectors, self._votes = wv.store.vectors, votes
        fitted = np.arange(min(len(wv), _FITTED_WORDS))
        self._whitening = Transform.whitening(self._units(fitted), 0.5, votes[fitted])
        self.rows = np.zeros((len(wv), wv.vector_size), np.float32)
        self.ready = np.zeros(len(wv), np.uint8)

    def whitened(self, words: NDArray[np.integer]) -> Floats:
        rows = self._units(words)
        self._whitening.apply(rows)
        return rows * self._votes[words, None]

    def fill(self, words: NDArray[np.integer]) -> Floats:
        self.rows[words] = rows = self.whitened(words)
        self.ready[words] = 1
        return rows

    def _units(self, words: NDArray[np.integer]) -> Floats:
        return unit_rows(np.asarray(self._vectors[words], np.float32))


class Vocabulary:
    """The n-grams that count, and the words that have them.

    Attributes
    ----------
    common : int
        How many n-grams, from the first, are worth preparing.
    ngrams : Ragged
        Those of each word, which count as much as their `weights`.
    words_of : (n-grams, words) sparse array
    """

    def __init__(self, wv: Any, counts: Floats) -> None:
        reader = wv.extractor.reader
        self.extractor = Extractor((1, 3), (0, 0), (1, 1 if reader else 0), HASH_SPACE, reader)
        self.extractor.glosses, self.numbers = wv.extractor.glosses, dict(wv.key_to_index)
        cut = self.extractor.ngrams(map(str, wv.index_to_key), measure=True)
        used = np.flatnonzero(weights := weights_of(cut))
        keys, self.weights = cut.keys[used], weights[used]
        found, self.index = KeyIndex(), KeyIndex()
        ids, starts = found.add(keys), used.searchsorted(cut.starts)
        is_shared = np.bincount(ids) >= _PREPARED_FROM
        order = np.lexsort((-np.bincount(ids, counts.repeat(np.diff(starts))), ~is_shared))
        self.common = min(np.count_nonzero(is_shared) + _MORE_PREPARED, len(found))
        self.index.add(found.keys[order])
        self.ngrams = Ragged(self.index.find(keys), starts)
        parts = np.ones(len(keys), np.float32), self.ngrams.values, self.ngrams.starts
        self.words_of = sparse.csc_array(parts, (len(self.index), len(wv))).tocsr()
