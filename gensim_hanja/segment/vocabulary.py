"""Turn text into the row numbers of characters, bigrams and candidate words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gensim_hanja._core.trie import Trie
from gensim_hanja.segment._lattice import covering_words

BEGIN, INSIDE, END, SINGLE = range(4)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def padded_codes(texts: Sequence[str], multiple: int = 1) -> np.ndarray:
    """Code points as (time, batch). The padding is spaces, which no word contains."""
    width = -(-max(map(len, texts)) // multiple) * multiple
    rows = code_points("".join([text.ljust(width) for text in texts]))
    return np.ascontiguousarray(rows.reshape(len(texts), width).T)


def slot_spans(max_length: int) -> list[tuple[int, int]]:
    """For each slot, where its word starts and stops, counted from the character."""
    lengths = range(1, max_length + 1)
    return [(stop - length, stop) for length in lengths for stop in range(1, length + 1)]


class Lexicon:
    """Strings numbered from 1 in the order given; 0 stands for any other."""

    def __init__(self, entries: Sequence[str], max_length: int):
        self.entries = entries
        self.max_length = max_length
        self._trie = Trie(code_points("".join(entries)), list(map(len, entries)))

    def __reduce__(self) -> tuple[type["Lexicon"], tuple[Sequence[str], int]]:
        return type(self), (self.entries, self.max_length)

    @property
    def n_rows(self) -> int:
        return len(self.entries) + 1

    def covering(self, codes: np.ndarray) -> np.ndarray:
        """The entries that cover each of (time, batch) `codes`, as (time, batch, slots)."""
        return covering_words(self._trie, codes, self.max_length)


class Vocabulary(NamedTuple):
    """The characters, with their bigrams if those are used, and the candidate words."""

    characters: Lexicon
    words: Lexicon

    def to_json(self) -> list[tuple[int, str]]:
        return [(lexicon.max_length, " ".join(lexicon.entries)) for lexicon in self]

    @classmethod
    def from_json(cls, saved: list[tuple[int, str]]) -> "Vocabulary":
        return cls(*(Lexicon(entries.split(), max_length) for max_length, entries in saved))
