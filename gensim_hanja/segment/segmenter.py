"""`Segmenter`: train, run, score and store a word segmenter."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import accumulate, chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from gensim_hanja._core.files import FilePath
from gensim_hanja.evaluation.segmentation import SegmentationScores, score_segmentation
from gensim_hanja.formats import container
from gensim_hanja.neural.devices import choose_device, device_of, one_thread, seeded
from gensim_hanja.neural.training import Epoch
from gensim_hanja.neural.weights import as_arrays, as_tensors
from gensim_hanja.segment._lattice import best_starts
from gensim_hanja.segment.decoding import LINES_AT_ONCE, label_scores
from gensim_hanja.segment.features import Features, encode, gold_labels
from gensim_hanja.segment.graphemes import cut, graphemes
from gensim_hanja.segment.network import Network
from gensim_hanja.segment.reading import Segmented, Unlabeled, read_segmented
from gensim_hanja.segment.settings import Settings
from gensim_hanja.segment.vocabulary import Lexicon, Vocabulary

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_KIND = "Segmenter"


class Segmenter:
    """Splits unspaced text into words. Get one from `train` or `load`.

    Attributes
    ----------
    settings : Settings
    history : list of Epoch
        The loss and development F1 of each epoch.
    training_words : frozenset of str
        The words of the training sentences, against which OOV recall is counted.
    """

    def __init__(
        self, network: Network, vocabulary: Vocabulary, training_words: Iterable[str] = ()
    ) -> None:
        self.network = network.eval()
        self.settings = network.settings
        self.vocabulary = vocabulary
        self.training_words = frozenset(training_words)
        self.history: list[Epoch] = []

    @classmethod
    def train(
        cls,
        train: Segmented,
        dev: Segmented | None = None,
        *,
        unlabeled: FilePath | Iterable[str] | None = None,
        vectors: KeyedVectors | None = None,
        preset: str = "default",
        encoding: str = "utf-8",
        device: str | None = None,
        checkpoints: FilePath | None = None,
        progress: bool = False,
        **settings: Any,
    ) -> Segmenter:
        """Train on segmented sentences.

        Parameters
        ----------
        train, dev : path, or iterable of sentences
            Space-separated text or CoNLL-U. `dev` picks the best epoch and allows early stopping.
        unlabeled : path or iterable of str, optional
            Raw text. BASE segments it, and the words found join the candidates with their vectors.
        vectors : KeyedVectors, optional
            Ready word vectors to use instead; they set `word_size`.
        preset : {"default", "paper"}
        device : str, optional
            By default a CUDA GPU when there is one.
        checkpoints : path, optional
            A folder for every stage's state. The same call then resumes where it stopped.
        progress : bool
            Report on standard error.
        **settings
            Fields of `Settings` that override the preset, such as ``variant="wcon"``.
        """
        from gensim_hanja.segment.pretraining import Vectors  # SciPy is only needed to train.
        from gensim_hanja.segment.stages import Stages

        words = None
        if vectors is not None:
            words, size = Vectors.from_keyed_vectors(vectors), vectors.vector_size
            if settings.setdefault("word_size", size) != size:
                raise ValueError(f"word_size must be the vectors' size, {size}")
        chosen = Settings.from_preset(preset, **settings)
        stages = Stages(
            cls,
            read_segmented(train, encoding),
            None if dev is None else read_segmented(dev, encoding),
            None if unlabeled is None else Unlabeled(unlabeled, encoding),
            choose_device(device),
            checkpoints,
            progress,
        )
        return stages.train(chosen, words)

    def segment(self, text: str) -> list[str]:
        """The words of `text`. Whitespace ends a word; every other character is kept as it is."""
        return self.segment_many([text])[0]

    def segment_many(self, texts: Iterable[str]) -> list[list[str]]:
        """The words of each text, in order; much faster than one call for each."""
        if isinstance(texts, str):
            raise TypeError("segment_many takes a list of strings; use segment for one")
        results, remaining = [], iter(texts)
        while group := list(islice(remaining, LINES_AT_ONCE)):
            if not all(isinstance(text, str) for text in group):
                raise TypeError('a text to segment must be a string, such as "彼は日本人だ。"')
            results += self._segment_group(group)
        return results

    def score(self, gold: Segmented, encoding: str = "utf-8") -> SegmentationScores:
        """Word precision, recall, F1 and OOV recall on `gold` with its spaces removed."""
        sentences = read_segmented(gold, encoding)
        predicted = self.segment_many(map("".join, sentences))
        words = set(chain.from_iterable(sentences))
        known = {word for word in words if graphemes(word)[1] in self.training_words}
        return score_segmentation(sentences, predicted, known)

    def add_words(self, vectors: KeyedVectors) -> int:
        """Make the new words of `vectors` candidates, without retraining; return how many.

        The vectors may have any size and origin: a linear map, fitted on the words that both
        sides know, carries them into this model's space.
        """
        from gensim_hanja.segment.pretraining import Vectors

        if not self.settings.uses_words:
            raise ValueError("BASE has no word vocabulary to add to")
        lexicon, table = self.vocabulary.words, self.network.words
        keys, values = Vectors.from_keyed_vectors(vectors).mapped_onto(
            Vectors(list(lexicon.entries), table.weight.detach().cpu().numpy()[1:])
        )
        known = set(lexicon.entries)
        new = [
            i for i, key in enumerate(keys) if len(key) <= lexicon.max_length and key not in known
        ]
        rows = torch.cat([table.weight.detach(), torch.from_numpy(values[new]).to(table.weight)])
        self.network.words = torch.nn.Embedding.from_pretrained(rows, False, 0, sparse=True)
        entries = [*lexicon.entries, *(keys[i] for i in new)]
        self.vocabulary = self.vocabulary._replace(words=Lexicon(entries, lexicon.max_length))
        return len(new)

    def save(self, path: FilePath) -> None:
        """Write one file, replacing `path` only once it is whole."""
        container.write(path, _KIND, self.to_state())

    @classmethod
    def load(cls, path: FilePath, device: str | None = None) -> Segmenter:
        """Open a file that `save` wrote. No code from it runs."""
        return cls.from_state(container.read(path, _KIND), device)

    def to_state(self) -> dict[str, Any]:
        """Everything that is saved, as plain values and arrays."""
        return {
            "weights": as_arrays(self.network.state_dict()),
            "settings": asdict(self.settings),
            "lexicons": self.vocabulary.to_json(),
            "training_words": sorted(self.training_words),
            "history": [tuple(epoch) for epoch in self.history],
        }

    @classmethod
    def from_state(cls, saved: dict[str, Any], device: str | None = None) -> Segmenter:
        vocabulary = Vocabulary.from_json(saved["lexicons"])
        with seeded(0):
            network = Network(Settings(**saved["settings"]), vocabulary)
        network.load_state_dict(as_tensors(saved["weights"]))
        segmenter = cls(network.to(choose_device(device)), vocabulary, saved["training_words"])
        segmenter.history = [Epoch(*epoch) for epoch in saved["history"]]
        return segmenter

    def encode(self, texts: Sequence[str]) -> Features:
        """The network's input for unspaced texts."""
        return encode(texts, self.vocabulary, device_of(self.network))

    def encode_gold(self, lines: Sequence[str]) -> tuple[Features, torch.Tensor]:
        """The network's input and the true labels for space-separated lines."""
        features = self.encode([line.replace(" ", "") for line in lines])
        labels = torch.from_numpy(gold_labels(lines, len(features.words)))
        return features, labels.to(features.words.device)

    @property
    def transitions(self) -> np.ndarray:
        return self.network.transitions.detach().cpu().numpy()

    def _segment_group(self, texts: list[str]) -> list[list[str]]:
        chunked = [[graphemes(chunk) for chunk in text.split()] for text in texts]
        unspaced = ["".join([visible for _, visible in chunks]) for chunks in chunked]
        results, transitions = [], self.transitions
        for chunks, scores in zip(chunked, label_scores(unspaced, self._score_batch), strict=True):
            bias = np.zeros(len(scores), np.float32)
            bias[list(accumulate(len(visible) for _, visible in chunks[:-1]))] = math.inf
            characters = chunks[0][0] if len(chunks) == 1 else [c for cs, _ in chunks for c in cs]
            results.append(cut(characters, best_starts(scores, transitions, bias)))
        return results

    def _score_batch(self, texts: list[str]) -> np.ndarray:
        with torch.inference_mode(), one_thread():
            return self.network(self.encode(texts)).cpu().numpy()
