"""Compare two models: turn one onto the other, and list the words whose use differs most."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.hanja.lemmas import Parts, part_names
from gensim_hanja.vectors.key_lemmas import CONTENT_PARTS
from gensim_hanja.vectors.related import RelatedWords

_MOST_KEYS = 100_000  # Of each model, the most frequent.
_LEAST_SHARED, _MOST_ANCHORS = 10, 5000
_STABLE_SHARE = 0.8  # Of the anchors; the rest may have changed, and would bend the rotation.
_SHOWN = 5


class Difference(NamedTuple):
    """A lemma that two corpora use differently."""

    word: str
    score: float
    """By how many standard deviations its cosine lies below those of equally frequent words."""
    cosine: float
    """Between its two vectors, once the models are aligned."""
    counts: tuple[int, int]
    related: tuple[list[str], list[str]]
    """Its related words in each model."""


class Alignment:
    """The rotation that best carries `other`'s vectors onto `wv`'s, over their shared lemmas.

    The models may differ in size and tokenizer, and either may be compressed.

    Parameters
    ----------
    wv, other : HanjaKeyedVectors or KeyedVectors
    min_count : int
        Compare only the lemmas that each corpus has this often.

    Attributes
    ----------
    words : list of str
        The shared lemmas.
    rotation : ndarray of shape (other.vector_size, wv.vector_size)
        ``other[word] @ rotation`` is comparable with `wv`'s vectors.
    """

    def __init__(self, wv: KeyedVectors, other: KeyedVectors, min_count: int = 20) -> None:
        self._models = [RelatedWords(wv), RelatedWords(other)]
        first, second = (_frequent_lemmas(model, min_count) for model in self._models)
        self.words = [lemma for lemma in first if lemma in second]
        if len(self.words) < _LEAST_SHARED:
            raise ValueError(
                f"the models share only {len(self.words)} words that each has seen {min_count} "
                "times, too few to align them; lower min_count or train on more text"
            )
        sides = [
            (model.lemmas, [groups[word] for word in self.words])
            for model, groups in zip(self._models, (first, second), strict=True)
        ]
        self._parts = [self._models[0].lemmas[first[word][0]].part for word in self.words]
        self._counts = np.array([lemmas.totals(keys, False) for lemmas, keys in sides], np.int64)
        target, source = (_centred(lemmas.pooled(keys)) for lemmas, keys in sides)
        anchors = np.argsort(-self._counts.min(axis=0), kind="stable")[:_MOST_ANCHORS]
        # With few words, a rotation in all dimensions could fit any change away.
        rank = max(len(anchors) // 8, 2)
        for _ in range(2):
            self.rotation = _rotation(source[anchors], target[anchors])
            narrow = _rotation(source[anchors], target[anchors], rank)
            within = target @ narrow.T @ narrow
            self._cosines = np.einsum("ij,ij->i", unit_rows(source @ narrow), unit_rows(within))
            stable = np.argsort(-self._cosines[anchors])[: int(len(anchors) * _STABLE_SHARE)]
            anchors = anchors[stable]

    def differences(self, topn: int = 20, pos: Parts = None) -> list[Difference]:
        """The shared lemmas whose use differs most, the most different first.

        By default these are nouns, verbs and adjectives: an adverb's contexts say little.
        """
        if operator.index(topn) < 0:
            raise ValueError(f"topn must not be negative, but is {topn}")
        parts = CONTENT_PARTS[:3] if pos is None else part_names(pos)
        scores = _shortfalls(self._cosines, self._counts.min(axis=0))
        order = [at for at in np.argsort(-scores, kind="stable") if self._parts[at] in parts]
        found = []
        for at in order[:topn]:
            word, (count, other_count) = self.words[at], self._counts[:, at].tolist()
            near, other_near = ([w for w, _ in m.related(word)[:_SHOWN]] for m in self._models)
            score, cosine = float(scores[at]), float(self._cosines[at])
            found.append(Difference(word, score, cosine, (count, other_count), (near, other_near)))
        return found


def _frequent_lemmas(model: RelatedWords, min_count: int) -> dict[str, list[int]]:
    groups = model.lemmas.groups(CONTENT_PARTS, _MOST_KEYS)
    counts = model.lemmas.totals(list(groups.values()), False) if groups else np.zeros(0)
    is_frequent = (counts >= min_count) | (not counts.any())  # Some vectors come without counts.
    return {lemma: groups[lemma] for lemma, kept in zip(groups, is_frequent, strict=True) if kept}


def _centred(vectors: Floats) -> Floats:
    return unit_rows(vectors - vectors.mean(axis=0))


def _rotation(source: Floats, target: Floats, rank: int | None = None) -> Floats:
    """Orthogonal Procrustes, within the `rank` directions on which the two agree most."""
    left, _, right = np.linalg.svd(source.T @ target, full_matrices=False)
    return left[:, :rank] @ right[:rank]


def usual_for_count(
    values: Floats,
    counts: NDArray,
    peers: int,
    chosen: Any = slice(None),
    summary: Callable = np.median,
) -> NDArray[np.float64]:
    """For each word, a summary of the values of the `chosen` `peers` of about its count."""
    order = np.arange(len(values))[chosen][np.argsort(counts[chosen], kind="stable")]
    bands = np.array_split(order, max(len(order) // peers, 1))
    logs = np.log(np.maximum(counts, 1))
    places = [np.median(logs[band]) for band in bands]
    return np.interp(logs, places, [summary(values[band]) for band in bands])


def _shortfalls(cosines: Floats, counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Rare words differ by chance, so each is measured against those of about its frequency."""
    peers = max(len(counts) // 20, 100)
    spread = np.maximum(usual_for_count(cosines, counts, peers, summary=_deviation), 0.02)
    return (usual_for_count(cosines, counts, peers) - cosines) / spread


def _deviation(values: Floats) -> float:
    """From the interquartile range, which the words that do differ leave as it is."""
    return float(np.ptp(np.quantile(values, [0.25, 0.75])) / 1.349)
