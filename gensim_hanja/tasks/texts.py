"""Check the texts that users pass, and split them into words."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from gensim_hanja import tokenizers
from gensim_hanja.text.corpus import Tokenizer, split_prose

#: Raw text, or its tokens.
Text = str | Sequence[str]

LONGEST_WORD = 100


def checked_texts(texts: Iterable[Text], name: str = "texts") -> list[Text]:
    """Strings and token lists in NFC, from a list, an array, a Series or any other iterable."""
    expected = "such as ['학교에 간다', ...] or [['학교에', '간다'], ...]"
    if isinstance(texts, str | bytes | os.PathLike | Mapping) or not isinstance(texts, Iterable):
        raise TypeError(f"{name} must be a list of texts, {expected}, not {texts!r:.50}")
    shape = getattr(texts, "shape", ())
    if hasattr(texts, "columns") or shape[1:] == (1,):
        raise ValueError(
            f"{name} is a table of shape {shape}; pass one column, as in frame['text']"
        )
    checked: list[Text] = []
    for at, text in enumerate(texts):
        if isinstance(text, str):
            checked.append(_cleaned(text))
            continue
        is_sequence = isinstance(text, Iterable) and not isinstance(text, bytes | Mapping)
        tokens: list[Any] = list(text) if is_sequence else [None]
        if not all(isinstance(token, str) for token in tokens):
            raise TypeError(
                f"{name}[{at}] is {text!r:.50}, not a string or a list of strings. "
                "(A missing text can be given as ''.)"
            )
        checked.append([_cleaned(token) for token in tokens])
    return checked


def as_strings(texts: list[Text], tokenizer: str = "plain") -> list[str]:
    """Tokens joined by spaces. Without a tokenizer a string stays whole, punctuation included."""
    split: Sequence[Text] = texts if tokenizer == "plain" else as_words(texts, tokenizer)
    return [text if isinstance(text, str) else " ".join(text) for text in split]


def as_words(texts: list[Text], tokenizer: Tokenizer | str | None = None) -> list[list[str]]:
    """Split the strings, by default as `KoreanCorpus` does; token lists stay as they are."""
    strings = [text for text in texts if isinstance(text, str)]
    if isinstance(tokenizer, str):  # Only a tokenizer that is needed has to be installed.
        tokenizer = tokenizers.from_name(tokenizer) if strings else None
    split_many = getattr(tokenizer, "tokenize_many", partial(map, tokenizer or split_prose))
    split = iter(split_many(strings))
    sentences = [next(split) if isinstance(text, str) else text for text in texts]
    if any(isinstance(words, str) for words in sentences):
        raise TypeError("the tokenizer must return a list of tokens, not one string")
    return [[word[:LONGEST_WORD] for word in words] for words in sentences]


def _cleaned(text: str) -> str:
    # Half a surrogate pair, as left by a cut through an emoji, cannot reach compiled code.
    return unicodedata.normalize("NFC", text.encode("utf-8", "replace").decode())
