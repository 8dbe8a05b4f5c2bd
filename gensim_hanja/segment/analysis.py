"""What the attention looks at, and how much it matters."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gensim_hanja.evaluation.segmentation import word_spans
from gensim_hanja.neural.batching import batches_by_length
from gensim_hanja.segment._lattice import best_starts
from gensim_hanja.segment.decoding import BATCH_CELLS, BATCH_ROWS
from gensim_hanja.segment.features import gold_labels
from gensim_hanja.segment.graphemes import cut, graphemes
from gensim_hanja.segment.reading import Segmented, read_segmented
from gensim_hanja.segment.segmenter import Segmenter
from gensim_hanja.segment.vocabulary import slot_spans

GOLD_WEIGHT = 0.8
NO_SLOT = -1

#: Maps the model's weights, which slots hold a word, and each character's gold slot to weights.
Reweigh = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


class Attention(NamedTuple):
    """`weights[j, i]` is character `i`'s weight on the candidate word at `spans[j]`."""

    characters: list[str]
    spans: list[tuple[int, int]]
    weights: np.ndarray

    @property
    def words(self) -> list[str]:
        return ["".join(self.characters[start:stop]) for start, stop in self.spans]


class Group(NamedTuple):
    n_characters: int
    label_accuracy: float


class AttentionScores(NamedTuple):
    """Shares of all characters.

    `accuracy` counts those whose heaviest candidate is the gold word, and `ceiling` those whose
    gold word is a candidate at all. `by_attention` has the keys "right", "wrong" and "impossible".
    """

    accuracy: float
    ceiling: float
    label_accuracy: float
    by_attention: dict[str, Group]
    by_candidate_count: dict[int, Group]


def attention(segmenter: Segmenter, text: str) -> Attention:
    """The weight that each character of a sentence gives to each of its candidate words."""
    _require_attention(segmenter)
    characters, visible = graphemes("".join(text.split()))
    if not visible:
        raise ValueError("the sentence is empty")
    _, weights, is_candidate = _run(segmenter, [visible], lambda weights, _: weights)
    offsets = slot_spans(segmenter.settings.max_word_length)
    found = {
        ((i + offsets[slot][0], i + offsets[slot][1]), i): weights[i, 0, slot]
        for i, slot in np.argwhere(is_candidate[:, 0]).tolist()
    }
    spans = sorted({span for span, _ in found})
    row_of = {span: row for row, span in enumerate(spans)}
    matrix = np.zeros((len(spans), len(visible)), np.float32)
    for (span, i), weight in found.items():
        matrix[row_of[span], i] = weight
    return Attention(list(characters), spans, matrix)


def attention_scores(segmenter: Segmenter, gold: Segmented) -> AttentionScores:
    """How often attention picks the gold word, and the label accuracy when it does or not."""
    _require_attention(segmenter)
    outcomes = Counter(_outcomes(segmenter, gold, lambda weights, *_: weights))

    def grouped(field: int) -> dict:
        totals: Counter = Counter()
        correct: Counter = Counter()
        for outcome, count in outcomes.items():
            totals[outcome[field]] += count
            correct[outcome[field]] += count * outcome.is_label_right
        return {key: Group(totals[key], correct[key] / totals[key]) for key in sorted(totals)}

    def share(holds: Callable[[_Outcome], bool]) -> float:
        return sum(n for outcome, n in outcomes.items() if holds(outcome)) / outcomes.total()

    return AttentionScores(
        accuracy=share(lambda outcome: outcome.attention == "right"),
        ceiling=share(lambda outcome: outcome.attention != "impossible"),
        label_accuracy=share(lambda outcome: outcome.is_label_right),
        by_attention=grouped(_Outcome._fields.index("attention")),
        by_candidate_count=grouped(_Outcome._fields.index("n_candidates")),
    )


def gold_attention_accuracy(
    segmenter: Segmenter, gold: Segmented, probability: float, seed: int = 1
) -> float:
    """Label accuracy when attention is forced onto the gold word with this `probability`.

    Otherwise it is forced onto a random wrong candidate. The chosen word gets 0.8 and the others
    share the rest. A character whose gold word is no candidate keeps the model's weights.
    """
    _require_attention(segmenter)
    if not 0 <= probability <= 1:
        raise ValueError(f"probability must be from 0 to 1, not {probability}")
    rng = np.random.default_rng(seed)

    def force(weights: np.ndarray, is_candidate: np.ndarray, gold_slots: np.ndarray) -> np.ndarray:
        slots = np.arange(weights.shape[-1])
        is_gold = is_candidate & (slots == gold_slots[..., None])
        wrong_slots = np.where(is_candidate & ~is_gold, rng.random(weights.shape), -1).argmax(-1)
        chosen = np.where(rng.random(gold_slots.shape) < probability, gold_slots, wrong_slots)
        n_others = is_candidate.sum(-1, keepdims=True) - 1
        rest = is_candidate * (1 - GOLD_WEIGHT) / n_others.clip(min=1)
        forced = np.where(slots == chosen[..., None], GOLD_WEIGHT, rest)
        return np.where(is_gold.any(-1, keepdims=True) & (n_others > 0), forced, weights)

    return float(np.mean([outcome.is_label_right for outcome in _outcomes(segmenter, gold, force)]))


class _Outcome(NamedTuple):
    attention: str
    n_candidates: int
    is_label_right: bool


def _outcomes(segmenter: Segmenter, gold: Segmented, reweigh: Reweigh) -> Iterator[_Outcome]:
    """What happens at each character of `gold`."""
    sentences = [[graphemes(word)[1] for word in words] for words in read_segmented(gold)]
    lengths = [sum(map(len, words)) for words in sentences]
    for batch in batches_by_length(lengths, BATCH_ROWS, BATCH_CELLS):
        yield from _batch_outcomes(segmenter, [sentences[i] for i in batch], reweigh)


def _batch_outcomes(
    segmenter: Segmenter, sentences: list[list[str]], reweigh: Reweigh
) -> Iterator[_Outcome]:
    texts = ["".join(words) for words in sentences]
    slot_of = {span: s for s, span in enumerate(slot_spans(segmenter.settings.max_word_length))}
    gold_slots = np.full(segmenter.encode(texts).scripts.shape, NO_SLOT)
    for row, words in enumerate(sentences):
        for start, stop in word_spans(words):
            for i in range(start, stop):
                gold_slots[i, row] = slot_of.get((start - i, stop - i), NO_SLOT)
    scores, weights, is_candidate = _run(
        segmenter, texts, lambda weights, filled: reweigh(weights, filled, gold_slots)
    )
    for row, text in enumerate(texts):
        predicted = cut(text, best_starts(scores[: len(text), row], segmenter.transitions))
        labels = gold_labels([" ".join(predicted), " ".join(sentences[row])], len(text))
        for i, slot in enumerate(gold_slots[: len(text), row]):
            if slot == NO_SLOT or not is_candidate[i, row, slot]:
                verdict = "impossible"
            else:
                verdict = "right" if weights[i, row].argmax() == slot else "wrong"
            yield _Outcome(verdict, int(is_candidate[i, row].sum()), bool(np.equal(*labels[i])))


def _run(
    segmenter: Segmenter, texts: list[str], reweigh: Callable[[np.ndarray, np.ndarray], np.ndarray]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Label scores, the weights that were used, and which slots hold a word."""
    features = segmenter.encode(texts)
    is_candidate = (features.words > 0).cpu().numpy()
    used = []

    def replace(weights: Tensor) -> Tensor:
        used.append(reweigh(weights.cpu().numpy(), is_candidate))
        return torch.from_numpy(used[0]).to(weights)

    with torch.inference_mode():
        return segmenter.network(features, replace).cpu().numpy(), used[0], is_candidate


def _require_attention(segmenter: Segmenter) -> None:
    if not segmenter.settings.attends:
        raise ValueError(f"{segmenter.settings.variant.upper()} has no attention; use wavg or wcon")
