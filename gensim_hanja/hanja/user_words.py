"""The user's own words: read them from a file, and put them in a lexicon."""

import csv
import os
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping

import numpy as np

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja.hanja.editing import Edited, spliced
from gensim_hanja.hanja.lexicon import Entry, has_final_consonant, pack_entries
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.text.reading import read_lines

LONGEST_WORD = 100
_WORD = re.compile("[가-힣0-9A-Za-z]*[가-힣][가-힣0-9A-Za-z]*")
_SEPARATORS = str.maketrans("\t;:=", ",,,,")


def checked(word: str, reading: str | None) -> tuple[str, str]:
    """A word and its reading in NFC; a native word is its own reading."""
    if not isinstance(word, str) or not isinstance(reading, str | None):
        raise TypeError(f"a user word maps a str to a str or None, not {word!r} to {reading!r}")
    word = unicodedata.normalize("NFC", word)
    reading = unicodedata.normalize("NFC", reading or word)
    if len(word) > LONGEST_WORD:
        raise ValueError(f"a user word has at most {LONGEST_WORD} characters: {word[:20]!r}...")
    if not _WORD.fullmatch(word):
        raise ValueError(
            f"the user word {word!r} must be one word in Hangul; it may hold digits and ASCII "
            "letters, but no spaces"
        )
    if len(reading) != len(word) or not all(
        read == written or (HANJA_RUN.match(read) and written >= "가")
        for read, written in zip(reading, word, strict=True)
    ):
        raise ValueError(
            f"{reading!r} is no reading of {word!r}: give one Hanja for each Sino-Korean "
            "syllable and repeat the others, as in 詐欺꾼 for 사기꾼"
        )
    return word, reading


def read_user_words(path: FilePath, encoding: str = "utf-8") -> dict[str, str]:
    """Read lines of a word and its Hanja; a native word is written twice. # starts a comment."""
    words: dict[str, str] = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        try:
            row = line.partition("#")[0].translate(_SEPARATORS)
            cells = next(csv.reader([row], skipinitialspace=True), [])
            fields = " ".join(cells).split()
            if not fields:
                continue
            if len(fields) != 2:
                raise ValueError(
                    f"expected a word and its Hanja (사과 沙果), or a native word twice "
                    f"(사랑 사랑), but found {line[:60]!r}"
                )
            word, reading = checked(*fields)
            if words.setdefault(word, reading) != reading:
                raise ValueError(f"{word} is already listed as {words[word]}")
        except (ValueError, csv.Error) as error:
            raise ValueError(
                f"{os.fspath(path)}, line {number}: {error}. Start a title or header with #."
            ) from None
    return words


def add_user_words(reader: WordReader, words: Mapping[str, str]) -> Edited:
    """Give each `checked` word its one reading, wherever the lexicon has it, and make it cheap."""
    lexicon = reader.lexicon
    roles, user_cost = lexicon.class_of, lexicon.cost_of.user_word
    spaced = lexicon.transitions[1].astype(int)
    text, offsets = lexicon.surfaces(), lexicon.offsets()
    bounds, count = offsets.tolist(), len(lexicon.lengths)

    def surface(entry: int) -> str:
        return text[bounds[entry] : bounds[entry + 1]]

    kept = np.ones(count, bool)
    entries, places, same_word = [], [], []
    for word in sorted(words):
        start = bisect_left(range(count), word, key=surface)
        stop = bisect_right(range(count), word, start, key=surface)
        # Backwards, so that each class keeps its cheapest entry. A particle or an ending that
        # is spelt like the word stays what it is.
        replaced = [
            e for e in reversed(range(start, stop)) if lexicon.classes[e] >= roles.first_word
        ]
        kept[replaced] = False
        sources = {int(lexicon.classes[entry]): entry for entry in replaced}
        costs = {word_class: int(lexicon.costs[entry]) for word_class, entry in sources.items()}
        noun = roles.closed_noun if has_final_consonant(word[-1]) else roles.open_noun
        costs[noun] = min(costs.get(noun, user_cost), user_cost)
        if len(word) > 2:
            costs[noun] = 0
        elif len(word) == 2:  # Often part of other words, so only cheap enough to win alone.
            boundaries = int(
                spaced[roles.token_boundary, noun] + spaced[noun, roles.token_boundary]
            )
            costs[noun] = max(min(costs[noun], reader.search.cost(word) - boundaries - 1), 0)
        reading = reader.canonical(words[word])
        for word_class, cost in sorted(costs.items()):
            entries.append(Entry(word, reading, word_class, cost))
            places.append(stop)
            same_word.append(sources.get(word_class, replaced[-1] if replaced else -1))

    added = pack_entries(entries, lexicon.symbols)
    return spliced(lexicon, added, np.array(places, int), kept, np.array(same_word, int))
