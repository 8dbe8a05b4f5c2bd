"""The Hanja that Wikipedia's authors put in brackets."""

import re
from collections.abc import Iterable, Iterator

from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja.notation import HANJA_RANGES, Span, parse_inline
from tools.lexicon.characters import Characters

# Looser than the inline notation: 조선 왕조(朝鮮 王朝), 사기(詐欺, fraud), 한자(한자: 漢字).
_BRACKET = re.compile(rf" ?\((?:한자: ?)?([{HANJA_RANGES}][{HANJA_RANGES} ]*)(?:[,;:][^()]*)?\)")
_LAST_WORD = re.compile("[가-힣]+$")


def glossed_paragraphs(paragraphs: Iterable[str], characters: Characters) -> Iterator[Labelled]:
    """The paragraphs that have glosses, without them, and a span for each word they spell."""
    for paragraph in paragraphs:
        parts = _BRACKET.split(paragraph)
        text, spans = "", []
        for before, gloss in zip(parts[::2], parts[1::2], strict=False):
            text += parse_inline(before)[0]
            spans += _align(text, characters.fold(gloss.replace(" ", "")), characters)
        if spans:
            yield Labelled(text + parse_inline(parts[-1])[0], tuple(spans))


def _align(text: str, gloss: str, characters: Characters) -> list[Span]:
    """Match the gloss to the words that end the text; nothing unless all of it fits."""
    spans: list[Span] = []
    end = len(text)
    while gloss:
        word = _LAST_WORD.search(text, max(end - len(gloss), 0), end)
        if not word or not characters.spells(gloss[-len(word[0]) :], word[0]):
            return []
        spans.insert(0, Span(word.start(), end, gloss[-len(word[0]) :]))
        gloss, end = gloss[: -len(word[0])], word.start() - 1
    return spans
