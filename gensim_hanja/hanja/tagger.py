"""Tag the Sino-Korean words of a text with their Hanja."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.script import HANJA_RUN, find_glosses
from gensim_hanja.hanja import conversion
from gensim_hanja.hanja._context import Chooser
from gensim_hanja.hanja.annotation import Style, Tagged, first_occurrences, writer
from gensim_hanja.hanja.composing import compose
from gensim_hanja.hanja.context import ContextModel
from gensim_hanja.hanja.names import Names
from gensim_hanja.hanja.notation import Span, parse_inline
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.user_words import add_user_words, checked, read_user_words

__all__ = ["HanjaTagger", "Span"]

_LONGEST_PASSAGE = 50_000
# A line with its end. A very long one is cut, so that memory stays bounded: after a sentence, or
# else between two words, or else before a syllable, and never between a word and its gloss.
_PASSAGE = re.compile(
    "|".join(
        f".{{{shortest},{_LONGEST_PASSAGE}}}{cut}"
        for shortest, cut in [
            (0, r"(?:\n|\Z)"),
            (_LONGEST_PASSAGE // 2, r"[.?!] "),
            (_LONGEST_PASSAGE // 2, r"\s(?=[가-힣ᄀ-ᄒ])"),
            (_LONGEST_PASSAGE // 2, "(?=[가-힣ᄀ-ᄒ])"),
            (1, ""),
        ]
    )
)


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
        Reads single words with the lexicon and the user words, but without the list of names.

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
        self.reader = WordReader.default()
        if self._user_words:
            self.reader = WordReader(add_user_words(self.reader, self._user_words).lexicon)

    def tag(self, text: str) -> list[Span]:
        """The Hangul words of `text` that have Hanja, in order.

        Offsets index `text` itself, in any normal form. A word that already has an inline gloss
        gets that gloss; words written in Hanja get no span.
        """
        spans: list[Span] = []
        shift = 0
        for passage in _passages(text):
            found = self._tagged(passage).spans()
            spans += (
                [Span(s + shift, e + shift, hanja) for s, e, hanja in found] if shift else found
            )
            shift += len(passage)
        return spans

    def annotate(
        self,
        text: str,
        *,
        style: Style = "brackets",
        ambiguous_only: bool = False,
        first_only: bool = False,
        skip_everyday: bool = False,
    ) -> str:
        """Give each Sino-Korean word its Hanja, unless the text has glossed it already.

        Parameters
        ----------
        text : str
        style : {"brackets", "replace", "ruby", "json"}
            ``사기(詐欺)를``; ``詐欺를``; HTML, with the text itself escaped; or for each line
            an object with its ``text`` and its ``spans``, as `tag` gives them.
        ambiguous_only : bool
            Only words that could be taken for another word of the same spelling.
        first_only : bool
            Only the first time that a word has these Hanja.
        skip_everyday : bool
            Leave bare the words that nobody thinks of as Hanja, such as 진짜, 역시 and 대해,
            and those of a beginner's vocabulary.

        Examples
        --------
        >>> HanjaTagger().annotate("진짜 사기를 당했다", style="ruby", skip_everyday=True)
        '진짜 <ruby>사기<rt>詐欺</rt></ruby>를 당했다'
        """
        annotated = self.annotate_pieces(
            [text],
            style=style,
            ambiguous_only=ambiguous_only,
            first_only=first_only,
            skip_everyday=skip_everyday,
        )
        return "".join(annotated)

    def annotate_pieces(
        self,
        pieces: Iterable[str],
        *,
        style: Style = "brackets",
        ambiguous_only: bool = False,
        first_only: bool = False,
        skip_everyday: bool = False,
    ) -> Iterator[str]:
        """`annotate` for a text that arrives in pieces, such as the lines of an open file.

        The pieces keep their line ends, and the results join into the whole annotated text.
        """
        passages = (passage for piece in pieces for passage in _passages(piece))
        tagged = (self._tagged(passage, ambiguous_only, skip_everyday) for passage in passages)
        return writer(style)(first_occurrences(tagged) if first_only else tagged)

    def to_hangul(self, text: str, *, keep_hanja: bool = False) -> str:
        """Spell a text's Hanja in Hangul, by the rules of standard South Korean spelling.

        A word that the text gives in both scripts, as 학교(學校) or 學校(학교), is written once.
        A Hanja with no known sound stays, and so does every other character.

        Parameters
        ----------
        text : str
        keep_hanja : bool
            Keep the Hanja in brackets after their sound, and leave glosses as they are.

        Examples
        --------
        >>> HanjaTagger().to_hangul("金 여사의 新年度 豫算")
        '김 여사의 신년도 예산'
        >>> HanjaTagger().to_hangul("豫算을 늘렸다", keep_hanja=True)
        '예산(豫算)을 늘렸다'
        """
        speller = self.reader.speller
        return "".join(
            [conversion.to_hangul(part, speller, keep_hanja) for part in _passages(text)]
        )

    def __reduce__(self) -> tuple[type["HanjaTagger"], tuple[Any, ...]]:
        return type(self), (self._user_words,)

    @cached_property
    def _chooser(self) -> Chooser:
        """Made when first needed: training and `to_hangul` use only the reader."""
        reader, model = _with_names()
        if self._user_words:
            edit = add_user_words(reader, self._user_words)
            reader, model = WordReader(edit.lexicon), model.after(edit)
        return Chooser(reader, model)

    def _tagged(
        self, passage: str, ambiguous_only: bool = False, skip_everyday: bool = False
    ) -> Tagged:
        text, places = compose(passage)
        # Reading the text without its glosses is what makes `annotate` idempotent.
        plain, glosses = parse_inline(text)
        spans = self._chooser.spans(plain, ambiguous_only, skip_everyday)
        if HANJA_RUN.search(text):
            both = _around_glosses(spans, plain, glosses)
        else:
            both = list(map(Span._make, spans)), []
        if places:
            return Tagged(
                passage, *([Span(places[s], places[e], h) for s, e, h in x] for x in both)
            )
        return Tagged(passage, *both)


@cache
def _with_names() -> tuple[WordReader, ContextModel]:
    """The shipped lexicon with the names added, and its context model."""
    edit = Names.default().added_to(WordReader.default().lexicon)
    return WordReader(edit.lexicon), ContextModel.default().after(edit)


def _passages(text: str) -> Iterable[str]:
    if not isinstance(text, str):
        raise TypeError(f"expected one str, not {type(text).__name__}")
    if len(text) <= _LONGEST_PASSAGE and "\n" not in text:
        return [text] if text else []
    return (passage[0] for passage in _PASSAGE.finditer(text) if passage[0])


def _around_glosses(
    spans: list[tuple[int, int, str]], plain: str, glosses: tuple[Span, ...]
) -> tuple[list[Span], list[Span]]:
    """The spans that the author's Hanja leave free, and the glosses, as places in the full text."""
    taken = _already_in_hanja(plain, glosses)
    free = [span for span in spans if not any(taken[span[0] : span[1]])]
    found: list[Span] = []
    given: list[Span] = []
    shift = 0
    for start, end, hanja in sorted([*free, *glosses]):
        (given if taken[start] else found).append(Span(start + shift, end + shift, hanja))
        shift += len(hanja) + 2 if taken[start] else 0
    return found, given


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
