"""Tokenizers for `KoreanCorpus`: lemmas, restored spacing, a segmenter, Kiwi and KoNLPy."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from gensim_hanja import segment
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.text.tokenizer_names import Tokenizer
from gensim_hanja.tokenizers.base import LineTokenizer
from gensim_hanja.tokenizers.builtin import LemmaTokenizer, PlainTokenizer, WhitespaceTokenizer
from gensim_hanja.tokenizers.kiwi import KiwiTokenizer
from gensim_hanja.tokenizers.konlpy import TAGGERS, KonlpyTokenizer
from gensim_hanja.tokenizers.segmenting import SegmenterTokenizer, SpacingTokenizer

__all__ = [
    "NAMES",
    "KiwiTokenizer",
    "KonlpyTokenizer",
    "LemmaTokenizer",
    "PlainTokenizer",
    "SegmenterTokenizer",
    "SpacingTokenizer",
    "WhitespaceTokenizer",
    "describe",
    "from_name",
    "restore",
]

_BY_NAME: dict[str, Callable[..., LineTokenizer]] = {
    "plain": PlainTokenizer,
    "lemmas": LemmaTokenizer,
    "nouns": partial(LemmaTokenizer, pos="noun"),
    "whitespace": WhitespaceTokenizer,
    "spacing": SpacingTokenizer,
    "kiwi": KiwiTokenizer,
    **{tagger: partial(KonlpyTokenizer, tagger) for tagger in TAGGERS},
}
NAMES = tuple(_BY_NAME)
# Saved models hold these keys.
_KINDS: dict[str, type[LineTokenizer]] = {
    "plain": PlainTokenizer,
    "lemmas": LemmaTokenizer,
    "whitespace": WhitespaceTokenizer,
    "spacing": SpacingTokenizer,
    "segmenter": SegmenterTokenizer,
    "kiwi": KiwiTokenizer,
    "konlpy": KonlpyTokenizer,
}


def from_name(name: str, **options: Any) -> Tokenizer | None:
    """The tokenizer with one of `NAMES`, or at the path of a saved `Segmenter`.

    `options`, such as `stopwords`, go to its class. Without any, "plain" gives None, which leaves
    `KoreanCorpus` to its own rule.
    """
    if name == "plain" and not any(options.values()):
        return None
    if name in _BY_NAME:
        return _BY_NAME[name](**options)
    if Path(name).expanduser().is_file():
        return SegmenterTokenizer(name, **options)
    raise ValueError(
        f"unknown tokenizer {name!r}; use {', '.join(NAMES)} or the path of a saved Segmenter"
    )


def describe(tokenizer: Tokenizer | None) -> dict[str, Any] | None:
    """Plain data from which `restore` rebuilds a tokenizer; None if it runs a user's own code."""
    if tokenizer is None or tokenizer is split_prose:
        tokenizer = PlainTokenizer()
    elif tokenizer is str.split:
        tokenizer = WhitespaceTokenizer()
    for kind, maker in _KINDS.items():
        if type(tokenizer) is maker and (settings := maker.settings(tokenizer)) is not None:
            return {"kind": kind, "settings": settings}
    return None


def restore(description: dict[str, Any] | None) -> Tokenizer | None:
    """The tokenizer that `describe` described. None stands for the rule for prose."""
    if description is None:
        return None
    kind, settings = description["kind"], dict(description["settings"])
    if kind not in _KINDS:
        raise ValueError(f"the tokenizer {kind!r} needs a newer version of gensim-hanja")
    if kind == "segmenter":
        settings["segmenter"] = segment.Segmenter.from_state(settings["segmenter"])
    return from_name(kind, **settings) if kind == "plain" else _KINDS[kind](**settings)
