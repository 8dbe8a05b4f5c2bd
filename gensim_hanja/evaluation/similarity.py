"""How well cosines agree with people's scores, for words and for sentences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray
from scipy.stats import rankdata

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.evaluation.datasets import ScoredPair, read_pairs
from gensim_hanja.formats.persistence import PATH_TYPES
from gensim_hanja.keyedvectors import vectors_of
from gensim_hanja.text.corpus import split_prose

_RESAMPLES = 1000


class Correlation(NamedTuple):
    """The intervals are 95% bootstrap intervals over the pairs."""

    pearson: float
    spearman: float
    pearson_interval: tuple[float, float]
    spearman_interval: tuple[float, float]
    pairs: int
    coverage: float
    """The share of pairs whose words are all in the vocabulary."""


def evaluate_similarity(
    wv: KeyedVectors, pairs: FilePath | Sequence[ScoredPair], encoding: str = "utf-8"
) -> Correlation:
    """Score all word pairs. A word without a vector has a cosine of 0."""
    pairs = read_pairs(pairs, encoding) if isinstance(pairs, PATH_TYPES) else pairs
    first, second, scores = zip(*pairs, strict=True)
    known = [wv.has_index_for(a) and wv.has_index_for(b) for a, b, _ in pairs]
    return _correlate(vectors_of(wv, first), vectors_of(wv, second), scores, known)


def evaluate_sentences(
    wv: KeyedVectors,
    pairs: FilePath | Sequence[ScoredPair],
    encoding: str = "utf-8",
    tokenizer: Callable[[str], list[str]] = split_prose,
) -> Correlation:
    """Score sentence pairs, by `sentence_vectors` or, where `wv` has none, the words' mean."""
    pairs = read_pairs(pairs, encoding) if isinstance(pairs, PATH_TYPES) else pairs
    first, second = [tokenizer(a) for a, _, _ in pairs], [tokenizer(b) for _, b, _ in pairs]

    def embed(sentences: list[list[str]]) -> Floats:
        if hasattr(wv, "sentence_vectors"):
            return wv.sentence_vectors(sentences)
        return np.array([unit_rows(vectors_of(wv, words)).sum(axis=0) for words in sentences])

    known = [all(map(wv.has_index_for, a + b)) for a, b in zip(first, second, strict=True)]
    return _correlate(embed(first), embed(second), [pair[2] for pair in pairs], known)


def _correlate(
    first: Floats, second: Floats, scores: Sequence[float], known: list[bool]
) -> Correlation:
    if len(set(scores)) < 2:
        raise ValueError("a correlation needs at least two pairs with different scores")
    cosines = np.einsum("ij,ij->i", unit_rows(first), unit_rows(second)).astype(np.float64)
    gold, generator = np.array(scores), np.random.default_rng(0)
    samples = (generator.integers(len(gold), size=len(gold)) for _ in range(_RESAMPLES))
    resampled = [_coefficients(cosines[sample], gold[sample]) for sample in samples]
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()
    pearson, spearman = _coefficients(cosines, gold)
    return Correlation(
        pearson, spearman, (low[0], high[0]), (low[1], high[1]), len(gold), float(np.mean(known))
    )


def _coefficients(x: NDArray, y: NDArray) -> tuple[float, float]:
    """Pearson's and Spearman's; 0 where one side is constant."""
    if not np.ptp(x) or not np.ptp(y):
        return 0.0, 0.0
    return float(np.corrcoef(x, y)[0, 1]), float(np.corrcoef(rankdata(x), rankdata(y))[0, 1])
