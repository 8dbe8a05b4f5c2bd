"""Check the texts that users pass. Each keeps its place, whatever it holds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Number
from typing import Any

#: Raw text, or its tokens.
Text = str | Sequence[str]


def listed_texts(texts: Iterable[Any], name: str = "texts") -> list[Text]:
    """Strings and token lists, from a list, an array, a Series or any other iterable.

    A missing value is "". A number among texts, as a spreadsheet makes of "10", is its digits.
    """
    if type(texts) is not list:
        check_collection(texts, name)
    listed = texts.to_pylist() if hasattr(texts, "to_pylist") else list(texts)
    numbers = []
    for at, text in enumerate(listed):
        if type(text) is str:
            continue
        if isinstance(text, Number) and not is_missing(text):
            numbers.append(at)
        listed[at] = _text(text, name, at)
    if len(numbers) > 1 and len(numbers) == sum(map(bool, listed)):
        raise TypeError(f"{name} holds only numbers, such as {listed[numbers[0]]}; pass the texts")
    return listed


def listed_strings(texts: Iterable[Any], name: str = "texts") -> list[str]:
    """As `listed_texts`, with tokens joined by spaces."""
    return [text if isinstance(text, str) else " ".join(text) for text in listed_texts(texts, name)]


def check_collection(texts: Any, name: str = "texts") -> None:
    expected = "such as ['학교에 간다', ...] or [['학교에', '간다'], ...]"
    if isinstance(texts, str | bytes | os.PathLike | Mapping) or not isinstance(texts, Iterable):
        raise TypeError(f"{name} must be a list of texts, {expected}, not {texts!r:.50}")
    shape = getattr(texts, "shape", ())
    if hasattr(texts, "columns") or shape[1:] == (1,):
        raise ValueError(
            f"{name} is a table of shape {shape}; pass one column, as in frame['text']"
        )


def is_missing(value: Any) -> bool:
    """None, NaN, NaT, pandas' NA, which has no truth value, and NumPy's masked."""
    if value is None or type(value).__name__ in ("NAType", "MaskedConstant"):
        return True
    return not isinstance(value, Iterable) and bool(value != value)


def _text(value: Any, name: str, at: int) -> Text:
    if type(value) is not list:
        if is_missing(value):
            return ""
        if isinstance(value, str | Number):
            return str.__str__(value) if isinstance(value, str) else str(value)
        if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
            value = list(value)
    if type(value) is list and all(map(str.__instancecheck__, value)):
        return value
    raise TypeError(f"{name}[{at}] is {value!r:.50}, not a string or a list of strings")
