"""Every public method from gensim, on each state of the vectors, against gensim's own answer."""

import copy
import inspect
import tracemalloc

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors

from gensim_hanja import HanjaFastText, HanjaKeyedVectors

pytestmark = pytest.mark.filterwarnings("ignore:Call to deprecated:DeprecationWarning")

QUERIES = {
    "closer_than": ("학교", "은행"),
    "cosine_similarities": (np.ones(20), np.eye(20)),
    "distance": ("학교", "은행"),
    "distances": ("학교",),
    "doesnt_match": (["학교", "학생", "은행"],),
    "fill_norms": (),
    "get_index": ("은행",),
    "get_mean_vector": (["학교", np.ones(20, "f"), "은행"], [1, 2, -0.5]),
    "get_normed_vectors": (),
    "get_vecattr": ("학교", "count"),
    "get_vector": ("학교", True),
    "has_index_for": ("없는말",),
    "init_sims": (),
    "most_similar": (["학교", "은행"], ["사랑"], 2000),
    "most_similar_cosmul": (["학교"], ["사랑"], None),
    "most_similar_to_given": ("학교", ["은행", "학생"]),
    "n_similarity": (["학교"], ["학생", "은행"]),
    "rank": ("학교", "은행"),
    "rank_by_centrality": (["학교", "학생", "은행"],),
    "relative_cosine_similarity": ("학교", "학생"),
    "similar_by_key": ("학교",),
    "similar_by_vector": (np.ones(20, "f"), None),
    "similar_by_word": ("학교",),
    "similarity": ("학교", "은행"),
    "wmdistance": (["학교", "학생"], ["은행"]),
    "word_vec": ("학교",),
    "words_closer_than": ("학교", "은행"),
}
# Each leaves 학교's direction as it was.
CHANGES = {
    "add_vector": ("은행", np.ones(20)),
    "add_vectors": (["새새말"], np.ones((1, 20))),
    "adjust_vectors": (),
    "allocate_vecattrs": (),
    "recalc_char_ngram_buckets": (),
    "resize_vectors": (),
    "set_vecattr": ("학교", "count", 3),
    "sort_by_descending_frequency": (),
    "unit_normalize_all": (),
}
REFUSED = {"init_post_load": (None,), "similarity_unseen_docs": ()}
TESTED_ELSEWHERE = """
    add_lifecycle_event evaluate_word_analogies evaluate_word_pairs get_sentence_vector
    intersect_word2vec_format load load_word2vec_format log_accuracy log_evaluate_word_pairs save
    save_word2vec_format vectors_for_all
"""
MODELS_METHODS = """
    add_lifecycle_event add_null_word build_vocab build_vocab_from_freq create_binary_tree
    estimate_memory get_latest_training_loss init_sims init_weights load load_binary_data
    load_fasttext_format make_cum_table predict_output_word prepare_vocab prepare_weights
    reset_from save scan_vocab score seeded_vector train update_weights
"""


def public_methods(cls):
    return {name for name, _ in inspect.getmembers(cls, inspect.isroutine) if name[0] != "_"}


@pytest.fixture(params=["plain", "updated", "compressed", "mapped"])
def wv(request, trained_once, tmp_path):
    model = copy.deepcopy(trained_once[True])
    if request.param == "updated":
        model.build_vocab([["새말", "학교"]] * 900, update=True)
    if request.param == "mapped":
        model.wv.save(tmp_path / "kv")
        return HanjaKeyedVectors.load(tmp_path / "kv", mmap="r")
    return model.wv.compress() if request.param == "compressed" else model.wv


def assert_alike(found, expected):
    if isinstance(expected, list) and isinstance(expected[0], tuple):
        found, expected = ([part for pair in pairs for part in pair] for pairs in (found, expected))
    assert found == pytest.approx(expected, abs=1e-5)


def test_no_method_is_left_out():
    listed = {*QUERIES, *CHANGES, *REFUSED, *TESTED_ELSEWHERE.split()}
    assert public_methods(FastTextKeyedVectors) == listed
    assert public_methods(FastText) == set(MODELS_METHODS.split())


def test_queries_answer_as_gensims(wv):
    plain = KeyedVectors(20)
    plain.add_vectors(wv.index_to_key, [wv[word] for word in wv.index_to_key])
    plain.expandos = wv.expandos
    for name, arguments in QUERIES.items():
        assert_alike(getattr(wv, name)(*arguments), getattr(plain, name)(*arguments))
    for name, arguments in REFUSED.items():
        with pytest.raises(NotImplementedError):
            getattr(wv, name)(*arguments)


def test_changes_work_or_say_why_not(wv):
    direction, unknown = wv.get_vector("학교", norm=True), wv["학교형"]
    for name, arguments in CHANGES.items():
        try:
            getattr(wv, name)(*arguments)
        except ValueError as error:
            assert wv.is_compressed and "for queries only" in str(error)
        np.testing.assert_allclose(wv.get_vector("학교", norm=True), direction, atol=1e-4)
        np.testing.assert_allclose(wv["학교형"], unknown, atol=1e-4)


def test_the_models_own_steps_build_the_same_model(trained_once):
    model = copy.deepcopy(trained_once[True])
    vectors = model.wv.vectors.copy()
    for step in (model.create_binary_tree, model.make_cum_table, model.init_sims):
        step()
    model.add_null_word()
    model.update_weights()
    np.testing.assert_array_equal(model.wv.vectors[:-1], vectors)
    assert len(model.syn1neg) == len(model.wv) == len(vectors) + 1
    with pytest.raises(NotImplementedError, match="from_facebook"):
        model.load_binary_data()
    by_counts, by_steps = HanjaFastText(), HanjaFastText()
    by_counts.build_vocab_from_freq({"학교": 9, "경제": 7, "드문": 1})
    by_steps.scan_vocab([["학교"] * 9, ["경제"] * 7, ["드문"]])
    by_steps.prepare_vocab()
    by_steps.prepare_weights()
    np.testing.assert_array_equal(by_counts.wv.vectors, by_steps.wv.vectors)


def test_compressed_vectors_are_queried_without_unpacking(tmp_path):
    full = HanjaKeyedVectors(400, max_n=0)
    words = ["학교", "학생", "은행", "사랑", *map(str, range(10_000))]
    full.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 400)))
    full.compress().save(tmp_path / "small")
    tracemalloc.start()
    small = HanjaKeyedVectors.load(tmp_path / "small", mmap="r")
    for name in ("closer_than", "doesnt_match", "most_similar", "most_similar_cosmul"):
        for _ in range(10):
            getattr(small, name)(*QUERIES[name])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < full.vectors.nbytes / 3
    assert isinstance(small.store.vectors.codes, np.memmap)
