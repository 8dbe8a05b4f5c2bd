"""Weight matrices laid out for the training loop: each row starts a 64-byte cache line."""

import ctypes
import sys

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

TINY = np.finfo(np.float32).tiny
_LINE = 16  # Floats in a cache line.


class _Block(np.ndarray):
    """Memory from `new_rows`, whose padding belongs to nothing else."""


def padded_size(size: int) -> int:
    return -(-size // _LINE) * _LINE


def new_rows(count: int, size: int) -> Floats:
    """A (count, size) matrix of zeros: a view of aligned rows that are padded with zeros."""
    width = padded_size(size)
    block = _Block(count * width + _LINE, np.float32)  # NumPy asks for huge pages itself.
    block.fill(0)
    offset = -block.ctypes.data % (4 * _LINE)
    return np.ndarray((count, size), np.float32, block, offset, (4 * width, 4))


def return_freed_memory() -> None:
    """glibc keeps freed arrays of up to 32 MB, where a larger one cannot reuse them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def is_padded(matrix: Floats) -> bool:
    return (
        isinstance(matrix.base, _Block)
        and matrix.strides == (4 * padded_size(matrix.shape[1]), 4)
        and matrix.ctypes.data % (4 * _LINE) == 0
    )


def resized(matrix: Floats, count: int) -> Floats:
    """`matrix` in the padded layout with zero rows added up to `count`; itself if it is so."""
    if len(matrix) == count and is_padded(matrix) and matrix.flags.writeable:
        return matrix
    result = new_rows(count, matrix.shape[1])
    result[: len(matrix)] = matrix
    return result


def with_padding(matrix: Floats) -> Floats:
    """The contiguous matrix of which a `new_rows` matrix is a view."""
    if not is_padded(matrix):
        raise ValueError("the matrix was not made by new_rows")
    shape = (len(matrix), padded_size(matrix.shape[1]))
    return np.lib.stride_tricks.as_strided(matrix, shape, matrix.strides)


def randomise(matrix: Floats, seed: int) -> None:
    """Fill with gensim's starting distribution, uniform within ±1/size."""
    generator = np.random.default_rng(seed)
    for part in row_ranges(matrix):
        noise = generator.random(matrix[part].shape, np.float32)
        noise -= 0.5
        np.multiply(noise, 2 / matrix.shape[1], out=matrix[part])


def row_ranges(matrix: NDArray) -> list[slice]:
    """Runs of rows that are short enough for their temporaries to stay in the cache."""
    step = max(1, (1 << 18) // max(1, matrix.shape[1]))
    return [slice(start, min(start + step, len(matrix))) for start in range(0, len(matrix), step)]


def unit_rows(matrix: Floats) -> Floats:
    """A copy whose rows have length 1, or stay zero."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), TINY)
