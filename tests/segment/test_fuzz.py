"""The compiled trie and Viterbi against brute force, on seeded random input."""

import itertools
import random

import numpy as np
import pytest

from gensim_hanja._core.trie import Trie
from gensim_hanja.segment._lattice import best_starts, covering_words
from gensim_hanja.segment.vocabulary import Lexicon, code_points, padded_codes, slot_spans

# First and last offsets from the character, as published.
SLOTS = [(0, 0), (-1, 0), (0, 1), (-2, 0), (-1, 1), (0, 2), (-3, 0), (-2, 1), (-1, 2), (0, 3)]


def test_slots_are_in_the_published_order():
    assert [(start, stop - 1) for start, stop in slot_spans(4)] == SLOTS


@pytest.mark.parametrize("seed", range(30))
def test_candidates_are_the_covering_substrings(seed):
    rng = random.Random(seed)
    alphabet = "\0a가\U0010ffff\ud800"[: rng.randint(1, 5)]

    def text(longest):
        return "".join(rng.choices(alphabet, k=rng.randint(1, longest)))

    words = list(dict.fromkeys(text(6) for _ in range(rng.randint(0, 300))))
    if seed % 2:
        words.sort()
    texts, max_length = [text(25) for _ in range(4)], rng.randint(0, 6)
    found = Lexicon(words, max_length).covering(padded_codes(texts))
    number = {word: i for i, word in enumerate(words, 1)}
    expected = np.zeros_like(found)
    for row, line in enumerate(texts):
        for i, (slot, (start, stop)) in itertools.product(
            range(len(line)), enumerate(slot_spans(max_length))
        ):
            if i + start >= 0 and i + stop <= len(line):
                expected[i, row, slot] = number.get(line[i + start : i + stop], 0)
    np.testing.assert_array_equal(found, expected)


def test_trie_survives_arbitrary_numbers():
    rng = np.random.default_rng(0)
    values = np.array([0, 10, 10, 11, 1 << 21, 2**32 - 1], np.uint32)
    for _ in range(300):
        words = rng.choice(values, rng.integers(0, 60))
        lengths = np.diff(np.flatnonzero(words == 10), prepend=0, append=len(words))
        found = covering_words(Trie(words, lengths), rng.choice(values, (rng.integers(0, 9), 2)), 5)
        assert found.max(initial=0) <= len(lengths)


@pytest.mark.parametrize("seed", range(60))
def test_viterbi_finds_the_best_allowed_segmentation(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 9))
    scores = rng.normal(size=(n, 4)).astype(np.float32)
    transitions = rng.normal(size=(4, 4)).astype(np.float32)
    bias = rng.choice(np.array([0, 0, 0.7, -1.3, np.inf, -np.inf], np.float32), n)

    def total(is_start):
        if any(np.isinf(bias[i]) and is_start[i] != (bias[i] > 0) for i in range(1, n)):
            return -np.inf
        label_of = {(1, 0): 0, (0, 0): 1, (0, 1): 2, (1, 1): 3}
        labels = [label_of[pair] for pair in itertools.pairwise([*is_start, 1])]
        soft = sum(bias[i] for i in range(1, n) if is_start[i] and np.isfinite(bias[i]))
        return scores[range(n), labels].sum() + transitions[labels[:-1], labels[1:]].sum() + soft

    best = max(((1, *rest) for rest in itertools.product((0, 1), repeat=n - 1)), key=total)
    assert best_starts(scores, transitions, bias) == np.flatnonzero(best).tolist()


def test_viterbi_gives_ordered_starts_whatever_the_scores():
    rng = np.random.default_rng(0)
    values = np.array([np.nan, np.inf, -np.inf, 0, 1e38], np.float32)
    for _ in range(200):
        starts = best_starts(rng.choice(values, (7, 4)), rng.choice(values, (4, 4)))
        assert starts[0] == 0 and starts == sorted(set(starts)) and starts[-1] < 7


def test_wrong_shapes_are_refused():
    scores, transitions = np.zeros((3, 4), np.float32), np.zeros((4, 4), np.float32)
    with pytest.raises(ValueError, match="time, 4"):
        best_starts(scores[:, :3], transitions)
    with pytest.raises(ValueError, match="2 entries"):
        best_starts(scores, transitions, np.zeros(2, np.float32))
    with pytest.raises(ValueError, match="max_length"):
        covering_words(Trie(code_points("a"), [1]), padded_codes(["a"]), -1)
    with pytest.raises(ValueError, match="their lengths"):
        Trie(code_points("a"), [2])
