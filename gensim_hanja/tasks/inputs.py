"""The first layer of each network: words or word pieces in, vectors out."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from gensim.models import KeyedVectors
from torch import Tensor, nn

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.keyedvectors import vectors_of
from gensim_hanja.model import HanjaFastText
from gensim_hanja.neural.devices import device_of
from gensim_hanja.tasks.embedding import HanjaEmbedding, WordBatch
from gensim_hanja.tasks.pieces import PADDING, UNKNOWN, Pieces, PieceTexts
from gensim_hanja.tasks.settings import Settings

_SAMPLED_WORDS = 50_000
_MOST_TABLE_WORDS = 50_000
_WORD_DROPOUT = 0.4
_PIECE_SCALE = 0.5  # The size of an entry of a piece's vector.
_PRETRAINING_PIECES = 25_000_000  # Passes stop at about this many.


class WordInput(nn.Module):
    """Word vectors, centred and scaled so that one learning rate suits any of them."""

    mean: Tensor
    scale: Tensor

    def __init__(self, wv: KeyedVectors) -> None:
        super().__init__()
        self.embedding = HanjaEmbedding(wv)
        self.register_buffer("mean", torch.zeros(wv.vector_size))
        self.register_buffer("scale", torch.ones(()))

    def prepare(self, sentences: list[list[str]]) -> WordBatch:
        """Encode the training text, and let training change the rows of its words."""
        words = chain.from_iterable(sentences)
        self.embedding = HanjaEmbedding(self.embedding.wv, False, sparse=True, words=words)
        batch = self.encode(sentences)
        self.calibrate(batch)
        return batch

    def encode(self, sentences: list[list[str]]) -> WordBatch:
        numbers = {"": 0}
        words = Ragged.numbering(sentences, numbers)
        return self.embedding.encode_numbered(words, list(numbers))

    def calibrate(self, batch: WordBatch) -> None:
        words = batch.words.values
        sample = batch.vectors[words[:: len(words) // _SAMPLED_WORDS + 1]]
        if len(sample := sample[sample.any(axis=1)]) > 1:
            self.mean.copy_(torch.from_numpy(sample.mean(axis=0)))
            self.scale.fill_(max(sample.var(axis=0).mean() ** 0.5, 1e-3 * np.abs(sample).max()))

    def forward(self, batch: WordBatch) -> Tensor:
        """(time, batch, size)"""
        return ((self.embedding(batch) - self.mean) / self.scale).transpose(0, 1)


@dataclass(frozen=True)
class PieceBatch:
    tokens: Ragged  # As in `PieceTexts`.
    spellings: list[str]
    words: WordBatch | None

    def __len__(self) -> int:
        return len(self.tokens)

    def __getitem__(self, rows: np.ndarray) -> "PieceBatch":
        words = None if self.words is None else self.words[rows]
        return PieceBatch(self.tokens.select(rows), self.spellings, words)

    @property
    def lengths(self) -> Tensor:
        return torch.from_numpy(self.tokens.lengths)


class PieceInput(nn.Module):
    """A piece's own vector, plus one for the space before it, plus the vector of its word."""

    def __init__(self, pieces: Pieces, size: int, wv: KeyedVectors | None) -> None:
        super().__init__()
        self.pieces, self.size = pieces, size
        self.table = nn.Embedding(len(pieces), size)
        self.spaces = nn.Embedding(2, size)
        for table in (self.table, self.spaces):
            nn.init.normal_(table.weight, std=0.1)
        self.words = None if wv is None else WordInput(wv)
        if wv is not None:
            self.projection = nn.Linear(wv.vector_size, size, bias=False)
            nn.init.zeros_(self.projection.weight)

    def encode(self, texts: PieceTexts) -> PieceBatch:
        words = None
        if self.words is not None:
            pieces, _, wholes = texts.tokens.values.T
            # Vectors of morphemes, without n-grams, know a word's pieces but not the word.
            is_known = np.array([word in self.words.embedding.wv for word in texts.words])
            chosen = np.where(is_known[wholes], wholes, len(texts.words) + pieces)
            used, spellings = np.union1d(chosen, [0]), texts.words + texts.spellings
            words = self.words.embedding.encode_numbered(
                Ragged(used.searchsorted(chosen), texts.tokens.starts),
                [spellings[at] for at in used.tolist()],
            )
        return PieceBatch(texts.tokens, texts.spellings, words)

    def prepare(self, texts: PieceTexts, sentences: list[list[str]], seed: int) -> PieceBatch:
        """Start each piece from its `HanjaFastText` vector in `sentences`, and encode `texts`."""
        total = sum(map(len, sentences))
        epochs = int(np.clip(_PRETRAINING_PIECES // total, 1, 10))
        wv = HanjaFastText(
            sentences, sg=1, vector_size=self.size, window=10, min_count=1, epochs=epochs,
            seed=seed, workers=1,
        ).wv  # fmt: skip
        vectors = torch.from_numpy(wv[self.pieces.vocabulary])
        vectors = nn.functional.normalize(vectors) * _PIECE_SCALE * self.size**0.5
        self.table.weight.data += vectors
        batch = self.encode(texts)
        if self.words is not None and batch.words is not None:
            self.words.calibrate(batch.words)
        return batch

    def ids(self, batch: PieceBatch) -> Tensor:
        """(time, batch, 3), the columns being those of `PieceTexts.tokens`."""
        padded = torch.from_numpy(batch.tokens.padded(PADDING))
        return padded.to(device_of(self), torch.int64).transpose(0, 1)

    def embed(self, pieces: Tensor) -> Tensor:
        return self.table(pieces.masked_fill(pieces >= len(self.pieces), UNKNOWN))

    def forward(self, batch: PieceBatch) -> Tensor:
        """(time, batch, size)"""
        pieces, spaces, _ = self.ids(batch).unbind(-1)
        vectors = self.embed(pieces) + self.spaces(spaces)
        if self.words is None:
            return vectors
        # Vectors trained on the training text know its rare words better than any new text's, so
        # the network must not lean on them: they start at nothing, learn slowly, and often vanish.
        words = self.projection(self.words(batch.words)) * self.projection.in_features**-0.5
        shown = nn.functional.dropout(
            torch.ones_like(vectors[..., :1]), _WORD_DROPOUT, self.training
        )
        return vectors + words * shown


def word_table(
    sentences: list[list[str]], wv: KeyedVectors | None, settings: Settings
) -> KeyedVectors:
    """The commonest words, started from `wv` or at random. Other words share the zero vector."""
    counts = Counter(chain.from_iterable(sentences))
    # Words seen once stand in for the unknown words that are to come.
    least = min(2, max(counts.values(), default=0))
    words = [word for word, count in counts.most_common(_MOST_TABLE_WORDS) if count >= least]
    if not words:
        raise ValueError("no training text has a word in it")
    if wv is None:
        vectors = np.random.default_rng(settings.seed).standard_normal(
            (len(words), settings.embedding_size), np.float32
        )
    else:
        vectors = vectors_of(wv, words)
    table = KeyedVectors(vectors.shape[1])
    table.add_vectors(words, vectors)
    return table
