"""The scripts that rebuild the spacing model, at toy size."""

import runpy
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from segment.toy_language import sentences

from gensim_hanja.segment import Segmenter
from gensim_hanja.segment.spacing_model import SpacingModel

TOOLS = Path(__file__).parents[2] / "tools" / "spacing"


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(TOOLS)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(TOOLS / name), run_name="__main__" if arguments else None)

    return run


def test_candidates_are_the_repeated_parts_of_words(tool):
    corpus = sentences(30, 1)
    counts = Counter(
        word[start:stop]
        for words in corpus
        for word in words
        for stop in range(len(word) + 1)
        for start in range(max(0, stop - 3), stop)
    )
    find = tool("candidates.py")["frequent_candidates"]
    expected = sorted(part for part, count in counts.items() if count > 1)
    assert find(list(map(" ".join, corpus)), "parts", 3, 1000) == expected


def test_careless_reviews_are_dropped(tool):
    reviews = ["정말좋은 영화", "정말 좋은 영화"]
    assert tool("corpus.py")["well_spaced"](reviews, ["정말 좋은 날"] * 20) == reviews[1:]


def test_the_exported_graph_computes_what_the_network_does(tool, tmp_path):
    spaced = sentences(40, 1)
    for name in tool("train.py")["SHARES"]:
        for split in ("train", "dev"):
            (tmp_path / f"{name}.{split}.txt").write_text("\n".join(map(" ".join, spaced)), "utf-8")
    sizes = ["--epochs=1", "--epoch-characters=4e4", "--vocabulary-characters=4e3"]
    tool("train.py", tmp_path, "--output", tmp_path / "network", *sizes)
    tool("export.py", tmp_path / "network", tmp_path)
    segmenter, model = Segmenter.load(tmp_path / "network"), SpacingModel(tmp_path)
    texts = ["はからのだ。がをにヴァ", "の", "からだ。"]
    expected = segmenter.network(segmenter.encode(texts)).detach().numpy()
    found = model.score_batch(texts)
    for row, text in enumerate(texts):
        scores = found[: len(text), row]
        np.testing.assert_allclose(scores, expected[: len(text), row], atol=0.03 * expected.max())
        np.testing.assert_allclose(scores, model.score_batch([text])[:, 0], atol=1e-5)
