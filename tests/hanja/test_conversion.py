"""Whole texts, from mixed script to Hangul."""

import random
import unicodedata

import pytest
from click.testing import CliRunner

from gensim_hanja.cli import commands
from gensim_hanja.hanja.tagger import HanjaTagger

TEXTS = [
    ("第1條 ① 大韓民國은 民主共和國이다.", "제1조 ① 대한민국은 민주공화국이다."),
    ("金 여사\r\n\n\t女子  (A&B) 🎉 𠀀\n", "김 여사\r\n\n\t여자  (A&B) 🎉 𠀀\n"),
    ("사기(詐欺)를 當했다", "사기를 당했다"),
    ("조선 왕조(朝鮮王朝)와 학교 （學校）", "조선 왕조와 학교"),
    ("서울특별시(서울特別市)", "서울특별시"),
    ("철학(哲學, philosophy)은", "철학(philosophy)은"),
    ("柳成龍(류성룡)과 樂山(요산)", "류성룡과 요산"),
    ("도쿄(東京)와 나이(年歲)", "도쿄(동경)와 나이(연세)"),
    ("학교(학교) 美國(미합중국)", "학교(학교) 미국(미합중국)"),
    ("《논어》(論語)와 '孟子'(맹자)", "《논어》와 '맹자'"),
    ("베링해협(--海峽)의 봉졸(烽卒 : 봉군)", "베링해협의 봉졸(봉군)"),
    ("", ""),
]


@pytest.mark.parametrize(("mixed", "hangul"), TEXTS)
def test_texts(tagger, mixed, hangul):
    assert tagger.to_hangul(mixed) == hangul


@pytest.mark.parametrize(("mixed", "hangul"), [*TEXTS, ("조회率과 몇 年", "조회율과 몇 년")])
def test_decomposed_text_is_read_alike(tagger, mixed, hangul):
    found = tagger.to_hangul(unicodedata.normalize("NFD", mixed))
    assert unicodedata.normalize("NFC", found) == hangul


def test_decomposed_syllables_are_not_rewritten(tagger):
    before = unicodedata.normalize("NFD", "우리 ")
    assert tagger.to_hangul(f"{before}學校") == f"{before}학교"


def test_the_hanja_can_be_kept(tagger):
    mixed = "豫算과 사기(詐欺), 도쿄(東京), 樂山(요산), 𠀀"
    kept = tagger.to_hangul(mixed, keep_hanja=True)
    assert kept == mixed.replace("豫算", "예산(豫算)")
    assert tagger.to_hangul(kept, keep_hanja=True) == kept


def test_what_the_tagger_adds_is_taken_out_again(tagger):
    rng = random.Random(0)
    words = [entry.surface for entry in rng.sample(tagger.reader.lexicon.entries(), 3000)]
    text = " ".join(word + rng.choice(["", "을", "의", "이다."]) for word in words if word >= "가")
    assert tagger.to_hangul(annotated := tagger.annotate(text)) == text != annotated


def test_user_words_give_their_sounds():
    tagger = HanjaTagger({"류현진": "柳賢振", "금성": "金星", "김성": "金城"})
    assert tagger.to_hangul("柳賢振의 金城과 金星") == "류현진의 김성과 금성"


def test_only_text_is_accepted(tagger):
    with pytest.raises(TypeError, match="one str, not list"):
        tagger.to_hangul(["學校"])


def test_the_command(tmp_path):
    (tmp_path / "old.txt").write_bytes("新年度 豫算\r\n\r\n金 여사".encode("cp949"))
    result = CliRunner().invoke(commands, ["hangul", f"{tmp_path}/old.txt", "--encoding=cp949"])
    assert result.output == "신년도 예산\n\n김 여사\n"
    assert (
        CliRunner().invoke(commands, ["hangul", "--keep-hanja"], "學校\n").output == "학교(學校)\n"
    )
