"""Estimate a vector for each sense from what the sources say about it."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from gensim_hanja.hanja.reader import WordReader
from tools.lexicon.readings import Readings
from tools.lexicon.vectors import DIMENSIONS, Vocabulary

_PLAIN_SHARE = 0.9  # A word is taken at face value if one reading has this share of it.
_RIDGE = 3.0


class Meanings:
    """Regresses the vectors of unambiguous words on their clues, to apply that to senses.

    The clues are a word's definitions, its synonyms, the longer words that contain it, and the
    other words that share its Hanja.
    """

    def __init__(self, readings: Readings, reader: WordReader, vocabulary: Vocabulary) -> None:
        self._readings, self._reader, self._vocabulary = readings, reader, vocabulary
        self._containing: dict[str, list[str]] = defaultdict(list)
        plain = {}
        for word in vocabulary.numbers:
            shares = readings.of(word, "noun") if len(word) > 1 else {}
            reading = max(shares, key=shares.__getitem__, default="")
            if reading and shares[reading] >= _PLAIN_SHARE:
                plain[word] = reading
                size = len(word)
                parts = {reading[i:j] for i in range(size) for j in range(i + 1, size + 1)}
                for part in parts:
                    if len(part) > 1 or part not in word:
                        self._containing[part].append(word)
        self._sums = {part: self._sum(words) for part, words in self._containing.items()}
        self._plain = plain

        known = [word for word in plain if len(word) <= 3]
        clues = np.array([self._clues(word, plain[word]) for word in known])
        targets = vocabulary.unit_vectors[[vocabulary.numbers[word] for word in known]]
        ridge = _RIDGE * np.eye(clues.shape[1])
        self._weights = np.linalg.solve(clues.T @ clues + ridge, clues.T @ targets)

    def of(self, senses: Iterable[tuple[str, str]]) -> np.ndarray:
        """A row for sense 0, which is none, then one for each word and reading."""
        clues = [np.zeros(len(self._weights)), *(self._clues(*sense) for sense in senses)]
        return np.array(clues) @ self._weights

    def _clues(self, word: str, reading: str) -> np.ndarray:
        headwords = self._readings.headwords.get((word, reading), [])
        boundary = self._reader.lexicon.class_of.sentence_boundary
        vocabulary = self._vocabulary
        definition, genus = np.zeros((2, DIMENSIONS))
        for headword in headwords:
            for rank, text in enumerate(headword.definitions, 1):
                entries = self._reader.search.pieces(text.partition(".")[0], boundary)[:, 2]
                numbers = vocabulary.entry_numbers[entries[entries >= 0]]
                numbers = numbers[numbers < len(vocabulary.weights)]
                vectors = vocabulary.unit_vectors[numbers] * vocabulary.weights[numbers, None]
                definition += _unit(vectors.sum(axis=0)) / rank
                genus += _unit(vectors[-1:].sum(axis=0)) / rank  # Korean puts the kind last.
        related = self._sum([other for h in headwords for other in h.related if other != word])

        def others(part: str) -> np.ndarray:
            total = self._sums.get(part, np.zeros(DIMENSIONS))
            return total - self._sum([word]) if part in self._plain.get(word, "") else total

        longer = others(reading) if len(reading) > 1 or reading != word else np.zeros(DIMENSIONS)
        first, last = (
            _damped(others(reading[place])) if reading[place] != word[place] else 0 * longer
            for place in (0, -1)
        )
        is_defined = float(bool(headwords))
        clues = [_unit(definition), _unit(genus), _damped(related), _damped(longer), first, last]
        return np.concatenate([*clues, (first + last) * is_defined, [1.0, is_defined]])

    def _sum(self, words: list[str]) -> np.ndarray:
        """Frequent words have better vectors, so they count for more."""
        total = np.zeros(DIMENSIONS)
        for word in words:
            if number := self._vocabulary.numbers.get(word):  # Its rank.
                total += self._vocabulary.unit_vectors[number] * (3 - math.log(number) / 4.5)
        return total


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(np.linalg.norm(vector), 1e-9)


def _damped(total: np.ndarray) -> np.ndarray:
    """Nearly a unit vector where many words agree, and shorter where there are few."""
    return total / (np.linalg.norm(total) + 1)
