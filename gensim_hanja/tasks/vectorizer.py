"""`HanjaVectorizer`: texts to vectors, as a scikit-learn transformer."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.linear_model import RidgeClassifierCV
from sklearn.utils.validation import check_is_fitted

from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.keyedvectors import HanjaKeyedVectors, pretrained, vectors_of
from gensim_hanja.model import HanjaFastText
from gensim_hanja.tasks import lookup
from gensim_hanja.tasks.sharing import VectorEstimator
from gensim_hanja.tasks.texts import Text, as_words, checked_texts
from gensim_hanja.text.corpus import Tokenizer

POOLINGS = ("auto", "sentence", "mean", "sif")

_SIF_SMOOTHING = 1e-3
_TEXTS_AT_ONCE = _LABELS_TO_CHOOSE_BY = 20_000
_MOST_CLASSES = 200
_WORDS_FOR_MIN_COUNT = 200_000  # A smaller text has no words to spare.
_TRAINING_WORDS = 2_000_000  # A smaller text gets more epochs, up to `_MOST_EPOCHS`.
_LEAST_EPOCHS, _MOST_EPOCHS = 5, 30


class HanjaVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, VectorEstimator):
    """One float32 row for each raw text or token list, and zeros for an empty one.

    Parameters
    ----------
    wv : KeyedVectors, optional
        Ready vectors of any kind, which are not copied; by default `pretrained()`.
    pooling : {"auto", "sentence", "mean", "sif"}
        `wv.sentence_vectors`; the mean of the words' unit vectors; or that mean weighted by
        rarity, less the training texts' common direction (Arora et al. 2017). "auto" is
        "sentence" for `pretrained()`. For other vectors it is whichever best predicts the labels
        given to `fit`; without labels, "sentence" for `HanjaKeyedVectors` and otherwise "sif".
    tokenizer : str or callable, optional
        Splits raw texts; by default as the vectors' own corpus was split.
    vector_size, window, min_count, epochs, model_options
        Given any of these and no `wv`, `fit` trains a `HanjaFastText` on its texts. The size is
        300 by default, and `min_count` and `epochs` suit the amount of text. `model_options` is
        a dict of the model's other parameters.
    workers, seed
        For that training.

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
        vector_size: int | None = None,
        window: int | None = None,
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

    def fit(self, X: Iterable[Text], y: Any = None) -> "HanjaVectorizer":
        self._fit(checked_texts(X), y)
        return self

    def transform(self, X: Iterable[Text]) -> Floats:
        check_is_fitted(self)
        return self._pooled(self._split(checked_texts(X)))

    def fit_transform(self, X: Iterable[Text], y: Any = None) -> Floats:
        """As `fit` then `transform`, but the texts are read and split only once."""
        return self._pooled(self._fit(checked_texts(X), y))

    @property
    def _n_features_out(self) -> int:
        encoder = self._encoder() if self.pooling_ == "sentence" else None
        return (encoder or self.wv_).vector_size

    def _encoder(self) -> Any:
        return getattr(self.wv_, "encoder", None)

    def _split(self, texts: list[Text]) -> Sequence[Text]:
        if self.tokenizer is None and self._encoder() and self.pooling_ == "sentence":
            return texts  # The trained encoder reads endings and punctuation too.
        return as_words(texts, self.tokenizer or getattr(self.wv_, "tokenize", None))

    def _fit(self, texts: list[Text], labels: Any) -> Sequence[Text]:
        """Returns the texts as `_pooled` takes them."""
        if self.pooling not in POOLINGS:
            raise ValueError(f"pooling must be one of {POOLINGS}, not {self.pooling!r}")
        training = (self.vector_size, self.window, self.min_count, self.epochs, self.model_options)
        if self.wv is not None:
            wv = lookup.checked_vectors(self.wv)
        elif any(option is not None for option in training):
            wv = self._trained(words := as_words(texts, self.tokenizer))
            texts = list(words)
        else:
            wv = pretrained()
        usable = (
            ["sentence", "sif", "mean"] if isinstance(wv, HanjaKeyedVectors) else ["sif", "mean"]
        )
        if self.pooling not in ("auto", *usable):
            raise ValueError(
                f"pooling='sentence' needs HanjaKeyedVectors, not {type(wv).__name__}; "
                "use 'mean' or 'sif'"
            )
        self.wv_, self.pooling_ = wv, self.pooling.replace("auto", usable[0])
        sentences = self._split(texts)
        if self.pooling == "auto" and not self._encoder() and _are_classes(labels, len(texts)):
            self.pooling_ = self._best_pooling(usable, sentences, np.ravel(labels))
        self._fit_pooling(sentences)
        return sentences

    def _fit_pooling(self, sentences: Sequence[Text]) -> None:
        self.common_direction_ = np.zeros(self.wv_.vector_size, np.float32)
        if self.pooling_ == "sif" and len(sentences) > 1:
            means = self._pooled(sentences)
            if means.any():
                self.common_direction_ = np.linalg.eigh(means.T @ means)[1][:, -1]

    def _best_pooling(self, poolings: list[str], sentences: Sequence[Text], labels: NDArray) -> str:
        """By the leave-one-out error of a ridge classifier, which takes a single fit."""
        rows = np.random.default_rng(0).permutation(len(labels))[:_LABELS_TO_CHOOSE_BY]
        sample, scores = [sentences[row] for row in rows.tolist()], []
        for pooling in poolings:
            self.pooling_ = pooling
            self._fit_pooling(sample)
            ridge = RidgeClassifierCV((0.1, 1, 10)).fit(self._pooled(sample), labels[rows])
            scores.append(ridge.best_score_)
        return poolings[np.argmax(scores)]

    def _trained(self, sentences: list[list[str]]) -> HanjaKeyedVectors:
        if not (total := sum(map(len, sentences))):
            raise ValueError("there are no words to train vectors on")
        usual_count = min(1 + total // _WORDS_FOR_MIN_COUNT, 5)
        usual_epochs = min(max(_TRAINING_WORDS // total, _LEAST_EPOCHS), _MOST_EPOCHS)
        options: dict[str, Any] = {
            "vector_size": 300 if self.vector_size is None else self.vector_size,
            "window": 5 if self.window is None else self.window,
            "min_count": usual_count if self.min_count is None else self.min_count,
            "epochs": usual_epochs if self.epochs is None else self.epochs,
            "workers": self.workers,
            "seed": self.seed,
        }
        return HanjaFastText(sentences, **options | dict(self.model_options or {})).wv

    def _pooled(self, sentences: Sequence[Text]) -> Floats:
        if self.pooling_ == "sentence":
            return self.wv_.sentence_vectors(sentences)
        pooled = np.empty((len(sentences), self.wv_.vector_size), np.float32)
        for start in range(0, len(sentences), _TEXTS_AT_ONCE):
            means = self._means(sentences[start : start + _TEXTS_AT_ONCE])
            common = np.outer(means @ self.common_direction_, self.common_direction_)
            pooled[start : start + _TEXTS_AT_ONCE] = means - common
        return pooled

    def _means(self, sentences: Sequence[Text]) -> Floats:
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


def _are_classes(labels: Any, count: int) -> bool:
    """Whether `labels` gives each text one of a few classes; a pipeline may pass any target."""
    if labels is None or np.ndim(labels) != 1 or len(labels) != count:
        return False
    distinct = set(np.ravel(labels).tolist())
    is_plain = set(map(type, distinct)) in ({str}, {int}, {bool})
    return is_plain and 1 < len(distinct) <= min(count // 2, _MOST_CLASSES)


def _frequencies(wv: KeyedVectors, words: list[str]) -> NDArray[np.float64]:
    """Each word's share of the vectors' corpus, and 0 for an unknown word."""
    counts = np.asarray(wv.expandos.get("count", ()), np.float64)
    # For a file without counts gensim makes up n, n - 1, ..., 1. Zipf's law is far closer.
    if len(counts) != len(wv) or not counts.any() or (np.diff(counts) == -1).all():
        counts = 1 / np.arange(1, len(wv) + 1)
    return np.append(counts / counts.sum(), 0)[lookup.indices_of(wv, words)]
