"""The scripts that rebuild the spacing model, at toy size."""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from segment.toy_language import sentences

from gensim_hanja.segment import Segmenter
from gensim_hanja.segment.spacing_model import SpacingModel

sys.path.append(str(Path(__file__).parents[2]))
from tools.spacing import export, train
from tools.spacing.candidates import frequent_candidates
from tools.spacing.habits import Habits
from tools.spacing.spelling import mend


def test_candidates_are_the_repeated_parts_of_words():
    corpus = sentences(30, 1)
    counts = Counter(
        word[start:stop]
        for words in corpus
        for word in words
        for stop in range(len(word) + 1)
        for start in range(max(0, stop - 3), stop)
    )
    found = frequent_candidates(list(map(" ".join, corpus)), 3, 1000, across_spaces=False)
    assert sorted(found) == sorted(part for part, count in counts.items() if count > 1)


def test_careless_lines_are_dropped():
    lines = ["정말좋은 영화", "정말 좋은 영화", "정말 좋 은 영화"]
    assert Habits(["정말 좋은 날"] * 50).well_spaced(lines) == lines[1:2]


def test_an_auxiliary_is_joined_only_where_people_join_it():
    habits = Habits(["좀 도와줘", "내가 보기에"] * 5)
    lines = ["나를 도와 줘", "내가 보기로"]
    assert habits.with_auxiliaries_joined(lines) == ["나를 도와줘", "내가 보기로"]


def test_slips_are_mended_and_standard_words_are_not():
    slips = ["먹는게 좋을것같다", "그럴 수 밖에", "너때문에 안좋아", "학교 에서 할꺼야"]
    right = ["먹는 게 좋을 것 같다", "그럴 수밖에", "너 때문에 안 좋아", "학교에서 할 꺼야"]
    unchanged = ["내가 할게", "실수 없이 크게", "볼만한 날것", "학교 밖에 안개"]
    assert mend(slips + unchanged, {"날것"}) == right + unchanged


def test_the_exported_graph_computes_what_the_network_does(tmp_path, monkeypatch):
    def run(tool, *arguments):
        monkeypatch.setattr(sys, "argv", ["tool", *map(str, arguments)])
        tool.main()

    spaced = sentences(40, 1)
    for name in train.SHARES:
        for split in ("train", "dev"):
            (tmp_path / f"{name}.{split}.txt").write_text("\n".join(map(" ".join, spaced)), "utf-8")
    first, second = tmp_path / "first", tmp_path / "second"
    run(train, tmp_path, "--output", first, "--epochs=1", "--epoch-characters=4e4", "--words=20")
    run(train, tmp_path, "--output", second, "--epochs=0", "--start", first)
    start, segmenter = Segmenter.load(first), Segmenter.load(second)
    for row, word in enumerate(start.vocabulary.words.entries, 1):
        moved = segmenter.network.words.weight[segmenter.vocabulary.words.entries.index(word) + 1]
        assert torch.equal(moved, start.network.words.weight[row])
    assert segmenter.vocabulary.words.n_rows > start.vocabulary.words.n_rows

    run(export, second, tmp_path)
    model, texts = SpacingModel(tmp_path), ["はからのだ。がをにヴァ", "の", "からだ。"]
    expected = segmenter.network(segmenter.encode(texts)).detach().numpy()
    found = model.score_batch(texts)
    for row, text in enumerate(texts):
        scores = found[: len(text), row]
        np.testing.assert_allclose(scores, expected[: len(text), row], atol=0.03 * expected.max())
        np.testing.assert_allclose(scores, model.score_batch([text])[:, 0], atol=1e-5)
