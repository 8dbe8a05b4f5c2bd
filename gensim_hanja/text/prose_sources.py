"""Get lines of prose out of a text file, a table's columns, or a collection of values."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Number
from pathlib import Path
from typing import Any

from gensim_hanja.text.columns import TEXT_NAMES, Column, open_table, text_column
from gensim_hanja.text.inputs import is_missing
from gensim_hanja.text.reading import read_blocks, read_lines

_OPTION = "column= (--column on the command line)"
_BLOCK_CHARACTERS = 1 << 18


class ProseFile:
    """A text file's lines, or the cells of a table's chosen columns, each made one line."""

    def __init__(
        self, path: Path, encoding: str, column: str | int | Sequence[str | int] | None
    ) -> None:
        chosen = column if isinstance(column, list | tuple) and column else [column]
        columns = [Column(_OPTION, TEXT_NAMES, name) for name in chosen]  # type: ignore[arg-type]
        self._path, self._encoding = path, encoding
        self._table = open_table(path, columns, encoding)
        self._positions = [text_column(self._table, column) for column in columns]
        self.is_table = not self._table.is_plain

    def lines(self) -> Iterator[str]:
        if not self.is_table:
            return read_lines(self._path, self._encoding)
        table, positions = self._table, self._positions
        return (_one_line(table.text(row, at)) for row in table.filled_rows() for at in positions)

    def blocks(self) -> Iterator[str]:
        """The same text, cut anywhere, and ending with a line end."""
        if self.is_table:
            yield from as_blocks(self.lines())
        else:
            yield from read_blocks(self._path, self._encoding)
            yield "\n"


def listed_texts(texts: Iterable[Any]) -> list[str]:
    """Each text as one line, without the missing ones."""
    expected = "such as ['학교에 간다', ...] or frame['text']"
    if isinstance(texts, str | bytes | os.PathLike | Mapping) or not isinstance(texts, Iterable):
        raise TypeError(
            f"texts must be a collection of strings, {expected}, not {texts!r:.50}. "
            "For a file, use KoreanCorpus(path)."
        )
    if len(getattr(texts, "shape", ())) > 1:
        columns = f" of {list(texts.columns)!r:.200}" if hasattr(texts, "columns") else ""
        raise TypeError(f"texts is a whole table; pass one column{columns}, {expected}")
    lines = []
    for at, text in enumerate(texts.to_pylist() if hasattr(texts, "to_pylist") else texts):
        if not isinstance(text, str):
            if is_missing(text):
                continue
            if not isinstance(text, Number):  # A spreadsheet turns the review "10" into a number.
                raise TypeError(
                    f"texts[{at}] is {text!r:.50}, not a string. Pass raw texts, {expected}; "
                    "token lists go straight to the model."
                )
        lines.append(_one_line(str(text)))
    return lines


def as_blocks(lines: Iterable[str]) -> Iterator[str]:
    """The lines with their ends, in pieces of bounded size."""
    pending: list[str] = []
    size = 0
    for line in lines:
        pending.append(line)
        size += len(line) + 1
        if size >= _BLOCK_CHARACTERS:
            text, pending, size = "\n".join([*pending, ""]), [], 0
            step = 2 * _BLOCK_CHARACTERS
            yield from (text[start : start + step] for start in range(0, len(text), step))
    yield "\n".join([*pending, ""])


def _one_line(text: str) -> str:
    return text.replace("\n", " ")
