"""The scripts that rebuild the lexicon, on sources of toy size."""

import gzip
import json
import lzma
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import numpy as np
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
    row = tool("glosses").without_glosses(text, characters).words(characters)
    assert row.text == "조선 왕조의 큰사기와 나라"
    assert row.spans == (Span(0, 2, "朝鮮"), Span(3, 5, "王朝"), Span(8, 10, "詐欺"))


@pytest.fixture
def materials(tool, characters, tmp_path):
    """Sixty examples, and sixty articles of which the lexicon is counted on the first thirty."""
    texts = [f"문장 {number}" for number in range(60)]
    articles = [
        tool("articles").Document(
            f"제목 {n}", [f"{n}번째 글은 조선(朝鮮)을 다루는 {'아주 ' * 9}긴 글이다"]
        )
        for n in range(60)
    ]
    for folder in ("hanja", "wiki"):
        (tmp_path / folder).mkdir()
    rows = "\n".join(json.dumps({"text": text, "spans": []}) for text in texts)
    (tmp_path / "hanja/krdict-examples.jsonl.gz").write_bytes(gzip.compress(rows.encode()))
    counted = "\n".join(article.paragraphs[0] for article in articles[:30])
    (tmp_path / "wiki/a.txt.xz").write_bytes(lzma.compress(counted.encode()))
    held_out = import_module("tools.sources").HeldOut(text for text in texts if fold(text) == 0)
    sources = SimpleNamespace(data=tmp_path, held_out=held_out, documents=lambda _: iter(articles))

    def make(hold_out_dev):
        made = tool("materials").Materials(sources, tmp_path, tmp_path / "cache", hold_out_dev)
        made.characters = characters
        return made

    return make


def test_no_test_example_is_learnt_from(materials):
    assert {fold(row.text) for row in materials(hold_out_dev=False).examples()} == {1, 2, 3, 4}
    assert {fold(row.text) for row in materials(hold_out_dev=True).examples()} == {2, 3, 4}
    assert set(map(fold, materials(hold_out_dev=False).example_texts())) == {2, 3, 4}


def test_held_out_articles_are_neither_counted_nor_learnt_from(materials):
    def numbers(texts):
        return {int(text.partition("번")[0]) for text in texts}

    made = materials(hold_out_dev=False)
    held_out = numbers(row.text for split in ("dev", "test") for row in made.glossed(split))
    assert min(held_out) >= 30
    assert numbers(made.paragraphs("wiki")) == set(range(60)) - held_out
    assert numbers(row.text for row in made.glossed("train")) == set(range(60)) - held_out


def test_fitted_choices_recover_known_odds(tool):
    rng = np.random.default_rng(0)
    truth = np.array([0, 1.5, -1, 0.5])
    cues = np.array([rng.permutation(4)[:2] for _ in range(30_000)])
    first_wins = rng.random(len(cues)) < 1 / (1 + np.exp(np.diff(truth[cues])[:, 0]))
    is_right, groups = np.c_[first_wins, ~first_wins].ravel(), np.arange(len(cues)).repeat(2)
    fitted = tool("choices").fit_choices(
        cues.reshape(-1, 1), groups, is_right, np.ones(cues.size), 4, penalty=0.1, epochs=20
    )
    np.testing.assert_allclose(fitted - fitted[0], truth, atol=0.1)
