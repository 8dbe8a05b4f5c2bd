"""A large model keeps its rows in float16, and users see float32."""

import copy

import numpy as np
import pytest
from corpora import SENTENCES, SMALL, make_sentences, topic_gap, train_on
from gensim.models.callbacks import CallbackAny2Vec

from gensim_hanja import HanjaFastText
from gensim_hanja._core.rows import widened
from gensim_hanja._core.stored import as_floats, randomise
from gensim_hanja.isa import AVAILABLE_ISAS
from gensim_hanja.training import plan

pytestmark = pytest.mark.usefixtures("narrow_rows")


def wide_twin(model):
    twin = copy.deepcopy(model)
    assert twin.wv.vectors_vocab.dtype == twin.syn1neg.dtype == np.float32
    return twin


def train_with(isa, model, alpha):
    tokens = [at for words in SENTENCES for at in (*map(model.wv.get_index, words), -2)]
    worker = plan.make_workers(model.wv.store, model._settings, len(tokens), isa)[0]
    worker.train(np.array(tokens, np.int32), alpha, alpha, 3)
    worker.flush()


@pytest.mark.parametrize("size", [1, 3, 16, 37, 128])
def test_every_finite_half_is_read_as_numpy_reads_it(size):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    matrix = np.resize(halves[np.isfinite(halves)], (-(-len(halves) // size), size))
    np.testing.assert_array_equal(as_floats(matrix), matrix.astype(np.float32))
    np.testing.assert_array_equal(widened(matrix[::2]), matrix[::2].astype(np.float32))


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_rows_start_uniform_as_gensims_do(dtype):
    matrix = np.zeros((2000, 25), dtype)
    randomise(matrix, 1)
    counts, _ = np.histogram(matrix.astype(float), 10, (-1 / 25, 1 / 25))
    assert counts.sum() == matrix.size
    np.testing.assert_allclose(counts, matrix.size / 10, rtol=0.05)
    assert np.abs(np.corrcoef(matrix.T) - np.eye(25)).max() < 0.1


@pytest.mark.parametrize("sg", [0, 1])
@pytest.mark.parametrize("isa", AVAILABLE_ISAS)
def test_steps_too_small_for_a_half_still_add_up(isa, sg):
    """Rounding to the nearest would lose them all, and cutting off would shrink the rows."""
    narrow = HanjaFastText(SENTENCES, **SMALL | {"sg": sg})
    wide, start = wide_twin(narrow), as_floats(narrow.wv.store.own)
    for model in (narrow, wide):
        train_with(isa, model, alpha=2e-5)
    moved, expected = (as_floats(model.wv.store.own) - start for model in (narrow, wide))
    assert np.median(np.abs(expected) / np.spacing(start.astype(np.float16)).astype(float)) < 2
    assert np.vdot(moved, expected) / np.vdot(expected, expected) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("isa", AVAILABLE_ISAS)
def test_a_rate_of_zero_changes_no_bit(isa):
    model = HanjaFastText(SENTENCES, **SMALL)
    store = model.wv.store
    store.own[:3] = [[1e-7], [-3e-5], [-60_000]]
    before = copy.deepcopy([store.own, store.ngrams, store.outputs.syn1neg])
    train_with(isa, model, alpha=0)
    np.testing.assert_equal([store.own, store.ngrams, store.outputs.syn1neg], before)


@pytest.mark.parametrize("settings", [{}, {"sg": 1}, {"hs": 1, "negative": 0}])
def test_they_learn_the_topics_with_every_saving_on(settings, monkeypatch):
    monkeypatch.setattr(plan, "_LARGE_EPOCH", 0)
    monkeypatch.setattr(plan, "_WORDS_A_THREAD", 1)
    monkeypatch.setattr(plan, "processors", lambda: 2)
    model = HanjaFastText(make_sentences(12_000), **SMALL | settings | {"workers": 2})
    assert model.wv.store.ngrams.dtype == np.float16
    assert topic_gap(model.wv) > 0.5


def test_queries_agree_with_float32_rows_and_leave_them_narrow(tmp_path):
    model = HanjaFastText(SENTENCES * 28, hs=1, **SMALL | {"epochs": 1})
    wide, words = wide_twin(model), ["학교", "학교형", "經濟人", "zzz"]
    model.save(tmp_path / "model")
    for narrow in (model, HanjaFastText.load(tmp_path / "model", mmap="r")):
        for ask in (
            lambda m: m.wv[words],
            lambda m: m.wv["학교형"],
            lambda m: m.wv.compress()[words],
            lambda m: m.wv.sentence_vectors([words]),
            lambda m: m.score(SENTENCES[:3]),
            lambda m: [chance for _, chance in m.predict_output_word(words)],
            lambda m: [part.share for part in m.wv.explain("학교형")],
        ):
            assert np.asarray(ask(narrow)).itemsize >= 4
            np.testing.assert_allclose(ask(narrow), ask(wide), rtol=1e-4, atol=1e-5)
        assert narrow.wv.store.ngrams.dtype == narrow.wv.store.outputs.syn1.dtype == np.float16
    assert not narrow.wv.vectors_ngrams.flags.writeable


def test_an_update_moves_no_vector_and_leaves_them_narrow():
    model = HanjaFastText(SENTENCES * 28, **SMALL | {"epochs": 1})
    words = ["학교", "학교장님", "교육청의", "뷁쉙이"]
    before = model.wv[words]
    model.build_vocab([["학교장", "교육청", "뷁쉙"]] * 9, update=True)
    np.testing.assert_allclose(model.wv[words], before, atol=1e-5)
    assert model.wv.store.ngrams.dtype == np.float16


def test_lent_rows_are_the_models_own_from_then_on():
    model = HanjaFastText(SENTENCES, **SMALL)
    before = model.wv["학교형"]
    ngrams, outputs = model.wv.vectors_ngrams, model.syn1neg
    ngrams *= 2
    np.testing.assert_allclose(model.wv["학교형"], 2 * before, rtol=1e-5)
    old = outputs.copy()
    train_on(model, SENTENCES)
    assert model.syn1neg is outputs and model.wv.vectors_ngrams is ngrams
    assert (outputs != old).any()


def test_looking_at_the_rows_during_an_epoch_loses_no_training():
    class Look(CallbackAny2Vec):
        def on_progress(self, model, *_):
            seen.extend([model.wv.vectors_ngrams, model.wv.vectors_vocab, model.syn1neg])

    seen, corpus = [], SENTENCES * 20
    watched = HanjaFastText(corpus, callbacks=[Look()], **SMALL)
    assert len(seen) > 12
    assert all(rows.dtype == np.float32 and not rows.flags.writeable for rows in seen)
    np.testing.assert_array_equal(watched.wv.vectors, HanjaFastText(corpus, **SMALL).wv.vectors)


def test_divergence_is_noticed():
    with pytest.raises(FloatingPointError, match="diverged"):
        HanjaFastText(SENTENCES, **SMALL | {"sg": 1, "alpha": 5})
