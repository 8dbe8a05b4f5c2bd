"""Tokenizers by name: the only place where a lower layer names a higher one."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib import import_module
from typing import Any, Protocol

_HOME = "gensim_hanja.tokenizers"


class Tokenizer(Protocol):
    """Splits a line into tokens. If it has `tokenize_many(lines)`, batches go there."""

    def __call__(self, text: str, /) -> list[str]: ...


def resolve(tokenizer: Tokenizer | str | None) -> Tokenizer | None:
    """The tokenizer itself, or the one of that name. None stands for the rule for prose."""
    if isinstance(tokenizer, str):
        return import_module(_HOME).from_name(tokenizer)
    if tokenizer is not None and not callable(tokenizer):
        raise TypeError(
            "tokenizer must be a name, such as 'lemmas', or a function from a line to its "
            f"tokens, not {tokenizer!r:.50}"
        )
    return tokenizer


def describe(tokenizer: Tokenizer | None) -> Any:
    """Plain data from which `restore` rebuilds it; None for a user's own function."""
    return import_module(_HOME).describe(tokenizer)


def restore(description: Any) -> Tokenizer | None:
    return import_module(_HOME).restore(description)


def tokenize_all(tokenizer: Tokenizer, lines: Sequence[str]) -> list[list[str]]:
    """The tokens of each line, in one call where the tokenizer has one."""
    tokenize_many = getattr(tokenizer, "tokenize_many", partial(map, tokenizer))
    sentences: list[Iterable[str]] = list(tokenize_many(lines))
    if any(isinstance(tokens, str) for tokens in sentences):
        raise TypeError("the tokenizer must return a list of tokens, not one string")
    return [list(tokens) for tokens in sentences]
