"""The reader of the training sources keeps test sentences out."""

import random
from importlib import import_module
from pathlib import Path

import pytest

from gensim_hanja.evaluation.tagging import fold


@pytest.fixture
def sources(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return import_module("tools.sources")


def test_a_test_sentence_goes_whatever_its_spacing_and_wherever_it_stands(sources):
    held_out = sources.HeldOut(
        ["바그너는 괴테의 파우스트를 읽었다. 그는 감동했다.", "나무를 심다."]
    )
    assert held_out.remove(
        [
            "앞 문장이다. 1839년 바그너는괴테의 《파우스트》를 읽었다! 뒤 문장이다.",
            "",
            "나무를심다",
            "우리는 나무를 심다가 쉬었다. 그는, 감동했다",
            "끝.",
        ]
    ) == ["앞 문장이다. 뒤 문장이다.", "", "", "우리는 나무를 심다가 쉬었다.", "끝."]


def test_removal_agrees_with_a_plain_search(sources):
    rng = random.Random(0)
    sentences = ["".join(rng.choices("가나다라", k=rng.randint(1, 20))) for _ in range(300)]
    tested = sentences[:40]
    paragraphs = [rng.choices(sentences, k=rng.randint(1, 4)) for _ in range(200)]

    def is_tested(text):
        return any(test == text or (len(test) >= 12 and test in text) for test in tested)

    expected = [" ".join(f"{s}." for s in parts if not is_tested(s)) for parts in paragraphs]
    assert sources.HeldOut(tested).remove([". ".join(p) + "." for p in paragraphs]) == expected


def test_the_dictionary_gives_no_synonym_and_no_example_of_the_test_fold(sources, tmp_path):
    examples = [f"집이 {number}채 있다." for number in range(30)]
    entries = tmp_path / "hunspell-dict-ko/data/entries"
    entries.mkdir(parents=True)
    (entries / "지.yaml").write_text(
        "import:\n  한국어기초사전:\n    표제어: 집\n    의미:\n    - 뜻풀이: 사는 곳.\n"
        f"      용례.문장: {examples}\n"
        "      관련어:유의어: [표제어: 가옥]\n      관련어:높임말: [표제어: 댁]\n",
        "utf-8",
    )
    [entry] = sources.read_dictionary(tmp_path)
    assert entry.related == ("댁",)
    assert entry.examples == (tuple(text for text in examples if fold(text) != 0),)
