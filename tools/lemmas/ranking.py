"""Fit the weights that rank a word's readings: first out of context, then in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from gensim_hanja.hanja._lemma_context import TextReader
from gensim_hanja.hanja._lemma_readings import Readings
from gensim_hanja.hanja.lemma_tables import WEIGHT_UNITS_PER_NAT
from tools.lemmas.lexicon import WEIGHTS

_BATCH = 4096

type Answer = tuple[str, int]  # A lemma and its part of speech.
type Sentence = list[tuple[str, Answer | None] | None]  # Words, and None for punctuation.


@dataclass
class Choices:
    """Groups of options. Each has features, a score to start from, and its share of truth."""

    features: bytearray = field(default_factory=bytearray)
    scores: list[float] = field(default_factory=list)
    shares: list[float] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)

    def add(self, features: Iterable[bytes], scores: list[float], shares: list[float]) -> None:
        if len(scores) > 1 and any(shares):
            self.features += b"".join(features)
            self.scores += scores
            self.shares += shares
            self.sizes.append(len(scores))

    def fit(self, epochs: int, rate: float, damping: float) -> np.ndarray:
        """Softmax regression by AdaGrad; `damping` keeps a rare feature's steps small."""
        features = np.frombuffer(self.features, np.uint32).reshape(len(self.scores), -1) % WEIGHTS
        scores = np.array(self.scores, np.float32) / WEIGHT_UNITS_PER_NAT
        shares, sizes = np.array(self.shares, np.float32), np.array(self.sizes)
        firsts, generator = np.cumsum(sizes) - sizes, np.random.default_rng(0)
        batches = []
        for groups in np.array_split(generator.permutation(len(sizes)), len(sizes) // _BATCH + 1):
            starts = np.cumsum(sizes[groups]) - sizes[groups]
            rows = np.arange(sizes[groups].sum()) + np.repeat(
                firsts[groups] - starts, sizes[groups]
            )
            used, columns = np.unique(features[rows].ravel(), return_inverse=True)
            pointers = np.arange(len(rows) + 1, dtype=np.int32) * features.shape[1]
            design = (np.ones(len(columns), np.float32), columns.astype(np.int32), pointers)
            batches.append((sparse.csr_array(design), used, rows, starts, sizes[groups]))

        weights, squares = np.zeros(WEIGHTS, np.float32), np.full(WEIGHTS, damping, np.float32)
        for _ in range(epochs):
            for number in generator.permutation(len(batches)):
                design, used, rows, starts, lengths = batches[number]
                odds = scores[rows] + design @ weights[used]
                odds = np.exp(odds - np.maximum.reduceat(odds, starts).repeat(lengths))
                scale = np.add.reduceat(shares[rows], starts) / np.add.reduceat(odds, starts)
                gradient = design.T @ (odds * scale.repeat(lengths) - shares[rows])
                squares[used] += gradient**2
                weights[used] -= rate * gradient / np.sqrt(squares[used])
        return weights * WEIGHT_UNITS_PER_NAT


def word_weights(readings: Readings, answers: Mapping[str, Mapping[Answer, float]]) -> np.ndarray:
    choices = Choices()
    for word, counts in answers.items():
        candidates = readings.candidates(word)
        shares = _shares([candidate[:2] for candidate in candidates], counts)
        scale = max(sum(shares), 1) ** -0.4  # Frequent words must not drown the rest.
        scores = [-candidate[2] for candidate in candidates]
        choices.add([c[3] for c in candidates], scores, [share * scale for share in shares])
    return choices.fit(epochs=4, rate=0.35, damping=1.0)


def context_weights(readings: Readings, sentences: Iterable[tuple[float, Sentence]]) -> np.ndarray:
    """Each sentence comes with what it counts for."""
    reader, choices, known = TextReader(readings), Choices(), {}
    for count, sentence in sentences:
        for item in sentence:
            if item and item[0] not in known:
                word = readings.read(item[0])
                options = word.options()
                known[item[0]] = word, [o[:2] for o in options], [o[2] for o in options]
        examples = reader.examples([item and known[item[0]][0] for item in sentence])
        for item, features in zip(sentence, examples, strict=True):
            if features and item[1]:
                _, options, scores = known[item[0]]
                choices.add(features, scores, _shares(options, {item[1]: count}))
    return choices.fit(epochs=3, rate=0.25, damping=1.0)


def _shares(options: list[Answer], counts: Mapping[Answer, float]) -> list[float]:
    """Where no option has the right part of speech, the right lemma will do."""
    shares = [0.0] * len(options)
    for answer, count in counts.items():
        if answer in options:
            shares[options.index(answer)] += count
        elif places := [at for at, option in enumerate(options) if option[0] == answer[0]]:
            shares[places[0]] += count
    return shares
