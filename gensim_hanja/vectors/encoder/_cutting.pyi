from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats

type Starts = NDArray[np.int64]

SHAPE_SHIFT: int

class Kind(IntEnum):
    SPACE = 0
    SILENT = 1
    SYLLABLE = 2
    JAMO = 3
    ALPHABETIC = 4
    DIGIT = 5
    SYMBOL = 6

class Shape(IntEnum):
    ONE = 0
    TWO = 1
    THREE = 2
    FIRST_ONE = 3
    FIRST_TWO = 4
    FIRST_THREE = 5
    FIRST_FOUR = 6
    LAST_ONE = 7
    LAST_TWO = 8
    WHOLE_ONE = 9
    ACROSS = 10
    RUN = 11
    ASIDE = 12
    JOINED = 13

def read_letters(
    codes: NDArray[np.uint32], starts: Starts, table: NDArray[np.uint16]
) -> tuple[NDArray[np.uint32], Starts]: ...
def cut(
    letters: NDArray[np.uint32], starts: Starts, shapes: int
) -> tuple[NDArray[np.uint64], Starts]: ...
def count_ids(
    ids: NDArray[np.int32], starts: Starts
) -> tuple[NDArray[np.int32], Floats, Starts]: ...
