"""`lemmatize`: each word without its particles and endings."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import overload

from gensim_hanja.hanja._lemma_context import TextReader
from gensim_hanja.hanja._lemma_readings import MAX_WORD_LENGTH, Readings, spelt_for_search
from gensim_hanja.hanja.lemma_stems import stem_spellings
from gensim_hanja.hanja.lemma_tables import PARTS_OF_SPEECH, LemmaTables, last_sound
from gensim_hanja.hanja.lemma_words import Cut, cut_run, in_hangul
from gensim_hanja.text.inputs import is_missing

type Parts = str | Iterable[str] | None
type UserWords = Iterable[str] | Mapping[str, str] | None
type CheckedWords = tuple[tuple[str, str], ...]

_USER_PARTS = ("noun", "verb", "adjective", "adverb")


@overload
def lemmatize(  # type: ignore[overload-overlap]
    texts: str, pos: Parts = None, *, user_words: UserWords = None, unspaced: bool = False
) -> list[str]: ...
@overload
def lemmatize(
    texts: Iterable[str], pos: Parts = None, *, user_words: UserWords = None, unspaced: bool = False
) -> list[list[str]]: ...
def lemmatize(
    texts: str | Iterable[str],
    pos: Parts = None,
    *,
    user_words: UserWords = None,
    unspaced: bool = False,
) -> list[str] | list[list[str]]:
    """The lemma of each word: no particles, copula, plural 들 or endings; a predicate ends in 다.

    Parameters
    ----------
    texts : str or iterable of str
        One text gives a list of lemmas, and several give a list of lists. A missing value among
        them, such as None or NaN, gives an empty list.
    pos : str or iterable of str, optional
        Keep only these parts of speech: "noun", "verb", "adjective", "adverb", "auxiliary",
        "dependent" (것, 수), "pronoun", "number", "determiner", "interjection" or "other".
    user_words : iterable of str or mapping, optional
        Nouns to keep whole, or words with their parts of speech: ``{"킹받다": "verb"}``.
    unspaced : bool
        Divide words that are run together, so that 배송이늦어요 gives two lemmas.

    Examples
    --------
    >>> lemmatize("옛날의 서울이 몹시 그립습니다")
    ['옛날', '서울', '몹시', '그립다']
    >>> lemmatize(["배송이 빨라요", "학생들이 책을 읽었다"], pos="noun")
    [['배송'], ['학생', '책']]
    """
    read, parts = text_reader(checked_words(user_words), unspaced).lemmas, part_bits(pos)
    if isinstance(texts, str):
        return read(str.__str__(texts), parts)
    return [read(text if type(text) is str else _as_text(text), parts) for text in texts]


def part_names(pos: Parts) -> tuple[str, ...]:
    """The parts of speech that `pos` names; all of them for None."""
    if pos is None:
        return PARTS_OF_SPEECH
    names = (pos,) if isinstance(pos, str) else tuple(pos)
    if not names or any(name not in PARTS_OF_SPEECH for name in names):
        raise ValueError(f"pos must be one or more of {', '.join(PARTS_OF_SPEECH)}, not {pos!r}")
    return names


def part_bits(pos: Parts) -> int:
    return (
        -1 % 2**32 if pos is None else sum({1 << PARTS_OF_SPEECH.index(n) for n in part_names(pos)})
    )


def checked_words(user_words: UserWords) -> CheckedWords:
    """Each user word, in NFC, with its part of speech."""
    if user_words is None:
        return ()
    if isinstance(user_words, str):
        raise TypeError(f"user_words must be a list of words, such as [{user_words!r}]")
    pairs = (
        user_words.items() if isinstance(user_words, Mapping) else [(w, "noun") for w in user_words]
    )
    return _checked_pairs(tuple(pairs))


@lru_cache(4)
def text_reader(user_words: CheckedWords, unspaced: bool, glosses: bool = False) -> TextReader:
    return TextReader(readings(user_words), unspaced, glosses)


@lru_cache(4)
def readings(user_words: CheckedWords) -> Readings:
    pieces = {key: lemma for pair in user_words for key, lemma in _pieces(*pair).items()}
    return Readings(_shipped().with_user_pieces(pieces) if pieces else _shipped())


_shipped = cache(LemmaTables.shipped)


@lru_cache(4)  # `lemmatize` may be called with the same words for each row of a table.
def _checked_pairs(pairs: CheckedWords) -> CheckedWords:
    checked = {}
    for word, part in pairs:
        if not isinstance(word, str):
            raise TypeError(f"a user word must be a string, not {word!r}")
        word = unicodedata.normalize("NFC", word).strip()
        if part not in _USER_PARTS:
            raise ValueError(f"{word!r} must be one of {', '.join(_USER_PARTS)}, not {part!r}")
        if len(word) > MAX_WORD_LENGTH // 2 or not word or cut_run(in_hangul(word))[0] != Cut(word):
            raise ValueError(
                f"the user word {word[:50]!r} must be one word of at most {MAX_WORD_LENGTH // 2} "
                "characters, with no spaces or Hanja"
            )
        if part in ("verb", "adjective") and not (
            word.endswith("다") and "가" <= word[-2:-1] <= "힣"
        ):
            raise ValueError(f"give the {part} {word!r} in its dictionary form, which ends in 다")
        checked[word] = part
    return tuple(sorted(checked.items()))


def _pieces(word: str, part: str) -> dict[tuple[str, str], str]:
    """A user word's spellings, each with the name of its class, and their lemma."""
    word = spelt_for_search(word)
    if part == "adverb":
        return {(word, "adverb"): word}
    if part == "noun":
        sounds = [last_sound(word)] if word[-1] >= "가" else ["open", "closed", "ㄹ"]
        return {(word, f"noun {sound}"): word for sound in sounds}
    # Whether a new word is irregular is not known, so both kinds of forms are taken.
    return {
        (spelling, f"{part} {shape}"): word
        for irregular in (False, True)
        for spelling, shape in stem_spellings(word[:-1], irregular).items()
    }


def _as_text(text: object) -> str:
    if isinstance(text, str):
        return str.__str__(text)
    if is_missing(text):
        return ""
    raise TypeError(f"each text must be a string, not {type(text).__name__} ({text!r:.50})")
