import numpy as np
from numpy.typing import NDArray

type Letters = NDArray[np.uint32]
type Starts = NDArray[np.int64]
type Keys = NDArray[np.uint64]

TYPO_COST: int
CODE_MASK: int

def bare_letters(letters: Letters, starts: Starts) -> tuple[Letters, Starts, Keys, Keys]: ...
def band_keys(letters: Letters, starts: Starts, band: int) -> Keys: ...
def close_pairs(
    letters: Letters,
    starts: Starts,
    sets: Keys,
    budgets: NDArray[np.int32],
    keys: Keys,
    order: NDArray[np.intp],
    costs: dict[tuple[int, int], int],
) -> None: ...
