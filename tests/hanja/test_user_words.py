import random
import unicodedata

import pytest

from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.tagger import HanjaTagger
from gensim_hanja.hanja.user_words import read_user_words

WORDS = {"사과": "沙果", "별빛통장": "별빛通帳", "학교": None, "가": "家", "K문학": "K文學"}


@pytest.fixture(scope="module")
def custom():
    return HanjaTagger(WORDS)


def test_user_words_hold_in_any_context(custom):
    text = "잘못을 사과하고 학교에서 별빛통장과 K문학을 내가 봤다"
    expected = "잘못을 사과(沙果)하고 학교에서 별빛통장(通帳)과 K문학(文學)을 내가 봤다"
    assert custom.annotate(text) == expected


def test_other_words_and_other_taggers_are_untouched(custom, tagger):
    text = "승리로 군인들의 사기가 높아졌고 굴뚝에서 연기가 났다"
    assert custom.tag(text) == tagger.tag(text)
    assert tagger.reader.runs("학교") == ("學校",)


def test_user_words_travel_in_the_readers_arrays(custom):
    reader = WordReader.from_arrays(custom.reader.to_arrays())
    assert [reader.runs(token) for token in ("사과했다", "학교에", "沙果")] == [
        ("沙果",),
        (),
        ("沙果",),
    ]


def test_random_words_are_all_read_as_given():
    rng = random.Random(0)
    sounds = dict(zip("가나다이의도는사학교힣", "家羅多李義道訥史學校詰", strict=True))
    words = {"".join(rng.choices(list(sounds), k=rng.randint(2, 5))) for _ in range(400)}
    readings = {word: "".join(sounds[syllable] for syllable in word) for word in words}
    reader = HanjaTagger(readings).reader
    assert {word: "".join(reader.runs(word)) for word in words} == readings


def test_words_are_normalised():
    tagger = HanjaTagger({unicodedata.normalize("NFD", "금학"): "\uf90a学"})
    assert tagger.reader.runs("금학을") == ("金學",)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ({"사과": "沙"}, "one Hanja for each"),
        ({"사과": "ab"}, "one Hanja for each"),
        ({"沙果": "사과"}, "one word in Hangul"),
        ({"사 과": "沙 果"}, "no spaces"),
        ({"": ""}, "one word in Hangul"),
        ({"가" * 101: None}, "at most 100"),
        ({"사과": 1}, "str or None"),
        (["사과"], "must be a mapping"),
    ],
)
def test_bad_words_are_refused(words, message):
    with pytest.raises((TypeError, ValueError), match=message):
        HanjaTagger(words)


@pytest.mark.parametrize(
    "content",
    [
        "사과 沙果\n사랑 사랑",
        "\ufeff# 낱말\r\n\r\n사과\t沙果\t\r\n사랑\t사랑  # native\r\n",
        '"사과","沙果"\n,\n"사랑", "사랑"\n',
        "사과;沙果\n사랑:사랑\n사과=沙果\n",
        unicodedata.normalize("NFD", "사과\u3000沙果\n사랑\xa0사랑\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    path = tmp_path / "words.txt"
    path.write_bytes(content.encode())
    assert read_user_words(path) == {"사과": "沙果", "사랑": "사랑"}


@pytest.mark.parametrize(
    ("line", "message"),
    [("사랑", "expected a word"), ("단어,한자", "no reading"), ("사과 謝過", "already listed")],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "words.txt"
    path.write_text(f"사과 沙果\n{line}\n", "utf-8")
    with pytest.raises(ValueError, match=f"words.txt, line 2: .*{message}"):
        HanjaTagger(path)


def test_a_file_in_another_encoding_needs_the_keyword(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("사기 史記\n", "cp949")
    assert HanjaTagger(path, encoding="cp949").reader.runs("사기") == ("史記",)
    with pytest.raises(ValueError, match="encoding="):
        HanjaTagger(path)
