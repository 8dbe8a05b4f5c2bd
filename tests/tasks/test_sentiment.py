import copy
import datetime
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import compress

import numpy as np
import pytest
import torch
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from tasks.toy_tasks import AWKWARD, TINY, reviews

from gensim_hanja import HanjaKeyedVectors
from gensim_hanja.formats import container
from gensim_hanja.neural.training import Trainer
from gensim_hanja.tasks import HeadlineGenerator, SentimentClassifier
from gensim_hanja.tasks.sentiment import linear
from gensim_hanja.tasks.sentiment.classifier import _best_blend, _sure_lead
from gensim_hanja.tasks.settings import SENTIMENT
from gensim_hanja.tasks.task import held_out

QUICK = TINY | {"epochs": 1}
TEXTS, LABELS = reviews(60, seed=1)


@pytest.fixture(params=["default", "paper"])
def classifier(request, classifiers):
    return classifiers[request.param]


def test_it_learns_three_labels(classifier):
    probabilities = classifier.predict_proba(TEXTS)
    assert classifier.classes_.tolist() == ["나쁨", "보통", "좋음"]
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    accuracy = np.mean(classifier.classes_[probabilities.argmax(axis=1)] == LABELS)
    assert classifier.score(TEXTS, LABELS) == accuracy > 0.9
    with torch.no_grad():
        alone = classifier.network_(classifier.network_.encode(TEXTS)).argmax(1)
    assert np.mean(classifier.classes_[alone] == LABELS) > 0.9


def test_a_text_scores_the_same_in_any_company_and_form(classifier):
    texts = [TEXTS[0], "", *AWKWARD, "\ud83d", "최고 " * 3000, "ㅎㅎ가" * 5000, " "]
    together = classifier.predict_proba(texts)
    alone = [classifier.predict_proba([unicodedata.normalize("NFD", text)])[0] for text in texts]
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together, alone, atol=1e-5)
    as_tokens = classifier.predict_proba([["정말", "최고"]])
    np.testing.assert_array_equal(as_tokens, classifier.predict_proba(["정말 최고"]))
    assert classifier.predict([]).shape == (0,)


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("kind", ["mapped", "compressed", "stock", "plain", None])
def test_a_saved_file_stands_alone(every_kind, kind, preset, tmp_path):
    wv = every_kind.get(kind)
    if kind == "mapped":
        every_kind["ours"].save(tmp_path / "ko.kv")
        wv = HanjaKeyedVectors.load(tmp_path / "ko.kv", mmap="r")
    fitted = SentimentClassifier(wv, preset, **QUICK).fit(TEXTS[:30], LABELS[:30])
    fitted.save(tmp_path / "model")
    expected = fitted.predict_proba(TEXTS + AWKWARD)
    for opened in (
        SentimentClassifier.load(tmp_path / "model"),
        pickle.loads(pickle.dumps(fitted)),
    ):
        np.testing.assert_array_equal(opened.predict_proba(TEXTS + AWKWARD), expected)
        assert (opened.preset, opened.epochs, opened.history_) == (preset, 1, fitted.history_)


@pytest.mark.parametrize(
    "pair",
    [(0, -1), (True, False), (0.5, 4.5), ("1", 1), (("a", 1), ("b", 2)), (2**70, 1),
     (datetime.date(2020, 1, 1), datetime.date(2021, 1, 1))],
    ids=str,
)  # fmt: skip
def test_labels_keep_their_types(pair, tmp_path):
    texts, labels = ["최고 재밌다", "최악 지루하다"] * 4, pair * 4
    SentimentClassifier(**QUICK).fit(texts, labels).save(tmp_path / "model")
    opened = SentimentClassifier.load(tmp_path / "model")
    predicted = opened.predict(texts[:2]).tolist()
    assert [(type(label), label) for label in predicted] == [(type(label), label) for label in pair]
    assert opened.score(texts, labels) == 1


def test_a_label_that_load_would_refuse_is_not_saved(tmp_path):
    fitted = SentimentClassifier(**QUICK).fit(["최고", "최악"], [len, print])
    (tmp_path / "model").write_text("earlier")
    with pytest.raises(TypeError, match="cannot be saved"):
        fitted.save(tmp_path / "model")
    assert (tmp_path / "model").read_text() == "earlier"


def test_other_files_are_named(classifiers, wv, tmp_path):
    path = tmp_path / "model"
    classifiers["default"].save(path)
    for other in (HeadlineGenerator, HanjaKeyedVectors):
        with pytest.raises(ValueError, match=r"open it with SentimentClassifier\.load"):
            other.load(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(ValueError, match="truncated"):
        SentimentClassifier.load(path)
    container.write(path, "Segmenter", {})
    with pytest.raises(ValueError, match=r"open it with Segmenter\.load"):
        SentimentClassifier.load(path)
    wv.save(path)
    with pytest.raises(ValueError, match=r"open it with HanjaKeyedVectors\.load"):
        SentimentClassifier.load(path)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_stopped_run_resumes_to_the_same_model(wv, preset, tmp_path, monkeypatch):
    def fit(labels=LABELS, **options):
        return SentimentClassifier(wv, preset, epochs=2, **TINY, **options).fit(TEXTS, labels)

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "_report", stop)
        fit(checkpoint=tmp_path / "state")
    resumed = fit(checkpoint=tmp_path / "state")
    np.testing.assert_array_equal(resumed.predict_proba(TEXTS), fit().predict_proba(TEXTS))
    with pytest.raises(ValueError, match="other data or settings"):
        fit(LABELS[::-1], checkpoint=tmp_path / "state")


def test_cross_validation_and_a_dev_set(wv):
    classifier = SentimentClassifier(wv, **QUICK | {"hidden_size": np.int64(8)})
    assert cross_val_score(classifier, *reviews(120), cv=2, error_score="raise").min() > 0.8
    assert 0 < classifier.fit(TEXTS, LABELS, dev=reviews(200, 2)).history_[0].score <= 1


def test_the_papers_split_and_rare_labels():
    labels = np.repeat([0, 1, 2], [75_000, 75_000, 1])
    assert np.bincount(labels[held_out(labels, SENTIMENT["paper"])]).tolist() == [25_000, 25_000]
    assert 4990 < held_out(labels, SENTIMENT["default"]).sum() <= 5000


def test_small_sets_get_more_steps_unless_told_otherwise():
    usual = SENTIMENT["default"]
    assert usual.adapted(150_000, {}) == usual
    small = usual.adapted(320, {})
    assert (small.batch_size, small.epochs) == (16, 30)
    assert usual.adapted(320, {"epochs": 2, "batch_size": 64}).epochs == 2


def test_the_ngrams_are_those_of_scikit_learn(monkeypatch):
    monkeypatch.setattr(linear, "_CHARACTERS_AT_ONCE", 100)

    def ngrams(text):
        spelt = {form: unicodedata.normalize(form, f" {text} ") for form in linear.LENGTHS}
        return [
            spelt[form][start : start + n]
            for form, lengths in linear.LENGTHS.items()
            for n in lengths
            for start in range(len(spelt[form]) - n + 1)
        ]

    expected = CountVectorizer(analyzer=ngrams, binary=True, min_df=2).fit_transform(TEXTS)
    model = linear.NgramModel.fit(TEXTS, np.arange(len(TEXTS)) % 2, seed=0)
    parts = [
        linear._presence(model.index.find(run.values), run.starts, len(model.index)).toarray()
        for run in linear._ngrams(TEXTS)
    ]
    found = np.vstack(parts).astype(int)
    assert len(parts) > 5
    np.testing.assert_array_equal(found @ found.T, (expected @ expected.T).toarray())


def test_the_blend_drops_a_model_that_knows_nothing():
    generator = np.random.default_rng(0)
    scores = generator.normal(size=(3000, 3, 2))
    labels = np.argmax(scores[..., 0] + generator.gumbel(size=(3000, 3)), axis=1)
    np.testing.assert_allclose(_best_blend(scores, labels), [1, 0], atol=0.1)


@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({}, [0, 1], "3 texts but 2 labels"),
        ({}, [1, 1, 1], "two different labels"),
        ({}, [0, 1, None], r"labels\[2\] is missing"),
        ({}, np.array([0, np.nan, 1]), r"labels\[1\] is missing"),
        ({}, np.eye(3), "one column"),
        ({"preset": "best"}, [0, 1, 0], "preset must be"),
        ({"epochs": 0}, [0, 1, 0], "epochs must be"),
        ({"dropout": 1}, [0, 1, 0], "dropout must be"),
        ({"hidden_size": 10**6}, [0, 1, 0], "hidden_size must be"),
        ({"tokenizer": str.split}, [0, 1, 0], "pass token lists"),
        ({"device": "abacus"}, [0, 1, 0], "not available"),
    ],
)
def test_bad_input_is_named(options, labels, message):
    with pytest.raises(ValueError, match=message):
        SentimentClassifier(**options).fit(["가", "나", "다"], labels)


def test_misuse_is_named(classifier):
    with pytest.raises(NotFittedError):
        SentimentClassifier().predict(TEXTS)
    with pytest.raises(TypeError, match="list of texts"):
        classifier.predict("최고")
    with pytest.raises(ValueError, match="none of the labels"):
        classifier.score(["최고"], [1])
    with pytest.raises(ValueError, match="limit is 1,000"):
        SentimentClassifier().fit(["가"] * 1001, range(1001))
    with pytest.raises(ValueError, match="dev has a label"):
        SentimentClassifier().fit(TEXTS, LABELS, dev=(["최고"], ["새것"]))
    with pytest.raises(ValueError, match="no training text has a word"):
        SentimentClassifier(preset=classifier.preset).fit(["", " "], [0, 1])


def test_predict_names_the_most_probable_label_even_in_a_close_case(classifier):
    words = " ".join(TEXTS).split()
    texts = [" ".join(words[at : at + 1 + at % 9]) for at in range(len(words))] * 4
    best = classifier.predict_proba(texts).argmax(axis=1)
    assert classifier.predict(texts).tolist() == classifier.classes_[best].tolist()


def test_a_sure_lead_spares_the_network_and_is_never_overruled(classifiers, monkeypatch, tmp_path):
    model, words = copy.deepcopy(classifiers["default"]), " ".join(TEXTS).split()
    texts = [" ".join(words[at : at + 1 + at % 9]) for at in range(len(words))]
    assert model.sure_lead_ == np.inf  # Too few texts were held out.
    margins = model.ngrams_.margins(texts)
    leads = np.diff(np.sort(margins)[:, -2:]).ravel()
    model.blend_ = np.array([-9.0, 1.0])  # A network that always objects.
    unlimited = model.predict_proba(texts)
    model.sure_lead_ = float(np.median(leads)) + 1e-4
    model.save(tmp_path / "model")
    model, is_sure = SentimentClassifier.load(tmp_path / "model"), leads > model.sure_lead_
    expected = np.where(is_sure, margins.argmax(1), unlimited.argmax(1))
    assert (expected != unlimited.argmax(1)).any()
    assert model.predict_proba(texts).argmax(1).tolist() == expected.tolist()

    seen, encode = [], model.network_.encode
    monkeypatch.setattr(model.network_, "encode", lambda part: encode(seen.extend(part) or part))
    assert model.predict(texts).tolist() == model.classes_[expected].tolist()
    assert seen == list(compress(texts, ~is_sure))
    assert model.predict([texts[leads.argmax()]]) == model.classes_[expected[leads.argmax()]]


def test_the_sure_lead_changes_no_held_out_label():
    network, linear_scores = np.random.default_rng(0).normal(size=(2, 2000, 3))
    leads = np.diff(np.sort(linear_scores)[:, -2:]).ravel()
    is_sure = leads > _sure_lead(0.3 * network, linear_scores)
    assert 0.02 < is_sure.mean() < 0.8
    assert ((0.3 * network + linear_scores).argmax(1) == linear_scores.argmax(1))[is_sure].all()
    assert np.mean(leads > _sure_lead(0 * network, linear_scores)) == pytest.approx(0.8)


def test_many_held_out_texts_give_a_sure_lead(wv):
    model = SentimentClassifier(wv, **QUICK).fit(TEXTS, LABELS, dev=reviews(1000, seed=2))
    assert 0 < model.sure_lead_ < np.inf


def test_two_trainings_at_once_use_a_thread_each_and_repeat_a_lone_one(wv, monkeypatch):
    def train(_=None):
        return SentimentClassifier(wv, **QUICK).fit(TEXTS, LABELS).predict_proba(TEXTS)

    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    step, counts, before = Trainer._step, set(), torch.get_num_threads()
    monkeypatch.setattr(
        Trainer, "_step", lambda *a: counts.add(torch.get_num_threads()) or step(*a)
    )
    alone = train()
    assert torch.get_num_threads() == before
    with ThreadPoolExecutor(2) as pool:
        for together in pool.map(train, range(2)):
            np.testing.assert_array_equal(together, alone)
    assert counts == {1}


def test_training_on_the_cpu_leaves_a_gpu_alone(wv, monkeypatch):
    def refuse(*args, **kwargs):
        raise AssertionError("CUDA was started")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    for name in ("_lazy_init", "get_rng_state", "manual_seed_all"):
        monkeypatch.setattr(torch.cuda, name, refuse)
    monkeypatch.setattr(torch.accelerator, "current_stream", refuse)
    classifier = SentimentClassifier(wv, device="cpu", **QUICK).fit(TEXTS, LABELS)
    assert len(classifier.predict(TEXTS)) == len(TEXTS)


def test_the_shipped_vectors_are_the_default_and_are_saved_with_it(tmp_path, monkeypatch):
    classifier = SentimentClassifier(epochs=1, hidden_size=8).fit(TEXTS, LABELS)
    assert "강아지" in classifier.network_.parts["wv"].key_to_index
    classifier.save(tmp_path / "model")
    monkeypatch.delattr("gensim_hanja.tasks.task.pretrained")
    loaded = SentimentClassifier.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(TEXTS), classifier.predict_proba(TEXTS))
    assert loaded.wv is None
    assert SentimentClassifier(**QUICK).fit(TEXTS, LABELS).network_.parts["wv"] is None
    assert SentimentClassifier(preset="paper")._vectors() is None
