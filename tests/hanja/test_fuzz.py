"""Seeded noise for the compiled entry points; worth running in a sanitizer build too."""

import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.hanja.reader import WordReader

WORDS = "학교 사기 를 이 의 수 했다 적 조선 왕조 3 a ㅋ"
HANJA = "學校 学 后 樂 \uf90a 𠀀 (詐欺) (學)"
FRAGMENTS = [
    *WORDS.split(),
    *HANJA.split(),
    *"(),_",
    *[" ", " ", "\n", "\t", "\0", "\ud800", "\udfff", "\uffff", "\U0010ffff", "\u3000"],
    *["\u1112", "\u1161", "\u11a8", "\u1112\u1161\u11a8", "\u0301"],
]
RANGES = [(0, 0x7F), (0xAC00, 0xD7A3), (0x4E00, 0x9FFF), (0, 0x10FFFF)]


def noise(rng, size):
    return "".join(
        rng.choice(FRAGMENTS) if rng.random() < 0.8 else chr(rng.randint(*rng.choice(RANGES)))
        for _ in range(size)
    )


def damaged(array, rng):
    """A copy with a few values changed, or cut short."""
    if rng.random() < 0.15:
        return array[: rng.randrange(len(array))]
    copy = array.copy()
    raw = copy.reshape(-1).view(np.uint8)
    for _ in range(rng.choice([1, 3, 200])):
        raw[rng.randrange(len(raw))] = rng.randrange(256)
    return copy


@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_read_and_tagged(reader, tagger, seed):
    rng = random.Random(seed)
    for size in [*(rng.randrange(14) for _ in range(1500)), 20_000]:
        text = noise(rng, size)
        assert all(HANJA_RUN.fullmatch(run) for run in reader.runs(text))
        assert len(reader.canonical(text)) == len(reader.hangul(text) or text) == len(text)

        spans = tagger.tag(text)
        assert all(0 <= start < end <= len(text) for start, end, _ in spans)
        assert all(first.end <= second.start for first, second in pairwise(spans))
        annotated = tagger.annotate(text)
        assert tagger.annotate(annotated) == annotated
        assert tagger.to_hangul(hangul := tagger.to_hangul(text)) == hangul
        assert len(tagger.to_hangul(text, keep_hanja=True)) >= len(text)
        remaining = iter(annotated)
        assert all(character in remaining for character in text)
        if not any("\u1100" <= character <= "\u11ff" for character in text):
            assert parse_inline(annotated)[0] == parse_inline(text)[0]


@pytest.mark.parametrize(
    "unit", ["이", "樂", " ", "(", "가(學)", "學 ", "가(學,", "金 ", "1年", "\ud800"]
)
def test_huge_repetitive_text(reader, tagger, unit):
    text = unit * (100_000 // len(unit))
    assert len(reader.canonical(text)) == len(text)
    assert len(tagger.annotate(text)) >= len(text) >= len(tagger.to_hangul(text))


def test_a_damaged_lexicon_is_refused_or_harmless(reader):
    rng = random.Random(0)
    arrays, accepted = reader.to_arrays(), 0
    for name in [*arrays] * 8:
        try:
            other = WordReader.from_arrays(arrays | {name: damaged(arrays[name], rng)})
        except ValueError as error:
            assert "lexicon is damaged" in str(error)
            continue
        accepted += 1
        text = noise(rng, 2000)
        assert sum(map(len, other.runs(text))) <= len(text)
        assert len(other.hangul(text) or text) == len(text)
    assert 10 < accepted < 70


def test_a_damaged_context_model_is_refused_or_harmless(reader):
    rng = random.Random(0)
    model, accepted = ContextModel.default(), 0
    for name in [*vars(model)] * 2:
        try:
            chooser = Chooser(reader, replace(model, **{name: damaged(getattr(model, name), rng)}))
        except ValueError:
            continue
        accepted += 1
        text = noise(rng, 2000)
        assert all(end <= len(text) for _, end, _ in chooser.spans(text))
    assert accepted > 10
