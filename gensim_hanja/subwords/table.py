"""Which row of the compact table each n-gram has, and how words are made of those rows.

N-grams that occur equally often in each vocabulary word get identical updates, so they share a
row. A word counts that row once for each member that it contains.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts
from gensim_hanja.subwords.ngrams import LEVEL_SHIFT, Ngrams

NEW = -1
# Changes reach a row some positions late. A row that thousands of words push at full strength
# would swing, so its step shrinks with the square root of their number beyond this.
_FULL_STEP_WORDS = 20
_WORDS_AT_ONCE = 2048


class Terms(NamedTuple):
    """Word i is its own row times `own_weights[i]`, plus its slice of `rows` times `weights`.

    Training adds the word's change to those rows `own_steps[i]` and `steps` times.
    """

    starts: NDArray[np.int64]
    rows: NDArray[np.int32]
    weights: Floats
    steps: Floats
    own_weights: Floats
    own_steps: Floats


class NgramTable:
    """The index of `vectors_ngrams`.

    Attributes
    ----------
    index : KeyIndex
        Numbers the n-grams that vocabulary words have.
    rows : (n-grams,) array
        Each one's row.
    word_count : int
        How many of the vocabulary's first words have their n-grams here.
    weights, divisor_weights : (3,) arrays
        What an n-gram of each level adds to a word's sum and to its divisor. A word's own row
        adds 1 to both.
    """

    def __init__(self, weights: Sequence[float], divisor_weights: Sequence[float]) -> None:
        self.index = KeyIndex()
        self.rows = np.empty(0, np.int32)
        self.word_count = 0
        self.weights = np.array(weights, np.float32)
        self.divisor_weights = np.array(divisor_weights, np.float32)

    def extend(self, ngrams: Ngrams, alone: NDArray[np.uint64] | None = None) -> NDArray[np.int32]:
        """Make room for new words; return each row's origin: a row to copy, or `NEW`.

        Old rows keep their numbers. The n-grams with keys in `alone` share no row.
        """
        old_rows = int(self.rows.max(initial=-1)) + 1
        ids = self.index.add(ngrams.keys)
        origins = np.pad(self.rows, (0, len(self.index) - len(self.rows)), constant_values=NEW)

        # An n-gram's signature is a random number for its old row, plus one for each occurrence.
        random = np.random.default_rng(0).bit_generator.random_raw
        signatures = random(old_rows + 1)[origins]
        lengths = np.diff(ngrams.starts)
        np.add.at(signatures, ids, np.repeat(random(len(lengths)), lengths))
        if alone is not None:
            signatures[self.index.find(alone)] += random(len(alone))
        groups = KeyIndex().add(signatures)

        group_origins = np.empty(groups.max(initial=-1) + 1, np.int32)
        group_origins[groups] = origins
        heirs = np.unique(group_origins, return_index=True)[1]
        heirs = heirs[group_origins[heirs] != NEW]
        order = np.concatenate([heirs, np.delete(np.arange(len(group_origins)), heirs)])
        row_of_group = np.empty(len(order), np.int32)
        row_of_group[order] = np.arange(len(order))
        self.rows = row_of_group[groups]
        self.word_count += len(lengths)
        return group_origins[order]

    def rows_of(self, keys: NDArray[np.uint64]) -> NDArray[np.int32]:
        """Each n-gram's row, or -1 if training never saw it."""
        ids = self.index.find(keys)
        return np.where(ids < 0, ids, self.rows[ids]) if len(self.rows) else ids

    def shares(
        self, keys: NDArray[np.uint64], starts: NDArray[np.int64], has_own_row: ArrayLike
    ) -> tuple[Floats, Floats]:
        """How much each n-gram counts in its word, and how much a word's own row would."""
        levels = levels_of(keys)
        divisors = segment_sums(self.divisor_weights[levels], starts) + np.asarray(has_own_row)
        own_shares = np.reciprocal(np.where(divisors, divisors, np.float32(1)))
        return self.weights[levels] * np.repeat(own_shares, np.diff(starts)), own_shares

    def terms(self, ngrams: Ngrams) -> Terms:
        """How vocabulary words are composed, with each word's repeated rows merged."""
        keys, starts = ngrams.keys, ngrams.starts
        members = np.bincount(self.rows, minlength=1).astype(np.float32)
        # What a thread allocates and keeps is not given back to the system once it is freed.
        indices, values = np.empty(len(keys), np.int32), np.empty(len(keys), np.complex64)

        def merge(words: slice) -> tuple[sparse.csr_array, Floats]:
            bounds = starts[words.start : words.stop + 1]
            first, last = bounds[0], bounds[-1]
            merged, own_weights = self._merged(keys[first:last], bounds - first, len(members))
            kept = slice(first, first + merged.nnz)
            indices[kept], values[kept] = merged.indices, merged.data
            merged.indices, merged.data = indices[kept], values[kept]
            return merged, own_weights

        parts = in_parts(merge, len(starts) - 1, _WORDS_AT_ONCE, threads=4) or [merge(slice(0, 0))]
        rows = np.concatenate([merged.indices for merged, _ in parts], dtype=np.int32)
        sharers = np.bincount(rows, minlength=len(members)).clip(_FULL_STEP_WORDS)
        rates = np.sqrt(_FULL_STEP_WORDS / sharers).astype(np.float32) / np.maximum(members, 1)
        lengths, *factors = map(
            np.concatenate, zip(*(_factors(*part, rates) for part in parts), strict=True)
        )
        return Terms(np.append(0, lengths.cumsum(dtype=np.int64)), rows, *factors)

    def _merged(
        self, keys: NDArray[np.uint64], starts: NDArray[np.int64], row_count: int
    ) -> tuple[sparse.csr_array, Floats]:
        """Words by rows, with a weight + 1j * a number of members; and the own rows' weights."""
        values = np.full(len(keys), 1j, np.complex64)
        values.real, own_weights = self.shares(keys, starts, True)
        merged = sparse.csr_array(
            (values, self.rows_of(keys), starts), (len(starts) - 1, row_count)
        )
        merged.sum_duplicates()
        return merged, own_weights


def _factors(merged: sparse.csr_array, own_weights: Floats, rates: Floats) -> tuple[NDArray, ...]:
    """Each word's number of rows, then the last four fields of `Terms`."""
    weights, steps = merged.data.real, merged.data.imag * rates[merged.indices]
    # An n-gram that repeats, as in ㅋㅋㅋㅋ, would multiply the word's learning rate.
    own_steps = np.reciprocal((own_weights + segment_sums(weights * steps, merged.indptr)).clip(1))
    lengths = np.diff(merged.indptr)
    return lengths, weights, steps * np.repeat(own_steps, lengths), own_weights, own_steps


def levels_of(keys: NDArray[np.uint64]) -> NDArray[np.uint8]:
    return (keys >> np.uint64(LEVEL_SHIFT)).astype(np.uint8)


def segment_sums(values: Floats, starts: NDArray[np.int64]) -> Floats:
    """The sum of each `values[starts[i]:starts[i + 1]]`."""
    sums = np.add.reduceat(np.append(values, np.float32(0)), starts[:-1])
    sums[starts[:-1] == starts[1:]] = 0
    return sums
