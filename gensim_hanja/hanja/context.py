"""The context model as plain arrays: what speaks for each sense of a homograph."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gensim_hanja.hanja.lexicon import DATA


@dataclass(frozen=True, eq=False)
class ContextModel:
    """A linear score for each sense, from the vectors and the identities of nearby words.

    Attributes
    ----------
    words, senses : ndarray of shape (n_entries,)
        Each lexicon entry's number as a context word, and as a sense; 0 where it has none.
    word_vectors : ndarray of shape (n_content_words, dimensions)
        Content words have the lowest numbers; particles and endings have no vector.
    sense_vectors : ndarray of shape (n_senses, dimensions + 2 * neighbour_dimensions)
        Weights for the topic (the sum of nearby vectors), the word before and the word after.
    sense_scales, sense_biases : ndarray of shape (n_senses,)
    cue_offsets, cue_keys, cue_weights : ndarray
        For each sense, a sorted stretch of cues (a word in a position) and their weights.
    factors : ndarray
        The scales of `word_vectors` and `cue_weights`; then how much the lexicon's costs count,
        between classes and between the readings in one class.
    """

    words: np.ndarray
    senses: np.ndarray
    word_vectors: np.ndarray
    sense_vectors: np.ndarray
    sense_scales: np.ndarray
    sense_biases: np.ndarray
    cue_offsets: np.ndarray
    cue_keys: np.ndarray
    cue_weights: np.ndarray
    factors: np.ndarray

    @staticmethod
    @cache
    def default() -> "ContextModel":
        with np.load(DATA / "context.npz") as arrays:
            return ContextModel(**arrays)

    def for_entries(self, words_from: np.ndarray, senses_from: np.ndarray) -> "ContextModel":
        """The model for an edited lexicon, given the old entry behind each new one, or -1."""
        return replace(
            self,
            words=np.append(self.words, np.uint16(0))[words_from],
            senses=np.append(self.senses, np.uint16(0))[senses_from],
        )

    def check(self, n_entries: int, most_dimensions: int) -> None:
        """Raise `ValueError` unless every index that scoring follows stays in bounds."""
        n_words, dimensions = self.word_vectors.shape
        n_senses, width = self.sense_vectors.shape
        offsets = self.cue_offsets
        if not (
            len(self.words) == len(self.senses) == n_entries
            and n_words > 0
            and 0 < dimensions <= min(width, most_dimensions)
            and width <= 3 * dimensions
            and self.senses.max() < n_senses == len(self.sense_scales) == len(self.sense_biases)
            and len(offsets) == n_senses + 1
            and (np.diff(offsets.astype(np.int64), prepend=0) >= 0).all()
            and offsets[-1] == len(self.cue_keys) == len(self.cue_weights)
        ):
            raise ValueError("the Hanja context model does not fit the lexicon; reinstall it")
