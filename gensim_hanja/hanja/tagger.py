"""Tag the Sino-Korean words of a text with their Hanja."""

import os
import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.script import HANJA_RUN, find_glosses
from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.notation import Span, parse_inline, write_inline
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.user_words import add_user_words, checked, read_user_words

__all__ = ["HanjaTagger", "Span"]

# A line, or for a very long one as much as fits before a space: memory stays bounded.
_PASSAGE = re.compile(r"[^\n]{1,50000}(?!\S)|[^\n]{1,50000}")
_CHARACTER = re.compile("[ᄀ-ᄒ][ᅡ-ᅵ][ᆨ-ᇂ]?|[가-힣][ᆨ-ᇂ]|.", re.DOTALL)
_VOWEL_OR_FINAL_JAMO = re.compile("[ᅡ-ᅵᆨ-ᇂ]")


class HanjaTagger:
    """Finds Sino-Korean words and picks each homograph's Hanja from its sentence.

    A tagger never changes, so threads may share it.

    Parameters
    ----------
    user_words : mapping or path, optional
        Words whose reading is fixed, whatever the context: ``{"사과": "沙果"}``. Repeat the
        syllables that have no Hanja (``"사기꾼": "詐欺꾼"``); ``None`` marks a whole word as
        native. A file has a word and its reading on each line.
    encoding : str
        Of that file.

    Attributes
    ----------
    reader : WordReader
        Reads single words with the same lexicon and user words.

    Examples
    --------
    >>> HanjaTagger().annotate("그는 사기를 쳤다")
    '그는 사기(詐欺)를 쳤다'
    """

    def __init__(
        self,
        user_words: Mapping[str, str | None] | FilePath | None = None,
        *,
        encoding: str = "utf-8",
    ) -> None:
        if isinstance(user_words, str | os.PathLike):
            user_words = read_user_words(user_words, encoding)
        elif not isinstance(user_words, Mapping | None):
            raise TypeError(
                f"user_words must be a mapping such as {{'사과': '沙果'}} or a path, "
                f"not {type(user_words).__name__}"
            )
        self._user_words = dict(checked(*item) for item in (user_words or {}).items())
        self.reader, model = WordReader.default(), ContextModel.default()
        if self._user_words:
            edited = add_user_words(self.reader, self._user_words)
            self.reader = WordReader(edited.lexicon)
            model = model.for_entries(edited.same_word, edited.same_reading)
        self._chooser = Chooser(self.reader, model)

    def tag(self, text: str) -> list[Span]:
        """The Hangul words of `text` that have Hanja, in order.

        Offsets index `text` itself, in any normal form. A word that already has an inline gloss
        gets that gloss; words written in Hanja get no span.
        """
        return self._spans(text, with_glosses=True)

    def annotate(self, text: str) -> str:
        """Add Hanja in brackets after each Sino-Korean word that has none; change nothing else."""
        return write_inline(text, self._spans(text, with_glosses=False))

    def __reduce__(self) -> tuple[type["HanjaTagger"], tuple[Any, ...]]:
        return type(self), (self._user_words,)

    def _spans(self, text: str, with_glosses: bool) -> list[Span]:
        if not isinstance(text, str):
            raise TypeError(f"expected one str, not {type(text).__name__}")
        if not _VOWEL_OR_FINAL_JAMO.search(text):
            return self._composed_spans(text, with_glosses)
        # Only jamo are composed, so that everything else keeps its length.
        parts = _CHARACTER.findall(text)
        letters = [unicodedata.normalize("NFC", p) if len(p) > 1 else p for p in parts]
        places = [0, *accumulate(map(len, parts))]
        spans = self._composed_spans("".join(letter[0] for letter in letters), with_glosses)
        return [Span(places[start], places[end], hanja) for start, end, hanja in spans]

    def _composed_spans(self, text: str, with_glosses: bool) -> list[Span]:
        if not HANJA_RUN.search(text):
            return list(map(Span._make, self._choose(text)))
        # Reading the text without its glosses is what makes `annotate` idempotent.
        plain, glosses = parse_inline(text)
        taken = _already_in_hanja(plain, glosses)
        spans = [span for span in self._choose(plain) if not any(taken[span[0] : span[1]])]
        found, shift = [], 0
        for start, end, hanja in sorted([*spans, *glosses]):
            is_gloss = taken[start]
            if with_glosses or not is_gloss:
                found.append(Span(start + shift, end + shift, hanja))
            shift += len(hanja) + 2 if is_gloss else 0
        return found

    def _choose(self, text: str) -> Iterator[tuple[int, int, str]]:
        for passage in _PASSAGE.finditer(text):
            spans, shift = self._chooser.spans(passage[0]), passage.start()
            yield from [(s + shift, e + shift, hanja) for s, e, hanja in spans] if shift else spans


def _already_in_hanja(plain: str, glosses: tuple[Span, ...]) -> bytearray:
    """Flag the characters that are Hanja, or that the author has given Hanja for."""
    taken = bytearray(len(plain))
    for match in HANJA_RUN.finditer(plain):
        taken[match.start() : match.end()] = b"\1" * len(match[0])
    given = [
        (gloss.start, plain[gloss.hanja_start : gloss.hanja_end].replace(" ", ""))
        for gloss in find_glosses(plain, any_ending=True)
    ]
    for end, hanja in [*given, *(gloss[1:] for gloss in glosses)]:
        remaining = len(hanja)  # 조선 왕조(朝鮮王朝) reaches back over a space.
        for place in reversed(range(max(end - 2 * len(hanja), 0), end)):
            is_syllable = "가" <= plain[place] <= "힣"
            if not remaining or not (is_syllable or plain[place] == " "):
                break
            taken[place] = True
            remaining -= is_syllable
    return taken
