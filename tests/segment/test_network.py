import itertools

import numpy as np
import pytest
import torch
from scipy.special import logsumexp, softmax

from gensim_hanja.segment.crf import negative_log_likelihood
from gensim_hanja.segment.features import encode, gold_labels
from gensim_hanja.segment.network import Network
from gensim_hanja.segment.settings import VARIANTS, Settings
from gensim_hanja.segment.vocabulary import Lexicon, Vocabulary

WORDS = ["日本", "本", "本人", "日本人", "人"]
VOCABULARY = Vocabulary(Lexicon(["日", "本", "人", "日本"], 2), Lexicon(WORDS, 4))
CPU = torch.device("cpu")


def small_network(variant):
    torch.manual_seed(0)
    settings = Settings(variant, character_size=5, hidden_size=3, layers=2, word_size=4)
    return Network(settings, VOCABULARY).eval().requires_grad_(False)


def test_crf_loss_sums_over_every_label_sequence():
    rng = np.random.default_rng(0)
    lengths = [6, 5, 4, 3, 2, 1]
    scores, transitions = 3 * rng.normal(size=(7, 6, 4)), rng.normal(size=(4, 4))
    labels = rng.integers(4, size=(7, 6))

    def total(row, path):
        return scores[range(len(path)), row, path].sum() + sum(
            transitions[pair] for pair in itertools.pairwise(path)
        )

    expected = [
        logsumexp([total(row, path) for path in itertools.product(range(4), repeat=length)])
        - total(row, labels[:length, row])
        for row, length in enumerate(lengths)
    ]
    found = negative_log_likelihood(*map(torch.tensor, (scores, transitions, labels, lengths)))
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def test_labels():
    labels = gold_labels(["彼 は 日本人", "学校"], 6)
    assert ["BIES"[label] for label in labels[:5, 0]] == list("SSBIE")
    assert ["BIES"[label] for label in labels[:2, 1]] == list("BE")


@pytest.mark.parametrize("variant", ["avg", "con", "wavg", "wcon"])
def test_summary_follows_the_papers_equations(variant):
    network, text = small_network(variant), "は日本人"
    states = torch.randn(len(text), 1, 6)
    found = network.summarise(states, encode([text], VOCABULARY, CPU).words)[:, 0].numpy()
    table = network.words.weight.numpy()
    for i in range(len(text)):
        vectors = {
            (end - start + 1) * (end - start) // 2 + end - i: table[WORDS.index(word) + 1]
            for start in range(i + 1)
            for end in range(i, len(text))
            if (word := text[start : end + 1]) in WORDS
        }
        weights = np.full(len(vectors), 1 / max(1, len(vectors)) if variant == "avg" else 1.0)
        if variant.startswith("w") and vectors:
            bilinear = states[i, 0].numpy() @ network.query.weight.numpy().T
            weights = softmax([bilinear @ vector for vector in vectors.values()])
        slots = np.zeros((10, 4))
        for weight, (slot, vector) in zip(weights, vectors.items(), strict=True):
            slots[slot] = weight * vector
        expected = slots.ravel() if variant.endswith("con") else slots.sum(0)
        np.testing.assert_allclose(found[i], expected, atol=1e-6)


def test_word_dropout_zeroes_whole_summaries_without_rescaling():
    network, words = small_network("wcon"), encode(["日本人" * 100], VOCABULARY, CPU).words
    states = torch.randn(len(words), 1, 6)
    whole = network.summarise(states, words)[:, 0]
    dropped = network.train().summarise(states, words)[:, 0]
    is_zero = ~dropped.any(1)
    assert torch.equal(dropped[~is_zero], whole[~is_zero])
    assert is_zero.float().mean() == pytest.approx(network.settings.word_dropout, abs=0.08)


@pytest.mark.parametrize("variant", VARIANTS)
def test_scores_do_not_depend_on_the_batch(variant):
    network = small_network(variant)
    alone = network(encode(["日本人"], VOCABULARY, CPU))[:3, 0]
    together = network(encode(["本人は日本の人だった", "日本人"], VOCABULARY, CPU))[:3, 1]
    np.testing.assert_allclose(alone, together, atol=1e-6)


def test_paper_preset_has_the_published_sizes():
    with torch.device("meta"):
        network = Network(Settings.from_preset("paper"), VOCABULARY)
    sizes = [(lstm.input_size, lstm.hidden_size) for lstm in network.encoder.forwards]
    assert sizes == [(300, 600), (1200, 600)]
    assert network.query.weight.shape == (300, 1200)
    assert network.mixer.forwards[0].input_size == 1200 + 3000


@pytest.mark.parametrize(
    "change",
    [
        {"variant": "best"},
        {"epochs": 0},
        {"hidden_size": 1.5},
        {"dropout": 1},
        {"learning_rate": float("nan")},
        {"max_word_length": 99},
        {"bigrams": "no"},
    ],
)
def test_bad_settings_are_named(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Settings(**change)
