import json

import pytest

from gensim_hanja.evaluation.tagging import (
    Labelled,
    accuracy,
    character_scores,
    fold,
    homograph_test,
    read_labelled,
)
from gensim_hanja.hanja.notation import Span


def tag(text):
    return [Span(0, 2, "社會"), Span(2, 3, "形")]


def test_only_the_target_is_scored():
    rows = [
        Labelled("사회형", (Span(0, 2, "社會"),), (0, 2)),
        Labelled("사회형", (Span(0, 3, "社會形"),), (0, 3)),
        Labelled("사회형", (Span(0, 2, "司會"),), (0, 2)),
        Labelled("사회형", (), (2, 3)),
        Labelled("사회형이", (), (3, 4)),
    ]
    assert accuracy(tag, rows) == 3 / 5
    with pytest.raises(ValueError, match="no labelled rows"):
        accuracy(tag, [])


def test_character_scores():
    row = Labelled("사회형 인간", (Span(0, 3, "社會型"), Span(4, 6, "人間")))
    assert character_scores(tag, [row]) == pytest.approx((2 / 3, 2 / 5, 1 / 2))
    assert character_scores(tag, []) == (0, 0, 0)


def test_the_homograph_test_is_one_fold_of_ambiguous_sentences(tmp_path):
    assert fold("123456789") == 0xCBF43926 % 5  # CRC-32's published check value.
    rows = [
        {"text": str(n), "spans": [], "target": [0, 1], "ambiguous": n % 2 == 0, "kind": kind}
        for n in range(100)
        for kind in ("sentences", "phrases")
    ]
    path = tmp_path / "rows.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    expected = [str(n) for n in range(0, 100, 2) if fold(str(n)) == 0]
    assert [row.text for row in homograph_test(read_labelled(path))] == expected


def test_a_bad_row_is_named(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text('{"text": "a", "spans": []}\n\n{"text": "b"}\n')
    with pytest.raises(ValueError, match="line 3"):
        read_labelled(path)
