"""A run of an index's texts, with all that a search needs of them. It never changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.rows import Floats
from gensim_hanja.search._ranking import MOST_COUNT, count_holders, quantised
from gensim_hanja.search.meaning import Meaning
from gensim_hanja.search.terms import TERMS, passages_of


@dataclass(frozen=True, eq=False)
class Segment:
    utf8: NDArray[np.uint8]
    text_starts: NDArray[np.int64]
    codes: NDArray[np.int8]  # A text's vector is its codes times its step.
    steps: Floats
    lengths: Floats  # In terms.
    owners: NDArray[np.int32]  # The text of each passage.
    passage_lengths: Floats
    terms: NDArray[np.uint64]  # In order.
    holders: NDArray[np.int32]  # How many texts hold each term.
    posting_starts: NDArray[np.int64]
    postings: NDArray[np.uint32]  # A passage times 256, plus how often it holds the term.

    @classmethod
    def of(cls, texts: Sequence[str], meaning: Meaning) -> Self:
        passages, owners = passages_of(texts)
        index = KeyIndex()
        held, counts = meaning.encoder.alphabet.counted(passages, TERMS, index.add)
        order = np.argsort(index.keys)
        ranks = np.empty(len(order), np.int32)
        ranks[order] = np.arange(len(order))
        parts = counts, ranks[held.values], held.starts.astype(np.int32)
        by_passage = sparse.csr_array(parts, (len(passages), len(order)))
        passage_lengths = by_passage @ np.ones(len(order), np.float32)
        by_term = by_passage.tocsc()
        postings = by_term.indices.astype(np.uint32) << 8
        postings |= np.minimum(by_term.data, MOST_COUNT).astype(np.uint8)
        starts = by_term.indptr.astype(np.int64)
        spelt = [text.encode("utf-8", "surrogatepass") for text in texts]
        return cls(
            np.frombuffer(b"".join(spelt), np.uint8),
            np.cumsum([0, *map(len, spelt)], dtype=np.int64),
            *quantised(meaning.vectors(texts)),
            np.bincount(owners, passage_lengths, len(texts)).astype(np.float32),
            owners,
            passage_lengths,
            index.keys[order],
            count_holders(starts, postings, owners),
            starts,
            postings,
        )

    def __len__(self) -> int:
        return len(self.steps)

    def texts(self, places: NDArray[np.integer] | None = None) -> list[str]:
        """Those at `places`, or all."""
        starts, ends = self.text_starts[:-1], self.text_starts[1:]
        if places is not None:
            starts, ends = starts[places], ends[places]
        utf8, bounds = self.utf8.data, zip(starts.tolist(), ends.tolist(), strict=True)
        return [str(utf8[start:end], "utf-8", "surrogatepass") for start, end in bounds]

    def find(self, keys: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Each key's place in `terms`, or -1."""
        if not len(self.terms):
            return np.full(len(keys), -1)
        places = self.terms.searchsorted(keys)
        return np.where(self.terms.take(places, mode="clip") == keys, places, -1)
