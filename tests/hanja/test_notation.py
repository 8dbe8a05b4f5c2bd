import random
import re
import unicodedata

import pytest

from gensim_hanja._core.script import HANJA_RUN, find_glosses
from gensim_hanja.hanja.notation import Span, parse_inline, write_inline


@pytest.mark.parametrize(
    ("token", "plain", "spans"),
    [
        ("사기(詐欺)를", "사기를", [(0, 2, "詐欺")]),
        ("사회(社會)형(型)", "사회형", [(0, 2, "社會"), (2, 3, "型")]),
        ("큰학교(學校)", "큰학교", [(1, 3, "學校")]),
        ("왕조(朝鮮王朝)", "왕조", [(0, 2, "朝鮮王朝")]),
        ("3년(三年)", "3년", [(1, 2, "三年")]),
        ("사회(社會)형(會型)", "사회형", [(0, 2, "社會"), (2, 3, "會型")]),
        ("하(𠀀)", "하", [(0, 1, "𠀀")]),
    ],
)
def test_glosses_are_taken_out(token, plain, spans):
    assert parse_inline(token) == (plain, tuple(Span(*span) for span in spans))


@pytest.mark.parametrize(
    "token",
    [
        "",
        "학교",
        "學校",
        "(學校)",
        "a(學)",
        "사기(fraud)",
        "사기(詐欺, fraud)",
        "사기()",
        "사기(詐欺",
    ],
)
def test_anything_else_is_left_alone(token):
    assert parse_inline(token) == (token, ())


def test_writing_undoes_parsing():
    rng = random.Random(0)
    glossed = 0
    for _ in range(3000):
        text = "".join(rng.choices(["가", "나", "(", ")", "(學)", "(學校)", "學", " ", "a"], k=8))
        plain, spans = parse_inline(text)
        assert write_inline(plain, spans) == text
        assert all(0 <= start < end <= len(plain) for start, end, _ in spans)
        glossed += bool(spans)
    assert glossed > 500


# The grammar again, as a regular expression, for notes without brackets of their own.
GLOSS = re.compile(
    r"(?<=[가\u1161]) ?[(（] ?([學𠀀](?: ?[學𠀀])*) ?(?:[)）]|[,；](?:[^()（）\n]*[)）])?)"
)


def test_glosses_are_found_as_a_regular_expression_finds_them():
    rng, found = random.Random(0), 0
    pieces = ["가", "가(", "가 （", "\u1161(", *"學學學𠀀 ))）,；a\n"]
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        if not re.search("[,；].*[(（]", text):
            expected = [(m.start(), *m.span(1), m.end()) for m in GLOSS.finditer(text)]
            assert find_glosses(text) == expected
            found += len(expected)
    assert found > 500


def test_a_note_may_hold_brackets():
    text = "철학(哲學, philosophy (Greek))은"
    assert [text[gloss.end :] for gloss in find_glosses(text)] == ["은"]


def test_every_ideograph_is_hanja_and_no_other_letter_is():
    for character in filter(str.isalpha, map(chr, range(0x323B0))):
        name = unicodedata.name(character, "")
        is_ideograph = name.startswith(("CJK UNIFIED IDEOGRAPH", "CJK COMPATIBILITY IDEOGRAPH"))
        assert bool(HANJA_RUN.match(character)) == is_ideograph
