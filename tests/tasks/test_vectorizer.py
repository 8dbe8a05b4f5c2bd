import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import estimator_checks
from tasks.toy_tasks import AWKWARD, reviews

from gensim_hanja.tasks import HanjaVectorizer, HeadlineGenerator, SentimentClassifier
from gensim_hanja.vectors.encoder import TrainedEncoder

TEXTS = ["학교에서, 공부!", "경제의 은행도 경제의", "", "학생들은 학교"]
TOKENS = [["학교에서", "공부"], ["경제의", "은행도", "경제의"], [], ["학생들은", "학교"]]


def test_ours_default_to_sentence_vectors(wv):
    expected = wv.sentence_vectors(TOKENS)
    vectorizer = HanjaVectorizer(wv).fit([])
    decomposed = [unicodedata.normalize("NFD", text) for text in TEXTS]
    for texts in (TEXTS, TOKENS, decomposed, np.array(TEXTS), iter(TEXTS)):
        np.testing.assert_array_equal(vectorizer.transform(texts), expected)
    assert vectorizer.transform([]).shape == (0, wv.vector_size)
    assert len(vectorizer.get_feature_names_out()) == wv.vector_size


def test_without_vectors_it_uses_the_trained_encoder():
    texts = [*TEXTS, None, float("nan")]
    vectorizer = HanjaVectorizer()
    found = vectorizer.fit_transform(texts, [0, 1] * 3)
    np.testing.assert_array_equal(found, TrainedEncoder.default().encode(texts))
    assert len(vectorizer.get_feature_names_out()) == found.shape[1]


def test_labels_choose_the_pooling_that_predicts_them():
    """Only a frequent word tells these labels apart, and weighting by rarity hides it."""
    rng, rare = np.random.default_rng(0), [f"말{number}" for number in range(300)]
    wv = KeyedVectors(20)
    wv.add_vectors(["안", "잘", *rare], rng.normal(size=(302, 20)))
    wv.expandos["count"] = np.array([10**6] * 2 + [1] * 300)
    labels = ["안", "잘"] * 100
    texts = [[label, *rng.choice(rare, 3)] for label in labels]
    assert HanjaVectorizer(wv).fit(texts, labels).pooling_ == "mean"
    assert HanjaVectorizer(wv).fit(texts, rng.random(200)).pooling_ == "sif"


def test_the_mean_is_gensims(any_wv):
    known = [[word for word in words if word in any_wv] for words in TOKENS]
    expected = [any_wv.get_mean_vector(words) if words else np.zeros(20) for words in known]
    found = HanjaVectorizer(any_wv, pooling="mean").fit_transform(TEXTS)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("has_counts", [True, False])
def test_sif_follows_its_formula(has_counts, tmp_path):
    words, counts = ["가", "나", "다", "라"], np.array([900, 90, 9, 1])
    wv = KeyedVectors(3)
    wv.add_vectors(words, np.random.default_rng(0).normal(size=(4, 3)))
    wv.expandos["count"] = counts
    if not has_counts:
        wv.save_word2vec_format(tmp_path / "words.txt")
        wv, counts = KeyedVectors.load_word2vec_format(tmp_path / "words.txt"), 1 / np.r_[1:5]
    weights = dict(zip(words, 1e-3 / (1e-3 + counts / counts.sum()), strict=True))

    def means(texts):
        weighted = [[weights[w] * wv.get_vector(w, norm=True) for w in t.split()] for t in texts]
        return np.array([np.mean(vectors, axis=0) for vectors in weighted])

    train, test = ["가 나", "다 라 가", "나 라"], ["라 다", "가"]
    direction = np.linalg.svd(means(train))[2][0]
    expected = means(test) - np.outer(means(test) @ direction, direction)
    found = HanjaVectorizer(wv).fit(train).transform(["라 모름 다", "가"])
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_awkward_text_gives_finite_vectors(any_wv):
    texts = [*AWKWARD, "\ud83d", "가" * 200_000, " "]
    vectors = HanjaVectorizer(any_wv).fit_transform(texts)
    assert np.isfinite(vectors).all() and not vectors[-1].any()


def test_it_trains_its_own_vectors_repeatably():
    texts, labels = reviews(90)
    vectorizer = HanjaVectorizer(vector_size=40, epochs=2, model_options={"sg": 1, "max_jn": 0})
    vectors = vectorizer.fit_transform(texts)
    assert vectorizer.wv is None and not vectorizer.wv_.subwords("최고").jamo
    np.testing.assert_array_equal(clone(vectorizer).fit(texts).transform(texts), vectors)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(vectorizer)).transform(texts), vectors)
    model = LogisticRegression(alpha=0.01).fit(vectors, labels)
    new_texts, new_labels = reviews(60, seed=1)
    assert model.score(vectorizer.transform(new_texts), new_labels) > 0.85


def test_a_search_in_other_processes(wv):
    pipeline = Pipeline([("text", HanjaVectorizer(wv)), ("model", LogisticRegression(alpha=0.01))])
    assert clone(pipeline)["text"].wv is wv
    grid = {"text__pooling": ["sentence", "mean"], "text__tokenizer": [None, str.split]}
    searches = [
        GridSearchCV(pipeline, grid, cv=2, n_jobs=jobs, error_score="raise").fit(*reviews(120))
        for jobs in (1, 2)
    ]
    here, there = (search.cv_results_["mean_test_score"] for search in searches)
    np.testing.assert_array_equal(here, there)
    assert here.max() > 0.6


@pytest.mark.parametrize("kind", [HanjaVectorizer, SentimentClassifier, HeadlineGenerator])
@pytest.mark.parametrize(
    "check",
    [
        "check_no_attributes_set_in_init", "check_parameters_default_constructible",
        "check_get_params_invariance", "check_set_params", "check_estimator_cloneable",
        "check_estimator_repr", "check_valid_tag_types", "check_mixin_order",
    ],
)  # fmt: skip
def test_the_estimator_checks_that_need_no_numeric_input(kind, check):
    getattr(estimator_checks, check)(kind.__name__, kind())


@pytest.mark.parametrize(
    ("texts", "error", "message"),
    [
        ("학교에 간다", TypeError, "list of texts"),
        ([b"abc"], TypeError, r"texts\[0\]"),
        ([["학교", 3]], TypeError, r"texts\[0\]"),
        (np.array([["학교에 간다"], ["집"]]), ValueError, "one column"),
        (["", "!"], ValueError, "no words"),
    ],
)
def test_bad_texts_are_named(texts, error, message):
    with pytest.raises(error, match=message):
        HanjaVectorizer(vector_size=8).fit(texts)


def test_bad_settings_are_named(every_kind):
    with pytest.raises(NotFittedError):
        HanjaVectorizer().transform(TEXTS)
    with pytest.raises(ValueError, match="pooling must be"):
        HanjaVectorizer(pooling="max").fit(TEXTS)
    with pytest.raises(ValueError, match="needs HanjaKeyedVectors"):
        HanjaVectorizer(every_kind["stock"], pooling="sentence").fit(TEXTS)
    with pytest.raises(TypeError, match="KeyedVectors"):
        HanjaVectorizer("ko.kv").fit(TEXTS)


def test_without_torch_only_the_neural_parts_fail():
    script = """
import sys

class NoTorch:
    def find_spec(self, name, *_):
        if name == "torch":
            raise ModuleNotFoundError(name=name)

sys.meta_path.insert(0, NoTorch())
from gensim_hanja import tasks
print(tasks.HanjaVectorizer(vector_size=8).fit_transform(["a b", "b c"]).shape)
tasks.SentimentClassifier
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "(2, 8)\n"
    assert "torch is not installed" in done.stderr and 'pip install ".[tasks]"' in done.stderr
