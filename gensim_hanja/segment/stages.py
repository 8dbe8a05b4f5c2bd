"""The stages of semi-supervised training, each kept in a folder so that a run can resume."""

import hashlib
import logging
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch

from gensim_hanja._core.files import FilePath, check_writable, is_url
from gensim_hanja.formats.checkpoint import Checkpoint
from gensim_hanja.segment.fitting import Fitting, TrainingSet
from gensim_hanja.segment.pretraining import Vectors, character_vectors, word_vectors
from gensim_hanja.segment.reading import Unlabeled
from gensim_hanja.segment.settings import Settings

if TYPE_CHECKING:
    from gensim_hanja.segment.segmenter import Segmenter

logger = logging.getLogger(__name__)

NO_VECTORS = Vectors([], np.zeros((0, 0), np.float32))


class Stages:
    """Character vectors, BASE, word vectors from its segmentation, and the word model.

    A stage's file is named after a digest of all that it depends on. Runs can therefore share a
    folder, and each reuses just what it has in common with the others.
    """

    def __init__(
        self,
        make_segmenter: type["Segmenter"],
        train: list[list[str]],
        dev: list[list[str]] | None,
        unlabeled: Unlabeled | None,
        device: torch.device,
        folder: FilePath | None,
        progress: bool,
    ):
        self.make_segmenter, self.device, self.progress = make_segmenter, device, progress
        self.data, self.dev, self.unlabeled = TrainingSet(train), dev, unlabeled
        if unlabeled is not None and not any(unlabeled):
            raise ValueError("the unlabelled text is empty")
        # Reading it all now also finds a wrong encoding before any training.
        self._unlabeled_digest = _digest(unlabeled or [])
        self._labeled_digest = _digest([*self.data.lines, repr(dev)])
        if folder is not None and is_url(folder):
            raise ValueError(f"checkpoints must be a local folder, not {folder}")
        self.folder = None if folder is None else Path(folder).expanduser()
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)
            check_writable(self.folder / "base.checkpoint")

    def train(self, settings: Settings, words: Vectors | None = None) -> "Segmenter":
        characters = self._character_vectors(settings)
        if not settings.uses_words:
            return self._fit(settings.for_base(), characters, NO_VECTORS)
        if words is None:
            words = self._word_vectors(settings, characters)
        if settings.word_vectors == "random":
            rng = np.random.default_rng(settings.seed)
            words = Vectors(words.keys, rng.standard_normal(words.values.shape, np.float32))
        return self._fit(settings, characters, words)

    def _fit(self, settings: Settings, characters: Vectors, words: Vectors) -> "Segmenter":
        fitting = Fitting(self.data, settings, characters, words)
        segmenter = self.make_segmenter(
            fitting.network.to(self.device), fitting.vocabulary, self.data.words
        )
        depends_on = (settings, self._labeled_digest, _digest_of(characters), _digest_of(words))
        checkpoint = self._path(settings.variant, depends_on, "checkpoint")
        fitting.run(segmenter, self.dev, checkpoint, self.progress)
        return segmenter

    def _character_vectors(self, settings: Settings) -> Vectors:
        if (unlabeled := self.unlabeled) is None or not settings.pretrain_characters:
            return NO_VECTORS
        depends_on = (settings.character_size, settings.bigrams, settings.seed)
        return self._kept("character", depends_on, lambda: character_vectors(unlabeled, settings))

    def _word_vectors(self, settings: Settings, characters: Vectors) -> Vectors:
        if (unlabeled := self.unlabeled) is None:
            return NO_VECTORS
        if settings.word_vectors == "random":  # The same words as word2vec would give.
            settings = replace(settings, word_vectors="word2vec")

        def make() -> Vectors:
            base = self._fit(settings.for_base(), characters, NO_VECTORS)
            self._say("segmenting the unlabelled text with BASE")
            return word_vectors(unlabeled, base.segment_many, settings)

        names = ("word_vectors", "word_size", "min_count", "window", "vector_epochs")
        own = [getattr(settings, name) for name in names]
        return self._kept("word", (settings.for_base(), self._labeled_digest, own), make)

    def _kept(self, unit: str, depends_on: tuple, make: Callable[[], Vectors]) -> Vectors:
        path = self._path(unit, (*depends_on, self._unlabeled_digest), "vectors")
        checkpoint = Checkpoint(path, "training stage", {}) if path else None
        if checkpoint and (saved := checkpoint.load()):
            return Vectors(saved["keys"], saved["weights"]["values"])
        self._say(f"making {unit} vectors")
        vectors = make()
        if checkpoint:
            checkpoint.save(keys=vectors.keys, weights={"values": vectors.values})
        return vectors

    def _path(self, name: str, depends_on: tuple, suffix: str) -> Path | None:
        return self.folder and self.folder / f"{name}-{_digest([repr(depends_on)])}.{suffix}"

    def _say(self, message: str) -> None:
        logger.info(message)
        if self.progress:
            print(message, file=sys.stderr)


def _digest(lines: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for line in lines:
        digest.update(f"{line}\n".encode("utf-8", "surrogatepass"))
    return digest.hexdigest()[:12]


def _digest_of(vectors: Vectors) -> str:
    return _digest([*vectors.keys, hashlib.sha256(vectors.values.tobytes()).hexdigest()])
