"""Build a network for a segmented corpus, and fit it."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from gensim_hanja.neural.batching import batches_by_length
from gensim_hanja.neural.devices import seeded
from gensim_hanja.neural.optimization import Schedule, adam, linear_decay
from gensim_hanja.neural.training import Trainer
from gensim_hanja.segment.decoding import WINDOW
from gensim_hanja.segment.features import Features
from gensim_hanja.segment.graphemes import graphemes
from gensim_hanja.segment.network import Network
from gensim_hanja.segment.pretraining import Vectors, count_characters
from gensim_hanja.segment.settings import Settings
from gensim_hanja.segment.vocabulary import Lexicon, Vocabulary

if TYPE_CHECKING:
    from gensim_hanja.segment.segmenter import Segmenter

# The size of an entry of a pretrained vector, and of a random one, under "scaled" initialisation.
PRETRAINED_SCALE = 0.5
RANDOM_SCALE = 0.1


class TrainingSet:
    """Segmented sentences as the network reads them, with their vocabulary."""

    def __init__(self, sentences: list[list[str]]):
        if all(len(words) == 1 for words in sentences):
            raise ValueError(
                "no training sentence has two words; give one sentence a line, with spaces "
                "between the words, or CoNLL-U"
            )
        read = [graphemes(" ".join(words))[1].split() for words in sentences]
        self.words = Counter(word for words in read for word in words)
        self.lines = [" ".join(piece) for words in read for piece in _pieces(words)]
        self.texts = [line.replace(" ", "") for line in self.lines]


class Fitting:
    """One network's start and training; `characters` and `words` are pretrained vectors."""

    def __init__(
        self, data: TrainingSet, settings: Settings, characters: Vectors, words: Vectors
    ) -> None:
        self.data, self.settings = data, settings
        longest = settings.max_word_length if settings.uses_words else 0
        character_counts = count_characters(data.texts, settings.bigrams)
        self.vocabulary = Vocabulary(
            _lexicon(character_counts, characters, 2 if settings.bigrams else 1),
            _lexicon(data.words, words, longest),
        )
        with seeded(settings.seed):
            self.network = Network(settings, self.vocabulary)
            self._start(self.network.characters, self.vocabulary.characters, characters)
            if settings.uses_words:
                self._start(self.network.words, self.vocabulary.words, words)
            if settings.scripts and settings.initialisation == "scaled":
                self.network.scripts.weight.data *= PRETRAINED_SCALE
        self._character_risk = self._risks(self.vocabulary.characters, character_counts, characters)
        self._word_risk = self._risks(self.vocabulary.words, data.words, words)

    def run(
        self,
        segmenter: "Segmenter",
        dev: list[list[str]] | None,
        checkpoint: Path | None,
        progress: bool,
    ) -> None:
        settings, lines = self.settings, self.data.lines
        lengths = [len(text) for text in self.data.texts]

        def batches(rng: np.random.Generator) -> list[np.ndarray]:
            return batches_by_length(
                lengths, settings.batch_size, settings.batch_size * WINDOW, rng
            )

        def loss(batch: np.ndarray) -> Tensor:
            features, labels = segmenter.encode_gold([lines[i] for i in batch])
            return self.network.loss(self._hide_rare(features), labels) / settings.batch_size

        optimizers, schedule = self._optimization()
        segmenter.history = Trainer(
            self.network,
            optimizers,
            batches,
            loss,
            settings.epochs,
            evaluate=(lambda: segmenter.score(dev).f1) if dev else None,
            schedule=schedule,
            patience=settings.patience,
            seed=settings.seed,
            checkpoint=checkpoint,
            progress=progress,
            name=settings.variant.upper(),
        ).run()

    def _optimization(self) -> tuple[list[torch.optim.Optimizer], Schedule]:
        settings = self.settings
        if settings.optimizer == "adam":
            return adam(self.network, settings.learning_rate), linear_decay(settings.epochs)
        optimizer = torch.optim.SGD(self.network.parameters(), settings.learning_rate)
        # As published: a tenth less in every epoch from the tenth.
        return [optimizer], lambda done: 0.9 ** max(0, int(done) - 8)

    def _start(self, table: nn.Embedding, lexicon: Lexicon, pretrained: Vectors) -> None:
        rows, values = table.weight.data[1:], pretrained.values
        if self.settings.initialisation == "scaled":
            # A shared start tells a known but rare entry from an empty slot.
            rows.mul_(RANDOM_SCALE).add_(PRETRAINED_SCALE * torch.randn(table.embedding_dim))
            norms = np.linalg.norm(values, axis=1, keepdims=True).clip(min=1e-9)
            values = values / norms * PRETRAINED_SCALE * table.embedding_dim**0.5
        source_of = {key: source for source, key in enumerate(pretrained.keys)}
        sources = np.array([source_of.get(entry, -1) for entry in lexicon.entries], np.int64)
        if (found := sources >= 0).any():
            rows[torch.from_numpy(found)] = torch.tensor(values[sources[found]], dtype=rows.dtype)

    def _risks(self, lexicon: Lexicon, counts: Counter[str], pretrained: Vectors) -> Tensor:
        """Each row's chance of being hidden: high if only a few training sentences supply it."""
        safe = set(pretrained.keys)
        rate = self.settings.rare_dropout
        return torch.tensor([0.0, *(0 if e in safe else rate / counts[e] for e in lexicon.entries)])

    def _hide_rare(self, features: Features) -> Features:
        """Every training word is in the vocabulary, so the network must be shown unknown ones."""

        def hidden(rows: Tensor, risks: Tensor) -> Tensor:
            # One draw a row, so that a word vanishes from all the characters that it covers.
            distinct, places = rows.unique(return_inverse=True)
            is_kept = torch.rand(len(distinct)) >= risks[distinct.cpu()]
            return (distinct * is_kept.to(rows.device))[places]

        return features._replace(
            characters=hidden(features.characters, self._character_risk),
            words=hidden(features.words, self._word_risk),
        )


def _lexicon(counts: Counter[str], pretrained: Vectors, max_length: int) -> Lexicon:
    entries = {entry for entry in (*counts, *pretrained.keys) if len(entry) <= max_length}
    return Lexicon(sorted(entries), max_length)


def _pieces(words: list[str]) -> Iterator[list[str]]:
    """Cut a long sentence between words, which bounds the memory of a batch."""
    start = length = 0
    for i, word in enumerate(words):
        if len(word) > WINDOW:
            raise ValueError(
                f"a training word has more than {WINDOW} characters, so its sentence is "
                f"probably not segmented: {word[:20]}..."
            )
        if length + len(word) > WINDOW:
            yield words[start:i]
            start, length = i, 0
        length += len(word)
    if length:
        yield words[start:]
