"""Which row of the compact table each n-gram has, and how words are made of those rows.

N-grams that occur equally often in each vocabulary word get identical updates, so they share a
row. A word counts that row once for each member that it contains.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.ragged import Ragged
from gensim_hanja._core.rows import Floats
from gensim_hanja.subwords.compose import merge_repeats, shares_of
from gensim_hanja.subwords.ngrams import LEVEL_SHIFT, Ngrams

NEW = -1
# Changes reach a row some positions late. A row that thousands of words push at full strength
# would swing, so its step shrinks with the square root of their number beyond this.
_FULL_STEP_WORDS = 20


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

    @classmethod
    def without_ngrams(cls, words: int) -> "Terms":
        none, whole = np.empty(0, np.float32), np.ones(words, np.float32)
        return cls(np.zeros(words + 1, np.int64), np.empty(0, np.int32), none, none, whole, whole)

    def of_words(
        self, words: NDArray[np.intp]
    ) -> tuple[NDArray[np.int64], NDArray[np.int32], Floats]:
        """The `starts`, `rows` and `weights` of just these words."""
        if len(words) and words[-1] - words[0] + 1 == len(words) and (np.diff(words) == 1).all():
            starts = self.starts[words[0] : words[-1] + 2]
            used = slice(starts[0], starts[-1])
            return starts - starts[0], self.rows[used], self.weights[used]
        rows = Ragged(self.rows, self.starts).select(words)
        return rows.starts, rows.values, Ragged(self.weights, self.starts).select(words).values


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
        old_rows = self.row_count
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

    def terms(self, ngrams: Ngrams) -> Terms:
        """How vocabulary words are composed, with each word's repeated rows merged."""
        starts, rows = ngrams.starts, self.rows_of(ngrams.keys)
        weights, own_weights = shares_of(self, ngrams, True)
        steps = merge_repeats(starts, rows, weights, self.row_count)
        rows, weights = rows[: len(steps)].copy(), weights[: len(steps)].copy()
        members = np.bincount(self.rows).astype(np.float32)
        sharers = np.bincount(rows, minlength=len(members))
        factors = np.sqrt(_FULL_STEP_WORDS / sharers.clip(_FULL_STEP_WORDS), dtype=np.float32)
        steps = steps * (factors / members)[rows]
        # An n-gram that repeats, as in ㅋㅋㅋㅋ, would multiply the word's learning rate.
        own_steps = np.reciprocal((own_weights + segment_sums(weights * steps, starts)).clip(1))
        steps *= np.repeat(own_steps, np.diff(starts))
        return Terms(starts, rows, weights, steps, own_weights, own_steps)

    @property
    def row_count(self) -> int:
        return int(self.rows.max(initial=-1)) + 1

    def emptied(self) -> "NgramTable":
        return NgramTable(self.weights.tolist(), self.divisor_weights.tolist())

    def to_state(self, with_slots: bool = True) -> dict[str, Any]:
        """Without its slots, the index takes less room and is rebuilt when it is loaded."""
        return {
            "keys": self.index.keys,
            "slots": self.index.__reduce__()[2][1] if with_slots else None,
            "rows": self.rows,
            "word_count": self.word_count,
            "weights": self.weights.tolist(),
            "divisor_weights": self.divisor_weights.tolist(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "NgramTable":
        table = cls(state["weights"], state["divisor_weights"])
        if state["slots"] is None:
            table.index.add(state["keys"])
        else:
            table.index.__setstate__((state["keys"], state["slots"]))
        table.rows, table.word_count = state["rows"], state["word_count"]
        return table


def levels_of(keys: NDArray[np.uint64]) -> NDArray[np.uint8]:
    return (keys >> np.uint64(LEVEL_SHIFT)).astype(np.uint8)


def segment_sums(values: Floats, starts: NDArray[np.int64]) -> Floats:
    """The sum of each `values[starts[i]:starts[i + 1]]`."""
    sums = np.add.reduceat(np.append(values, np.float32(0)), starts[:-1])
    sums[starts[:-1] == starts[1:]] = 0
    return sums
