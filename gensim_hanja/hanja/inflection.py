"""Group the keys of a vocabulary by their lemmas, where there is no sentence to go by.

The vocabulary itself is the context. 보고 is a form of 보다 among 봤다 and 보는, but a noun among
nouns or morphemes; 코르도바로 is a form of 코르도바 where 코르도바의 occurs.
"""

import re
from collections.abc import Container
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.lemma_stems import stem_spellings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, WEIGHT_UNITS_PER_NAT
from gensim_hanja.hanja.lemmas import readings
from gensim_hanja.hanja.reader import WordReader

# Any running text has some of these, and no list of nouns, lemmas or morphemes has.
_COMMONEST_FORMS = ("것이", "것은", "것을", "있는", "없는", "하는", "같은", "있습니다", "좋아요")
_VOUCHING_PARTICLES = ("을", "를", "은", "는", "에서")
_GUESSES = ("unknown", "person")  # Classes of syllables, in a word that the lexicon lacks.
_VOUCHED = 4 * WEIGHT_UNITS_PER_NAT
_LONGEST_INFLECTION = 5  # Longer ones are too rare to learn anything about.
_FUSED_ENDINGS = {"ㄴ": "ㄴ", "ㄹ": "ㄹ", "ㅁ": "ㅁ", "ㅂ": "ㅂ", "어": "어", "past": "었"}
# Endings that differ only for the sound of the stem.
_SAME_ENDINGS = {"은": "ㄴ", "을": "ㄹ", "음": "ㅁ", "습": "ㅂ", "는다": "ㄴ다", "으": ""}
_SAME_ENDINGS |= {"았": "었", "였": "었", "아": "어", "여": "어"}
_ENDING_START = re.compile("|".join(_SAME_ENDINGS))
_AFTER_FUSED_VOWEL = ("", "서", "도", "야", "요", "서는", "서도", "야만")  # 가서 is 가 + 아서.


class Form(NamedTuple):
    """A key as a form of its lemma."""

    lemma: str
    part: str
    inflection: str  # A predicate's starts with a hyphen.
    is_run_together: bool = False  # As 너무좋다 is.


def form_of(word: str, vocabulary: Container[str], glossed: int = 0) -> Form:
    """The likeliest reading of a key in Hangul, whose first `glossed` syllables had a gloss."""
    analyser = readings(())
    analysis = analyser.read(word)
    options = (analysis.starting_with(word[:glossed]) if glossed else analysis).options()
    if len(options) > 1:
        options.sort(key=lambda option: -option[2] - _VOUCHED * (f"{option[0]}의" in vocabulary))
    lemma, part, _, start, closing_class = options[0]
    kind, _, shape = analyser.class_names[closing_class].partition(" ")
    if lemma != word:
        whole = [option for option in options if option[0] == word]
        may_be_whole = whole or analysis.is_listed or analysis.may_be_tail or kind in _GUESSES
        if may_be_whole and not glossed and not _is_inflected(word, lemma, vocabulary):
            return Form(word, PARTS_OF_SPEECH[whole[0][1] if whole else 0], "")
    inflection = word[start:]
    if kind.startswith("fused"):
        inflection = shape + inflection
    elif kind.endswith(("verb", "adjective", "auxiliary", "copula")) and kind != "adverb":
        inflection = _ending(shape, inflection)
    return Form(lemma, PARTS_OF_SPEECH[part], inflection, analysis.next_word > 0)


def split_word(word: str, reader: WordReader, vocabulary: Container[str]) -> tuple[str, str]:
    """The stem and the inflection of a plain NFC word. A predicate's stem ends in a hyphen.

    Examples
    --------
    >>> [split_word(word, WordReader.default(), ()) for word in ("학교에서는", "마셨다", "사과")]
    [('학교', '에서는'), ('마시-', '-었다'), ('사과', '')]
    """
    spelt = reader.spell(word) if HANJA_RUN.search(word) else word
    lemma, _, inflection, is_run_together = form_of(spelt, vocabulary)
    if not inflection or is_run_together or len(inflection) > _LONGEST_INFLECTION:
        return word, ""
    if spelt is not word:  # Written Hanja tell homographs apart.
        shared = len(commonprefix([spelt, lemma]))  # noqa: RUF071
        lemma = word[:shared] + lemma[shared:]
    return f"{lemma[:-1]}-" if inflection[0] == "-" else lemma, inflection


def _is_inflected(word: str, lemma: str, vocabulary: Container[str]) -> bool:
    """Whether the vocabulary is one of running text, or has other sure forms of the lemma."""
    if sum(form in vocabulary for form in _COMMONEST_FORMS) > 2:
        return True
    # 주의 and 회의 are nouns, so after one syllable 의 proves nothing.
    forms = [lemma + particle for particle in _VOUCHING_PARTICLES + ("의", "에") * (len(lemma) > 1)]
    if not word.startswith(lemma) and lemma.endswith("다") and "가" <= lemma[-2:-1] <= "힣":
        stem = lemma[:-1]
        pasts = [past for past, shape in stem_spellings(stem, True).items() if shape == "past"]
        forms = [f"{past}다" for past in (*pasts, f"{stem}었", f"{stem}았")] + [f"{stem}는"]
    return any(form != word and form in vocabulary for form in forms)


@lru_cache(1 << 14)
def _ending(shape: str, tail: str) -> str:
    if shape in _FUSED_ENDINGS:
        return f"-{_FUSED_ENDINGS[shape]}{tail}"
    if shape == "open-어" and tail in _AFTER_FUSED_VOWEL:
        return f"-어{tail}"
    if shape == "ㄹ-stem" and tail in ("", "까", "수록"):
        return f"-ㄹ{tail}"
    start = _ENDING_START.match(tail)
    return f"-{_SAME_ENDINGS[start[0]]}{tail[start.end() :]}" if start else f"-{tail}"
