"""The names and rare terms that the tagger knows beyond the lexicon that models carry."""

from dataclasses import dataclass

import numpy as np

from gensim_hanja.hanja.editing import Edited, spliced
from gensim_hanja.hanja.lexicon import DATA, Lexicon


@dataclass(frozen=True, eq=False)
class Names:
    """Entries to add to one lexicon, in its order.

    Attributes
    ----------
    symbols, spellings, lengths, classes, costs : ndarray
        As in `Lexicon`; `symbols` starts with the lexicon's own.
    gaps : ndarray of shape (n_names,)
        How many entries of the lexicon lie between each name and the one before it.
    kept : ndarray of shape (n_entries,)
        False for the lexicon's entries that a name replaces.
    """

    symbols: np.ndarray
    spellings: np.ndarray
    lengths: np.ndarray
    classes: np.ndarray
    costs: np.ndarray
    gaps: np.ndarray
    kept: np.ndarray

    @classmethod
    def default(cls) -> "Names":
        with np.load(DATA / "names.npz") as arrays:
            return cls(**arrays)

    def added_to(self, lexicon: Lexicon) -> Edited:
        if len(self.kept) != len(lexicon.lengths):
            raise ValueError("the Hanja names do not fit the lexicon; reinstall the package")
        places = np.cumsum(self.gaps, dtype=np.intp)
        # An entry that replaces another still stands for the same word in a context.
        same_word = np.where(self.kept[places - 1] | (self.gaps == 0), -1, places - 1)
        return spliced(lexicon, vars(self), places, self.kept, same_word)
