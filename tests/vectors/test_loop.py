import numpy as np
import pytest
from corpora import SENTENCES, SMALL, as_text, make_sentences, topic_gap
from reference import Reference

from gensim_hanja import HanjaFastText
from gensim_hanja.isa import AVAILABLE_ISAS
from gensim_hanja.training import caching, plan
from gensim_hanja.training.sampling import alias_table

MODES = {
    "sg-negative": {"sg": 1, "negative": 5},
    "sg-softmax": {"sg": 1, "hs": 1, "negative": 0},
    "cbow-negative": {"sg": 0, "negative": 13},
    "cbow-softmax": {"sg": 0, "hs": 1, "negative": 0},
}
CORPUS = [
    *SENTENCES[:14],
    ["ㅋㅋㅋㅋㅋㅋ", "하하하하", "BTS는"],
    ["혼자"],
    [],
    as_text(SENTENCES[14:19]).split(),
]


def random_model(**settings):
    model = HanjaFastText(
        **{"min_count": 1, "workers": 1, "sample": 0.005, "compute_loss": True} | settings
    )
    model.build_vocab(CORPUS)
    generator = np.random.default_rng(0)
    outputs = [getattr(model, name) for name in ("syn1", "syn1neg") if hasattr(model, name)]
    for array in (model.wv.vectors_vocab, model.wv.vectors_ngrams, *outputs):
        array[:] = generator.normal(size=array.shape) / array.shape[1] ** 0.25
    return model


def assert_agrees(model, isa=None, periods=None, shares=None, reuse=1):
    wv = model.wv
    if periods is None:
        periods, shares = np.ones(len(wv), int), np.ones(len(wv.vectors_ngrams))
    reference = Reference(model, periods, shares, reuse)
    sentences = [[wv.key_to_index[word] for word in sentence] for sentence in CORPUS]
    tokens = np.array([token for sentence in sentences for token in (*sentence, -1, -2)], np.int32)
    worker = plan.make_workers(model.wv.store, model._settings, len(tokens), isa)[0]
    before = wv.vectors.copy()
    worker.fill_cache()
    words, loss = worker.train(tokens, 0.05, 0.01, 7)
    worker.empty_cache()
    worker.flush()
    wv.adjust_vectors()

    assert words == reference.train(sentences, 0.05, 0.01, 7)
    assert loss == pytest.approx(reference.loss, rel=1e-3)
    assert np.abs(wv.vectors - before).max() > 0.01
    np.testing.assert_allclose(
        wv.vectors, [reference.compose(at) for at in range(len(wv))], atol=2e-4
    )
    if model.positional:
        np.testing.assert_allclose(model.position_weights, reference.positions, atol=1e-5)
        assert np.ptp(reference.positions) > 1e-4
    for name, expected in reference.outputs.items():
        np.testing.assert_allclose(getattr(model, name), expected, atol=2e-4)


@pytest.mark.parametrize("size", [1, 17, 48, 101])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("isa", AVAILABLE_ISAS)
def test_shared_rows_train_as_numpy_trains_unshared_ones(isa, mode, size):
    model = random_model(vector_size=size, **MODES[mode])
    assert len(model.wv.vectors_ngrams) < len(model.wv.store.table.rows) / 2
    assert_agrees(model, isa)


@pytest.mark.parametrize(
    "settings",
    [
        {"sg": 1, "window": 12, "shrink_windows": False, "sample": 0},
        {"sg": 1, "hs": 1, "negative": 2, "window": 1},
        {"sg": 0, "cbow_mean": 0},
        {"level_weights": (2, 0.1, 3)},
        {"max_n": 0},
        {"positional": False, "shrink_windows": True},
    ],
)
def test_other_settings_agree(settings):
    assert_agrees(random_model(vector_size=9, **settings))


def test_lock_factors_agree():
    model = random_model(vector_size=9)
    generator = np.random.default_rng(1)
    model.wv.vectors_vocab_lockf = generator.choice([0, 0.5, 1], len(model.wv))
    model.wv.vectors_ngrams_lockf = generator.choice([0, 0.5, 1], len(model.wv.vectors_ngrams))
    assert_agrees(model)


@pytest.mark.parametrize("mode", MODES)
def test_word_cache_and_row_copies_agree(mode, monkeypatch):
    model = random_model(vector_size=33, **MODES[mode] | {"workers": 2})
    periods = np.random.default_rng(2).integers(1, 4, len(model.wv)).astype(np.int32)
    monkeypatch.setattr(plan, "_LARGE_EPOCH", 0)
    monkeypatch.setattr(plan, "_WORDS_A_THREAD", 1)
    monkeypatch.setattr(plan, "_UPDATES_HELD", 6)
    monkeypatch.setattr(plan, "processors", lambda: 2)
    monkeypatch.setattr(plan, "cache_periods", lambda *_: periods)
    shares = np.random.default_rng(3).random(len(model.wv.vectors_ngrams), np.float32)
    monkeypatch.setattr(caching, "late_shares", lambda *_: shares)
    assert_agrees(model, None, periods, shares, plan.negative_reuse(model._settings))


@pytest.mark.parametrize("mode", MODES)
def test_many_threads_learn_the_topics(mode, monkeypatch):
    monkeypatch.setattr(plan, "_LARGE_EPOCH", 0)
    monkeypatch.setattr(plan, "_WORDS_A_THREAD", 1)
    monkeypatch.setattr(plan, "processors", lambda: 4)
    model = HanjaFastText(make_sentences(12_000), **SMALL | MODES[mode] | {"workers": 4})
    assert topic_gap(model.wv) > 0.5


def test_a_small_corpus_repeats_exactly_under_default_settings(monkeypatch):
    monkeypatch.setattr(plan, "processors", lambda: 4)
    corpus = make_sentences(5000)
    first, second = HanjaFastText(corpus), HanjaFastText(corpus, workers=1)
    np.testing.assert_array_equal(first.wv.vectors, second.wv.vectors)


@pytest.mark.parametrize("seed", range(20))
def test_alias_table_has_the_weights_as_its_distribution(seed):
    generator = np.random.default_rng(seed)
    weights = generator.integers(1, 2 + seed**2, generator.integers(1, 60)).astype(float) ** (
        seed % 4
    )
    thresholds, aliases = alias_table(weights).T
    kept = thresholds / (2**32 - 1)
    chances = (kept + np.bincount(aliases, 1 - kept, len(weights))) / len(weights)
    np.testing.assert_allclose(chances, weights / weights.sum(), atol=1e-8)
