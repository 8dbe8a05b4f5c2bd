"""The Hanja that Wikipedia's authors put in brackets."""

from typing import NamedTuple

from gensim_hanja._core.script import find_glosses
from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja.notation import Span
from tools.lexicon.characters import Characters


class Glossed(NamedTuple):
    """A paragraph without its glosses.

    A gloss is as its author wrote it, and its stretch of the text may hold spaces.
    """

    text: str
    glosses: tuple[Span, ...]

    def words(self, characters: Characters) -> Labelled:
        """The paragraph with a span, in Korean forms, for each word that a gloss spells."""
        spans = []
        for start, end, written in self.glosses:
            hanja = characters.fold(written.replace(" ", ""))
            for word in self.text[start:end].split(" "):
                spans.append(Span(start, start + len(word), hanja[: len(word)]))
                start, hanja = start + len(word) + 1, hanja[len(word) :]
        return Labelled(self.text, tuple(spans))


def without_glosses(paragraph: str, characters: Characters) -> Glossed:
    """Take every gloss out, and keep those that spell the syllables before them."""
    paragraph = paragraph.replace("(한자: ", "(")
    text, glosses, copied = "", [], 0
    for start, hanja_start, hanja_end, end in find_glosses(paragraph):
        if start < copied:  # Inside another's note.
            continue
        text += paragraph[copied:start]
        written = paragraph[hanja_start:hanja_end]
        first = _start_of(written.replace(" ", ""), text, characters)
        if first is not None:
            glosses.append(Span(first, len(text), written))
        copied = end
    return Glossed(text + paragraph[copied:], tuple(glosses))


def _start_of(hanja: str, text: str, characters: Characters) -> int | None:
    """Where the syllables that `hanja` spell begin, if they end the text."""
    place = len(text)
    for character in reversed(hanja):
        place -= 2 if text[place - 1 : place] == " " else 1
        if place < 0 or text[place] == character or not characters.spells(character, text[place]):
            return None
    return place
