"""What the spacing model sees: one character for each of the text's, with look-alikes merged."""

import re

import numpy as np

from gensim_hanja._core.script import HANJA_BLOCKS
from gensim_hanja.segment.vocabulary import code_points

_CLASSES = {
    "0": ["09", "０９"],
    "a": ["az", "ａｚ", "ßö", "øɏ", "αω", "ая"],
    "A": ["AZ", "ＡＺ", "ÀÖ", "ØÞ", "ΑΩ", "АЯ"],
    "漢": [chr(first) + chr(last) for first, last in HANJA_BLOCKS],
    "♥": ["\U0001f000\U0001faff"],
}
_QUOTATIONS = [
    (mark, re.compile(f"{mark}([^{mark}]*){mark}"), rf"{opening}\1{closing}")
    for mark, opening, closing in ('"“”', "'‘’")
]


def _folding_table() -> np.ndarray:
    table = np.arange(0x32400, dtype=np.uint32)
    for stand_in, ranges in _CLASSES.items():
        for first, last in map(code_points, ranges):
            table[first : last + 1] = ord(stand_in)
    return table


_TABLE = _folding_table()


def fold(codes: np.ndarray) -> np.ndarray:
    """Give digits, letters of one case, Hanja and emoji one code point each."""
    return _TABLE.take(codes, mode="clip")


def curl_quotes(text: str) -> str:
    """Turn paired straight quotes into curly ones, which show on which side the space goes."""
    for mark, quotation, curled in _QUOTATIONS:
        if mark in text and text.count(mark) % 2 == 0:
            text = quotation.sub(curled, text)
    return text
