from pathlib import Path

import fasttext
import numpy as np
import pytest
from corpora import SENTENCES, SMALL, TOPICS, make_sentences, topic_gap, train_on
from gensim.corpora import Dictionary
from gensim.models import FastText, KeyedVectors, Phrases
from gensim.models.fasttext import load_facebook_model, save_facebook_model
from gensim.similarities import (
    SoftCosineSimilarity,
    SparseTermSimilarityMatrix,
    WmdSimilarity,
    WordEmbeddingSimilarityIndex,
)
from gensim.similarities.annoy import AnnoyIndexer
from gensim.test.utils import datapath

from gensim_hanja import HanjaFastText, HanjaKeyedVectors

WORDS = ["학교", "경제의", "학교형", "hello", "뷁"]


@pytest.fixture(scope="module")
def stock():
    return FastText(
        [*SENTENCES, ["사기(詐欺)", "학교"]], bucket=5000, sg=1, **SMALL | {"epochs": 5}
    )


def converted_by(route, stock, folder):
    if route == "from_gensim":
        return HanjaFastText.from_gensim(stock)
    if route == "from_facebook":
        save_facebook_model(stock, str(folder / "m"))
        return HanjaFastText.from_facebook(folder / "m")
    stock.save(str(folder / "m"), sep_limit=100)
    return HanjaFastText.load(folder / "m")


@pytest.mark.parametrize("route", ["from_gensim", "from_facebook", "load"])
def test_an_import_keeps_its_vectors_then_gains_jamo_and_hanja(stock, route, tmp_path):
    words, rows = [*stock.wv.index_to_key, *WORDS], stock.wv.vectors_ngrams.copy()
    converted_by(route, stock, tmp_path).save(tmp_path / "ours")
    model = HanjaFastText.load(tmp_path / "ours")
    np.testing.assert_allclose(model.wv[words], stock.wv[words], atol=1e-6)
    model.build_vocab([["학교장"]], update=True)
    model.wv.adjust_vectors()
    np.testing.assert_allclose(model.wv[words], stock.wv[words], atol=1e-5)

    def hanja_rows():
        return model.wv.vectors_ngrams[model.wv.buckets_word[model.wv.get_index("학교")][-3:]]

    assert not hanja_rows().any()
    train_on(model, SENTENCES, epochs=3)
    assert hanja_rows().any()
    assert topic_gap(model.wv) > topic_gap(stock.wv)
    np.testing.assert_array_equal(stock.wv.vectors_ngrams, rows)


def test_vectors_alone_are_imported(stock, tmp_path):
    stock.wv.save(str(tmp_path / "kv"), sep_limit=100)
    save_facebook_model(stock, str(tmp_path / "bin"))
    for wv in (
        HanjaKeyedVectors.from_gensim(stock.wv),
        HanjaKeyedVectors.load(tmp_path / "kv", mmap="r"),
        HanjaKeyedVectors.from_facebook(tmp_path / "bin"),
    ):
        assert type(wv) is HanjaKeyedVectors
        np.testing.assert_allclose(wv[WORDS], stock.wv[WORDS], atol=1e-6)
    (tmp_path / "kv.vectors_ngrams.npy").unlink()
    with pytest.raises(FileNotFoundError, match=r"vectors_ngrams\.npy, which is missing"):
        HanjaKeyedVectors.load(tmp_path / "kv")


def test_an_imported_softmax_model_keeps_its_tree():
    stock = FastText(SENTENCES, bucket=500, hs=1, negative=0, **SMALL)
    model = HanjaFastText.from_gensim(stock)
    np.testing.assert_allclose(model.score(SENTENCES[:9]), stock.score(SENTENCES[:9], 9), rtol=0.03)


def test_cut_or_foreign_facebook_files_are_refused(tmp_path):
    whole = Path(datapath("lee_fasttext_new.bin")).read_bytes()
    for length in (20, 95, 3001, len(whole) // 2, len(whole) - 1):
        (tmp_path / "bin").write_bytes(whole[:length])
        with pytest.raises(ValueError, match="truncated"):
            HanjaFastText.from_facebook(tmp_path / "bin")
    with pytest.raises(ValueError, match="load_word2vec_format"):
        HanjaFastText.from_facebook(datapath("toy-model.vec"))
    assert len(HanjaFastText.from_facebook(datapath("lee_fasttext.bin")).wv) == 1762


@pytest.mark.parametrize("count", [400, 12_000], ids=["raw", "postprocessed"])
@pytest.mark.parametrize("settings", [{}, {"min_n": 2, "max_n": 3, "hs": 1, "negative": 0}])
def test_a_facebook_export_is_exact(count, settings, tmp_path):
    model = HanjaFastText(
        make_sentences(count), bucket=3000, max_jn=0, max_hn=0, **SMALL | settings
    )
    for exported in (model, model.wv):
        exported.save_facebook_format(tmp_path / "bin")
        native = fasttext.load_model(str(tmp_path / "bin"))
        np.testing.assert_allclose([native[word] for word in WORDS], model.wv[WORDS], atol=1e-4)
        back = load_facebook_model(str(tmp_path / "bin"))
        np.testing.assert_allclose(back.wv[WORDS], model.wv[WORDS], atol=1e-4)


def test_an_inexact_facebook_export_is_refused(model, tmp_path):
    with pytest.raises(ValueError, match="jamo or Hanja"):
        model.save_facebook_format(tmp_path / "bin")
    with pytest.raises(ValueError, match="bucket such as"):
        HanjaFastText(SENTENCES, max_jn=0, max_hn=0, **SMALL).save_facebook_format(tmp_path / "bin")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("binary", [False, True])
def test_word2vec_and_plain_exports(model, binary, tmp_path):
    model.wv.save_word2vec_format(tmp_path / "w.gz", binary=binary)
    for plain in (
        KeyedVectors.load_word2vec_format(tmp_path / "w.gz", binary=binary),
        model.wv.to_keyedvectors(),
    ):
        assert type(plain) is KeyedVectors
        np.testing.assert_allclose(plain[model.wv.index_to_key], model.wv.vectors, atol=1e-6)


def test_queries_give_what_gensims_give(model):
    wv, plain = model.wv, model.wv.vectors_for_all(model.wv.index_to_key)
    np.testing.assert_array_equal(wv[0], wv.vectors[0])
    for query, arguments in {
        "most_similar": (["학교", "경제"], ["사랑"]),
        "most_similar_cosmul": (["학교"], ["사랑"]),
        "similar_by_word": ("학교",),
        "similar_by_vector": (wv["학교형"],),
    }.items():
        assert dict(getattr(wv, query)(*arguments)) == pytest.approx(
            dict(getattr(plain, query)(*arguments)), rel=1e-4
        )
    np.testing.assert_allclose(
        wv.distances("학교", ["경제"]), plain.distances("학교", ["경제"]), atol=1e-6
    )
    np.testing.assert_allclose(
        wv.get_sentence_vector(SENTENCES[0]), plain.get_mean_vector(SENTENCES[0]), atol=1e-6
    )
    assert wv.n_similarity(["학교"], ["학생", "수업"]) == pytest.approx(
        plain.n_similarity(["학교"], ["학생", "수업"])
    )
    assert wv.doesnt_match(["학교", "학생들", "경제", "수업"]) == "경제"


def test_gensims_own_evaluations_run(model, tmp_path):
    (tmp_path / "pairs").write_text("학교\t학생\t9\n학교\t은행\t1\n사랑\t마음\t8\n", "utf-8")
    (tmp_path / "analogies").write_text(": a\n학교 학교의 경제 경제의\n", "utf-8")
    assert model.wv.evaluate_word_pairs(tmp_path / "pairs")[0][0] > 0.5
    section = model.wv.evaluate_word_analogies(tmp_path / "analogies")[1][0]
    assert len(section["correct"] + section["incorrect"]) == 1


def test_gensims_consumers(model):
    wv, documents, query = model.wv, [topic[:4] for topic in TOPICS], ["금융업", "무역의"]
    index = WordEmbeddingSimilarityIndex(wv, kwargs={"restrict_vocab": None})
    assert next(index.most_similar("경제적인"))[0][:2] in TOPICS[1]
    dictionary = Dictionary([*SENTENCES, query])
    matrix = SparseTermSimilarityMatrix(index, dictionary)
    soft = SoftCosineSimilarity(list(map(dictionary.doc2bow, documents)), matrix)
    assert (
        soft[dictionary.doc2bow(query)].argmax()
        == WmdSimilarity(documents, wv)[query].argmax()
        == 1
    )
    assert wv.most_similar("경제적인", topn=3, indexer=AnnoyIndexer(wv, 20))[0][0][:2] in TOPICS[1]


def test_phrases_feed_training():
    corpus = [[*sentence, "서울", "대학교"] for sentence in SENTENCES]
    model = HanjaFastText(Phrases(corpus, threshold=1)[corpus], **SMALL)
    assert "서울_대학교" in model.wv.key_to_index
    assert "學" in model.wv.subwords("서울_대학교").hanja
