import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_hanja import lemmatize
from gensim_hanja.cli import commands
from gensim_hanja.hanja._lemma_readings import Readings
from gensim_hanja.hanja.lemma_stems import stem_spellings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, LemmaTables


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("옛날의 서울이 몹시 그립습니다", "옛날 서울 몹시 그립다"),
        ("학생들에게는 경제적인 이유로 공부했다고 말했다", "학생 경제적 이유 공부하다 말하다"),
        ("날씨가 추워서 집을 지었고 노래를 불렀다", "날씨 춥다 집 짓다 노래 부르다"),
        ("하늘이 파래서 친구를 도왔고 편지를 썼어요", "하늘 파랗다 친구 돕다 편지 쓰다"),
        ("음악을 들었다", "음악 듣다"),
        ("손을 들었다", "손 들다"),
        ("부산에 산다", "부산 살다"),
        ("책을 산다", "책 사다"),
        ("나는 라면을 먹으러 가면 좋겠다", "나 라면 먹다 가다 좋다"),
        ("난 이거 진짜 재밌게 봤음", "나 이거 진짜 재밌다 보다"),
        ("재밋게 봣어요", "재밌다 보다"),
        ("배송 빠르고 맛있네요 감사합니당", "배송 빠르다 맛있다 감사하다"),
        (
            "홍길동은 크리스토프에게 BTS를 2024년에 소개했다",
            "홍길동 크리스토프 BTS 2024년 소개하다",
        ),
        ("최고야ㅋㅋㅋㅋ 슬퍼요ㅠㅠ ㅎㅎ", "최고 슬프다 ㅎㅎ"),
        ("“사랑”이라는 말을, 영화(2010)는 모른다...정말로!", "사랑 말 영화 2010 모르다 정말로"),
        ("학교(學校)에서 사기(詐欺)를 당했다", "학교 사기 당하다"),
        ("사기(士氣)가", "사기"),
        ("學生들이 圖書館에서 工夫했다", "학생 도서관 공부하다"),
    ],
)
def test_lemmas(text, lemmas):
    assert lemmatize(text) == lemmas.split()
    assert lemmatize(unicodedata.normalize("NFD", text)) == lemmas.split()


@pytest.mark.parametrize("word", ["라면", "사과", "고양이", "하와이", "바다", "먹다", "예쁘다"])
def test_a_lemma_on_its_own_stays(word):
    assert lemmatize(word) == [word]


def test_parts_of_speech():
    text = "나는 그 예쁜 것을 서울에서 아주 빨리 사고 싶다"
    assert lemmatize(text, pos="noun") == ["서울"]
    assert lemmatize(text, pos=["verb", "adjective"]) == ["예쁘다", "사다"]
    assert lemmatize(text, pos="adverb") == ["아주", "빨리"]
    with pytest.raises(ValueError, match=r"noun, verb.*'NNG'"):
        lemmatize(text, pos="NNG")


def test_collections_keep_their_order_and_their_gaps():
    texts = ["책을 읽었다", None, "", float("nan"), " \t", pd.NA, np.str_("좋아요")]
    expected = [["책", "읽다"], [], [], [], [], [], ["좋다"]]
    assert lemmatize(texts) == lemmatize(iter(texts)) == lemmatize(pd.Series(texts)) == expected
    with pytest.raises(TypeError, match="string, not list"):
        lemmatize([["책을", "읽었다"]])


def test_user_words():
    words = {"맛나요": "noun", "뽀짝거리다": "verb", "킹받다": "verb", "갓스럽다": "adjective"}
    text = "맛나요를 먹고 맛나요 뽀짝거렸다 킹받네 갓스러운"
    assert lemmatize(text, user_words=words) == [
        *("맛나요", "먹다", "맛나요", "뽀짝거리다", "킹받다", "갓스럽다")
    ]
    assert lemmatize("맛나요") != ["맛나요"]
    assert lemmatize("너와나의집에서", user_words=["너와나의집"], unspaced=True) == ["너와나의집"]


@pytest.mark.parametrize(
    "words", ["사과", ["두 단어"], [""], [3], {"먹": "verb"}, {"사과": "沙果"}]
)
def test_bad_user_words_are_refused(words):
    with pytest.raises((TypeError, ValueError)):
        lemmatize("사과", user_words=words)


def test_words_that_are_run_together():
    assert lemmatize("배송이너무늦어요", unspaced=True) == ["배송", "너무", "늦다"]
    assert lemmatize("오늘은날씨가좋다" * 500, unspaced=True) == ["오늘", "날씨", "좋다"] * 500
    assert lemmatize("배송이너무늦어요") == ["배송"]


def test_stems_are_spelt_as_in_a_grammar():
    for stem, irregular, forms in [
        ("살", False, "사 산 삶 삽"),
        ("듣", True, "들"),
        ("낫", True, "나"),
        ("돕", True, "도우 도운 도와 도왔"),
        ("하얗", True, "하얀 하얘 하얬"),
        ("모르", False, "몰라 몰랐 모른"),
        ("바쁘", False, "바빠 바빴"),
        ("쓰", False, "써 썼"),
        ("되", False, "돼 됐 된"),
        ("배우", False, "배워 배웠 배웁"),
    ]:
        assert set(forms.split()) <= stem_spellings(stem, irregular).keys()
    assert list(stem_spellings("입", False)) == ["입"]


SYLLABLES = st.characters(min_codepoint=ord("가"), max_codepoint=ord("힣"))
PIECES = st.sampled_from(
    ["학교", "했", "다", "는", "ㅋㅋ", "(", "漢", ")", " ", ".", "_", "\ud800"]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text(SYLLABLES | st.sampled_from("은는이가다"), min_size=1, max_size=70)))
def test_each_word_has_one_lemma_of_one_part_of_speech(words):
    text = " ".join(words)
    assert len(lemmatize(text)) == len(words)
    assert sorted(w for pos in PARTS_OF_SPEECH for w in lemmatize(text, pos)) == sorted(
        lemmatize(text)
    )


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(PIECES | st.text(max_size=3)).map("".join), st.booleans())
def test_any_text_gives_words_without_spaces(text, unspaced):
    lemmas = lemmatize(text, unspaced=unspaced)
    assert " ".join(lemmas).split() == lemmas == lemmatize(text, unspaced=unspaced)


def test_the_words_that_come_analysed_are_as_the_search_reads_them():
    tables = LemmaTables.shipped()
    ready, fresh = Readings(tables), Readings(replace(tables, ready_words=tables.ready_words[:0]))
    for word in ("학교에서", "들었다", "난", "너무좋다", "에서", "그리운", "사는"):
        first, second = ready.read(word), fresh.read(word)
        assert first.options() == second.options()
        assert (first.next_word, first.may_be_tail) == (second.next_word, second.may_be_tail)


def test_threads_agree():
    texts = [f"{n}번째 학생이 음악을 들었다" for n in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lemmatize, texts)) == [
            [f"{n}번째", "학생", "음악", "듣다"] for n in range(2000)
        ]


def test_the_command(tmp_path):
    (tmp_path / "text").write_bytes("맛나요를 먹었다.\r\n\r\n책이 좋아요".encode("cp949"))
    (tmp_path / "words").write_bytes("# 상표\n맛나요\n킹받다,verb\n".encode("cp949"))
    arguments = ["lemmas", f"{tmp_path}/text", "--encoding=cp949", f"--user-words={tmp_path}/words"]
    assert CliRunner().invoke(commands, arguments).output == "맛나요 먹다\n\n책 좋다\n"
    assert CliRunner().invoke(commands, [*arguments, "--pos=noun"]).output == "맛나요\n\n책\n"


def test_the_command_keeps_a_very_long_line_whole():
    result = CliRunner().invoke(commands, ["lemmas"], input="책을 읽었다. " * 200_000)
    assert result.output == " ".join(["책 읽다"] * 200_000) + "\n"


def test_nothing_heavy_is_loaded():
    code = (
        "import sys, gensim_hanja; gensim_hanja.lemmatize('\\uac00');"
        "assert not {'gensim', 'scipy', 'kiwipiepy', 'torch'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.xfail(reason="Kiwi's labels, from which the weights were learnt, lack these readings")
@pytest.mark.parametrize(
    ("text", "last"), [("서울에 사는", "살다"), ("가방을 들었다", "들다"), ("학교도", "학교")]
)
def test_known_misreadings(text, last):
    assert lemmatize(text)[-1] == last
