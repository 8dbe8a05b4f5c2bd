"""Score an encoder on the development sets."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.stats import spearmanr

from gensim_hanja._core.rows import Floats
from tools.encoder.material import Development

Encode = Callable[[Sequence[str]], Floats]


def scores(encode: Encode, development: Development) -> dict[str, float]:
    """Spearman, nDCG@10, and accuracy from 1,000 labels, all times 100."""
    found = {}
    for name, pairs in development.similarity.items():
        firsts, seconds, gold = zip(*pairs, strict=True)
        found[name] = spearmanr((encode(firsts) * encode(seconds)).sum(axis=1), gold).statistic
    for name, task in development.retrieval.items():
        found[name] = ndcg(encode(task.queries) @ encode(task.texts).T, task.answers)
    for name, examples in development.labelling.items():
        texts, labels = zip(*examples[:4000], strict=True)
        found[name] = _ridge_accuracy(encode(texts), np.unique(labels, return_inverse=True)[1])
    return {name: round(100 * float(score), 1) for name, score in found.items()}


def ndcg(similarities: Floats, answers: Sequence[int]) -> float:
    right = similarities[np.arange(len(answers)), answers]
    ranks = (similarities >= right[:, None]).sum(axis=1)
    return np.where(ranks <= 10, 1 / np.log2(1 + ranks), 0).mean()


def _ridge_accuracy(vectors: Floats, labels: np.ndarray) -> float:
    known = min(1000, len(labels) // 2)
    vectors = vectors - vectors[:known].mean(axis=0)
    seen, targets = vectors[:known], np.eye(labels.max() + 1)[labels[:known]]
    weights = np.linalg.solve(seen.T @ seen + 2 * np.eye(seen.shape[1]), seen.T @ targets)
    return ((vectors[known:] @ weights + targets.mean(axis=0)).argmax(1) == labels[known:]).mean()
