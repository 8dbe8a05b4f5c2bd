"""Titles as a decoder is trained on them."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gensim_hanja._core.ragged import Ragged
from gensim_hanja.tasks.pieces import END, PADDING, START

LONGEST_TITLE = 64  # In pieces or morphemes.


class Likelihood(NamedTuple):
    """The log probability of some titles, and their number of tokens, ends included."""

    total: Tensor
    n_tokens: int


def shifted_titles(titles: Ragged, device: torch.device) -> tuple[Tensor, Tensor]:
    """What the decoder reads at each step and what it should then write, both (texts, steps)."""
    padded = titles.padded(PADDING).astype(np.int64)
    previous = np.pad(padded, ((0, 0), (1, 0)), constant_values=START)
    wanted = np.pad(padded, ((0, 0), (0, 1)), constant_values=PADDING)
    wanted[np.arange(len(titles)), titles.lengths] = END
    return torch.tensor(previous, device=device), torch.tensor(wanted, device=device)
