"""A linear SVM on character and jamo n-grams, each scaled by how well it tells labels apart."""

import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats
from gensim_hanja.tasks.sentiment._ngrams import distinct_known, hash_ngrams

# NFD spells a syllable as its jamo, in which 재밌다, 재밋다 and 재밌네 overlap.
LENGTHS = {"NFC": range(1, 5), "NFD": range(2, 6)}
_COST = 0.5
_MOST_WEIGHTS = 1 << 24
_CHARACTERS_AT_ONCE = 1 << 15


@dataclass
class NgramModel:
    """`index` numbers the n-grams, `scales` weighs them, and `weights` has a column a label."""

    index: KeyIndex
    scales: Floats
    weights: Floats
    biases: Floats

    @classmethod
    def fit(cls, texts: list[str], labels: NDArray[np.int64], seed: int) -> "NgramModel":
        """`labels` count from 0, and each occurs."""
        n_labels, seen = int(labels.max()) + 1, KeyIndex()
        parts = [_presence(seen.add(run.values), run.starts, len(seen)) for run in _ngrams(texts)]
        for part in parts:
            part.resize(part.shape[0], len(seen))
        features = sparse.vstack(parts, "csr")
        del parts
        counts = np.bincount(features.indices)
        kept = np.argsort(-counts, kind="stable")[: _MOST_WEIGHTS // n_labels]
        kept = kept[counts[kept] >= min(2, int(counts.max()))]
        features, index = features[:, kept], KeyIndex()
        index.add(seen.keys[kept])

        scales = _scales(features, labels, n_labels)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # Near enough is as accurate.
            svm = LinearSVC(C=_COST, dual=True, tol=0.1, max_iter=100, random_state=seed)
            svm.fit(_scaled(features, scales), labels)
        weights, biases = svm.coef_.T.astype(np.float32), svm.intercept_.astype(np.float32)
        if n_labels == 2:
            weights, biases = np.hstack([-weights, weights]) / 2, np.hstack([-biases, biases]) / 2
        return cls(index, scales, np.ascontiguousarray(weights), biases)

    def to_state(self) -> dict[str, Any]:
        return vars(self) | {"index": self.index.keys}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "NgramModel":
        index = state["index"]
        if not isinstance(index, KeyIndex):  # Format 1 holds the index itself.
            index = KeyIndex()
            index.add(state["index"])
        return cls(index, state["scales"], state["weights"], state["biases"])

    def margins(self, texts: list[str]) -> Floats:
        """(texts, labels)"""
        parts = (
            _presence(self.index.find(run.values), run.starts, len(self.index))
            for run in _ngrams(texts)
        )
        return (
            np.vstack([_scaled(part, self.scales) @ self.weights for part in parts]) + self.biases
        )


def _ngrams(texts: list[str]) -> Iterator[Ragged]:
    """The hashes of each text's n-grams, for a run of texts at a time."""
    ends = np.cumsum([len(text) + 2 for text in texts]) // _CHARACTERS_AT_ONCE
    for start, stop in pairwise([0, *(np.flatnonzero(np.diff(ends)) + 1).tolist(), len(texts)]):
        spaced = (f" {' '.join(text.lower().split())} " for text in texts[start:stop])
        spelt = [unicodedata.normalize(form, text) for text in spaced for form in LENGTHS]  # type: ignore[arg-type]
        yield hash_ngrams(spelt, list(LENGTHS.values()))


def _presence(ids: NDArray[np.int32], starts: NDArray[np.int64], width: int) -> sparse.csr_array:
    known = distinct_known(ids, starts)
    entries = (np.ones(len(known.values), bool), known.values, known.starts.astype(np.int32))
    return sparse.csr_array(entries, (len(known), width))


def _scales(features: sparse.csr_array, labels: NDArray[np.int64], n_labels: int) -> Floats:
    """Each n-gram's largest naive Bayes log ratio of one label to the rest (Wang and Manning)."""
    everywhere = np.bincount(features.indices, minlength=features.shape[1])
    largest = np.zeros(len(everywhere))
    for label in range(n_labels):
        inside = np.bincount(features[labels == label].indices, minlength=len(everywhere))
        share = inside.sum() / everywhere.sum()
        # The smoothing follows the label's share, so a rare label gains nothing from it.
        odds = (inside / share + 2) / ((everywhere - inside) / (1 - share) + 2)
        largest = np.maximum(largest, np.log(odds))
    return (largest + 0.05).astype(np.float32)


def _scaled(features: sparse.csr_array, scales: Floats) -> sparse.csr_array:
    """Each n-gram's scale in place of its mark, in rows of unit length."""
    values, counts = scales.take(features.indices), np.diff(features.indptr)
    norms = np.sqrt(np.add.reduceat(np.square(values), features.indptr[:-1][counts > 0]))
    values /= np.repeat(norms, counts[counts > 0])
    return sparse.csr_array((values, features.indices, features.indptr), features.shape)
