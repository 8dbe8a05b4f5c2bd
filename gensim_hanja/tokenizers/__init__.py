"""Tokenizers for `KoreanCorpus`: restored spacing, a trained segmenter, Kiwi and KoNLPy."""

from pathlib import Path
from typing import TYPE_CHECKING

from gensim_hanja.tokenizers.kiwi import KiwiTokenizer
from gensim_hanja.tokenizers.konlpy import TAGGERS, KonlpyTokenizer
from gensim_hanja.tokenizers.segmenting import SegmenterTokenizer, SpacingTokenizer

if TYPE_CHECKING:
    from gensim_hanja.text.corpus import Tokenizer

__all__ = [
    "NAMES",
    "KiwiTokenizer",
    "KonlpyTokenizer",
    "SegmenterTokenizer",
    "SpacingTokenizer",
    "from_name",
]

NAMES = ("plain", "spacing", "kiwi", *TAGGERS)


def from_name(name: str) -> "Tokenizer | None":
    """The tokenizer with one of `NAMES`, or at the path of a saved `Segmenter`.

    "plain" gives None, which leaves `KoreanCorpus` to its own rule.
    """
    if name == "plain":
        return None
    if name == "spacing":
        return SpacingTokenizer()
    if name == "kiwi":
        return KiwiTokenizer()
    if name in TAGGERS:
        return KonlpyTokenizer(name)
    if Path(name).expanduser().is_file():
        return SegmenterTokenizer(name)
    raise ValueError(
        f"unknown tokenizer {name!r}; use {', '.join(NAMES)} or the path of a saved Segmenter"
    )
