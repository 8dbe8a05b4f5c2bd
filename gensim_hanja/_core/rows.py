"""Weight matrices laid out for the training loop: each row is padded to whole vectors."""

import ctypes
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gensim_hanja._core.stored import as_floats
from gensim_hanja._core.threads import in_parts

Floats = NDArray[np.float32]

TINY = np.finfo(np.float32).tiny
_LANES, _LINE = 16, 64  # Numbers in the widest vector; bytes in a cache line.


class _Block(np.ndarray):
    """Memory from `new_rows`, whose padding belongs to nothing else."""


def padded_size(size: int) -> int:
    return -(-size // _LANES) * _LANES


def new_rows(count: int, size: int, dtype: DTypeLike = np.float32) -> NDArray:
    """A (count, size) matrix of zeros: a view of aligned rows that are padded with zeros."""
    entry = np.dtype(dtype).itemsize
    block = _Block(count * padded_size(size) * entry + _LINE, np.uint8)
    block.fill(0)  # NumPy asks for huge pages itself, but not in `zeros`.
    offset = -block.ctypes.data % _LINE
    return np.ndarray((count, size), dtype, block, offset, (entry * padded_size(size), entry))


def return_freed_memory() -> None:
    """glibc keeps freed arrays of up to 32 MB, where a larger one cannot reuse them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def is_padded(matrix: Floats) -> bool:
    return (
        isinstance(matrix.base, _Block)
        and matrix.strides == (matrix.itemsize * padded_size(matrix.shape[1]), matrix.itemsize)
        and matrix.ctypes.data % _LINE == 0
    )


def resized(matrix: NDArray, count: int) -> NDArray:
    """`matrix` in the padded layout with zero rows added up to `count`; itself if it is so."""
    if len(matrix) == count and is_padded(matrix) and matrix.flags.writeable:
        return matrix
    result = new_rows(count, matrix.shape[1], np.float16 if is_narrow(matrix) else np.float32)
    result[: len(matrix)] = matrix
    return result


def is_narrow(matrix: object) -> bool:
    return getattr(matrix, "dtype", None) == np.float16


def widened(matrix: NDArray) -> Floats:
    """A float16 matrix as padded float32, and as writable as it was; any other is returned."""
    if not is_narrow(matrix):
        return matrix
    result = new_rows(*matrix.shape)
    for part in row_ranges(matrix):
        result[part] = as_floats(matrix[part])
    result.flags.writeable = matrix.flags.writeable
    return result


def with_padding(matrix: Floats) -> Floats:
    """The contiguous matrix of which a `new_rows` matrix is a view."""
    if not is_padded(matrix):
        raise ValueError("the matrix was not made by new_rows")
    shape = (len(matrix), padded_size(matrix.shape[1]))
    return np.lib.stride_tricks.as_strided(matrix, shape, matrix.strides)


def row_ranges(matrix: NDArray) -> list[slice]:
    """Runs of rows that are short enough for their temporaries to stay in the cache."""
    step = _run_length(matrix)
    return [slice(start, min(start + step, len(matrix))) for start in range(0, len(matrix), step)]


def by_rows[Result](work: Callable[[slice], Result], matrix: NDArray) -> list[Result]:
    """Call `work` on each of `row_ranges`, in a few threads."""
    return in_parts(work, len(matrix), _run_length(matrix), threads=4)


def _run_length(matrix: NDArray) -> int:
    return max(1, (1 << 18) // max(1, matrix.shape[1]))


def unit_rows(matrix: Floats) -> Floats:
    """A copy whose rows have length 1, or stay zero."""
    return matrix / np.maximum(np.linalg.norm(matrix, axis=-1, keepdims=True), TINY)
