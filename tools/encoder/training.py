"""Train the encoder's rows: contrastive batches, and scored pairs."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyximport
import torch
from scipy import sparse
from torch.nn import functional

from gensim_hanja._core.files import replacing
from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats, new_rows, unit_rows
from gensim_hanja.vectors.encoder import TrainedEncoder
from gensim_hanja.vectors.encoder.alphabet import Alphabet
from gensim_hanja.vectors.encoder.features import SHAPES, Features

pyximport.install(language_level=3)
from tools.encoder import sparse_rows  # noqa: E402

Loss = Callable[[torch.Tensor], torch.Tensor]

_MEMORY = 0.99
_BITS = 4


class Student:
    """The encoder while its rows are float32. They start at random, as long as they are rare."""

    def __init__(self, alphabet: Alphabet, features: Features, shares: np.ndarray) -> None:
        self.alphabet, self.features = alphabet, features
        self.rarity = (np.log1p(3e-4 / (shares + 3e-6)) / np.log(101)).astype(np.float32)
        self.table = new_rows(len(features), sparse_rows.SIZE)
        self._random = np.random.default_rng(0)
        self._random.standard_normal(dtype=np.float32, out=self.table)
        self.table *= (self.rarity / np.sqrt(sparse_rows.SIZE))[:, None]
        self._squares, self._visits = np.zeros((2, len(features)), np.float32)

    def encode(self, texts: Sequence[str]) -> Floats:
        return unit_rows(self._sums(self._bags(texts)))

    def learn(self, texts: Sequence[str], loss: Loss, rate: float, dropout: float = 0) -> float:
        """Take one step down `loss` of the texts' unit vectors.

        Dropping some n-grams keeps a small set of examples from being learnt by its rare ones.
        """
        bags = self._bags(texts)
        if dropout:
            bags.data[self._random.random(bags.nnz, np.float32) < dropout] = 0
            bags.eliminate_zeros()
        sums = torch.from_numpy(self._sums(bags)).requires_grad_()
        value = loss(functional.normalize(sums, eps=1e-3))
        value.backward()
        by_row = bags.tocsc()
        rows = np.flatnonzero(np.diff(by_row.indptr))
        starts = np.concatenate([by_row.indptr[rows], [by_row.nnz]], dtype=np.int64)
        sparse_rows.descend(
            self.table, self._squares, self._visits, self.rarity, sums.grad.numpy(),
            starts, by_row.indices, by_row.data, rows, rate, _MEMORY,
        )  # fmt: skip
        return value.item()

    def save(self, path: Path, step: int) -> None:
        with replacing(path) as stream:
            np.savez(stream, self.table, self._squares, self._visits, step)

    def resume(self, path: Path) -> int:
        """Take up what `save` wrote, if it has, and return its step."""
        if not path.exists():
            return 0
        with np.load(path) as saved:
            self.table[:], self._squares[:], self._visits[:], step = saved.values()
        return int(step)

    def forget_gradients(self) -> None:
        """Before a loss with smaller gradients, whose steps the old ones would keep tiny."""
        self._squares[:] = self._visits[:] = 0

    def packed(self) -> TrainedEncoder:
        return TrainedEncoder(self.alphabet, self.features, PackedRows.of(self.table, _BITS))

    def _bags(self, texts: Sequence[str]) -> sparse.csr_array:
        rows, counts = self.alphabet.counted(texts, SHAPES, self.features.rows)
        parts = np.sqrt(counts), rows.values, rows.starts.astype(np.int32)
        return sparse.csr_array(parts, (len(texts), len(self.features)))

    def _sums(self, bags: sparse.csr_array) -> Floats:
        return sparse_rows.sums(self.table, bags.indptr.astype(np.int64), bags.indices, bags.data)


def matching(size: int, sharpness: float) -> Loss:
    """Each of the first `size` texts must pick its match among the rest, and be picked by it."""

    def loss(vectors: torch.Tensor) -> torch.Tensor:
        halves = vectors.bfloat16()
        scores = (halves[:size] @ halves[size:].T).float() * sharpness
        # Cosines are bounded, so one exponential serves rows and columns.
        odds = scores.exp()
        spread = odds.sum(1).log() + odds.sum(0)[:size].log()
        return spread.sum() / 2 - sharpness * (vectors[:size] * vectors[size : 2 * size]).sum()

    return loss


def imitating(targets: Floats, gain: float) -> Loss:
    return lambda vectors: -gain * (vectors * torch.from_numpy(targets)).sum()


def ordering(scores: Sequence[float], sharpness: float) -> Loss:
    """Pairs must have their cosines in the order of their scores. Firsts come before seconds."""
    gold = torch.tensor(scores)
    lead = (gold[:, None] - gold).clamp(min=0)

    def loss(vectors: torch.Tensor) -> torch.Tensor:
        cosines = sharpness * (vectors[: len(gold)] * vectors[len(gold) :]).sum(1)
        return (lead * functional.softplus(cosines - cosines[:, None])).sum() / len(gold)

    return loss
