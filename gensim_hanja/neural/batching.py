"""Group sequences of similar length, so that little of a batch is padding."""

from collections.abc import Sequence

import numpy as np


def batches_by_length(
    lengths: Sequence[int] | np.ndarray,
    max_rows: int,
    max_cells: int,
    rng: np.random.Generator | None = None,
) -> list[np.ndarray]:
    """Split the indices of `lengths` into batches, each with its longest sequence first.

    Parameters
    ----------
    max_rows : int
        Most sequences in a batch.
    max_cells : int
        Most padded positions in a batch; a longer sequence gets a batch of its own.
    rng : numpy.random.Generator, optional
        Shuffles sequences of equal length, and the batches.
    """
    lengths = np.asarray(lengths, np.int64)
    order = np.arange(len(lengths)) if rng is None else rng.permutation(len(lengths))
    order = order[np.argsort(-lengths[order], kind="stable")]
    batches, start = [], 0
    while start < len(order):
        n_rows = max(1, min(max_rows, max_cells // max(1, int(lengths[order[start]]))))
        batches.append(order[start : start + n_rows])
        start += n_rows
    return batches if rng is None else [batches[i] for i in rng.permutation(len(batches))]
