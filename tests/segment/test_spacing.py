import os
import random
import subprocess
import sys
import unicodedata
from functools import partial

import pytest

from gensim_hanja import restore_spacing
from gensim_hanja.segment.spacing import space_pieces
from gensim_hanja.segment.spacing_model import DATA

SENTENCES = [
    "오늘은 날씨가 좋다.",
    "나는 어제 도서관에서 책을 빌렸다.",
    "정부는 내년부터 지원 대상을 확대할 계획이라고 밝혔다.",
    "방이 깨끗하고 역에서 가까워서 좋았어요",
    '그는 "내일 다시 오겠다"고 말했다.',
]
nfd = partial(unicodedata.normalize, "NFD")


def unspaced(text):
    return "".join(text.split())


def random_texts(count):
    rng = random.Random(0)
    parts = [*unspaced("".join(SENTENCES)), *" \t\n\r\u3000\u00a0\0\ud800𠀀🎉\u0301\u200d'3.aㅋ金"]
    parts += [nfd("학교에"), "\u1100", "\u11a8", "http://a.kr/", " ", "오늘은", "좋다"]
    return ["".join(rng.choices(parts, k=rng.randint(0, 40))) for _ in range(count)]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_restores_ordinary_sentences(sentence):
    assert restore_spacing(unspaced(sentence)) == sentence
    assert restore_spacing(sentence) == sentence
    assert restore_spacing(nfd(unspaced(sentence))) == nfd(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "그건 내 꺼야",
        "먹는 게 좋아",
        "그럴 수밖에",
        "제 친가 쪽",
        "할 줄 아는 게 없네",
        "너 때문에",
    ],
)
def test_everyday_text_gets_the_standard_spelling(sentence):
    assert restore_spacing(unspaced(sentence)) == sentence


def test_shipped_data_is_at_most_9_mb():
    assert sum(path.stat().st_size for path in DATA.iterdir()) <= 9_000_000


@pytest.mark.parametrize("keep_spaces", [True, False])
def test_only_whitespace_changes(keep_spaces):
    texts = [
        "그건내꺼야",
        "최고야ㅋㅋㅋㅋ",
        "ㅠㅠ",
        "빨라요🎉",
        "𠀀",
        "BTS는",
        "3.1운동",
        *random_texts(500),
    ]
    for text, spaced in zip(texts, restore_spacing(texts, keep_spaces=keep_spaces), strict=True):
        assert unspaced(spaced) == unspaced(text)
        assert [c for c in spaced if c in "\t\r\n"] == [c for c in text if c in "\t\r\n"]


def test_by_default_spaces_are_only_added():
    texts = random_texts(500)
    for text, spaced in zip(texts, restore_spacing(texts), strict=True):
        remaining = iter(spaced)
        assert all(character in remaining for character in text)


@pytest.mark.parametrize("workers", [1, 3])
def test_a_list_gives_what_single_calls_give(workers):
    texts = random_texts(600)
    assert restore_spacing(iter(texts), workers=workers) == list(map(restore_spacing, texts))


def test_empty_input():
    assert restore_spacing("") == ""
    assert restore_spacing([]) == []
    assert restore_spacing(["", "날씨가좋다", " \n"]) == ["", "날씨가 좋다", " \n"]


def test_typed_spaces_are_kept_or_redone():
    assert "날 씨" in restore_spacing("오늘은날 씨가좋다.")
    assert restore_spacing("오 늘은날 씨가\u3000좋 다.", keep_spaces=False) == "오늘은 날씨가 좋다."


@pytest.mark.parametrize("keep_spaces", [True, False])
def test_layout_stays(keep_spaces):
    spaced = restore_spacing(
        "  날씨가좋다\t책을읽었다 \r\n\nplain text.Here", keep_spaces=keep_spaces
    )
    assert spaced == "  날씨가 좋다\t책을 읽었다 \r\n\nplain text.Here"


@pytest.mark.parametrize("keep_spaces", [True, False])
@pytest.mark.parametrize(
    "whole",
    [
        "1,234,567.89",
        "2024-03-01",
        "010-1234-5678",
        "iPhone15Pro",
        "Crèmebrûlée",
        "New York Times",
        "some.one+tag@example.co.kr",
        "https://example.com/a_b?q=1&r=Two#Top",
        "https://example.com/wiki/대한민국의수도는서울이다/1",
        "👨\u200d👩\u200d👧",
        "👍🏽",
    ],
)
def test_what_stays_whole(whole, keep_spaces):
    spaced = restore_spacing(f"자세한내용은{whole}에서확인하세요", keep_spaces=keep_spaces)
    assert whole in spaced
    assert spaced.startswith("자세한 내용은") and spaced.endswith(" 확인하세요")


def test_the_space_after_an_address_is_kept():
    text = "주소는 https://example.com/ 여기를 보세요"
    assert restore_spacing(text, keep_spaces=False) == text


@pytest.mark.parametrize("form", [str, nfd])
def test_protected_words(form):
    spaced = restore_spacing(
        form("별빛누리통장을만들었다"), protected=["별빛", nfd("별빛누리통장")]
    )
    assert spaced == form("별빛누리통장을 만들었다")


def test_a_protected_phrase_keeps_its_own_spaces():
    assert "은날 씨가좋" in restore_spacing("오늘은날씨가좋다", protected={"은날 씨가좋"})


@pytest.mark.parametrize("name", ["참이슬후레쉬", "꼬북치"])
@pytest.mark.parametrize(
    "sentence",
    [
        *(
            "{} 먹음",
            "{} 사줘",
            "{} 한 병",
            "{} 2개",
            "어제 {} 샀다",
            "{} 가격이 올랐다",
            "{} 최고",
        ),
        *("{}가 좋다", "{}를 샀다", "{}예요", "{}입니다.", "{}였는데", "{}들도 있다", "{}에서는"),
        *("{}, 정말 좋다", "{}!", "{}보다 낫다", "{}랑 먹었다"),
    ],
)
def test_a_word_is_spaced_off_a_name_and_a_particle_is_not(sentence, name):
    expected = sentence.format(name)
    word = next(word for word in expected.split() if name in word)
    for typed in (unspaced(expected), expected.replace(f"{name} ", name)):
        assert word in restore_spacing(typed, protected=[name]).split()


@pytest.mark.parametrize("sentence", ["오늘은 날씨가 좋다. ", "오늘은날씨가좋다.", "날씨가좋다\n"])
def test_a_text_in_pieces_is_spaced_as_it_is_whole(sentence):
    text = sentence * 400
    pieces = (text[start : start + 701] for start in range(0, len(text), 701))
    if sentence.endswith("\n"):
        pieces = text.splitlines(keepends=True)
    assert "".join(space_pieces(pieces)) == restore_spacing(text)


def test_nothing_is_reported_or_written(tmp_path):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("ORT_", "XDG_", "CI"))}
    code = "import gensim_hanja; gensim_hanja.restore_spacing('\\uac00\\uc790')"
    subprocess.run([sys.executable, "-c", code], env=environment | {"HOME": tmp_path}, check=True)
    assert not list(tmp_path.iterdir())


def test_no_errors_at_window_edges():
    assert restore_spacing("오늘은날씨가좋다." * 600) == " ".join(["오늘은 날씨가 좋다."] * 600)


@pytest.mark.parametrize("run", ["ㅎ", " ", "www.", "a.", '"', "\u0301"])
def test_long_runs(run):
    text = f"정말재밌다{run * 50_000}!또보고싶다"
    assert unspaced(restore_spacing(text, keep_spaces=False)) == unspaced(text)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"text": [["학교"]]}, TypeError, "list of strings"),
        ({"text": "학교".encode()}, TypeError, "list of strings"),
        ({"text": None}, TypeError, "list of strings"),
        ({"text": "학교", "protected": "학교"}, TypeError, "list of words"),
        ({"text": "학교", "workers": 0}, ValueError, "workers"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        restore_spacing(**arguments)
