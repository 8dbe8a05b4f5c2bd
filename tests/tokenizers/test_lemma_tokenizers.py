import json
import pickle
import subprocess
import sys

import pytest

from gensim_hanja import KoreanCorpus
from gensim_hanja.tokenizers import (
    KiwiTokenizer,
    KonlpyTokenizer,
    LemmaTokenizer,
    SpacingTokenizer,
    describe,
    from_name,
    restore,
)

TEXT = "학생들이 도서관에서 열심히 공부했다."


def test_names(tmp_path):
    (tmp_path / "text").write_text(f"{TEXT}\n뉴_욕 (a)\n", encoding="utf-8")
    tokens = {
        name: list(KoreanCorpus(tmp_path / "text", name))
        for name in ("lemmas", "nouns", "whitespace")
    }
    assert tokens["lemmas"][0] == ["학생", "도서관", "열심히", "공부하다"]
    assert tokens["nouns"][0] == ["학생", "도서관"]
    assert tokens["whitespace"] == [TEXT.split(), ["뉴_욕", "(a)"]]


def test_glosses_stay_on_lemmas():
    assert from_name("lemmas")("사기(士氣)가 상승(上昇)했다") == ["사기(士氣)", "상승(上昇)하다"]
    assert from_name("lemmas", stopwords=["사기"])("사기(士氣)가 높다") == ["높다"]


@pytest.mark.parametrize("name", ["kiwi", "okt", "komoran", "hannanum", "kkma"])
def test_lemmas_and_parts_of_speech_through_analysers(name):
    assert from_name(name, lemmas=True)(TEXT) == ["학생", "도서관", "열심히", "공부하다"]
    assert from_name(name, lemmas=True, pos="verb")("학생이 책을 읽었다") == ["읽다"]
    assert from_name(name, pos="noun")("학생이 책을 읽었다") == ["학생", "책"]


def test_mecab_has_no_lemmas():
    with pytest.raises(ValueError, match="no stems"):
        KonlpyTokenizer("mecab", lemmas=True)


@pytest.mark.parametrize("name", ["plain", "lemmas", "nouns", "whitespace", "spacing", "kiwi"])
def test_stop_words(name):
    assert from_name(name, stopwords=iter(["영화"]))("영화 음악") == ["음악"]
    with pytest.raises(TypeError, match="list of words"):
        from_name(name, stopwords="영화")


@pytest.mark.parametrize(
    "make",
    [
        lambda: LemmaTokenizer("noun", user_words=["맛나요"], stopwords=["학생"], unspaced=False),
        lambda: from_name("plain", stopwords=["열심히"]),
        lambda: from_name("whitespace"),
        lambda: SpacingTokenizer(protected=["맛나요를책"], keep_punctuation=True),
        lambda: KiwiTokenizer(lemmas=True, pos=["verb", "adverb"]),
        lambda: KonlpyTokenizer("hannanum", pos="noun"),
    ],
)
def test_a_description_is_plain_data_that_rebuilds_the_tokenizer(make):
    tokenizer, text = make(), f"{TEXT} 맛나요를책과함께"
    assert restore(json.loads(json.dumps(describe(tokenizer))))(text) == tokenizer(text)
    assert pickle.loads(pickle.dumps(tokenizer))(text) == tokenizer(text)


def test_a_users_own_code_has_no_description():
    class Mine(LemmaTokenizer): ...

    assert describe(lambda text: [text]) is describe(Mine()) is None
    assert describe(KiwiTokenizer(object())) is None
    assert restore(describe(None)) is None
    assert restore(describe(str.split))("a, b") == ["a,", "b"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_kiwi_works_in_a_forked_child():
    code = """
import os, signal, sys
from gensim_hanja.tokenizers import KiwiTokenizer

tokenizer, lines = KiwiTokenizer(), ["\\ucc45\\uc744"] * 3
expected = tokenizer.tokenize_many(lines)
if not os.fork():
    signal.alarm(30)
    sys.exit(tokenizer.tokenize_many(lines) != expected)
sys.exit(os.wait()[1] != 0)
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)
