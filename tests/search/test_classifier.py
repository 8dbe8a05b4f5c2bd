import pickle
import random

import numpy as np
import pandas as pd
import pytest
from corpora import SENTENCES, SMALL
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks
from tasks.toy_tasks import reviews

from gensim_hanja import HanjaFastText, TextIndex
from gensim_hanja.tasks import TextClassifier
from gensim_hanja.tasks._margins import separate
from gensim_hanja.vectors.encoder import TrainedEncoder

TOPICS = {
    "운동": ["축구 경기에서 이겼다", "농구 선수가 다쳤다", "마라톤 대회에 나간다"],
    "음식": ["김치찌개가 맵다", "빵을 구워 먹었다", "국수를 삶는다"],
    "날씨": ["내일은 비가 온다", "바람이 세고 춥다", "하늘이 맑겠다"],
}
TEXTS = [text for texts in TOPICS.values() for text in texts]
LABELS = [label for label, texts in TOPICS.items() for _ in texts]


def test_the_solver_agrees_with_liblinear():
    rng = np.random.default_rng(0)
    dense = rng.normal(size=(200, 21)).astype(np.float32) / 4
    wording = sparse.random_array((200, 50), density=0.1, format="csr", dtype="f", rng=rng)
    signs = np.sign(dense[:, 0] + rng.normal(size=200) / 4).astype(np.int8)
    signs[150:] = 0
    parts = wording.indptr.astype(np.int64), wording.indices, wording.data
    found = separate(dense, *parts, 50, signs, 0.5, 0.7, 0.05)
    features = np.hstack([0.5 * dense, wording.toarray()])[:150]
    oracle = LinearSVC(C=0.7, tol=1e-6).fit(features, signs[:150])
    expected = np.r_[0.5 * oracle.coef_[0, :21], oracle.coef_[0, 21:], oracle.intercept_]
    np.testing.assert_allclose(found, expected, atol=0.03)


def test_it_knows_words_that_no_example_has():
    classifier = TextClassifier().fit(TEXTS, LABELS)
    unseen = ["야구 감독", "떡볶이 요리", "태풍 예보"]
    assert classifier.predict(unseen).tolist() == ["운동", "음식", "날씨"]


@pytest.mark.parametrize("noise", [0.1, 0.3])
def test_probabilities_follow_the_noise_in_the_labels(noise):
    def noisy(count, seed):
        texts, labels = reviews(count, seed=seed)
        rng, kinds = random.Random(seed), sorted(set(labels))
        return texts, [rng.choice(kinds) if rng.random() < 2 * noise else y for y in labels]

    classifier = TextClassifier().fit(*noisy(800, 0))
    texts, labels = noisy(1500, 1)
    probabilities = classifier.predict_proba(texts)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities.max(axis=1).mean() == pytest.approx(classifier.score(texts, labels), 0.08)


@pytest.mark.parametrize("kinds", [(True, False), (3, -1), ("a", 1), ((1, "a"), (2, "b"))])
def test_labels_keep_their_type_in_a_file(kinds, tmp_path, monkeypatch):
    labels = [kinds[0]] * 3 + [kinds[1]] * 3
    classifier = TextClassifier().fit(TEXTS[:6], labels)
    classifier.save(tmp_path / "model")
    monkeypatch.delattr(TrainedEncoder, "default")
    for copy in (TextClassifier.load(tmp_path / "model"), pickle.loads(pickle.dumps(classifier))):
        assert list(map(repr, copy.predict(TEXTS[:6]).tolist())) == list(map(repr, labels))
        np.testing.assert_array_equal(copy.predict_proba(TEXTS), classifier.predict_proba(TEXTS))
    with pytest.raises(ValueError, match=r"TextClassifier\.load"):
        TextIndex.load(tmp_path / "model")


def test_empty_texts_keep_their_rows_and_teach_nothing():
    frame = pd.DataFrame({"text": [None, *TEXTS, " "], "label": ["운동", *LABELS, "날씨"]})
    classifier = TextClassifier().fit(frame.text, frame.label)
    found = classifier.predict_proba(frame.text)
    np.testing.assert_array_equal(
        found[1:-1], TextClassifier().fit(TEXTS, LABELS).predict_proba(TEXTS)
    )
    np.testing.assert_allclose(found[[0, -1]], 1 / 3)
    assert classifier.predict([]).shape == (0,)


def test_one_example_of_each_label_is_enough():
    classifier = TextClassifier().fit(TEXTS[::3], LABELS[::3])
    assert classifier.predict(TEXTS[::3]).tolist() == LABELS[::3]


def test_other_vectors_and_cross_validation(tmp_path):
    wv = HanjaFastText(SENTENCES, **SMALL).wv
    texts, labels = reviews(150)
    assert cross_val_score(TextClassifier(wv), texts, labels, cv=2).min() > 0.8
    classifier = TextClassifier(wv).fit(texts, labels)
    classifier.save(tmp_path / "model")
    loaded = TextClassifier.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(texts), classifier.predict_proba(texts))


@pytest.mark.parametrize(
    "check",
    [
        "check_no_attributes_set_in_init", "check_parameters_default_constructible",
        "check_get_params_invariance", "check_set_params", "check_estimator_cloneable",
        "check_estimator_repr", "check_valid_tag_types", "check_mixin_order",
    ],
)  # fmt: skip
def test_scikit_learns_checks(check):
    getattr(estimator_checks, check)("TextClassifier", TextClassifier())


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (TEXTS, LABELS[1:], "9 texts but 8 labels"),
        (TEXTS, [1] * 9, "two different labels"),
        (TEXTS[:2], [1, None], r"labels\[1\] is missing"),
        (["", None], [0, 1], "every text is empty"),
    ],
)
def test_bad_examples_are_named(texts, labels, message):
    classifier = TextClassifier()
    with pytest.raises(ValueError, match=message):
        classifier.fit(texts, labels)
    with pytest.raises(NotFittedError):
        classifier.predict(TEXTS)
