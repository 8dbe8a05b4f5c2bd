import copy

import numpy as np
import pytest
from corpora import SMALL, make_sentences, train_on

from gensim_hanja import HanjaFastText
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.hanja.inflection import split_word
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.training import postprocessing
from gensim_hanja.training.families import Families


def stem(word, vocabulary=()):
    return split_word(word, WordReader.default(), vocabulary)[0]


@pytest.mark.parametrize(
    "forms",
    [
        "학교 학교는 학교에서는 학교였다 학교로부터",
        "먹다 먹었다 먹는다 먹으면 먹어서 먹겠다",
        "나오다 나왔다 나온다 나올 나와서",
        "공부하다 공부했다 공부하였으며 공부합니다 공부하여",
        "있다 있었다 있는 있어",
        "BTS BTS는 BTS에게",
    ],
)
def test_a_words_forms_have_one_stem_and_their_own_inflections(forms):
    splits = [split_word(word, WordReader.default(), ()) for word in forms.split()]
    assert len({stem for stem, _ in splits}) == 1
    assert len(set(splits)) == len(splits)


@pytest.mark.parametrize(
    "word", ["사과", "국가", "하와이", "고양이", "캐나다", "", "hello", "\ud800"]
)
def test_a_last_syllable_that_only_looks_like_a_particle_stays(word):
    assert stem(word) == word


def test_the_vocabulary_vouches_for_plurals_and_unknown_names():
    assert stem("학생들에게", {"학생"}) == "학생"
    assert stem("뷁쉙에게", {"뷁쉙의"}) == "뷁쉙"
    assert stem("뷁쉙에게") != "뷁쉙"


def families_of(words, vectors):
    model = HanjaFastText(min_count=1, sorted_vocab=0, vector_size=vectors.shape[1])
    model.build_vocab([words])
    return Families.of(model.wv, vectors, np.zeros(vectors.shape[1], np.float32), 0.8)


def pulled(families, vectors, undo=False):
    result = vectors.copy()
    for words, change in families.pulls(vectors, undo):
        result[words] += change
    return result


def test_the_pull_is_towards_a_least_squares_fit_and_can_be_undone():
    generator = np.random.default_rng(0)
    pairs = [(s, t) for s in range(5) for t in range(4) if (s + t) % 5]
    nouns, tails = ["학교", "경제", "시장", "노래", "나무"], ["", "의", "에서", "도"]
    centres = generator.normal(size=(5, 30))
    vectors = np.array([centres[s] + 0.4 * generator.normal(size=30) for s, _ in pairs], "f")
    families = families_of([nouns[s] + tails[t] for s, t in pairs], vectors)

    design = np.array([np.eye(9)[s] + np.eye(9)[5 + t] for s, t in pairs])
    system = np.vstack([design, 3**0.5 * np.eye(9)[5:]])
    fit = np.linalg.lstsq(system, np.vstack([unit_rows(vectors), np.zeros((4, 30))]), rcond=None)[0]
    expected = 0.2 * vectors + 0.8 * np.linalg.norm(vectors, axis=1)[:, None] * (design @ fit)
    np.testing.assert_allclose(pulled(families, vectors), expected, atol=1e-4)
    np.testing.assert_allclose(pulled(families, expected.astype("f"), True), vectors, atol=1e-4)


def test_look_alikes_and_other_senses_are_left_alone():
    words = ["학교", "학교의", "학교에", "학교는", "학교도", "사기(詐欺)", "사기(士氣)를"]
    model = HanjaFastText([words], min_count=1, sorted_vocab=0, vector_size=4)
    vectors = np.array([[1, 0, 0, 0]] * 4 + [[0, 1, 0, 0]] + [[0, 0, 1, 0]] * 2, "f")
    families = Families.of(model.wv, vectors, np.zeros(4, "f"), 0.8)
    assert families.words.tolist() == [0, 1, 2, 3]


def test_a_corpus_without_inflections_is_post_processed_and_trains_on():
    corpus = [[f"w{hash_}" for hash_ in row] for row in np.arange(80_000).reshape(-1, 8) % 97]
    model = HanjaFastText(corpus, **SMALL)
    assert model.wv.transform and not len(model.families.words)
    assert model.predict_output_word(["w1"])
    train_on(model, corpus[:50])
    assert np.isfinite(model.wv.vectors).all()


def test_pooling_brings_forms_together_and_survives_an_update(monkeypatch, tmp_path):
    corpus = make_sentences(12_000)
    pooled = HanjaFastText(corpus, **SMALL)
    monkeypatch.setattr(postprocessing, "POOLING", 0)
    apart = HanjaFastText(corpus, **SMALL)
    assert pooled.wv.similarity("학교", "학교의") > apart.wv.similarity("학교", "학교의")

    pooled.save(tmp_path / "m")
    pooled, extra = HanjaFastText.load(tmp_path / "m"), [["학교는", "바다", "바다의"]] * 9
    for model in (pooled, apart):
        model.build_vocab(extra, update=True)
    old = ["학교", "경제도"]
    inputs = [postprocessing.input_vectors(model, old) for model in (pooled, apart)]
    np.testing.assert_allclose(*inputs, atol=2e-4)
    train_on(pooled, extra)
    assert np.isfinite(pooled.wv.vectors).all()


def test_training_goes_on_from_a_supplied_vector_and_spares_its_relatives(trained_once):
    model = copy.deepcopy(trained_once[True])
    relative = postprocessing.input_vectors(model, ["학교의"])[0]
    model.wv["학교"] = supplied = model.wv["은행"]
    postprocessing.restore_rows(model)
    np.testing.assert_allclose(model.wv["학교"], supplied, atol=1e-4)
    np.testing.assert_allclose(model.wv.transform.undo(model.wv["학교의"]), relative, atol=1e-4)
