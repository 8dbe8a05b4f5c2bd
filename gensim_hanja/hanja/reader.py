"""Find the Hanja of one word, without its context."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

import numpy as np

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja._search import Search
from gensim_hanja.hanja.lexicon import DATA, Lexicon
from gensim_hanja.hanja.spelling import SoundModel, Speller


class WordReader:
    """Reads single tokens with the lexicon; a homograph gets its most frequent reading.

    A reader never changes, so threads may share it.

    Examples
    --------
    >>> reader = WordReader.default()
    >>> reader.runs("학교에서는"), reader.runs("사회형"), reader.runs("사랑을")
    (('學校',), ('社會', '型'), ())
    """

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.search = Search(lexicon)

    @staticmethod
    @cache
    def default() -> "WordReader":
        """The reader of the lexicon that ships with the package."""
        with np.load(DATA / "lexicon.npz") as arrays:
            return WordReader.from_arrays(dict(arrays))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "WordReader":
        """Rebuild a reader from `to_arrays`; raise `ValueError` if the arrays are damaged."""
        return cls(Lexicon.from_arrays(arrays))

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Read-only numeric arrays that hold everything the reader's answers depend on."""
        return self.lexicon.to_arrays()

    def runs(self, token: str) -> tuple[str, ...]:
        """The Hanja runs of an NFC token that has no inline glosses.

        Hanja written in the token come back in their Korean form, divided into words as their
        Hangul spelling would be. An underscore joins the words of a phrase.
        """
        return self.search.runs(token)

    def canonical(self, hanja: str) -> str:
        """Hanja in their Korean form: 学校 -> 學校, 教育 -> 敎育, 以后 -> 以後, but 皇后 stays."""
        return HANJA_RUN.sub(lambda run: "".join(self.search.runs(run[0])), hanja)

    @cached_property
    def speller(self) -> Speller:
        return Speller(self.search, self.lexicon, SoundModel.default())

    def spell(self, text: str) -> str:
        """Composed text with a syllable in the place of each Hanja that has a known sound."""
        return self.speller.spell(text)

    def hangul(self, hanja: str) -> str | None:
        """The Hangul spelling (學校 -> 학교); None if a character has no known Korean sound."""
        spelt = self.spell(hanja)
        return None if HANJA_RUN.search(spelt) else spelt

    def __reduce__(self) -> tuple[Callable[..., "WordReader"], tuple[Any, ...]]:
        return type(self).from_arrays, (self.to_arrays(),)
