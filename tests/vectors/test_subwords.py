import unicodedata

import numpy as np
import pytest
from corpora import SENTENCES, SMALL
from gensim.models.fasttext import ft_ngram_hashes
from gensim.models.fasttext_inner import compute_ngrams_bytes

from gensim_hanja import HanjaFastText, HanjaKeyedVectors, HanjaTagger

WV = HanjaKeyedVectors(4, 1, 6, min_jn=3, max_jn=5, min_hn=1, max_hn=4)
MESSY = ["최고야ㅋㅋㅋㅋ", "ㅠㅠ", "빨라요🎉", "𠀀", "BTS는", "3.1운동", "é", "a<b>"]


def single_hanja(word, wv=WV):
    return "".join(ngram for ngram in wv.subwords(word).hanja if len(ngram) == 1)


@pytest.mark.parametrize(("low", "high"), [(1, 1), (1, 6), (3, 6), (2, 3)])
@pytest.mark.parametrize("word", ["", "학", "사회형", *MESSY])
def test_character_ngrams_and_hashes_are_gensims(word, low, high):
    wv = HanjaKeyedVectors(4, low, high, 2_000_003, max_jn=0, max_hn=0)
    assert wv.subwords(word).char == [
        ngram.decode() for ngram in compute_ngrams_bytes(word, low, high)
    ]
    assert wv.extractor.ngrams([word]).keys.tolist() == ft_ngram_hashes(word, low, high, 2_000_003)


def test_jamo_take_three_slots_a_syllable():
    wv = HanjaKeyedVectors(4, max_n=0, min_jn=5, max_jn=5)
    assert [wv.subwords(word).jamo for word in "닭왜값"] == [
        ["<ㄷㅏㄺ>"],
        ["<ㅇㅙ∅>"],
        ["<ㄱㅏㅄ>"],
    ]
    assert len({wv.subwords(chr(code)).jamo[0] for code in range(0xAC00, 0xD7A4)}) == 11_172
    assert wv.subwords("hello") == ([], [], [])


def test_hanja_ngrams_stay_inside_their_run():
    wv = HanjaKeyedVectors(4, max_hn=2)
    assert wv.subwords("사회형").hanja == ["<社", "社", "社會", "會", "會>", "<型", "型", "型>"]


def test_the_levels_never_share_an_ngram():
    keys = WV.extractor.ngrams(["學ㄱㅏ가", "가"], spell=True)
    assert keys.spellings.count("學") == 2
    assert len(set(keys.keys.tolist())) == len(
        set(zip(keys.keys >> 62, keys.spellings, strict=True))
    )


@pytest.mark.parametrize(
    ("word", "hanja"),
    [
        ("학교에서는", "學校"),
        ("사랑을", ""),
        ("學校에", "學校"),
        ("学校", "學校"),
        ("\uf90a屬", "金屬"),
        ("사기(沙器)를", "沙器"),
        ("박물관(國立博物館)", "博物館"),
        ("美대통령(大統領)", "大統領美"),
    ],
)
def test_every_spelling_reaches_the_same_hanja(word, hanja):
    assert single_hanja(word) == hanja


def test_a_gloss_leaves_the_other_levels_alone():
    assert WV.subwords("학교(學校)에") == WV.subwords("학교에")
    assert WV.subwords(unicodedata.normalize("NFD", "도서관")) == WV.subwords("도서관")


@pytest.mark.parametrize(
    ("settings", "levels"),
    [
        ({}, "cjh"),
        ({"max_n": 0}, ""),
        ({"bucket": 0}, ""),
        ({"min_n": 4, "max_n": 3}, ""),
        ({"max_n": 0, "max_hn": 2}, "h"),
        ({"max_jn": 0}, "ch"),
        ({"max_jn": 2}, "cjh"),
    ],
)
def test_switching_levels_off(settings, levels):
    wv = HanjaFastText(**settings).wv
    assert (
        "".join(name for name, found in zip("cjh", wv.subwords("학교"), strict=True) if found)
        == levels
    )
    assert ("학교" in wv) == bool(levels) == bool(wv.bucket)


def test_presets():
    for name, levels in {"sg": 0, "c": 1, "cj": 2, "cjhr": 3}.items():
        model = HanjaFastText.from_preset(name, window=3)
        assert sum(map(bool, model.wv.subwords("학교"))) == levels
        assert (model.sg, model.vector_size, model.alpha, model.window) == (1, 300, 0.05, 3)
    with pytest.raises(ValueError, match="cjhr"):
        HanjaFastText.from_preset("cjh4")


def test_an_unknown_word_counts_only_the_ngrams_it_contains():
    wv = HanjaFastText(SENTENCES, **SMALL).wv
    rows = {
        (level, text): row
        for word, word_rows in zip(wv.index_to_key, wv.buckets_word, strict=True)
        for (level, text), row in zip(
            [(level, text) for level, texts in enumerate(wv.subwords(word)) for text in texts],
            word_rows,
            strict=True,
        )
    }
    for word in ("학교형", "대학생들의", "금융시장뷁" * 9):
        named = [(level, text) for level, texts in enumerate(wv.subwords(word)) for text in texts]
        total = sum(
            wv.store.table.weights[g[0]] * wv.vectors_ngrams[rows[g]] for g in named if g in rows
        )
        expected = total / sum(wv.store.table.weights[level] for level, _ in named)
        np.testing.assert_allclose(wv[word], expected, atol=1e-5)


def test_a_word_with_no_stored_rows_is_zero_not_nan(model):
    wv = model.wv
    for word in ("zzz", "", "\ud800"):
        assert not wv[word].any()
        assert not wv.get_vector(word, norm=True).any()
        assert wv.similarity(word, "학교") == 0
        assert np.isfinite(wv.distances(word)).all()
        assert np.isfinite(wv.most_similar(word, topn=None)).all()


def test_messy_words_train_and_lose_no_character():
    wv = HanjaFastText([MESSY] * 20, **SMALL).wv
    assert set(wv.index_to_key) == set(MESSY)
    assert np.isfinite(wv.vectors).all()
    for word in MESSY:
        assert set(word) <= set("".join(wv.subwords(word).char))


def test_user_words_survive_saving(tmp_path):
    HanjaFastText(SENTENCES, tagger=HanjaTagger(user_words={"사과": "沙果"}), **SMALL).save(
        tmp_path / "m"
    )
    assert single_hanja("사과를", HanjaFastText.load(tmp_path / "m").wv) == "沙果"


def test_limits_are_refused_by_name(model):
    assert np.isfinite(model.wv["학교ㅎㅎ" * 1250]).all()
    with pytest.raises(ValueError, match="limit of 100,000"):
        model.wv["가" * 100_001]
    for name, value in {"max_n": 101, "max_jn": -1, "bucket": -5, "vector_size": 0}.items():
        with pytest.raises(ValueError, match=name):
            HanjaFastText(**{name: value})
    with pytest.raises(AttributeError, match="fixed"):
        model.wv.max_n = 2
