import pytest
from tasks.toy_tasks import AWKWARD, releases

from gensim_hanja.tasks.pieces import Pieces

TEXTS = [*AWKWARD, "", "  앞  뒤\n다음 줄 ", "산림청(청장 김)은 3.25.(월)...", "ㅎ" * 350, "▁▁가▁"]


def written(split):
    return [
        "".join(" " * space + split.spellings[piece] for piece, space, _ in text.tolist()).strip()
        for text in split.tokens
    ]


@pytest.mark.parametrize("training", [releases(100)[0], TEXTS, ["가"], ["!"]])
def test_no_character_or_space_is_lost(training):
    split = Pieces.learn(training, 100).split(TEXTS, 1000)
    assert written(split) == [" ".join(text.split()) for text in TEXTS]


def test_a_name_has_the_same_pieces_wherever_it_stands():
    split = Pieces.learn(releases(200)[0], 100).split(
        ["산림청", "(산림청)", "회의 산림청, 회의"], 9
    )
    assert split.spelt() == [["산림청"], ["(", "산림청", ")"], ["회의", "산림청", ",", "회의"]]
    assert [split.words[at] for at in split.tokens.values[1:4, 2]] == ["(", "산림청", ")"]


def test_long_texts_are_cut_to_their_first_pieces():
    pieces = Pieces.learn(releases(200)[0], 100)
    texts = ["산림청,회의," * 10_000, "회의 " * 10_000]
    assert written(pieces.split(texts, 3)) == ["산림청,회의", "회의 회의 회의"]
