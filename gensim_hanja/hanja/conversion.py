"""Turn a text in mixed script into Hangul, without saying a glossed word twice."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from gensim_hanja._core.script import HANJA_RANGES, HANJA_RUN, find_glosses
from gensim_hanja.hanja.composing import compose
from gensim_hanja.hanja.spelling import Speller

# A bracket that may repeat the word before it in the other script, with any note's separator.
# Dashes stand for the syllables that have no Hanja: 베링해협(--海峽).
_LETTER = f"가-힣{HANJA_RANGES}"
_ECHO = re.compile(rf"[(（\[]-{{0,9}}([{_LETTER}][{_LETTER} ]{{0,99}})([)）\]]|[,，;；:：] *)")
_BETWEEN = " 》〉」』’”'\""  # What may part a word from its bracket: 《논어》(論語).


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


def to_hangul(text: str, speller: Speller, keep_hanja: bool) -> str:
    """See `HanjaTagger.to_hangul`."""
    composed, places = compose(text)
    spelt = speller.spell(composed)
    echoes = list(_echoes(composed, speller))
    if not (echoes or keep_hanja or places):
        return spelt
    if keep_hanja:
        glosses = [(gloss.start, gloss.hanja_end) for gloss in find_glosses(composed)]
        edits = _with_hanja_kept(composed, spelt, [*glosses, *(echo[:2] for echo in echoes)])
    else:
        edits = _without_hanja(composed, spelt, echoes)
    parts, copied = [], 0
    for start, end, replacement in edits:
        parts += [text[copied : places[start] if places else start], replacement]
        copied = places[end] if places else end
    return "".join([*parts, text[copied:]])


def _without_hanja(text: str, spelt: str, echoes: list[Edit]) -> Iterator[Edit]:
    done = 0
    for echo in [*echoes, Edit(len(text), len(text), "")]:
        for run in HANJA_RUN.finditer(text, done, echo.start):
            yield Edit(*run.span(), spelt[run.start() : run.end()])
        # An echo starts at its word's first Hanja, or else at its bracket.
        yield echo
        done = echo.end


def _with_hanja_kept(text: str, spelt: str, glossed: list[tuple[int, int]]) -> Iterator[Edit]:
    taken = set(chain.from_iterable(range(*stretch) for stretch in glossed))
    for run in HANJA_RUN.finditer(text):
        sound = spelt[run.start() : run.end()]
        if run.start() not in taken and sound != run[0]:
            yield Edit(*run.span(), f"{sound}({run[0]})")


def _echoes(text: str, speller: Speller) -> Iterator[Edit]:
    """Edits that leave 학교 of 학교(學校) or 學校(학교); a note keeps its brackets."""
    done = 0
    for bracket in _ECHO.finditer(text):
        inside = bracket[1].replace(" ", "")
        first = max(bracket.start() - 2 * len(inside) - 1, done)
        places = [at for at in range(first, bracket.start()) if text[at] not in _BETWEEN][
            -len(inside) :
        ]
        word = "".join([text[at] for at in places])
        if len(word) < len(inside) or word == inside or not speller.agree(word, inside):
            continue
        start, end = places[-1] + 1, bracket.end()
        sounds = {at: new for at, new in zip(places, inside, strict=True) if text[at] != new}
        written = [at for at in places if HANJA_RUN.match(text[at])]
        if any(at not in sounds or HANJA_RUN.match(sounds[at]) for at in written):
            continue
        start = min(written, default=start)
        hangul = [sounds[at] if at in written else text[at] for at in range(start, places[-1] + 1)]
        rest = text[places[-1] + 1 : bracket.start() + 1]
        rest = rest[:-1].rstrip(" ") if bracket[2] in ")）]" else rest
        yield Edit(start, end, "".join(hangul) + rest)
        done = end
