"""`SentimentClassifier`: labels for Korean texts."""

from collections.abc import Iterable
from contextlib import nullcontext
from itertools import compress
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score, f1_score

from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.formats import unpickling
from gensim_hanja.neural.devices import (
    device_of,
    fast_precision,
    has_fast_precision,
    one_thread,
    seeded,
)
from gensim_hanja.tasks.sentiment.labels import checked_labels, classes_of, numbered
from gensim_hanja.tasks.sentiment.linear import NgramModel
from gensim_hanja.tasks.sentiment.networks import LastStateNetwork, PooledNetwork
from gensim_hanja.tasks.settings import SENTIMENT
from gensim_hanja.tasks.task import NeuralTask, checked_pair, held_out, inference_batches
from gensim_hanja.tasks.texts import Text, as_strings, checked_texts

_TEXTS_AT_ONCE = 20_000
# For many texts the network runs in 16 bits, and again in 32 where the best two labels are this
# close. That is many times the error of 16 bits.
_ROUGH_FROM, _ROUGH_ERROR = 64, 0.25
# What is expected of the network's weight and the linear model's, before the held-out texts.
_USUAL_BLEND, _BLEND_SPREAD = np.array([0.4, 2.0]), np.array([0.25, 1.0])
# With n held-out texts, a sure lead changes the label of about one new text in n.
_LEAST_FOR_SURE_LEAD = 1000
_LEAST_UNSURE_SHARE = 0.2  # However easy those are, a text unlike them should reach the network.


class SentimentClassifier(ClassifierMixin, NeuralTask):
    """A scikit-learn classifier of raw texts or token lists, for any set of labels.

    Parameters
    ----------
    wv : KeyedVectors, optional
        Any gensim vectors, which are never modified. By default `pretrained()`; with the "paper"
        preset or an `embedding_size`, the task learns only its own.
    preset : {"default", "paper"}
        A BiLSTM over word pieces, blended with a linear model of n-grams; or the paper's LSTM.
    epochs, batch_size, learning_rate, dropout, hidden_size, embedding_size : optional
    vocabulary_size, max_length, dev_share, tokenizer, seed : optional
        Override the preset; docs/tasks.md lists the values.
    device : str, optional
        By default a CUDA GPU when there is one.
    checkpoint : path, optional
        Written after each epoch. The same `fit` then resumes from it.
    progress : bool
        Report on standard error.

    Attributes
    ----------
    classes_ : array
        The labels, in the order of `predict_proba`'s columns.
    sure_lead_ : float
        Where the linear model's best label leads by more than this, the network cannot overrule it.
    history_ : list of Epoch
        Each epoch's loss, and the network's macro F1 on the held-out texts.
    """

    KIND = "SentimentClassifier"
    PRESETS = SENTIMENT
    NETWORKS: ClassVar[dict[str, Any]] = {"default": PooledNetwork, "paper": LastStateNetwork}

    classes_: NDArray
    ngrams_: NgramModel | None
    blend_: NDArray[np.float64]
    sure_lead_: float = np.inf  # A pickle may have none.

    def fit(
        self,
        X: Iterable[Text],
        y: Iterable[Any],
        dev: tuple[Iterable[Text], Iterable[Any]] | None = None,
    ) -> "SentimentClassifier":
        """Train on texts `X` with labels `y`. Without `dev`, a share of them is held out."""
        all_texts = checked_texts(X)
        given_labels = checked_labels(y, len(all_texts))
        classes = classes_of(given_labels)
        all_labels, settings = (
            numbered(given_labels, classes),
            self._checked_settings(len(all_texts)),
        )
        if dev is None:
            is_dev = held_out(all_labels, settings)
            texts, labels = list(compress(all_texts, ~is_dev)), all_labels[~is_dev]
            dev_texts, dev_labels = list(compress(all_texts, is_dev)), all_labels[is_dev]
        else:
            texts, labels = all_texts, all_labels
            dev_texts, dev_labels = _checked_examples(*checked_pair(dev, "texts, labels"), classes)
            if (dev_labels < 0).any():
                raise ValueError(f"dev has a label that is not among {classes.tolist()!r:.200}")

        with seeded(settings.seed):
            network, inputs = self.NETWORKS[self.preset].for_texts(
                settings, self._vectors(), texts, len(classes)
            )
        dev_inputs = network.encode(dev_texts)

        def loss(rows: np.ndarray) -> torch.Tensor:
            return network.loss(inputs[rows], torch.tensor(labels[rows], device=device_of(network)))

        def evaluate() -> float:
            return f1_score(dev_labels, _scores(network, dev_inputs).argmax(1), average="macro")

        data = (texts, labels.tolist(), dev_texts, dev_labels.tolist())
        history = self._train(network, inputs.lengths.numpy(), loss, evaluate, len(dev_texts), data)

        ngrams, blend, sure_lead = None, np.array([1.0, 0.0]), np.inf
        if isinstance(network, PooledNetwork):
            ngrams, blend = NgramModel.fit(as_strings(texts), labels, settings.seed), _USUAL_BLEND
            if dev_texts:
                parts = [_scores(network, dev_inputs), ngrams.margins(as_strings(dev_texts))]
                blend = _best_blend(np.stack(parts, -1), dev_labels)
                if len(dev_texts) >= _LEAST_FOR_SURE_LEAD:
                    sure_lead = _sure_lead(blend[0] * parts[0], blend[1] * parts[1])
            if len(texts) < 0.95 * len(all_texts):  # Few texts are too precious to leave out.
                ngrams = NgramModel.fit(as_strings(all_texts), all_labels, settings.seed)
        self.network_, self.history_, self.sure_lead_ = network, history, sure_lead
        self.classes_, self.ngrams_, self.blend_ = classes, ngrams, blend
        return self

    def predict_proba(self, X: Iterable[Text]) -> NDArray[np.float64]:
        """One row a text, and one column for each of `classes_`."""
        return softmax(self._blended(checked_texts(X), labels_only=False), axis=1)

    def predict(self, X: Iterable[Text]) -> NDArray:
        chosen = self._blended(checked_texts(X), labels_only=True).argmax(axis=1)
        return self.classes_[chosen]

    def score(
        self, X: Iterable[Text], y: Iterable[Any], sample_weight: ArrayLike | None = None
    ) -> float:
        """The accuracy."""
        chosen = self._blended(checked_texts(X), labels_only=True).argmax(axis=1)
        labels = numbered(checked_labels(y, len(chosen)), self.classes_)
        if not (labels >= 0).any():
            raise ValueError(f"none of the labels is among {self.classes_.tolist()!r:.200}")
        return float(accuracy_score(labels, chosen, sample_weight=sample_weight))

    def _blended(self, texts: list[Text], *, labels_only: bool) -> NDArray[np.float64]:
        """Each text's scores. With `labels_only`, they need only rank the best label first."""
        with self._using_network():
            scores = np.zeros((len(texts), len(self.classes_)))
            for start in range(0, len(texts), _TEXTS_AT_ONCE):
                part = slice(start, start + _TEXTS_AT_ONCE)
                if self.ngrams_:
                    scores[part] = self.blend_[1] * self.ngrams_.margins(as_strings(texts[part]))
                self._add_network(texts[part], scores[part], labels_only)
        return scores

    def _add_network(
        self, texts: list[Text], scores: NDArray[np.float64], labels_only: bool
    ) -> None:
        """Add the network's scores to the linear model's."""
        network, weight = self.network_, self.blend_[0]
        is_sure = _leads(scores) > self.sure_lead_
        asked = np.flatnonzero(~(is_sure & labels_only))
        if not len(asked):
            return
        inputs, linear = network.encode([texts[at] for at in asked.tolist()]), scores[asked]
        is_rough = labels_only and len(asked) >= _ROUGH_FROM
        is_rough = is_rough and has_fast_precision(device_of(network))
        blended = linear + weight * _scores(network, inputs, is_rough)
        if is_rough:
            close = np.flatnonzero(_leads(blended) < weight * _ROUGH_ERROR)
            blended[close] = linear[close] + weight * _scores(network, inputs[close])
        counts = ~is_sure[asked] | (blended.argmax(1) == linear.argmax(1))
        scores[asked[counts]] = blended[counts]

    def _fitted_state(self) -> dict[str, Any]:
        try:
            unpickling.dumps(self.classes_)
        except TypeError:
            raise TypeError(
                f"labels such as {self.classes_[0]!r:.50} cannot be saved, since load runs no "
                "code; use strings, numbers or tuples of them"
            ) from None
        ngrams = self.ngrams_ and self.ngrams_.to_state()
        state = {"classes": self.classes_, "ngrams": ngrams, "blend": self.blend_}
        return state | ({"sure_lead": self.sure_lead_} if self.sure_lead_ < np.inf else {})

    def _restore(self, state: dict[str, Any]) -> None:
        self.classes_, self.blend_ = state["classes"], state["blend"]
        self.ngrams_ = state["ngrams"] and NgramModel.from_state(state["ngrams"])
        self.sure_lead_ = state.get("sure_lead", np.inf)


def _checked_examples(
    texts: Iterable[Text], labels: Iterable[Any], classes: NDArray
) -> tuple[list[Text], NDArray[np.int64]]:
    checked = checked_texts(texts, "dev texts")
    return checked, numbered(checked_labels(labels, len(checked)), classes)


def _scores(network: Any, inputs: Any, is_rough: bool = False) -> Floats:
    scores = np.empty((len(inputs), network.parts["n_labels"]), np.float32)
    batches, device = inference_batches(inputs.lengths), device_of(network)

    def score(part: slice) -> None:
        with torch.no_grad(), fast_precision(device) if is_rough else nullcontext():
            for rows in batches[part]:
                scores[rows] = network(inputs[rows]).float().cpu().numpy()

    with one_thread():
        in_parts(score, len(batches), 1, processors() if device.type == "cpu" else 1)
    return scores


def _leads(scores: NDArray[np.floating]) -> NDArray[np.floating]:
    """By how much each text's best label beats the next."""
    second, best = np.sort(scores, axis=1)[:, -2:].T
    return best - second


def _sure_lead(network: Floats, linear: Floats) -> float:
    """The widest lead of the linear model's that the network overrules on these texts."""
    leads, is_overruled = _leads(linear), (network + linear).argmax(1) != linear.argmax(1)
    return float(leads[is_overruled].max(initial=np.quantile(leads, _LEAST_UNSURE_SHARE)))


def _best_blend(scores: Floats, labels: NDArray[np.int64]) -> NDArray[np.float64]:
    """The weights for (texts, labels, models) `scores` that make `labels` most probable."""

    def cost(blend: NDArray[np.float64]) -> float:
        likelihood = log_softmax(scores @ blend, axis=1)[np.arange(len(labels)), labels].sum()
        return 0.5 * np.square((blend - _USUAL_BLEND) / _BLEND_SPREAD).sum() - likelihood

    return minimize(cost, _USUAL_BLEND, bounds=[(0, None)] * 2).x
