"""Word precision, recall and F1 of a segmentation."""

from collections.abc import Container, Iterable, Sequence
from itertools import accumulate, pairwise, zip_longest
from typing import NamedTuple


class SegmentationScores(NamedTuple):
    """Shares from 0 to 1. `oov_recall` is None when no gold word is known to be unseen."""

    precision: float
    recall: float
    f1: float
    oov_recall: float | None
    n_words: int
    n_oov_words: int


def word_spans(words: Iterable[str]) -> list[tuple[int, int]]:
    """Where each word starts and stops in the words' concatenation."""
    return list(pairwise(accumulate(map(len, words), initial=0)))


def score_segmentation(
    gold: Iterable[Sequence[str]],
    predicted: Iterable[Sequence[str]],
    known_words: Container[str] | None = None,
) -> SegmentationScores:
    """Score sentences of words over the whole corpus; a word is right if both its ends are.

    Parameters
    ----------
    known_words : container of str, optional
        Usually the training words. OOV recall is the recall of the gold words outside it.
    """
    n_gold = n_predicted = n_correct = n_oov = n_oov_correct = 0
    for number, (expected, found) in enumerate(zip_longest(gold, predicted), 1):
        if expected is None or found is None:
            short = "gold" if expected is None else "predicted"
            raise ValueError(f"the {short} sentences end early, after {number - 1}")
        if isinstance(expected, str) or isinstance(found, str):
            raise TypeError('a sentence must be a list of words, such as ["학교", "에"]')
        if "".join(expected) != "".join(found):
            raise ValueError(f"sentence {number}: the gold and predicted words spell other texts")
        found_spans = set(word_spans(found))
        n_gold += len(expected)
        n_predicted += len(found)
        for word, span in zip(expected, word_spans(expected), strict=True):
            n_correct += span in found_spans
            if known_words is not None and word not in known_words:
                n_oov += 1
                n_oov_correct += span in found_spans
    if not n_gold:
        raise ValueError("there are no words to score")
    return SegmentationScores(
        precision=n_correct / n_predicted,
        recall=n_correct / n_gold,
        f1=2 * n_correct / (n_gold + n_predicted),
        oov_recall=n_oov_correct / n_oov if n_oov else None,
        n_words=n_gold,
        n_oov_words=n_oov,
    )
