import copy

import numpy as np
from corpora import SMALL, make_sentences, train_on

from gensim_hanja import HanjaFastText
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.training import postprocessing
from gensim_hanja.training.pooling import Families
from gensim_hanja.training.splitting import split_keys, started_early
from gensim_hanja.vectors import lookup


def families_of(words, vectors):
    model = HanjaFastText(min_count=1, sorted_vocab=0, vector_size=vectors.shape[1])
    model.build_vocab([words])
    return Families.of(
        split_keys(model.wv.store.vocabulary), vectors, np.zeros(vectors.shape[1], np.float32)
    )


def test_an_early_split_is_of_the_keys_as_they_are_in_the_end(model):
    vocabulary = model.wv.store.vocabulary
    with started_early(vocabulary) as split:
        np.testing.assert_array_equal(split(vocabulary), split_keys(vocabulary))
        model.wv["학교까지"] = model.wv["학교"]
        stems = split(vocabulary).stems
    assert len(stems) == len(model.wv)
    assert stems[-1] == stems[model.wv.get_index("학교")]


def test_the_pull_is_towards_a_least_squares_fit():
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
    families.pull(vectors, 0.8)
    np.testing.assert_allclose(vectors, expected, atol=1e-4)


def test_look_alikes_and_other_senses_are_left_alone():
    words = ["학교", "학교의", "학교에", "학교는", "학교도", "사기(詐欺)", "사기(士氣)를"]
    model = HanjaFastText([words], min_count=1, sorted_vocab=0, vector_size=4)
    vectors = np.array([[1, 0, 0, 0]] * 4 + [[0, 1, 0, 0]] + [[0, 0, 1, 0]] * 2, "f")
    families = Families.of(split_keys(model.wv.store.vocabulary), vectors, np.zeros(4, "f"))
    assert families.words.tolist() == [0, 1, 2, 3]


def test_a_corpus_without_inflections_is_post_processed_and_trains_on():
    corpus = [[f"w{hash_}" for hash_ in row] for row in np.arange(80_000).reshape(-1, 8) % 97]
    model = HanjaFastText(corpus, **SMALL)
    assert model.wv.store.transform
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
    inputs = [lookup.vectors_of(model.wv.store, old, raw=True) for model in (pooled, apart)]
    np.testing.assert_allclose(*inputs, atol=2e-4)
    train_on(pooled, extra)
    assert np.isfinite(pooled.wv.vectors).all()


def test_training_goes_on_from_a_supplied_vector_and_spares_its_relatives(trained_once):
    model = copy.deepcopy(trained_once[True])
    relative = lookup.vectors_of(model.wv.store, ["학교의"], raw=True)[0]
    model.wv["학교"] = supplied = model.wv["은행"]
    model.wv.store.recompose(keep_offsets=False)
    np.testing.assert_allclose(model.wv["학교"], supplied, atol=1e-4)
    transform = model.wv.store.transform
    np.testing.assert_allclose(transform.undo(model.wv["학교의"]), relative, atol=1e-4)
