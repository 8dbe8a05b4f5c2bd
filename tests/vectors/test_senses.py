import unicodedata

import numpy as np
import pytest
from corpora import SENTENCES, SMALL, TOPICS, train_on
from gensim.models import KeyedVectors

from gensim_hanja import HanjaFastText
from gensim_hanja.formats.word2vec import read_word2vec
from gensim_hanja.subwords.chinese import START_NORM

SETTINGS = SMALL | {"min_count": 3, "epochs": 20}


def with_senses():
    corpus = [[word.replace("학교", "학교(學校)") for word in sentence] for sentence in SENTENCES]
    for sentence in corpus:
        sense = {"학": "사기(士氣)", "경": "사기(詐欺)"}.get(sentence[0][0]) or (
            "사기(詐欺)" if sentence[0][:2] in TOPICS[1] else None
        )
        sentence.insert(1, sense or "하늘")
    return [
        *corpus,
        ["사기(沙器)", "학교에서", "수도(水道)", "수도(水道)", "수도(水道)", "수도(首都)"],
    ]


@pytest.fixture(scope="module")
def sensed():
    return HanjaFastText(with_senses(), **SETTINGS)


def test_only_a_real_homograph_keeps_sense_keys(sensed):
    wv = sensed.wv
    assert (
        [key for key in wv.index_to_key if "(" in key]
        == wv.senses("사기")
        == ["사기(詐欺)", "사기(士氣)"]
    )
    assert wv.senses("학교") == []
    assert wv.get_vecattr("수도", "count") == 4
    assert wv.similarity("사기(士氣)", "학생") > wv.similarity("사기(詐欺)", "학생") + 0.1
    assert wv.similarity("사기(詐欺)", "은행") > wv.similarity("사기(士氣)", "은행")


def test_a_folded_key_has_the_hanja_that_the_corpus_gave(sensed):
    assert "水道" in sensed.wv.subwords("수도").hanja
    assert "首都" in sensed.wv.subwords("수도(首都)").hanja
    assert not sensed.wv.has_index_for("수도(首都)")


def test_other_spellings_resolve_to_keys(sensed, tmp_path):
    sensed.wv.save(tmp_path / "kv")
    wv = type(sensed.wv).load(tmp_path / "kv")
    for query, key in {
        "사기": "사기(詐欺)",
        "사기(士气)": "사기(士氣)",
        "학교(學校)에서": "학교에서",
        unicodedata.normalize("NFD", "사기(士氣)"): "사기(士氣)",
        unicodedata.normalize("NFD", "학교"): "학교",
    }.items():
        assert wv.get_index(query) == wv.key_to_index[key]
        for search in (wv.most_similar, wv.most_similar_cosmul):
            assert search(query) == search(key)
    np.testing.assert_array_equal(wv.to_keyedvectors()["사기"], wv["사기(詐欺)"])


def test_every_glossed_token_of_a_key_is_trained_and_updates_add_senses():
    model = HanjaFastText(with_senses(), **SETTINGS)
    assert train_on(model, [["학교(學校)의", "수도(首都)", "사기(士氣)", "사기"]]) == (4, 4)
    before = model.wv.get_vecattr("사기(士氣)", "count")
    model.build_vocab([["사기(沙器)", "사기(沙器)", "사기(沙器)", "사기(士氣)"]], update=True)
    assert model.wv.senses("사기") == ["사기(詐欺)", "사기(士氣)", "사기(沙器)"]
    assert model.wv.get_vecattr("사기(士氣)", "count") == before + 1


def chinese(size):
    words = ["学校", "学", "校", "经济", "银行", "教育", "hello"]
    vectors = KeyedVectors(size)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), size)))
    return vectors


def row_of(wv, word, hanja):
    ngrams = [ngram for level in wv.subwords(word) for ngram in level]
    return wv.buckets_word[wv.get_index(word)][ngrams.index(hanja)]


@pytest.mark.parametrize("size", [7, 20, 50])
@pytest.mark.parametrize("form", ["object", "text", "binary"])
def test_chinese_vectors_land_in_the_rows_that_training_reads(size, form, tmp_path, caplog):
    source = chinese(size)
    source.save_word2vec_format(str(tmp_path / "zh.gz"), binary=form == "binary")
    model = HanjaFastText.from_preset(
        "cjh4", chinese_vectors=source if form == "object" else tmp_path / "zh.gz", **SMALL
    )
    with caplog.at_level("INFO"):
        model.build_vocab(SENTENCES)
    assert "Chinese vectors cover 6 of" in caplog.text

    wv = model.wv
    places = [
        ("학교", "學校"),
        ("학생", "學"),
        ("학교", "校"),
        ("경제", "經濟"),
        ("은행", "銀行"),
        ("교육", "敎育"),
    ]
    rows = [row_of(wv, *place) for place in places]
    assert np.bincount(wv.store.table.rows)[rows].tolist() == [1] * 6
    expected = source.get_normed_vectors()[:6]
    expected -= expected.mean(axis=0)
    expected *= START_NORM / np.linalg.norm(expected, axis=1, keepdims=True)
    found = wv.vectors_ngrams[rows]
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=0.01)

    # With every other input at zero, the loop's first step copies what it read to an output row.
    wv.vectors_vocab[:] = wv.vectors_ngrams[:] = 0
    wv.vectors_ngrams[rows[3]] = found[3]
    model.negative = 1
    train_on(model, [["경제", "하늘"]])
    learnt = model.syn1neg[wv.get_index("하늘")]
    assert learnt @ found[3] / np.linalg.norm(learnt) == pytest.approx(START_NORM, rel=1e-3)


def test_unusable_chinese_vectors_are_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="chinese_vectors"):
        HanjaFastText(chinese_vectors=tmp_path / "missing")
    (tmp_path / "en").write_text("1 2\nhello 1 2\n")
    with pytest.raises(ValueError, match="none of the corpus's"):
        HanjaFastText(SENTENCES, chinese_vectors=tmp_path / "en")
    for binary in (False, True):
        chinese(9).save_word2vec_format(str(tmp_path / "zh"), binary=binary)
        (tmp_path / "zh").write_bytes((tmp_path / "zh").read_bytes()[:-150])
        with pytest.raises(ValueError, match="not a whole word2vec file"):
            HanjaFastText(SENTENCES, chinese_vectors=tmp_path / "zh")


@pytest.mark.parametrize(
    "text", ["2 2\n学 1 2\n校 3 4\n", "\ufeff2 2\r\n学 1 2 \r\n校\t3\t4", "学 1 2\n\n校 3 4\n"]
)
def test_word2vec_text_as_people_save_it(text, tmp_path):
    (tmp_path / "zh").write_bytes(text.encode())
    assert {
        word: list(row) for word, row in read_word2vec(tmp_path / "zh", {"校", "x"}).items()
    } == {"校": [3, 4]}
