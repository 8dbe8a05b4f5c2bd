import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from gensim_hanja.hanja._search import MAX_LENGTH
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.variants import chinese_forms

READINGS = {
    "학교에서는": "學校",
    "공부했다": "工夫",
    "경제적인": "經濟 的",
    "사회형": "社會 型",
    "도서관": "圖書館",
    "사기꾼이": "詐欺",
    "대해서": "對",
    "지도": "地圖",
    "노동": "勞動",
    "근로": "勤勞",
    "여자": "女子",
    "남녀": "男女",
    "2024년에": "年",
    "3.1운동": "運動",
    "최고야ㅋㅋㅋㅋ": "最高",
    "대한민국_임시정부": "大韓民國 臨時 政府",
}
NATIVE = "사랑을 하나가 나라의 우리는 서울에서 컴퓨터를 플레인스 ㅠㅠ 빨라요🎉 BTS는"
CONVERTED = "学校:學校 清:淸 教育:敎育 头发:頭髮 发展:發展 以后:以後 干燥:乾燥 a学:a學"
ALREADY_KOREAN = "皇后:皇后 后:后 干:干"
BARE_PARTICLES = "이 가 은 는 의 도 만 과 고 에서 부터"


@pytest.mark.parametrize(("token", "runs"), READINGS.items())
def test_sino_korean_words_get_their_hanja(reader, token, runs):
    assert reader.runs(token) == tuple(runs.split())


@pytest.mark.parametrize("token", [*NATIVE.split(), *BARE_PARTICLES.split(), "", " ", "_"])
def test_other_words_get_none(reader, token):
    assert reader.runs(token) == ()


@pytest.mark.parametrize(
    ("written", "hangul"),
    [
        ("學校에", "학교에"),
        ("学校", "학교"),
        ("社會型", "사회형"),
        ("經濟的인", "경제적인"),
        ("临时政府", "임시정부"),
        ("\uf90a屬", "금속"),
        ("金屬", "금속"),
        ("教育을", "교육을"),
        ("國語사전", "국어辭典"),
    ],
)
def test_written_hanja_are_read_as_their_hangul_is(reader, written, hangul):
    assert reader.runs(written)[0] == reader.runs(hangul)[0]
    assert len(reader.runs(written)) == len(reader.runs(hangul))


@pytest.mark.parametrize(
    ("token", "runs"),
    [
        ("美", ("美",)),
        ("士氣를", ("士氣",)),
        ("中의", ("中",)),
        ("朴乭釗", ("朴乭釗",)),
        ("𠀀", ("𠀀",)),
    ],
)
def test_written_hanja_are_kept(reader, token, runs):
    assert reader.runs(token) == runs


@pytest.mark.parametrize("pair", [*CONVERTED.split(), *ALREADY_KOREAN.split()])
def test_simplified_forms_are_converted_by_word(reader, pair):
    written, korean = pair.split(":")
    assert reader.canonical(written) == korean
    assert reader.canonical(korean) == korean


def test_variants_meet_in_one_form(reader):
    for variants in ("强強", "畵畫画", "絶絕绝", "靑青", "爲為为", "眞真"):
        assert len({reader.canonical(variant) for variant in variants}) == 1


def test_hangul_follows_the_word(reader):
    words = ["學校", "勞動", "勤勞", "音樂", "樂園", "学校에", "𠀀"]
    assert list(map(reader.hangul, words)) == [
        "학교",
        "노동",
        "근로",
        "음악",
        "낙원",
        "학교에",
        None,
    ]


def test_chinese_forms():
    assert chinese_forms("學校") == ("学校", "學校")
    assert chinese_forms("鄕") == ("乡", "鄉", "鄕")
    assert chinese_forms("山") == ("山",)
    assert chinese_forms("淸靑飮鬪窓敎爲眞")[0] == "清青饮斗窗教为真"


def test_arrays_are_small_and_give_the_same_reader_when_mapped(reader, tmp_path):
    arrays = reader.to_arrays()
    assert sum(array.nbytes for array in arrays.values()) < 3_000_000
    for name, array in arrays.items():
        np.save(tmp_path / name, array)
    mapped = WordReader.from_arrays({n: np.load(tmp_path / f"{n}.npy", "r") for n in arrays})
    for other in (mapped, pickle.loads(pickle.dumps(reader))):
        assert [other.runs(token) for token in READINGS] == [reader.runs(t) for t in READINGS]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("spellings", lambda array: array[:-1]),
        ("spellings", lambda array: array[::-1]),
        ("symbols", lambda array: array[:10]),
        ("symbols", lambda array: array + np.uint32(0x10000)),
        ("lengths", np.zeros_like),
        ("classes", lambda array: array[1:]),
        ("costs", lambda array: array.astype(float)),
        ("transitions", lambda array: array[:, :9, :9]),
        ("transitions", lambda array: array[0]),
        ("forms", lambda array: array[::-1]),
        ("roles", lambda array: array[:2]),
    ],
)
def test_damaged_arrays_are_refused(reader, name, damage):
    arrays = reader.to_arrays()
    with pytest.raises(ValueError, match="lexicon is damaged"):
        WordReader.from_arrays(arrays | {name: damage(arrays[name])})
    del arrays[name]
    with pytest.raises(ValueError, match=name):
        WordReader.from_arrays(arrays)


def test_long_tokens_are_read_whole_up_to_the_limit(reader):
    assert reader.runs("학교에" * 33_333) == ("學校",) * 33_333
    with pytest.raises(ValueError, match="characters at once"):
        reader.runs("a" * (MAX_LENGTH + 1))


def test_threads_share_a_reader(reader):
    tokens = list(READINGS) * 200
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reader.runs, tokens)) == list(map(reader.runs, tokens))


def test_tagging_does_not_import_gensim():
    code = (
        "import sys, gensim_hanja; gensim_hanja.HanjaTagger(); assert 'gensim' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
