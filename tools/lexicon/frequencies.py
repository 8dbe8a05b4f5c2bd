"""Let running text correct the estimates of how frequent each sense is."""

from collections import defaultdict

import numpy as np

from gensim_hanja.hanja.context import ContextModel
from tools.lexicon.context import scored
from tools.lexicon.cues import shares
from tools.lexicon.entries import EntryCounts
from tools.lexicon.homographs import Homographs
from tools.lexicon.observations import ranks
from tools.lexicon.senses import Dense

_OCCURRENCES = 250  # Of each homograph.
_PRIOR_OCCURRENCES = 12  # How firmly the lexicon's own estimate holds.
_ROUNDS = 6


def frequency_factors(
    model: ContextModel, dense: Dense, corpus: np.ndarray, homographs: Homographs
) -> np.ndarray:
    """What to multiply each sense's count by so that it matches the corpus (EM)."""
    corpus = corpus[ranks(homographs.groups[corpus["entry"]]) < _OCCURRENCES]
    rows, senses, scores, priors = map(
        np.concatenate, zip(*scored(model, dense, corpus), strict=True)
    )
    is_first = np.diff(rows, prepend=-1) > 0
    groups = homographs.groups[corpus["entry"][rows]]
    held = _PRIOR_OCCURRENCES / np.bincount(groups[is_first])[groups]

    def by_sense(weights: np.ndarray) -> np.ndarray:
        return np.bincount(senses, weights, homographs.count) + 1e-9

    shifts, kept = np.zeros(homographs.count), held * shares(priors, is_first)
    for _ in range(_ROUNDS):
        found = shares(scores + priors + shifts[senses], is_first) + kept
        expected = shares(priors + shifts[senses], is_first) * (1 + held)
        shifts += np.log(by_sense(found) / by_sense(expected))
    # The contexts' models are rough, so the corpus only gets to nudge.
    return np.exp(np.clip(0.4 * shifts, -1, 1))


def reweighted(counts: EntryCounts, factors: dict[tuple[str, str], float]) -> EntryCounts:
    """The counts, shared anew among the readings of each surface in each class."""
    scaled = {key: count * factors.get(key[:2], 1.0) for key, count in counts.items()}
    before: dict[tuple[str, int], float] = defaultdict(float)
    after: dict[tuple[str, int], float] = defaultdict(float)
    for key, count in counts.items():
        before[key[::2]] += count
        after[key[::2]] += scaled[key]
    return {key: count * before[key[::2]] / after[key[::2]] for key, count in scaled.items()}
