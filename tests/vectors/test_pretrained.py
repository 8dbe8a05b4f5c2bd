"""The shipped vectors, and models that start from them."""

import copy
import re
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from corpora import SENTENCES, train_on

from gensim_hanja import HanjaFastText, KoreanCorpus, pretrained
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.cli import commands
from gensim_hanja.keyedvectors import PRETRAINED

CONSTITUTION = Path(find_spec("konlpy").origin).parent / "data/corpus/kolaw/constitution.txt"


@pytest.fixture(scope="module")
def ready():
    return pretrained()


@pytest.fixture(scope="module")
def warm():
    """In this text, 쿠뇽 stands for 법률 and 사과 for 대통령."""
    text = CONSTITUTION.read_text("utf-8").replace("법률", "쿠뇽").replace("대통령", "사과")
    return HanjaFastText.from_pretrained(KoreanCorpus.from_texts(text.splitlines() * 3), workers=1)


@pytest.mark.parametrize(
    ("query", "expected"),
    [("강아지", "고양이"), ("지루했다", "지겹다"), ("學校", "학생"), ("컴퓨타", "컴퓨터")],
)
def test_it_knows_forms_hanja_and_typos(ready, query, expected):
    assert expected in dict(ready.related(query))


def test_a_form_is_its_lemma_and_other_hanja_are_another_word(ready):
    assert ready.get_index("학교에서는") == ready.get_index("學校") == ready.key_to_index["학교"]
    assert ready.similarity("士氣", "詐欺") < 0.6
    for word in ("사기", "詐欺", "士氣"):
        assert "팔다" not in dict(ready.related(word))  # 사기 is also a form of 사다.
    assert ready.tokenize("학교에 갔다") == ["학교", "가다"]


def test_it_is_small_mapped_and_free_of_contact_details(ready):
    assert PRETRAINED.stat().st_size <= 40_000_000
    assert isinstance(ready.store.vectors.codes, np.memmap)
    assert not [key for key in ready.index_to_key if re.search(r"@|\d{5}|\d-\d{3}|\.(com|kr)", key)]
    with pytest.raises(ValueError, match="from_pretrained"):
        ready["새말"] = np.ones(ready.vector_size)


def test_its_sentence_vectors_are_the_encoders_and_are_saved_with_it(ready, tmp_path):
    texts = ["배송이 늦어요", "택배가 아직 안 왔어요", "국물이 맛있어요"]
    late, delayed, tasty = rows = ready.sentence_vectors(texts)
    assert late @ delayed > late @ tasty + 0.1
    ready.save(tmp_path / "kv")
    np.testing.assert_array_equal(type(ready).load(tmp_path / "kv").sentence_vectors(texts), rows)


def test_a_warm_start_keeps_what_it_knew(warm, ready):
    absent = ["강아지", "지루했다", "컴퓨타"]
    np.testing.assert_allclose(warm.wv[absent], ready[absent], atol=1e-6)
    assert unit_rows(warm.wv["국회"]) @ unit_rows(ready["국회"]) > 0.8
    assert len(warm.syn1neg) < 1000 < len(ready) < len(warm.wv)


def test_a_warm_start_learns_new_words_and_senses(warm, ready):
    assert warm.wv.get_index("쿠뇽으로") == warm.wv.key_to_index["쿠뇽"]
    assert warm.wv.similarity("쿠뇽", "법률") > ready.similarity("쿠뇽", "법률") + 0.3
    assert warm.wv.similarity("사과", "대통령") > ready.similarity("사과", "대통령") + 0.1


def test_a_warm_model_stands_alone_and_trains_on(warm, tmp_path, monkeypatch):
    warm.save(tmp_path / "m")
    monkeypatch.setattr("gensim_hanja.keyedvectors.PRETRAINED", tmp_path / "gone")
    loaded, twin, words = (
        HanjaFastText.load(tmp_path / "m"),
        copy.deepcopy(warm),
        ["쿠뇽", "컴퓨타"],
    )
    np.testing.assert_array_equal(loaded.wv[words], warm.wv[words])
    for model in (loaded, twin):
        model.build_vocab([*SENTENCES, *[["냥퐁"]] * 9], update=True)
        np.testing.assert_array_equal(model.wv[words], warm.wv[words])
        train_on(model, SENTENCES)
    np.testing.assert_array_equal(loaded.wv.vectors, twin.wv.vectors)
    assert loaded.wv.get_index("구름") < len(loaded.syn1neg)
    assert unit_rows(loaded.wv.compress()["쿠뇽을"]) @ unit_rows(loaded.wv["쿠뇽"]) > 0.99


@pytest.mark.parametrize(
    "given", [{"vector_size": 40}, {"sg": 0}, {"hs": 1, "negative": 0}, {"postprocess": False}]
)
def test_it_takes_the_constructors_keywords_and_token_lists(given):
    model = HanjaFastText.from_pretrained(SENTENCES, **given)
    assert model.wv["학교의"].shape == (given.get("vector_size", 200),)
    assert model.wv.get_vecattr("경제", "count") == sum(
        w[:2] == "경제" for s in SENTENCES for w in s
    )
    assert model.wv.similarity("강아지", "고양이") > model.wv.similarity("강아지", "컴퓨터") + 0.2


def test_what_cannot_start_warm_is_named():
    with pytest.raises(ValueError, match="bucket"):
        HanjaFastText.from_pretrained(SENTENCES, bucket=1000)
    with pytest.raises(ValueError, match="min_count"):
        HanjaFastText.from_pretrained([["학교에", "간다"]])


def test_the_commands_need_no_model_but_miss_a_mistyped_one(tmp_path, monkeypatch):
    def run(line):
        return CliRunner().invoke(commands, line.split(), catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    assert "고양이\t" in run("similar 강아지").stdout
    assert "cosine with 고양이" in run("explain 강아지 고양이").stdout
    for line in (
        "similar ko.modle 학교",
        "explain ko.modle 학교",
        "explain mymodel 학교",
        "plot x 학교",
    ):
        assert "does not exist" in run(line).stderr
    assert "give the WORD" in run("similar ko.model").stderr
    rows = [f"{at},{' '.join(words)},{at % 2}\n" for at, words in enumerate(SENTENCES)]
    Path("reviews.csv").write_text("".join(["id,후기,label\n", *rows]), "utf-8")
    assert run("train reviews.csv -o m").exit_code == 0
    assert "고양이\t" in run("similar m 강아지").stdout
    wv = HanjaFastText.load("m", mmap="r").wv
    assert wv.get_vecattr("1", "count") == 0 < wv.get_vecattr("학교", "count")
