"""Inline notation: Hanja in brackets after the syllables they spell, as in 사기(詐欺)를."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Code point ranges for a regular expression's character class.
HANJA_RANGES = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HANJA_RUN = re.compile(f"[{HANJA_RANGES}]+")
_GLOSS = re.compile(rf"\((?<=[가-힣]\()([{HANJA_RANGES}]+)\)")


class Span(NamedTuple):
    """The Hanja that spell ``text[start:end]``."""

    start: int
    end: int
    hanja: str


def parse_inline(token: str) -> tuple[str, tuple[Span, ...]]:
    """Take the Hanja glosses out of NFC text.

    A gloss is a pair of round brackets that holds only Hanja and directly follows a Hangul
    syllable. It covers as many syllables as it has characters, but reaches back neither past
    an earlier gloss nor past anything that is not a syllable.

    Returns
    -------
    plain : str
        The text without its glosses.
    spans : tuple of Span
        The glosses, with offsets into `plain`.

    Examples
    --------
    >>> parse_inline("사기(詐欺)를")
    ('사기를', (Span(start=0, end=2, hanja='詐欺'),))
    """
    if "(" not in token:
        return token, ()
    parts = _GLOSS.split(token)
    spans = []
    end = 0
    for before, hanja in zip(parts[::2], parts[1::2], strict=False):
        end += len(before)
        covered, reach = 1, min(len(hanja), len(before))
        while covered < reach and "가" <= before[-covered - 1] <= "힣":
            covered += 1
        spans.append(Span(end - covered, end, hanja))
    return "".join(parts[::2]), tuple(spans)


def write_inline(plain: str, spans: Iterable[Span]) -> str:
    """Put each span's Hanja in brackets after it; `spans` are in the order of the text."""
    parts = []
    written = 0
    for _, end, hanja in spans:
        parts.append(f"{plain[written:end]}({hanja})")
        written = end
    parts.append(plain[written:])
    return "".join(parts)
