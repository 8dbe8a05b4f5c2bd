import pickle
import unicodedata

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.cli.annotate import annotate
from gensim_hanja.hanja._context import OCCURRENCE, Chooser
from gensim_hanja.hanja._surroundings import TOPIC_WEIGHTS
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.lexicon import DATA
from gensim_hanja.hanja.names import Names
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.hanja.tagger import HanjaTagger, Span

ANNOTATED = [
    "그는 사기(詐欺)를 쳤다",
    "승리(勝利)로 군인(軍人)들의 사기(士氣)가 높아졌다.",
    "흙을 구워 사기(沙器) 그릇을 만든다.",
    "굴뚝에서 검은 연기(煙氣)가 피어올랐다.",
    "그 배우(俳優)는 연기(演技)를 잘한다.",
    "비가 와서 야구(野球) 경기(競技)가 내일(來日)로 연기(延期)되었다.",
    "잘못을 인정(認定)하고 사과(謝過)했다.",
    "과일 가게에서 사과(沙果)와 배를 샀다.",
    "나는 이 일을 할 수 있다.",
    "3월(月) 5일(日)에 학생(學生) 수(數)가 두 배(倍)로 늘었다.",
    "우리는 하나의 나라를 사랑한다.",
    "스마트폰으로 유튜브를 봤어요ㅋㅋ 🎉",
    "경제(經濟)적(的)인 문제(問題)에 대(對)해 공부(工夫)했다.",
]
PLAIN = [parse_inline(sentence)[0] for sentence in ANNOTATED]


@pytest.mark.parametrize(("plain", "annotated"), list(zip(PLAIN, ANNOTATED, strict=True)))
def test_sentences(tagger, plain, annotated):
    assert tagger.annotate(plain) == annotated
    assert tagger.annotate(annotated) == annotated
    assert tagger.tag(plain) == list(parse_inline(annotated)[1])


def test_lines_are_read_apart(tagger):
    assert tagger.annotate("\n \n".join(PLAIN)) == "\n \n".join(ANNOTATED)
    assert tagger.tag("") == tagger.tag(" \n") == []


@pytest.mark.parametrize("text", [*PLAIN, "𠀀🎉 도서관(圖書館)과 학교"])
def test_offsets_index_the_callers_nfd_text(tagger, text):
    nfd = unicodedata.normalize("NFD", text)
    found = [(unicodedata.normalize("NFC", nfd[s:e]), hanja) for s, e, hanja in tagger.tag(nfd)]
    assert found == [(text[s:e], hanja) for s, e, hanja in tagger.tag(text)]
    assert tagger.annotate(nfd) == unicodedata.normalize("NFD", tagger.annotate(text))


@pytest.mark.parametrize(
    ("text", "annotated"),
    [
        ("그는 사기(士氣)를 쳤고 학교에 갔다", "그는 사기(士氣)를 쳤고 학교(學校)에 갔다"),
        ("美 대통령이 学校에 갔다", "美 대통령(大統領)이 学校에 갔다"),
        ("조선 왕조(朝鮮王朝)의 역사", "조선 왕조(朝鮮王朝)의 역사(歷史)"),
        ("사기(詐欺, fraud) 사건", "사기(詐欺, fraud) 사건(事件)"),
        ("학교 (學校) 생활", "학교 (學校) 생활(生活)"),
        ("학교(school)", "학교(學校)(school)"),
        ("금속(\uf90a屬)", "금속(\uf90a屬)"),
    ],
)
def test_hanja_in_the_text_are_respected(tagger, text, annotated):
    assert tagger.annotate(text) == annotated
    assert tagger.annotate(annotated) == annotated


def test_a_gloss_is_returned_as_a_span(tagger):
    assert tagger.tag("사기(士氣)와 學校 생활") == [Span(0, 2, "士氣"), Span(11, 13, "生活")]


def test_a_very_long_line_has_no_seams(tagger):
    assert tagger.annotate("도서관에 갔다. " * 15_000) == "도서관(圖書館)에 갔다. " * 15_000


def test_only_text_is_accepted(tagger):
    with pytest.raises(TypeError, match="one str, not list"):
        tagger.tag(["학교"])


def plain_features(model, around):
    """`Describer.encode` in floats, with the model's steps of rounding left out."""
    scales, vectors = model.scale_of, model.word_vectors[around["content"]].astype(float)
    counted = np.arange(10) < around["in_topic"][:, None]
    weights = counted * TOPIC_WEIGHTS * model.word_weights[around["content"]]
    topic = np.einsum("sr,srd->d", weights, vectors)
    shapes = model.shape_vectors[np.arange(5), around["shapes"]]
    inputs = np.concatenate([*shapes, *vectors[:, 0], *vectors[:, 1, : vectors.shape[2] // 2]])
    hidden = np.maximum(model.hidden_weights @ inputs + model.hidden_biases, 0) * scales.hidden
    neighbours = vectors[:, 0, : model.neighbour_dimensions].ravel() * scales.word
    local = model.local_weights @ hidden * scales.local
    return np.concatenate([topic / (np.linalg.norm(topic) or 1), local, neighbours])


def test_choices_agree_with_the_model_in_plain_numpy(reader):
    model, entries = ContextModel.default(), reader.lexicon.entries()
    chooser, scales = Chooser(reader, model), model.scale_of

    def cost(_, class_cost, rank_cost):
        return (scales.class_cost * class_cost + scales.rank_cost * rank_cost) / 8

    def score(entry, class_cost, rank_cost, features, cues):
        sense = model.senses[entry]
        own = slice(*model.cue_offsets[sense : sense + 2])
        weights = dict(zip(model.cue_keys[own], model.cue_weights[own].tolist(), strict=True))
        dense = model.sense_scales[sense] * (model.sense_vectors[sense] @ features)
        cued = scales.cue * sum(weights.get(cue, 0) for cue in cues)
        return model.sense_biases[sense] + dense + cued - cost(entry, class_cost, rank_cost)

    overruled, homographs = 0, np.minimum(model.senses, 1).astype(np.int32)
    for text in PLAIN:
        tagged = list(text)
        for start, end, hanja in chooser.spans(text):
            tagged[start:end] = hanja
        seen = np.frombuffer(chooser.observe(text, homographs, np.int32([0, 99])), OCCURRENCE)
        for (start, end, _, choices, around), features in zip(
            seen, chooser.describer.features(seen["around"]), strict=True
        ):
            np.testing.assert_allclose(features, plain_features(model, around), atol=0.03)
            count, *columns = choices
            offered = list(zip(*columns, strict=True))[:count]
            limit = min(cost(*choice) for choice in offered) + 8
            near = [choice for choice in offered if cost(*choice) < limit]
            best = max(near, key=lambda choice: score(*choice, features, around["cues"]))[0]
            assert "".join(tagged[start:end]) == entries[best].reading.replace(" ", "")
            overruled += best != offered[0][0]
    assert overruled >= 3


def test_data_for_another_lexicon_are_refused(reader):
    other = HanjaTagger({"별빛통장": "별빛通帳"}).reader
    with pytest.raises(ValueError, match="does not fit"):
        Chooser(other, ContextModel.default())
    with pytest.raises(ValueError, match="do not fit"):
        Names.default().added_to(other.lexicon)


def test_shipped_data_is_small():
    files = ["lexicon.npz", "context.npz", "names.npz", "sounds.npz", "chinese.txt"]
    assert sum((DATA / name).stat().st_size for name in files) < 11_000_000


@pytest.mark.parametrize(
    "annotated",
    [
        "의사(醫師)가 수술(手術) 의사(意思)를 물었다",
        "병원(病院)의 의사(醫師)가 동료(同僚) 의사(醫師)를 치료(治療)했다",
    ],
)
def test_each_occurrence_has_its_own_sense(tagger, annotated):
    assert tagger.annotate(parse_inline(annotated)[0]) == annotated


def test_names_are_known_or_left_bare(tagger, reader):
    lexicon = Names.default().added_to(reader.lexicon).lexicon
    hanja = set(lexicon.symbols[np.unique(lexicon.spellings & 0x7FFF), 1].tolist()) - {0}
    assert HANJA_RUN.fullmatch("".join(map(chr, hanja)))
    assert tagger.annotate("정약용과 김부식") == "정약용(丁若鏞)과 김부식(金富軾)"
    assert tagger.annotate("김영수 선수") == "김영수 선수(選手)"  # It has many bearers.


def test_pickling_keeps_user_words():
    copy = pickle.loads(pickle.dumps(HanjaTagger({"사기": "史記"})))
    assert copy.annotate("그는 사기를 쳤다") == "그는 사기(史記)를 쳤다"


def test_the_command_filters_line_by_line(tmp_path):
    (tmp_path / "in.txt").write_bytes("그는 사기를 쳤다\r\n\r\n  \r\n사과했다".encode("cp949"))
    (tmp_path / "words.txt").write_bytes("사과\t沙果\r\n".encode("cp949"))
    arguments = [f"{tmp_path}/in.txt", f"--user-words={tmp_path}/words.txt", "--encoding=cp949"]
    result = CliRunner().invoke(annotate, arguments)
    assert result.output == "그는 사기(詐欺)를 쳤다\n\n  \n사과(沙果)했다\n"
    assert CliRunner().invoke(annotate, input="학교에\n").output == "학교(學校)에\n"
