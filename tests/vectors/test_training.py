import copy
import inspect
import os
import signal
import threading
import tracemalloc

import numpy as np
import pytest
from corpora import SENTENCES, SMALL, TOPICS, as_text, make_sentences, topic_gap, train_on
from gensim.models import FastText, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from gensim_hanja import HanjaFastText, HanjaKeyedVectors
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.vectors import lookup

NEW = [["학교장", "교육청", "학교", "경제학"], ["학교장", "투자자", "경제학"]] * 20


def test_the_constructor_keeps_gensims_parameters_in_order():
    ours, stock = (inspect.signature(cls).parameters for cls in (HanjaFastText, FastText))
    assert [name for name, p in ours.items() if p.kind is p.POSITIONAL_OR_KEYWORD] == list(stock)
    for name in ("vector_size", "window", "min_count", "epochs"):
        assert ours[name].default == stock[name].default
    with pytest.raises(NotImplementedError):
        HanjaFastText(word_ngrams=2)


def test_training_finds_the_topics_for_known_and_unknown_words(model):
    assert topic_gap(model.wv) > 0.3
    assert model.wv.most_similar("경제적인")[0][0][:2] in TOPICS[1]
    assert model.wv.similarity("學校", "학생") > model.wv.similarity("學校", "은행") + 0.2


class Recorder(CallbackAny2Vec):
    def __init__(self):
        self.events, self.losses = [], []

    def on_train_begin(self, model):
        self.events.append("begin")

    def on_epoch_begin(self, model):
        self.before = model.wv.get_vector("학교", norm=True)

    def on_epoch_end(self, model):
        now = model.wv.get_vector("학교", norm=True)
        assert np.linalg.norm(now) == pytest.approx(1, abs=1e-5)
        assert not np.allclose(now, self.before)
        self.events.append("epoch")
        self.losses.append(model.get_latest_training_loss())

    def on_train_end(self, model):
        self.events.append("end")


@pytest.mark.parametrize("mode", [{"sg": 0}, {"sg": 1}, {"hs": 1, "negative": 0}])
def test_callbacks_see_fresh_vectors_and_a_falling_loss(mode):
    recorder = Recorder()
    model = HanjaFastText(
        SENTENCES, callbacks=[recorder], compute_loss=True, **SMALL | mode | {"epochs": 3}
    )
    first, _, last = np.diff([0, *recorder.losses])
    assert 0 < last < first
    train_on(model, SENTENCES)  # Uses only the callbacks passed to it.
    assert recorder.events == ["begin", "epoch", "epoch", "epoch", "end"]


@pytest.mark.parametrize("extra", [NEW, SENTENCES[:3]], ids=["new-words", "none"])
def test_an_update_keeps_old_vectors_exactly(model, extra, tmp_path):
    model.save(tmp_path / "m")
    model = HanjaFastText.load(tmp_path / "m")
    words, before = list(model.wv.index_to_key), model.wv.vectors.copy()
    model.build_vocab(extra, update=True)
    np.testing.assert_array_equal(model.wv[words], before)
    model.wv.adjust_vectors()  # Groups were split, so the rows must still give those vectors.
    np.testing.assert_allclose(model.wv[words], before, atol=1e-5)
    train_on(model, extra)
    assert topic_gap(model.wv) > 0.3
    assert ("학교장" in model.wv.key_to_index) == (extra is NEW)


def test_an_update_splits_rows_as_a_fresh_build_would():
    grown, fresh = HanjaFastText(SENTENCES, hs=1, **SMALL), HanjaFastText(**SMALL)
    grown.build_vocab(NEW, update=True)
    fresh.build_vocab(SENTENCES + NEW)
    pairs = {
        pair
        for word in fresh.wv.index_to_key
        for pair in zip(
            *(m.wv.buckets_word[m.wv.get_index(word)] for m in (grown, fresh)), strict=True
        )
    }
    assert len(pairs) == len(grown.wv.vectors_ngrams) == len(fresh.wv.vectors_ngrams)
    assert train_on(grown, NEW) == (140, 140)


def test_locked_rows_keep_their_vectors(model):
    wv = model.wv
    words, before, unknown = list(wv.index_to_key), wv.vectors.copy(), wv["학교형"]
    wv.vectors_vocab_lockf = np.zeros(len(wv), np.float32)
    wv.vectors_ngrams_lockf = np.zeros(len(wv.vectors_ngrams), np.float32)
    model.build_vocab(NEW, update=True)
    new = wv["학교장"]
    train_on(model, NEW, epochs=3)
    np.testing.assert_allclose(wv[words], before, atol=1e-5)
    np.testing.assert_allclose(wv["학교형"], unknown, atol=1e-5)
    assert np.abs(wv["학교장"] - new).max() > 1e-3
    wv.vectors_ngrams_lockf = np.array([0, 1], np.float32)
    with pytest.raises(ValueError, match="vectors_ngrams_lockf needs 1 factor"):
        train_on(model, NEW)


def test_postprocessing_does_not_change_what_training_goes_on_from():
    corpus = make_sentences(12_000)
    plain, processed = (HanjaFastText(corpus, postprocess=flag, **SMALL) for flag in (False, True))
    assert (
        np.abs(processed.wv.vectors.mean(axis=0)).max()
        < 1e-4
        < np.abs(plain.wv.vectors.mean(axis=0)).max()
    )
    for model in (plain, processed):
        train_on(model, SENTENCES[:40])
    words = [*plain.wv.index_to_key, "학교형"]
    np.testing.assert_allclose(
        lookup.vectors_of(processed.wv.store, words, raw=True), plain.wv[words], atol=2e-4
    )


def test_supplied_vectors_round_trip_and_start_further_training(model, tmp_path):
    wv, given = model.wv, np.random.default_rng(0).normal(size=(3, 20)).astype(np.float32)
    wv.add_vectors(["새말", "학교"], given[:2], replace=True)
    with pytest.warns(UserWarning):
        wv.add_vector("또새말", given[2])
    model.save(tmp_path / "m")
    model = HanjaFastText.load(tmp_path / "m")
    np.testing.assert_array_equal(model.wv[["새말", "학교", "또새말"]], given)
    model.wv.adjust_vectors()
    np.testing.assert_allclose(model.wv[["새말", "학교", "또새말"]], given, atol=1e-5)
    assert len(model.wv.vectors_vocab) == len(model.wv)
    assert train_on(model, [["새말", "학교", "또새말"]]) == (3, 3)


def test_errors_from_the_corpus_reach_the_caller(model):
    def broken():
        yield from SENTENCES * 50
        raise ZeroDivisionError

    threads = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        model.train(broken(), total_examples=10**6, epochs=1)
    assert threading.active_count() == threads


def test_ctrl_c_stops_an_endless_job_and_leaves_a_model(model, tmp_path):
    model.window, model.negative, model.sg, model.alpha = 2000, 500, 1, 1e-6  # Hours in one job.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:  # As in a shell's background job.
        signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        train_on(model, [as_text(SENTENCES).split() * 100])
    model.save(tmp_path / "m")
    assert topic_gap(HanjaFastText.load(tmp_path / "m").wv) > 0.1


@pytest.mark.parametrize("alpha", [30, 1e6])
@pytest.mark.parametrize("sg", [0, 1])
def test_divergence_raises(alpha, sg):
    with pytest.raises(FloatingPointError, match="diverged"):
        HanjaFastText(SENTENCES, alpha=alpha, sg=sg, **SMALL)


@pytest.mark.parametrize(
    "corpus", [[["ㅋ" * 900, "0" * 500, "학교"] * 30] * 50, [["하나"] * 500] * 20]
)
@pytest.mark.parametrize("mode", [{}, {"sg": 1}, {"hs": 1, "negative": 0}])
def test_repetitive_text_trains_under_the_defaults(corpus, mode):
    assert np.abs(HanjaFastText(corpus, **SMALL | mode).wv.vectors).max() < 100


def test_unusable_arrays_are_refused_before_training(model, tmp_path):
    model.save(tmp_path / "m")
    with pytest.raises(ValueError, match="read-only"):
        train_on(HanjaFastText.load(tmp_path / "m", mmap="r"), SENTENCES)
    copied = HanjaFastText.load(tmp_path / "m", mmap="c")
    for trained in (copied, model):
        train_on(trained, SENTENCES)
    np.testing.assert_array_equal(copied.wv.vectors, model.wv.vectors)
    model.syn1neg = np.asfortranarray(model.syn1neg)
    train_on(model, SENTENCES)
    model.syn1neg = model.syn1neg.astype(float)
    with pytest.raises(ValueError, match="syn1neg must be float32"):
        train_on(model, SENTENCES)
    copied.wv.vectors_ngrams = copied.wv.vectors_ngrams[:5]
    with pytest.raises(ValueError, match="vectors_ngrams must have"):
        train_on(copied, SENTENCES)


@pytest.mark.parametrize(
    "setting", [{"window": 0}, {"negative": -1}, {"workers": 0}, {"epochs": 0}, {"alpha": np.nan}]
)
def test_bad_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        HanjaFastText(SENTENCES, **setting)


def test_reset_from_borrows_a_vocabulary(model):
    other = HanjaFastText(**SMALL)
    other.reset_from(model)
    assert isinstance(other.wv, HanjaKeyedVectors)
    assert other.wv.index_to_key == model.wv.index_to_key
    train_on(other, SENTENCES, epochs=3)
    assert topic_gap(other.wv) > 0.3


def test_predict_output_word_composes_unknown_context(model):
    assert model.predict_output_word(["경제학자", "은행들"], 1)[0][0][:2] in TOPICS[1]
    assert model.predict_output_word(["zzz"]) is None


@pytest.mark.parametrize("sg", [0, 1])
def test_score_is_gensims(sg):
    model = HanjaFastText(SENTENCES, sg=sg, hs=1, negative=0, **SMALL)
    stock = Word2Vec(SENTENCES, sg=sg, hs=1, negative=0, **SMALL)
    stock.wv.vectors, stock.syn1 = model.wv.vectors.copy(), model.syn1.copy()
    # gensim reads its logarithms from a coarse table.
    np.testing.assert_allclose(model.score(SENTENCES[:9]), stock.score(SENTENCES[:9], 9), rtol=0.03)


def test_estimate_memory_is_near_what_is_allocated():
    generator = np.random.default_rng(0)
    corpus = [["".join(map(chr, generator.integers(0xAC00, 0xAE00, 3))) for _ in range(5000)]]
    model = HanjaFastText(min_count=1, bucket=20_000_000)
    tracemalloc.start()
    model.build_vocab(copy.deepcopy(corpus))
    train_on(model, corpus)
    assert len(model.wv.vectors) == len(model.wv)  # They are composed when first read.
    allocated = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert model.estimate_memory()["total"] == pytest.approx(allocated, rel=0.2)
    assert len(model.wv.vectors_ngrams) < 50_000


def test_numpy_strings_and_other_loose_arguments_work(tmp_path):
    model = HanjaFastText(list(map(np.array, SENTENCES)), seed=None, callbacks=None, **SMALL)
    wv, words = model.wv, ["학교", "학교형"]
    np.testing.assert_array_equal(wv[np.array(words)], wv[words])
    np.testing.assert_array_equal(
        wv.sentence_vectors([np.array(words)]), wv.sentence_vectors([words])
    )
    assert split_prose(np.str_("학교, 학교형")) == words
    wv.save(tmp_path / "kv", ignore=["vectors"])
    np.testing.assert_array_equal(HanjaKeyedVectors.load(tmp_path / "kv").vectors, wv.vectors)
