"""Put entries into a lexicon, and take others out."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.hanja.lexicon import Lexicon


class Edited(NamedTuple):
    """A changed lexicon, and for each entry the old one that it continues, or -1."""

    lexicon: Lexicon
    same_word: np.ndarray
    same_reading: np.ndarray


def spliced(
    lexicon: Lexicon,
    added: Mapping[str, np.ndarray],
    places: np.ndarray,
    kept: np.ndarray,
    same_word: np.ndarray,
) -> Edited:
    """The `kept` entries, with each of `added` before the old entry at its place.

    `added` comes from `pack_entries`, and `same_word` names the old entry that each of them is a
    new reading of, or -1.
    """
    count = len(lexicon.lengths)
    numbers = np.arange(count, count + len(places))
    order = np.insert(np.arange(count), places, numbers)[np.insert(kept, places, True)]
    arrays = lexicon.to_arrays() | {"symbols": added["symbols"]}
    for name in ("lengths", "classes", "costs"):
        arrays[name] = np.concatenate([arrays[name], added[name]])[order]
    spellings = np.concatenate([lexicon.spellings, added["spellings"]])
    lengths = np.concatenate([lexicon.lengths, added["lengths"]])
    arrays["spellings"] = Ragged.of_lengths(spellings, lengths).select(order).values
    arrays["forms"] = _with_forms(lexicon.forms, added["symbols"][len(lexicon.symbols) :])
    return Edited(
        Lexicon.from_arrays(arrays),
        np.concatenate([np.arange(count), same_word])[order],
        np.where(order < count, order, -1),
    )


def _with_forms(forms: np.ndarray, new_symbols: np.ndarray) -> np.ndarray:
    """Let written Hanja reach the new words by sounds that the lexicon did not know."""
    rows = np.concatenate([forms, new_symbols[new_symbols[:, 1] > 0][:, [1, 0, 1]]])
    return rows[np.argsort(rows[:, 0], kind="stable")]
