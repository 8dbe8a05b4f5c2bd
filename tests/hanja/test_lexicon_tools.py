"""The scripts that rebuild the lexicon, on sources of toy size."""

import gzip
import json
import lzma
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from gensim_hanja.evaluation.tagging import fold
from gensim_hanja.hanja.notation import Span

PAIRS = [("사기", "詐欺"), ("사기", "士氣"), ("조선", "朝鮮"), ("왕조", "王朝"), ("강", "强")]


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    return lambda name: import_module(f"tools.lexicon.{name}")


@pytest.fixture
def characters(tool):
    unihan = defaultdict(dict)
    unihan["kHangul"] = {"學": "학:0E", "学": "학:N", "强": "강:0E", "強": "강:N"}
    unihan["kSimplifiedVariant"] = {"學": "U+5B66"}
    unihan["kSemanticVariant"] = {"强": "U+5F37<kMatthews"}
    return tool("characters").Characters(unihan, PAIRS, origins="強強學")


def test_forms_fold_to_those_of_the_dictionary(characters):
    assert characters.fold("学强強學가") == "學強強學가"


def test_glosses_are_aligned_by_sound(tool, characters):
    text = "조선 왕조(朝鮮王朝)의 큰사기 (詐欺, fraud)와 나라(王朝)"
    (row,) = tool("glosses").glossed_paragraphs([text, "없다"], characters)
    assert row.text == "조선 왕조의 큰사기와 나라"
    assert row.spans == (Span(0, 2, "朝鮮"), Span(3, 5, "王朝"), Span(8, 10, "詐欺"))


def test_no_test_example_is_learnt_from(tool, tmp_path):
    texts = [f"문장 {number}" for number in range(60)]
    for folder in ("hanja", "wiki"):
        (tmp_path / folder).mkdir()
    rows = "\n".join(json.dumps({"text": text, "spans": []}) for text in texts)
    (tmp_path / "hanja/krdict-examples.jsonl.gz").write_bytes(gzip.compress(rows.encode()))
    (tmp_path / "wiki/a.txt.xz").write_bytes(lzma.compress("\n".join(texts).encode()))

    corpora = tool("corpora").Corpora(tmp_path)
    assert {fold(row.text) for row in corpora.examples(with_dev=True)} == {1, 2, 3, 4}
    assert {fold(row.text) for row in corpora.examples(with_dev=False)} == {2, 3, 4}
    assert set(map(fold, corpora.paragraphs("examples"))) == {2, 3, 4}
    assert set(map(fold, corpora.paragraphs("wiki"))) == {1, 2, 3, 4}
