"""Batches of text as tensors."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from gensim_hanja.segment.vocabulary import BEGIN, END, INSIDE, SINGLE, Vocabulary, padded_codes

# Matched against Unicode's character names, and failing that against general categories.
SCRIPTS = ("HIRAGANA LETTER", "KATAKANA", "CJK", "HANGUL", "LATIN CAPITAL", "LATIN")
CATEGORIES = "LMNPS"
N_SCRIPTS = len(SCRIPTS) + len(CATEGORIES) + 1
# oneDNN compiles a kernel for each shape that it meets.
WIDTH_MULTIPLE = 4


class Features(NamedTuple):
    """Row numbers, each (time, batch, ...), and the length of each text."""

    characters: Tensor
    scripts: Tensor
    words: Tensor
    lengths: Tensor


def encode(texts: Sequence[str], vocabulary: Vocabulary, device: torch.device) -> Features:
    codes = padded_codes(texts, WIDTH_MULTIPLE)
    distinct, places = np.unique(codes, return_inverse=True)
    arrays = (
        vocabulary.characters.covering(codes),
        np.array([_script(code) for code in distinct.tolist()])[places].reshape(codes.shape),
        vocabulary.words.covering(codes),
        np.array([len(text) for text in texts]),
    )
    return Features(*(torch.from_numpy(array).to(device, torch.long) for array in arrays))


def gold_labels(sentences: Sequence[str], n_steps: int) -> np.ndarray:
    """B, I, E or S for each character of space-separated `sentences`, as (n_steps, batch)."""
    codes = padded_codes([f" {sentence} " for sentence in sentences]).T
    is_space = codes == ord(" ")
    is_character = ~is_space[:, 1:-1]
    starts, ends = is_space[:, :-2][is_character], is_space[:, 2:][is_character]
    labels = np.zeros((len(sentences), n_steps), np.int64)
    is_real = np.arange(n_steps) < is_character.sum(1, keepdims=True)
    labels[is_real] = np.where(starts, np.where(ends, SINGLE, BEGIN), np.where(ends, END, INSIDE))
    return np.ascontiguousarray(labels.T)


@cache
def _script(code: int) -> int:
    name, category = unicodedata.name(chr(code), ""), unicodedata.category(chr(code))
    for index, script in enumerate(SCRIPTS):
        if script in name:
            return index
    return len(SCRIPTS) + 1 + CATEGORIES.find(category[0])
