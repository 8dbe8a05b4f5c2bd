"""`HanjaVectorizer`: texts to vectors, as a scikit-learn transformer."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.keyedvectors import HanjaKeyedVectors, vectors_of
from gensim_hanja.model import HanjaFastText
from gensim_hanja.tasks import lookup
from gensim_hanja.tasks.sharing import VectorEstimator
from gensim_hanja.tasks.texts import Text, as_words, checked_texts
from gensim_hanja.text.corpus import Tokenizer

POOLINGS = ("auto", "sentence", "mean", "sif")

_SIF_SMOOTHING = 1e-3
_TEXTS_AT_ONCE = 20_000
_WORDS_FOR_MIN_COUNT = 200_000  # A smaller text has no words to spare.
_TRAINING_WORDS = 2_000_000  # A smaller text gets more epochs, up to `_MOST_EPOCHS`.
_LEAST_EPOCHS, _MOST_EPOCHS = 5, 30


class HanjaVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, VectorEstimator):
    """One float32 row for each raw text or token list, and zeros for an empty one.

    Parameters
    ----------
    wv : KeyedVectors, optional
        Ready vectors of any kind, which are not copied. Without them, `fit` trains its own.
    pooling : {"auto", "sentence", "mean", "sif"}
        `wv.sentence_vectors`; the mean of the words' unit vectors; or that mean weighted by
        rarity, less the training texts' common direction (Arora et al. 2017). "auto" is
        "sentence" for `HanjaKeyedVectors` and "sif" for others.
    tokenizer : str or callable, optional
        Splits raw texts; by default as `KoreanCorpus` does.
    vector_size, window, min_count, epochs, workers, seed
        For `HanjaFastText`. `min_count` and `epochs` default to what suits the text's size.
    model_options : dict, optional
        Its other parameters.

    Attributes
    ----------
    wv_ : KeyedVectors
    pooling_ : str
    """

    wv_: KeyedVectors

    def __init__(
        self,
        wv: KeyedVectors | None = None,
        *,
        pooling: str = "auto",
        tokenizer: Tokenizer | str | None = None,
        vector_size: int = 300,
        window: int = 5,
        min_count: int | None = None,
        epochs: int | None = None,
        workers: int = 1,
        seed: int = 1,
        model_options: Mapping[str, Any] | None = None,
    ) -> None:
        self.wv, self.pooling, self.tokenizer = wv, pooling, tokenizer
        self.vector_size, self.window = vector_size, window
        self.min_count, self.epochs = min_count, epochs
        self.workers, self.seed, self.model_options = workers, seed, model_options

    def fit(self, X: Iterable[Text], y: object = None) -> "HanjaVectorizer":
        self._fit(self._split(X))
        return self

    def transform(self, X: Iterable[Text]) -> Floats:
        check_is_fitted(self)
        return self._pooled(self._split(X))

    def fit_transform(self, X: Iterable[Text], y: object = None) -> Floats:
        """As `fit` then `transform`, but the texts are read and split only once."""
        sentences = self._split(X)
        self._fit(sentences)
        return self._pooled(sentences)

    @property
    def _n_features_out(self) -> int:
        return self.wv_.vector_size

    def _split(self, texts: Iterable[Text]) -> list[list[str]]:
        return as_words(checked_texts(texts), self.tokenizer)

    def _fit(self, sentences: list[list[str]]) -> None:
        if self.pooling not in POOLINGS:
            raise ValueError(f"pooling must be one of {POOLINGS}, not {self.pooling!r}")
        wv = self._trained(sentences) if self.wv is None else lookup.checked_vectors(self.wv)
        is_ours = isinstance(wv, HanjaKeyedVectors)
        if self.pooling == "sentence" and not is_ours:
            raise ValueError(
                f"pooling='sentence' needs HanjaKeyedVectors, not {type(wv).__name__}; "
                "use 'mean' or 'sif'"
            )
        self.wv_ = wv
        self.pooling_ = self.pooling.replace("auto", "sentence" if is_ours else "sif")
        self.common_direction_ = np.zeros(wv.vector_size, np.float32)
        if self.pooling_ == "sif" and len(sentences) > 1:
            means = self._pooled(sentences)
            if means.any():
                self.common_direction_ = np.linalg.eigh(means.T @ means)[1][:, -1]

    def _trained(self, sentences: list[list[str]]) -> HanjaKeyedVectors:
        if not (total := sum(map(len, sentences))):
            raise ValueError("there are no words to train vectors on")
        usual_count = min(1 + total // _WORDS_FOR_MIN_COUNT, 5)
        usual_epochs = min(max(_TRAINING_WORDS // total, _LEAST_EPOCHS), _MOST_EPOCHS)
        options: dict[str, Any] = {
            "vector_size": self.vector_size,
            "window": self.window,
            "min_count": usual_count if self.min_count is None else self.min_count,
            "epochs": usual_epochs if self.epochs is None else self.epochs,
            "workers": self.workers,
            "seed": self.seed,
        }
        return HanjaFastText(sentences, **options | dict(self.model_options or {})).wv

    def _pooled(self, sentences: list[list[str]]) -> Floats:
        if self.pooling_ == "sentence":
            return self.wv_.sentence_vectors(sentences)
        pooled = np.empty((len(sentences), self.wv_.vector_size), np.float32)
        for start in range(0, len(sentences), _TEXTS_AT_ONCE):
            means = self._means(sentences[start : start + _TEXTS_AT_ONCE])
            common = np.outer(means @ self.common_direction_, self.common_direction_)
            pooled[start : start + _TEXTS_AT_ONCE] = means - common
        return pooled

    def _means(self, sentences: list[list[str]]) -> Floats:
        """Words without a vector are left out."""
        numbers: dict[str, int] = {}
        words = Ragged.numbering(sentences, numbers)
        vectors = unit_rows(vectors_of(self.wv_, list(numbers)))
        if self.pooling_ == "sif":
            frequencies = _frequencies(self.wv_, list(numbers))
            vectors *= (_SIF_SMOOTHING / (_SIF_SMOOTHING + frequencies))[:, None]
        marks = np.asarray(vectors.any(axis=1), np.float32)[words.values]
        counts = sparse.csr_array((marks, words.values, words.starts), (len(words), len(numbers)))
        return counts @ vectors / counts.sum(axis=1).clip(1)[:, None]


def _frequencies(wv: KeyedVectors, words: list[str]) -> NDArray[np.float64]:
    """Each word's share of the vectors' corpus, and 0 for an unknown word."""
    counts = np.asarray(wv.expandos.get("count", ()), np.float64)
    # For a file without counts gensim makes up n, n - 1, ..., 1. Zipf's law is far closer.
    if len(counts) != len(wv) or not counts.any() or (np.diff(counts) == -1).all():
        counts = 1 / np.arange(1, len(wv) + 1)
    return np.append(counts / counts.sum(), 0)[lookup.indices_of(wv, words)]
