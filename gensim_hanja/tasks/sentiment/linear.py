"""A linear SVM on character and jamo n-grams, each scaled by how well it tells labels apart."""

import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.rows import Floats

# NFD spells a syllable as its jamo, in which 재밌다, 재밋다 and 재밌네 overlap.
LENGTHS = {"NFC": (1, 2, 3, 4), "NFD": (2, 3, 4, 5)}
_COST = 0.5
_MOST_WEIGHTS = 1 << 24
_CHARACTERS_AT_ONCE = 1 << 18
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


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
        parts = [_presence(rows, seen.add(keys), n, len(seen)) for rows, keys, n in _ngrams(texts)]
        for part in parts:
            part.resize(part.shape[0], len(seen))
        features = sparse.vstack(parts, "csr")
        del parts
        counts = np.bincount(features.indices)
        kept = np.argsort(-counts, kind="stable")[: _MOST_WEIGHTS // n_labels]
        kept = kept[counts[kept] >= min(2, counts.max())]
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

    def margins(self, texts: list[str]) -> Floats:
        """(texts, labels)"""
        parts = (
            _presence(rows, self.index.find(keys), count, len(self.index))
            for rows, keys, count in _ngrams(texts)
        )
        return (
            np.vstack([_scaled(part, self.scales) @ self.weights for part in parts]) + self.biases
        )


def _ngrams(texts: list[str]) -> Iterator[tuple[NDArray, NDArray[np.uint64], int]]:
    """For each run of texts: the text and the hash of every n-gram, and the number of texts."""
    ends = np.cumsum([len(text) + 2 for text in texts]) // _CHARACTERS_AT_ONCE
    for run in np.split(np.arange(len(texts)), np.flatnonzero(np.diff(ends)) + 1):
        spaced = [f" {' '.join(texts[at].lower().split())} " for at in run]
        rows, keys = [], []
        for form, lengths in LENGTHS.items():
            spelt = [unicodedata.normalize(form, text) for text in spaced]  # type: ignore[arg-type]
            codes = np.frombuffer("".join(spelt).encode("utf-32-le"), "<u4").astype(np.uint64)
            owners = np.repeat(np.arange(len(run), dtype=np.int32), [len(text) for text in spelt])
            hashes = np.ones(len(codes), np.uint64)
            for length in range(1, max(lengths) + 1):
                ahead = codes[length - 1 :]
                hashes = (hashes[: len(ahead)] + ahead) * _MULTIPLIER
                hashes ^= hashes >> np.uint64(29)
                if length in lengths:
                    is_whole = owners[: len(ahead)] == owners[length - 1 :]
                    rows.append(owners[: len(ahead)][is_whole])
                    keys.append(hashes[is_whole])
        yield np.concatenate(rows), np.concatenate(keys), len(run)


def _presence(rows: NDArray, columns: NDArray, height: int, width: int) -> sparse.csr_array:
    is_known = columns >= 0
    marks = np.ones(np.count_nonzero(is_known), bool)
    return sparse.csr_array((marks, (rows[is_known], columns[is_known])), (height, width))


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
    entries = (scales[features.indices], features.indices, features.indptr)
    return normalize(sparse.csr_array(entries, features.shape), copy=False)
