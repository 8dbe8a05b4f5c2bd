import gzip

import pytest

from gensim_hanja.evaluation.segmentation import score_segmentation
from gensim_hanja.segment.reading import read_segmented
from gensim_hanja.text.reading import line_batches

SENTENCES = [["학교", "에", "간다"], ["#", "좋다"]]


def conllu(*rows):
    return "".join(f"{number}\t{form}" + "\t_" * 8 + "\n" for number, form in rows)


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("plain.txt", "학교 에 간다\n# 좋다\n".encode(), "utf-8"),
        ("windows.txt", "\ufeff학교\u3000에\u00a0간다 \r\n\r\n#\t좋다".encode(), "utf-8"),
        ("packed.txt.gz", gzip.compress("학교 에 간다\n# 좋다\n".encode()), "utf-8"),
        ("legacy.txt", "학교 에 간다\n# 좋다\n".encode("cp949"), "cp949"),
    ],
)
def test_text_as_people_save_it(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content)
    assert read_segmented(tmp_path / name, encoding) == SENTENCES


@pytest.mark.parametrize("name", ["treebank.conllu", "treebank.txt"])
def test_conllu_gives_surface_tokens(tmp_path, name):
    first = conllu(("1-2", "del"), (1, "de"), (2, "el"), ("2.1", "gap"), (3, "#"))
    (tmp_path / name).write_text(f"# text = del#\n{first}\n{conllu((1, '_'))}", encoding="utf-8")
    assert read_segmented(tmp_path / name) == [["del", "#"], ["_"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (conllu((1, "a")) + "2\tb\n", "line 2: not CoNLL-U"),
        (conllu((1, "a"), (2, "b"), (1, "c")), "line 3: no empty line"),
        ("# nothing\n", "no sentences"),
    ],
)
def test_broken_conllu(tmp_path, content, message):
    (tmp_path / "a.conllu").write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        read_segmented(tmp_path / "a.conllu")


def test_wrong_encoding_names_the_option(tmp_path):
    (tmp_path / "a.txt").write_bytes("학교 에".encode("cp949"))
    with pytest.raises(ValueError, match=r"a\.txt, line 1.*encoding="):
        read_segmented(tmp_path / "a.txt")


def test_line_batches_keep_every_line(tmp_path):
    lines = ["가" * 400_000, "", "나", "다" * 200_000, "", "끝"]
    (tmp_path / "a.txt").write_text("\n".join(lines), encoding="utf-8")
    assert [line for batch in line_batches(tmp_path / "a.txt") for line in batch] == lines


def test_scores_worked_by_hand():
    gold = [["a", "bc", "a"], ["de", "f"]]
    scores = score_segmentation(gold, [["a", "b", "c", "a"], ["de", "f"]], {"a", "f"})
    assert scores == pytest.approx((4 / 6, 4 / 5, 8 / 11, 1 / 2, 5, 2))


def test_the_right_word_in_the_wrong_place_is_wrong():
    assert score_segmentation([["a", "aa"]], [["aa", "a"]]).f1 == 0


@pytest.mark.parametrize(
    ("predicted", "message"), [([["a", "c"]], "sentence 1"), ([], "predicted sentences end early")]
)
def test_scores_refuse_other_text(predicted, message):
    with pytest.raises(ValueError, match=message):
        score_segmentation([["a", "b"]], predicted)


def test_a_conllu_word_with_a_space_stays_one_word(tmp_path):
    rows = [f"{at}\t{form}" + "\t_" * 8 for at, form in enumerate(["10 000", "円"], 1)]
    (tmp_path / "a.conllu").write_text("\n".join(rows), "utf-8")
    assert read_segmented(tmp_path / "a.conllu") == [["10000", "円"]]
