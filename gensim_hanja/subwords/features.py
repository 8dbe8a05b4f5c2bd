"""The one route from a word to its character, jamo and Hanja n-grams."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

from gensim_hanja.hanja.notation import parse_inline
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.subwords.ngrams import HASH_SPACE, LEVEL_SHIFT, Ngrams

CHAR, JAMO, HANJA = range(3)
MAX_NGRAM_LENGTH = 100
CHAR_LENGTHS, JAMO_LENGTHS, HANJA_LENGTHS = (1, 6), (3, 5), (1, 4)
LEVEL_WEIGHTS = (1.0, 0.3, 1.5)

type Lengths = tuple[int | None, int | None]

nfc = partial(unicodedata.normalize, "NFC")


class Subwords(NamedTuple):
    """A word's n-grams at each level. `<` and `>` mark its ends, `∅` an empty final."""

    char: list[str]
    jamo: list[str]
    hanja: list[str]


def plain_form(word: str) -> str:
    """An NFC word without its Hanja glosses."""
    return parse_inline(word)[0] if "(" in word else word


class Extractor:
    """Everything that decides a word's n-grams. It is saved with the model.

    Attributes
    ----------
    reader : WordReader or None
        Finds the Hanja of plain words; None where the Hanja level is off.
    glosses : dict
        For a plain key whose Hanja the corpus gave, its glossed spelling.
    """

    def __init__(
        self,
        char: tuple[int, int],
        jamo: tuple[int, int],
        hanja: tuple[int, int],
        bucket: int,
        reader: WordReader | None = None,
    ) -> None:
        self.min_n, self.max_n = _checked("n", *char)
        self.min_jn, self.max_jn = _checked("jn", *jamo)
        self.min_hn, self.max_hn = _checked("hn", *hanja)
        if not 0 <= bucket <= HASH_SPACE or bucket != int(bucket):
            raise ValueError(f"bucket must be a whole number from 0 to 2**62, not {bucket!r}")
        self.bucket = int(bucket) if self.levels_on else 0
        self.reader = (reader or WordReader.default()) if HANJA in self.levels_on else None
        self.glosses: dict[str, str] = {}

    @property
    def lengths(self) -> tuple[tuple[int, int], ...]:
        return (self.min_n, self.max_n), (self.min_jn, self.max_jn), (self.min_hn, self.max_hn)

    @property
    def levels_on(self) -> list[int]:
        return [level for level, (low, high) in enumerate(self.lengths) if high >= max(low, 1)]

    def ngrams(self, words: Iterable[str], *, spell: bool = False, measure: bool = False) -> Ngrams:
        """The n-grams of NFC words."""
        return Ngrams(self, words, spell, measure)

    def only(self, *levels: int) -> "Extractor":
        """The same rule with the other levels off."""
        char, jamo, hanja = (
            pair if at in levels else (0, 0) for at, pair in enumerate(self.lengths)
        )
        narrowed = Extractor(char, jamo, hanja, self.bucket, self.reader)
        narrowed.glosses = self.glosses
        return narrowed

    def subwords(self, word: str) -> Subwords:
        ngrams = self.ngrams([word], spell=True)
        subwords = Subwords([], [], [])
        for key, spelling in zip(ngrams.keys.tolist(), ngrams.spellings, strict=True):
            subwords[key >> LEVEL_SHIFT].append(spelling)
        return subwords

    def reading(self, word: str) -> str:
        """All the Hanja of an NFC word, to tell its senses apart by."""
        return "".join(Ngrams(self).spelling_and_runs(word)[1])

    def to_state(self) -> dict[str, Any]:
        return {
            "lengths": self.lengths,
            "bucket": self.bucket,
            "glosses": self.glosses,
            "lexicon": self.reader and self.reader.to_arrays(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Extractor":
        char, jamo, hanja = state["lengths"]
        reader = state["lexicon"] and WordReader.from_arrays(state["lexicon"])
        extractor = cls(char, jamo, hanja, state["bucket"], reader)
        extractor.glosses = dict(state["glosses"])
        return extractor


def make_extractor(
    char: Lengths, jamo: Lengths, hanja: Lengths, bucket: int | None, reader: WordReader | None
) -> Extractor:
    """Fill in the settings that are None with those that measure best for Korean."""
    characters = _filled(char, CHAR_LENGTHS)
    if characters[1] < max(characters[0], 1):  # As in gensim, this alone means no subwords.
        jamo, hanja = (jamo[0], jamo[1] or 0), (hanja[0], hanja[1] or 0)
    return Extractor(
        characters,
        _filled(jamo, JAMO_LENGTHS),
        _filled(hanja, HANJA_LENGTHS),
        HASH_SPACE if bucket is None else bucket,
        reader,
    )


def _filled(given: Lengths, default: tuple[int, int]) -> tuple[int, int]:
    low, high = given
    if low is None:
        low = min(default[0], high) if high and high > 0 else default[0]
    return low, max(default[1], low) if high is None else high


def _checked(name: str, low: int, high: int) -> tuple[int, int]:
    for bound, value in ((f"min_{name}", low), (f"max_{name}", high)):
        if not isinstance(value, Integral) or not 0 <= int(value) <= MAX_NGRAM_LENGTH:
            raise ValueError(
                f"{bound} must be a whole number from 0 to {MAX_NGRAM_LENGTH}, not {value!r}"
            )
    return int(low), int(high)
