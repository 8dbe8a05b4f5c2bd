"""`TextClassifier`: label texts from a few hundred examples, without torch."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.formats import container
from gensim_hanja.search.meaning import Meaning
from gensim_hanja.tasks.margins import Examples, fit_weights
from gensim_hanja.tasks.sentiment.labels import checked_labels, classes_of, numbered
from gensim_hanja.tasks.sharing import VectorEstimator
from gensim_hanja.tasks.wording import Wording
from gensim_hanja.text.inputs import Text, listed_strings

_KIND = "TextClassifier"
_MOST_WEIGHTS, _MOST_NGRAMS = 30_000_000, 1_000_000
_TEXTS_AT_ONCE = 1000


class TextClassifier(ClassifierMixin, VectorEstimator):
    """A scikit-learn classifier of raw texts, by their meaning and their wording.

    It chooses its own settings and calibrates its probabilities by cross-validation, and the
    same examples always give the same classifier.

    Parameters
    ----------
    wv : HanjaKeyedVectors, optional
        Gives the texts' meaning. By default that is the encoder of `pretrained()`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of `predict_proba`'s columns.
    class_shares_ : ndarray
        Each label's share of the examples, which is also its probability for an empty text.

    Examples
    --------
    >>> texts = ["배송이 늦어요", "택배가 안 와요", "환불해 주세요", "결제를 취소하고 싶어요"]
    >>> classifier = TextClassifier().fit(texts, ["배송", "배송", "환불", "환불"])
    >>> classifier.predict(["배달이 너무 느려요"]).tolist()
    ['배송']
    """

    def __init__(self, wv: Any = None) -> None:
        self.wv = wv

    def fit(self, X: Iterable[Text], y: Iterable[Any]) -> Self:
        """Learn from texts and their labels. Empty and missing texts are left out."""
        texts = listed_strings(X)
        labels = checked_labels(y, len(texts))
        filled = [at for at, text in enumerate(texts) if text.strip()]
        if texts and not filled:
            raise ValueError("every text is empty or missing")
        texts, labels = [texts[at] for at in filled], [labels[at] for at in filled]
        classes, meaning = classes_of(labels), Meaning.of(self.wv)
        numbers = numbered(labels, classes)
        most = min(_MOST_WEIGHTS // len(classes), _MOST_NGRAMS)
        wording = Wording.of(meaning.encoder.alphabet, texts, most)
        vectors = meaning.vectors(texts)
        centre = vectors.mean(axis=0)
        vectors -= centre
        firsts: dict[str, int] = {}
        originals = np.array([firsts.setdefault(text, at) for at, text in enumerate(texts)])
        examples = Examples(vectors, wording.rows(texts))
        weights = fit_weights(examples, numbers, len(classes), originals)
        weights[-1] -= centre @ weights[: len(centre)]
        self._meaning, self._wording, self._weights = meaning, wording, weights
        self.classes_, self.class_shares_ = classes, np.bincount(numbers) / len(numbers)
        return self

    def predict(self, X: Iterable[Text]) -> NDArray:
        """The likeliest label of each text."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Iterable[Text]) -> NDArray[np.float64]:
        """One row for each text, with the probability of each of `classes_`."""
        check_is_fitted(self)
        texts = listed_strings(X)
        probabilities = np.empty((len(texts), len(self.classes_)))

        def predict_part(part: slice) -> None:
            vectors, wording = self._meaning.vectors(texts[part]), self._wording.rows(texts[part])
            found = softmax(Examples(vectors, wording).scores(self._weights).astype(float), axis=1)
            found[~vectors.any(axis=1) & (np.diff(wording.indptr) == 0)] = self.class_shares_
            probabilities[part] = found

        in_parts(predict_part, len(texts), _TEXTS_AT_ONCE, processors())
        return probabilities

    def score(self, X: Iterable[Text], y: Iterable[Any], sample_weight: Any = None) -> float:
        """The share of the texts that get their label."""
        found = self.predict_proba(X).argmax(axis=1)
        wanted = numbered(checked_labels(y, len(found)), self.classes_)
        return float(np.average(found == wanted, weights=sample_weight))

    def save(self, path: FilePath) -> None:
        """Write one file, which also holds the encoder but none of the texts."""
        check_is_fitted(self)
        state = {
            "meaning": self._meaning.to_state(),
            "wording": self._wording.to_state(),
            "weights": self._weights,
            "classes": self.classes_.tolist(),
            "shares": self.class_shares_,
        }
        container.write(path, _KIND, state)

    @classmethod
    def load(cls, path: FilePath, mmap: str | None = None) -> Self:
        """Open a saved classifier, running no code from the file. `mmap="r"` maps it."""
        state = container.read(path, _KIND, mmap)
        meaning = Meaning.from_state(state["meaning"])
        loaded = cls(meaning.wv)
        loaded._meaning, loaded._weights = meaning, np.asarray(state["weights"])
        loaded._wording = Wording(meaning.encoder.alphabet, **state["wording"])
        loaded.classes_, loaded.class_shares_ = classes_of(state["classes"]), state["shares"]
        return loaded
