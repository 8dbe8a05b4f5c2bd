"""The lexicon as plain arrays: everything that decides how a word is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

DATA = Path(__file__).with_name("data")
COST_UNITS_PER_NAT = 8
STARTS_RUN = 0x8000
_MOST_FORMS = 64  # Of one written character; the search is quadratic in this.


class Roles(NamedTuple):
    """The word classes that the search itself needs to know."""

    token_boundary: int
    sentence_boundary: int
    first_word: int  # Verb stems, particles, endings and signs have lower numbers.
    unknown: int
    written_hanja: int
    open_noun: int  # Ends in a vowel, and so takes 가, 는 and 를.
    closed_noun: int


class Limits(NamedTuple):
    """The costs that belong to no entry."""

    unknown: int
    conversion: int  # Of reading a Korean Hanja (后) as the simplified form of another (後).
    beam: int
    user_word: int


class Entry(NamedTuple):
    """One reading of a piece of text."""

    surface: str
    reading: str  # The surface with Hanja for its Sino-Korean syllables; a space divides a run.
    word_class: int
    cost: int


# Each array's type, and its shape with None where any size will do.
_LAYOUT: dict[str, tuple[type, tuple[int | None, ...]]] = {
    "symbols": (np.uint32, (None, 2)),
    "spellings": (np.uint16, (None,)),
    "lengths": (np.uint8, (None,)),
    "classes": (np.uint8, (None,)),
    "costs": (np.uint8, (None,)),
    "transitions": (np.uint8, (2, None, None)),
    "forms": (np.uint32, (None, 3)),
    "roles": (np.uint8, (len(Roles._fields),)),
    "limits": (np.uint8, (len(Limits._fields),)),
}


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Words, particles and endings, sorted by surface, then class, then cost.

    Costs are negative log probabilities in eighths of a nat.

    Attributes
    ----------
    symbols : ndarray of shape (n_symbols, 2)
        A character, and the Hanja that it stands for or 0.
    spellings : ndarray
        The entries' symbols, end to end. `STARTS_RUN` is added where a compound divides.
    lengths, classes, costs : ndarray of shape (n_entries,)
        Each entry's number of symbols, its word class, and its cost within that class.
    transitions : ndarray of shape (2, n_classes, n_classes)
        The cost of one class after another: joined (0) or with a space between (1).
    forms : ndarray of shape (n_forms, 3)
        A Hanja as it may be written, a syllable that it spells, and its Korean form. Sorted by
        the first column; a character's first row holds where no word decides.
    roles, limits : ndarray
        The fields of `Roles` and of `Limits`.
    """

    symbols: np.ndarray
    spellings: np.ndarray
    lengths: np.ndarray
    classes: np.ndarray
    costs: np.ndarray
    transitions: np.ndarray
    forms: np.ndarray
    roles: np.ndarray
    limits: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Lexicon":
        """Take the arrays without copying them, unless their memory layout requires it."""
        taken = {}
        for name, (dtype, shape) in _LAYOUT.items():
            _require(name in arrays, f"it has no array {name!r}")
            array = np.asarray(arrays[name])
            _require(array.dtype.type is dtype, f"{name!r} has type {array.dtype}")
            fits = array.ndim == len(shape) and all(
                wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True)
            )
            _require(fits, f"{name!r} has shape {array.shape}")
            taken[name] = np.require(array, dtype, ["C", "A"]).view()
            taken[name].flags.writeable = False
        return cls(**taken)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def class_of(self) -> Roles:
        return Roles(*self.roles.tolist())

    @property
    def cost_of(self) -> Limits:
        return Limits(*self.limits.tolist())

    def check(self) -> None:
        """Raise `ValueError` unless every index that the search follows stays in bounds."""
        _, n_classes, n_next = self.transitions.shape
        same_count = len(self.lengths) == len(self.classes) == len(self.costs) > 0
        _require(same_count, "its entries are incomplete")
        _require(self.lengths.min() > 0, "an entry is empty")
        spelt = self.lengths.sum(dtype=np.int64) == len(self.spellings) < 2**30
        _require(spelt, "its spellings do not match their lengths")
        _require((self.spellings & (STARTS_RUN - 1)).max() < len(self.symbols), "a symbol is lost")
        highest_class = max(self.classes.max(), self.roles.max())
        _require(highest_class < n_classes == n_next, "a class has no transitions")
        characters = self.symbols[:, 0]
        highest_code = max(self.symbols.max(), self.forms.max(initial=0))
        _require(characters.max() <= 0xFFFF and highest_code <= 0x10FFFF, "a character is invalid")
        spans_space = any(c.isspace() or c == "_" for c in _decode(np.unique(characters)))
        _require(not spans_space, "an entry holds a space")
        written = self.forms[:, 0]
        in_order = (written[1:] >= written[:-1]).all()
        few = (written[_MOST_FORMS:] != written[:-_MOST_FORMS]).all()
        _require(in_order and few, "its written forms are out of order")

    def offsets(self) -> np.ndarray:
        """Where each entry starts in `spellings`, and last where they all end."""
        return np.cumulative_sum(self.lengths, dtype=np.int32, include_initial=True)

    def surface_codes(self) -> np.ndarray:
        """The code points of every entry's surface, end to end."""
        return self.symbols[:, 0].take(self.spellings & (STARTS_RUN - 1))

    def surfaces(self) -> str:
        """Every entry's surface, end to end."""
        return _decode(self.surface_codes())

    def entries(self) -> list[Entry]:
        """The entries as `pack_entries` takes them."""
        characters, hanja = self.symbols[self.spellings & (STARTS_RUN - 1)].T
        divisions = np.flatnonzero(self.spellings & STARTS_RUN)
        readings = _decode(np.insert(np.where(hanja, hanja, characters), divisions, ord(" ")))
        surfaces, offsets = self.surfaces(), self.offsets()
        columns = (
            [surfaces[start:end] for start, end in pairwise(offsets.tolist())],
            [
                readings[s:e]
                for s, e in pairwise((offsets + divisions.searchsorted(offsets)).tolist())
            ],
            self.classes.tolist(),
            self.costs.tolist(),
        )
        return list(map(Entry, *columns))


def pack_entries(entries: Iterable[Entry], symbols: np.ndarray) -> dict[str, np.ndarray]:
    """The arrays that hold `entries`, in the order given, and `symbols` with any new ones added."""
    numbers = {(character, hanja): n for n, (character, hanja) in enumerate(symbols.tolist())}
    spellings, rows = [], []
    for surface, reading, word_class, cost in entries:
        rows.append((len(surface), word_class, cost))
        characters = iter(surface)
        for part_number, part in enumerate(reading.split(" ")):
            for place, (read, character) in enumerate(zip(part, characters, strict=False)):
                symbol = (ord(character), 0 if read == character else ord(read))
                flag = STARTS_RUN if part_number and not place else 0
                spellings.append(numbers.setdefault(symbol, len(numbers)) + flag)
    if len(numbers) > STARTS_RUN:
        raise ValueError(f"a lexicon holds at most {STARTS_RUN:,} pairs of syllable and Hanja")
    lengths, classes, costs = np.array(rows, np.uint8).reshape(-1, 3).T
    return {
        "symbols": np.array(list(numbers), np.uint32).reshape(-1, 2),
        "spellings": np.array(spellings, np.uint16),
        "lengths": lengths,
        "classes": classes,
        "costs": costs,
    }


def has_final_consonant(syllable: str) -> bool:
    return "가" <= syllable <= "힣" and (ord(syllable) - ord("가")) % 28 != 0


def _decode(code_points: np.ndarray) -> str:
    return code_points.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(f"the Hanja lexicon is damaged: {problem}")
