"""The lemmatizer's data: a lexicon for the search, what its entries mean, and the weights."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum, IntFlag
from functools import partial
from os.path import commonprefix

import numpy as np

from gensim_hanja.hanja.editing import spliced
from gensim_hanja.hanja.lexicon import DATA, Entry, Lexicon, pack_entries

PARTS_OF_SPEECH = (
    *("noun", "verb", "adjective", "adverb", "auxiliary", "dependent", "pronoun", "number"),
    *("determiner", "interjection", "other"),
)
WEIGHT_UNITS_PER_NAT = 16


class Role(IntEnum):
    """What a piece of a word does to the lemma."""

    TAIL = 0  # A particle, the copula or an ending, which is left out.
    WORD = 1  # More of the lemma may follow.
    SUFFIX = 2  # The same, but it leaves the part of speech as it was.
    UNKNOWN = 3  # A syllable of a word that the lexicon lacks.
    CLOSING = 4  # A predicate's stem, or a noun that is fused with its tail: the lemma ends here.


class Mark(IntFlag):
    TWIN = 1  # Spelt and classed like the entry before, so that the search passes over it.
    USER = 2


@dataclass(frozen=True, eq=False)
class LemmaTables:
    """Everything that decides a lemma.

    Attributes
    ----------
    lexicon : Lexicon
        Pieces of words. Any digit is spelt 0, and any letter but a syllable a.
    changes, marks : ndarray of shape (n_entries,)
        Each entry's place in `rewrites`, and its `Mark`.
    rewrites : list of (int, str)
        From a piece to its lemma: how many characters to take off, and what to put on.
    class_names : list of str
    roles, parts : ndarray of shape (n_classes,)
        Each class's `Role`, and its place in `PARTS_OF_SPEECH`.
    divides : ndarray of shape (n_classes, n_classes)
        Whether a space is missing between pieces of two classes.
    weights : ndarray
        Of the hashed features that rank a word's readings; a power of two in number.
    ready_words, ready_facts, ready_readings : ndarray
        The commonest words' hashes, and what all the above makes of them: `Readings.made_ready`.
    """

    lexicon: Lexicon
    changes: np.ndarray
    marks: np.ndarray
    rewrites: list[tuple[int, str]]
    class_names: list[str]
    roles: np.ndarray
    parts: np.ndarray
    divides: np.ndarray
    weights: np.ndarray
    ready_words: np.ndarray = field(default_factory=partial(np.zeros, 0, np.uint64))
    ready_facts: np.ndarray = field(default_factory=partial(np.zeros, (0, 5), np.uint32))
    ready_readings: np.ndarray = field(default_factory=partial(np.zeros, (0, 3), np.uint32))

    @classmethod
    def shipped(cls) -> "LemmaTables":
        with np.load(DATA / "lemmas.npz") as file:
            arrays = dict(file)
        lexicon = Lexicon.from_arrays(
            {k.removeprefix("lexicon."): v for k, v in arrays.items() if "." in k}
        )
        own = {name: array for name, array in arrays.items() if "." not in name}
        rewrites = list(zip(own.pop("removed").tolist(), own.pop("added").tolist(), strict=True))
        return cls(lexicon, rewrites=rewrites, class_names=own.pop("class_names").tolist(), **own)

    def to_arrays(self) -> dict[str, np.ndarray]:
        own = {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        removed, added = zip(*self.rewrites, strict=True)
        return {
            **{f"lexicon.{name}": array for name, array in self.lexicon.to_arrays().items()},
            **own,
            "removed": np.array(removed, np.uint8),
            "added": np.array(added),
            "class_names": np.array(self.class_names),
        }

    def with_user_pieces(self, pieces: Mapping[tuple[str, str], str]) -> "LemmaTables":
        """Add entries that cost nothing. `pieces` maps a spelling and a class's name to a lemma."""
        lexicon, keys = self.lexicon, sorted(pieces)
        text, bounds = lexicon.surfaces(), lexicon.offsets()
        old = range(len(lexicon.lengths))
        places = [
            bisect_left(old, spelling, key=lambda entry: text[bounds[entry] : bounds[entry + 1]])
            for spelling, _ in keys
        ]
        entries = [Entry(s, s, self.class_names.index(name), 0) for s, name in keys]
        added, numbers = pack_entries(entries, lexicon.symbols), len(old) + np.arange(len(keys))
        lexicon, order, _ = spliced(
            lexicon, added, np.array(places), np.ones(len(old), bool), numbers
        )

        def merged(present: np.ndarray, new: Sequence[int] | np.ndarray) -> np.ndarray:
            return np.concatenate([present, np.array(new, present.dtype)])[order]

        return replace(
            self,
            lexicon=lexicon,
            ready_words=self.ready_words[:0],
            changes=merged(self.changes, len(self.rewrites) + np.arange(len(keys))),
            marks=merged(self.marks, [Mark.USER] * len(keys)),
            rewrites=[*self.rewrites, *(rewrite(key[0], pieces[key]) for key in keys)],
        )


def rewrite(spelling: str, lemma: str) -> tuple[int, str]:
    shared = len(commonprefix([spelling, lemma]))  # noqa: RUF071
    return len(spelling) - shared, lemma[shared:]


def last_sound(word: str) -> str:
    """What decides between 를 and 을, and between 로 and 으로."""
    return {0: "open", 8: "ㄹ"}.get((ord(word[-1]) - ord("가")) % 28, "closed")
