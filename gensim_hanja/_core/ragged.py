"""Sequences of different lengths, kept in one array."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Ragged:
    """Sequence i is `values[starts[i]:starts[i + 1]]`."""

    values: NDArray
    starts: NDArray[np.int64]

    @classmethod
    def of_lengths(cls, values: NDArray, lengths: ArrayLike) -> "Ragged":
        return cls(values, np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]))

    @classmethod
    def numbering(cls, sequences: Iterable[Iterable[str]], numbers: dict[str, int]) -> "Ragged":
        """Replace each string by its entry in `numbers`, to which new strings are added."""
        values: list[int] = []
        starts = [0]
        for sequence in sequences:
            values += [numbers.setdefault(item, len(numbers)) for item in sequence]
            starts.append(len(values))
        return cls(np.array(values, np.int64), np.array(starts, np.int64))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[NDArray]:
        return (self.values[self.starts[i] : self.starts[i + 1]] for i in range(len(self)))

    @property
    def lengths(self) -> NDArray[np.int64]:
        return self.starts[1:] - self.starts[:-1]

    def select(self, rows: NDArray[np.integer], longest: int | None = None) -> "Ragged":
        """These sequences, each cut to its first `longest` values."""
        firsts = self.starts[:-1][rows]
        lengths = (self.starts[1:][rows] - firsts).clip(0, longest)
        shifts = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
        return Ragged.of_lengths(self.values[np.arange(len(shifts)) + shifts], lengths)

    def counted(self) -> tuple["Ragged", NDArray[np.intp]]:
        """Each sequence's distinct values, which are from 0 to 2**31, and how often they occur."""
        bounds = np.arange(len(self) + 1, dtype=np.int64) << 32
        pairs, counts = np.unique(
            bounds[:-1].repeat(self.lengths) | self.values, return_counts=True
        )
        return Ragged(pairs.astype(np.int32), pairs.searchsorted(bounds)), counts

    def padded(self, filler: int = 0) -> NDArray:
        """One row a sequence, with at least one column."""
        lengths = self.lengths
        is_real = np.arange(lengths.max(initial=1)) < lengths[:, None]
        matrix = np.full((*is_real.shape, *self.values.shape[1:]), filler, self.values.dtype)
        matrix[is_real] = self.values
        return matrix
