"""`HanjaEmbedding`: gensim vectors as a PyTorch layer that takes words, known or not."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gensim.models import KeyedVectors
from scipy import sparse as sparse_arrays
from torch import Tensor, nn
from torch.nn import functional

from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats
from gensim_hanja.keyedvectors import vectors_of
from gensim_hanja.tasks import lookup
from gensim_hanja.tasks.texts import Text, as_words, checked_texts


@dataclass(frozen=True)
class WordBatch:
    """Sentences with their words looked up. `batch[indices]` gives some of the sentences."""

    words: Ragged  # Rows of `vectors` and `shares`. Row 0 is the padding.
    vectors: Floats
    shares: sparse_arrays.csr_array | None

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, indices: np.ndarray | list[int] | slice) -> "WordBatch":
        rows = np.arange(*indices.indices(len(self))) if isinstance(indices, slice) else indices
        return WordBatch(self.words.select(np.array(rows, ndmin=1)), self.vectors, self.shares)

    @property
    def lengths(self) -> Tensor:
        return torch.from_numpy(self.words.lengths)


class HanjaEmbedding(nn.Module):
    """Maps sentences to a (sentences, longest, vector_size) tensor, padded with zeros.

    Fine-tuning learns a change to each word and n-gram row, so it also moves the unseen words
    that share those n-grams. `wv` is never modified, and `state_dict` holds only the changes.

    Parameters
    ----------
    wv : KeyedVectors
        Ours, stock FastText's or plain ones, for which an unknown word is zeros.
    freeze : bool
    sparse : bool
        Give sparse gradients, as `torch.optim.SparseAdam` needs.
    words : iterable of str, optional
        Fine-tune only the rows that these words use; by default those of `wv`'s vocabulary.
    """

    rows: Tensor  # The row of `wv` to which each of `changes` belongs.

    def __init__(
        self,
        wv: KeyedVectors,
        freeze: bool = True,
        *,
        sparse: bool = False,
        words: Iterable[str] | None = None,
    ) -> None:
        super().__init__()
        self.wv = lookup.checked_vectors(wv)
        self.embedding_dim: int = self.wv.vector_size
        rows = np.empty(0, np.int64)
        if not freeze:
            tuned = map(str, self.wv.index_to_key) if words is None else set(words)
            rows = np.unique(lookup.row_shares(self.wv, list(tuned)).indices).astype(np.int64)
        self.register_buffer("rows", torch.from_numpy(rows))
        self.changes = nn.Embedding.from_pretrained(
            torch.zeros(len(rows), self.embedding_dim), freeze, sparse=sparse
        )

    def encode(self, sentences: Iterable[Text]) -> WordBatch:
        """Look up token lists or raw texts ahead of `forward`: once, or in a `DataLoader`."""
        numbers = {"": 0}
        words = Ragged.numbering(as_words(checked_texts(sentences, "sentences")), numbers)
        return self.encode_numbered(words, list(numbers))

    def encode_numbered(self, words: Ragged, spellings: list[str]) -> WordBatch:
        """As `encode`, for indices into `spellings`, which starts with the padding, ""."""
        shares = None
        if len(self.rows):
            shares = lookup.row_shares(self.wv, spellings)[:, self.rows.cpu().numpy()]
            shares.data[: shares.indptr[1]] = 0
        return WordBatch(words, vectors_of(self.wv, spellings), shares)

    def forward(self, sentences: WordBatch | Iterable[Text]) -> Tensor:
        batch = sentences if isinstance(sentences, WordBatch) else self.encode(sentences)
        padded = batch.words.padded()
        words, places = np.unique(padded, return_inverse=True)
        vectors = self._tensor(batch.vectors[words])
        if batch.shares is not None:
            shares = batch.shares[words]
            # Taking each row once keeps a sparse gradient as small as it can be.
            rows, columns = np.unique(shares.indices, return_inverse=True)
            vectors = vectors + functional.embedding_bag(
                self._tensor(columns),
                self.changes(self._tensor(rows)),
                self._tensor(shares.indptr[:-1]),
                mode="sum",
                per_sample_weights=self._tensor(shares.data),
            )
        return functional.embedding(self._tensor(places.reshape(padded.shape)), vectors)

    def _load_from_state_dict(self, *args: Any, **kwargs: Any) -> None:
        """Take on the saved rows, so that loading needs `wv` alone."""
        state, prefix, *_ = args
        count = len(state.get(f"{prefix}rows", self.rows))
        if count != len(self.rows):
            self.rows, self.changes.num_embeddings = self.rows.new_empty(count), count
            self.changes.weight.data = self.changes.weight.new_empty(count, self.embedding_dim)
        super()._load_from_state_dict(*args, **kwargs)

    def _tensor(self, array: np.ndarray) -> Tensor:
        weight = self.changes.weight
        dtype = weight.dtype if array.dtype.kind == "f" else torch.int64
        return torch.as_tensor(array, dtype=dtype, device=weight.device)
