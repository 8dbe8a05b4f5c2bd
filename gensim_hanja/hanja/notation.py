"""Inline notation: Hanja in brackets after the syllables they spell, as in 사기(詐欺)를."""

from collections.abc import Iterable
from typing import NamedTuple

from gensim_hanja._core.script import find_glosses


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
    parts, spans = [], []
    end = copied = 0
    for start, hanja_start, hanja_end, stop in find_glosses(token):
        before, hanja = token[copied:start], token[hanja_start:hanja_end]
        if token[start:stop] != f"({hanja})" or " " in hanja or before[-1] < "가":
            continue
        end += len(before)
        covered, reach = 1, min(len(hanja), len(before))
        while covered < reach and "가" <= before[-covered - 1] <= "힣":
            covered += 1
        parts.append(before)
        spans.append(Span(end - covered, end, hanja))
        copied = stop
    return "".join([*parts, token[copied:]]), tuple(spans)


def close_up_glosses(text: str) -> str:
    """Take out the spaces that a tokenizer has put before and among a gloss's Hanja.

    Examples
    --------
    >>> close_up_glosses("사기 ( 詐 欺 ) 를")
    '사기(詐欺) 를'
    """
    parts, copied = [], 0
    for start, _, hanja_end, _ in find_glosses(text):
        end = hanja_end + (text[hanja_end] == " ")
        parts += [text[copied:start], text[start:end].replace(" ", "")]
        copied = end
    return "".join([*parts, text[copied:]])


def write_inline(plain: str, spans: Iterable[Span]) -> str:
    """Put each span's Hanja in brackets after it; `spans` are in the order of the text."""
    parts = []
    written = 0
    for _, end, hanja in spans:
        parts.append(f"{plain[written:end]}({hanja})")
        written = end
    parts.append(plain[written:])
    return "".join(parts)
