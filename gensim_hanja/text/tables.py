"""Read the columns of CSV, TSV and JSON Lines files as people save them."""

import csv
import json
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.reading import STANDARD_INPUT, read_lines

_DELIMITERS = "\t;,|"
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".json"}
_WORKBOOK_SUFFIXES = {".xlsx", ".xls", ".xlsm", ".ods", ".numbers"}
_ROWS_ABOVE_HEADER = 20
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\t;,]*')  # Excel's own hint.
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*("|$)|\s*\[\s*$')
_TOTAL = re.compile(r"(grand |sub)?total|sum|[합총소] ?계|총합|계", re.IGNORECASE)
_FIGURES = re.compile(r"[-\d.,% ]*")


class Column(NamedTuple):
    """A column to read: the one that the user `chose`, or else the first of the `usual` names."""

    option: str  # How the user would choose it, for messages.
    usual: tuple[str, ...]
    chosen: str | None = None

    @property
    def position(self) -> int | None:
        is_number = self.chosen and re.fullmatch("[1-9][0-9]{0,5}", self.chosen)
        return int(self.chosen or 0) - 1 if is_number else None

    def find(self, names: Sequence[str]) -> int | None:
        folded = [_folded(name) for name in names]
        wanted = [_folded(self.chosen)] if self.chosen else self.usual
        return next((folded.index(name) for name in wanted if name in folded), None)


class Row(NamedTuple):
    line: int
    cells: list[Any]


#: For a table without a known header: the positions of the columns, if its rows leave no doubt.
Guess = Callable[[list[Row]], Sequence[int] | None]


class Table:
    """A file, compressed or not; "-" is standard input."""

    def __init__(self, path: FilePath, encoding: str = "utf-8") -> None:
        self.name = "standard input" if path == STANDARD_INPUT else os.fspath(path)
        self._suffixes = {suffix.lower() for suffix in Path(path).suffixes}
        if Path(path).suffix.lower() in _WORKBOOK_SUFFIXES:
            raise ValueError(f"{self.name} is a workbook; save it as 'CSV UTF-8'")
        # Files that were joined have a BOM at each start, and DOS ended a file with Ctrl-Z.
        self.lines = [
            unicodedata.normalize("NFC", line.strip("\ufeff\x1a"))
            for line in read_lines(path, encoding)
        ]
        self._delimiters, self._first = _DELIMITERS, 0
        if self.lines and (hint := _SEPARATOR_LINE.fullmatch(self.lines[0])):
            self._delimiters, self._first = hint[1], 1

    def read(self, columns: Sequence[Column], guess: Guess = lambda rows: None) -> list[Row]:
        """The cells of `columns` in every row that is not empty."""
        if self._is_json():
            return [self._from_object(line, value, columns) for line, value in self._objects()]
        if found := self._header(columns):
            return self._below_header(*found, columns)
        rows = self._headless_rows()
        given = [column.position for column in columns if column.position is not None]
        positions = given if len(given) == len(columns) else None
        if not any(column.chosen for column in columns):
            positions = guess(rows)  # type: ignore[assignment]
        if positions is None:
            raise self._no_columns(columns, f"it starts with {rows[0].cells!r:.150}")
        rows = self._all_picked(rows, positions, columns)
        firsts = zip(rows[0].cells, columns, strict=True)
        has_header = all(_folded(cell) in column.usual for cell, column in firsts)
        return rows[has_header:]

    def is_plain_text(self, column: Column) -> bool:
        """Whether this is a text a line, with no columns."""
        if column.chosen or self._suffixes & _TABLE_SUFFIXES or self._is_json():
            return not any(line.strip() for line in self.lines)
        found = self._header([column])
        if found and found[1].line == 1 and len(found[1].cells) > 1:
            return False
        # Lines that all have a tab are a table whose header is missing or unknown.
        filled = [line for line in self.lines if line.strip()]
        return not filled or not all("\t" in line.strip() for line in filled)

    def error(self, line: int, problem: str) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {problem}")

    # JSON

    def _is_json(self) -> bool:
        return bool(_JSON_START.match(next((line for line in self.lines if line.strip()), "")))

    def _objects(self) -> Iterator[tuple[int, Any]]:
        """JSON Lines, objects spread over several lines, or one array of them."""
        text, decoder = "\n".join(self.lines), json.JSONDecoder(strict=False)
        between, line, end, counted = re.compile(r"[\s,\[\]]*"), 1, 0, 0
        while (start := between.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            line, counted = line + text.count("\n", counted, start), start
            try:
                value, end = decoder.raw_decode(text, start)
            except (ValueError, RecursionError) as error:
                raise self.error(line, f"not valid JSON ({error})") from None
            yield line, value

    def _from_object(self, line: int, value: Any, columns: Sequence[Column]) -> Row:
        if not isinstance(value, dict):
            raise self.error(line, f"expected a JSON object, not {value!r:.50}")
        positions = [column.find(list(value)) for column in columns]
        if lacking := [c for c, at in zip(columns, positions, strict=True) if at is None]:
            raise self._no_columns(lacking, f"line {line} has the keys {list(value)!r:.150}")
        row = self._picked(Row(line, list(value.values())), positions, columns)  # type: ignore[arg-type]
        return Row(line, [_trimmed(cell) if isinstance(cell, str) else cell for cell in row.cells])

    # Delimited text

    def _header(self, columns: Sequence[Column]) -> tuple[str, Row] | None:
        """The delimiter and the row that names the columns; a title may stand above it."""
        if any(column.position is not None for column in columns):
            return None
        found = []
        for delimiter in self._delimiters:
            widest_above = 0
            for row in islice(self._parsed(delimiter, self._first, False), _ROWS_ABOVE_HEADER):
                if all(column.find(row.cells) is not None for column in columns):
                    # One name alone could be a text that happens to be that word.
                    if len(columns) > 1 or len(row.cells) > widest_above:
                        found.append((delimiter, row))
                    break
                widest_above = max(widest_above, sum(map(bool, row.cells)))
        # A single column is split at tabs, so that its commas need no quotes.
        return max(found, key=lambda pair: (len(pair[1].cells), pair[0] == "\t"), default=None)

    def _below_header(self, delimiter: str, header: Row, columns: Sequence[Column]) -> list[Row]:
        positions = [column.find(header.cells) or 0 for column in columns]
        for at in positions:
            if list(map(_folded, header.cells)).count(_folded(header.cells[at])) > 1:
                raise self.error(header.line, f"two columns are named {header.cells[at]!r}")
        rows = [row for row in self._rows(delimiter, header.line - 1) if row.cells != header.cells]
        width = max(at for at, name in enumerate(header.cells) if name) + 1
        for row in rows:
            if any(row.cells[width:]):
                raise self.error(
                    row.line,
                    f"more cells than the header's {width}; a text with {delimiter!r} in it "
                    "must be in double quotes",
                )
        return self._all_picked(rows, positions, columns)

    def _headless_rows(self) -> list[Row]:
        """The rows by the first delimiter that gives all the same number of cells."""
        if not any(line.strip() for line in self.lines[self._first :]):
            raise ValueError(f"{self.name} is empty")

        def evenness(delimiter: str) -> int:
            widths = [len(row.cells) for row in self._parsed(delimiter, self._first, False)]
            return widths.count(widths[0]) if widths and widths[0] > 1 else 0

        rows = self._rows(max(self._delimiters, key=evenness), self._first)
        if not rows:
            raise ValueError(f"{self.name} is empty")
        return rows

    def _rows(self, delimiter: str, first: int) -> list[Row]:
        lines = [(at, line) for at, line in enumerate(self.lines[first:], first + 1) if line]
        if delimiter != "\t" or len({line.count("\t") for _, line in lines}) > 1:
            return list(self._parsed(delimiter, first, True))
        # Many programs write TSV without quoting, so there a stray quote must not join rows.
        split = (Row(at, [_unquoted(cell) for cell in line.split("\t")]) for at, line in lines)
        rows = [row for row in split if any(row.cells)]
        try:
            quoted = list(self._parsed(delimiter, first, True))
        except ValueError:
            return rows
        if len(quoted) == len(rows) or len({len(row.cells) for row in quoted}) > 1:
            return rows
        if len(rows[0].cells) == 1:
            return quoted
        raise self.error(
            min({row.line for row in rows} - {row.line for row in quoted}),
            "this is either a row or part of a quoted cell above; save the file as CSV",
        )

    def _parsed(self, delimiter: str, first: int, strict: bool) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), min(sys.maxsize, 2**31 - 1)))
        lines = (f"{line}\n" for line in islice(self.lines, first, None))
        reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True)
        start = first + 1
        try:
            for cells in reader:
                if any(trimmed := [_trimmed(cell) for cell in cells]):
                    yield Row(start, trimmed)
                start = first + reader.line_num + 1
        except csv.Error as error:
            raise self.error(
                start, f"a quotation mark is not closed, or not doubled inside a cell ({error})"
            ) from None

    def _all_picked(
        self, rows: list[Row], positions: Sequence[int], columns: Sequence[Column]
    ) -> list[Row]:
        if rows and len(columns) > 1:  # A row of totals would be learnt as an example.
            first, *rest = filter(None, rows[-1].cells)
            if _TOTAL.fullmatch(first.rstrip(":")) and all(map(_FIGURES.fullmatch, rest)):
                raise self.error(rows[-1].line, "this looks like a row of totals; delete it")
        return [self._picked(row, positions, columns) for row in rows]

    def _picked(self, row: Row, positions: Sequence[int], columns: Sequence[Column]) -> Row:
        if len(set(positions)) < len(positions):
            options = " and ".join(column.option for column in columns)
            raise ValueError(f"{self.name}: {options} are the same column")
        if (last := max(positions)) >= len(row.cells):
            raise self.error(row.line, f"column {last + 1} is missing from {row.cells!r:.100}")
        return Row(row.line, [row.cells[at] for at in positions])

    def _no_columns(self, columns: Sequence[Column], found: str) -> ValueError:
        names = " and ".join(repr(column.chosen or column.usual[0]) for column in columns)
        options = " and ".join(column.option for column in columns)
        return ValueError(
            f"{self.name}: found no {names}; {found}. Give {options} the name of a column or, "
            "in a file without a header, its number from 1."
        )


def _trimmed(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"').strip() if _QUOTED_CELL.fullmatch(cell) else cell


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()
