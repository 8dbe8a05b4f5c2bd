"""The context model as plain arrays: what speaks for each sense of a homograph."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gensim_hanja.hanja.editing import Edited
from gensim_hanja.hanja.lexicon import DATA


class Scales(NamedTuple):
    """What the model's integers, and the lexicon's costs, are multiplied by."""

    word: float
    hidden: float
    local: float
    cue: float
    class_cost: float
    rank_cost: float


@dataclass(frozen=True, eq=False)
class ContextModel:
    """A linear score for each sense, from the features and the identities of nearby words.

    Attributes
    ----------
    words, senses : ndarray of shape (n_entries,)
        Each lexicon entry's number as a context word and as a sense, or 0.
    everyday : ndarray of shape (n_entries,)
        1 for a word that readers do not need the Hanja of.
    word_vectors : ndarray of shape (n_content_words, dimensions)
        Content words have the lowest numbers; particles and endings have no vector.
    word_weights : ndarray of shape (n_content_words,)
        From 0 to 1: how much a word counts towards the topic.
    shape_vectors : ndarray of shape (5, 512, shape_dimensions)
        For each nearby position, a vector for each word class, joined and spaced.
    hidden_weights, hidden_biases, local_weights : ndarray
        The two layers of the network that reads the phrase.
    sense_vectors : ndarray of shape (n_senses, n_features)
        Weights for the topic, the network's outputs, the word before and the word after.
    sense_scales, sense_biases : ndarray of shape (n_senses,)
    cue_offsets, cue_keys, cue_weights : ndarray
        For each sense, a sorted stretch of cues (a word in a position) and their weights.
    scales : ndarray
        The fields of `Scales`.
    """

    words: np.ndarray
    senses: np.ndarray
    everyday: np.ndarray
    word_vectors: np.ndarray
    word_weights: np.ndarray
    shape_vectors: np.ndarray
    hidden_weights: np.ndarray
    hidden_biases: np.ndarray
    local_weights: np.ndarray
    sense_vectors: np.ndarray
    sense_scales: np.ndarray
    sense_biases: np.ndarray
    cue_offsets: np.ndarray
    cue_keys: np.ndarray
    cue_weights: np.ndarray
    scales: np.ndarray

    @classmethod
    def default(cls) -> "ContextModel":
        with np.load(DATA / "context.npz") as arrays:
            return cls(**arrays)

    @property
    def scale_of(self) -> Scales:
        return Scales(*self.scales.tolist())

    @property
    def neighbour_dimensions(self) -> int:
        others = self.word_vectors.shape[1] + len(self.local_weights)
        return (self.sense_vectors.shape[1] - others) // 2

    def after(self, edit: Edited) -> "ContextModel":
        """The model for an edited lexicon."""
        return replace(
            self,
            words=np.append(self.words, np.uint16(0))[edit.same_word],
            senses=np.append(self.senses, np.uint16(0))[edit.same_reading],
            everyday=np.append(self.everyday, np.uint8(0))[edit.same_reading],
        )

    def check(self, most_features: int) -> None:
        """Raise `ValueError` unless every index that scoring follows stays in bounds."""
        n_words, dimensions = self.word_vectors.shape
        n_senses, n_features = self.sense_vectors.shape
        n_hidden, n_inputs = self.hidden_weights.shape
        offsets = self.cue_offsets
        if not (
            len(self.words) == len(self.senses) == len(self.everyday)
            and len(self.scales) == len(Scales._fields)
            and n_words == len(self.word_weights) > 0
            and self.shape_vectors.shape[:2] == (5, 512)
            and n_inputs == 5 * self.shape_vectors.shape[2] + 2 * (dimensions + dimensions // 2)
            and n_hidden == len(self.hidden_biases) == self.local_weights.shape[1]
            and n_hidden % 4 == len(self.local_weights) % 4 == 0
            and max(n_inputs, n_hidden, n_features) <= most_features
            and 0 <= self.neighbour_dimensions <= dimensions > 0
            and n_features == dimensions + len(self.local_weights) + 2 * self.neighbour_dimensions
            and self.senses.max() < n_senses == len(self.sense_scales) == len(self.sense_biases)
            and len(offsets) == n_senses + 1
            and (np.diff(offsets.astype(np.int64), prepend=0) >= 0).all()
            and offsets[-1] == len(self.cue_keys) == len(self.cue_weights)
        ):
            raise ValueError("the Hanja context model is damaged; reinstall the package")
