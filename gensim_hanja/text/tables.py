"""The one reader of tables: CSV, TSV and JSON as people save them, and plain lines."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.layout import Layout, find_layout, folded
from gensim_hanja.text.reading import is_stream, name_of, read_lines, read_start
from gensim_hanja.text.records import RecordError, Row, json_objects, quoted_rows, tabbed_rows

DELIMITERS = "\t;,|"
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".ndjson", ".json"}
_OTHER_FORMATS = {".xlsx", ".xls", ".xlsm", ".ods", ".numbers", ".parquet"}
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1 << 20
_SEPARATOR_LINE = re.compile(r'"?sep=([^"])"?[\t;,]*')  # Excel's own hint.
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\]|\\.)*+"\s*:')
# Files that were joined have a BOM at each start, and DOS ended a file with Ctrl-Z.
_FILE_MARKS = "\ufeff\x1a"


class Table:
    """A file's rows, read afresh on each pass. It may be compressed; "-" is standard input.

    Parameters
    ----------
    known_names : iterable of str
        Names that mark a row as the header. Without one, a header must differ in kind from the
        rows below it.
    has_columns : bool
        Whether the caller knows it to be a table. If not, its suffix or its shape must show that.

    Attributes
    ----------
    is_plain : bool
        Whether it is no table, but a text a line. It then has the one column "text".
    names : list of str
        The header's names or the JSON keys; without either, the numbers from "1".
    has_header : bool
    """

    def __init__(
        self,
        path: FilePath,
        encoding: str = "utf-8",
        *,
        known_names: Iterable[str] = (),
        has_columns: bool = False,
        delimiters: str = DELIMITERS,
    ) -> None:
        self.name, self._path, self._encoding = name_of(path), path, encoding
        suffixes = [suffix.lower() for suffix in Path(path).suffixes[-2:]]
        if _OTHER_FORMATS.intersection(suffixes[-1:]):
            raise ValueError(f"{self.name} is not a text file; save it as 'CSV UTF-8'")
        self._held = list(read_lines(path, encoding)) if is_stream(path) else None
        sample, self._first_line = self._sample(), 1
        if sample and (hint := _SEPARATOR_LINE.fullmatch(sample[0])):
            delimiters, has_columns, sample[0], self._first_line = hint[1], True, "", 2
        self._layout: Layout | None = None
        self.is_plain, self.has_header, self.names = False, True, ["text"]
        if _JSON_START.match("\n".join(sample)):
            first = next(line.strip() for line in sample if line.strip())
            self._one_a_line = first.startswith("{") and first.endswith("}")
            self.names = list({key: None for _, value in self._objects() for key in value})
            return
        layout = find_layout(sample, delimiters, set(map(folded, known_names)))
        has_columns = has_columns or layout.is_evident or bool(_TABLE_SUFFIXES & set(suffixes))
        if not has_columns or not any(map(str.strip, sample)):
            self.is_plain, self.has_header = True, False
            return
        self._layout, self.has_header = layout, layout.header is not None
        self.names = [str(at + 1) for at in range(layout.width)]
        if layout.header:
            self._first_line, self.names = layout.header
        self._is_tabbed = layout.delimiter == "\t" and not self._has_quoted_breaks(layout.width)

    def rows(self) -> Iterator[Row]:
        """Every row below the header, the empty ones too, with a cell for each name or fewer."""
        if self.is_plain:
            return (Row(number, [line]) for number, line in enumerate(self._lines(), 1))
        if self._layout is None:
            return (
                Row(at, [value.get(key) for key in self.names]) for at, value in self._objects()
            )
        return self._delimited_rows(self._layout.delimiter)

    def filled_rows(self) -> Iterator[Row]:
        """The rows that hold data: not empty, and not the header of a file that was appended."""
        header = self.names if self.has_header else None
        for row in self.rows():
            if row.cells != header and any(cell not in ("", None) for cell in row.cells):
                yield row

    def cell(self, row: Row, column: int) -> Any:
        if column < len(row.cells):
            return row.cells[column]
        if any(row.cells):
            raise self.error(row.line, f"column {column + 1} is missing from {row.cells!r:.100}")
        return ""

    def text(self, row: Row, column: int) -> str:
        """JSON writers turn an empty text into null or NaN, and the text 10 into a number."""
        cell = self.cell(row, column)
        if isinstance(cell, list | dict):
            raise self.error(row.line, f"expected a string, not {cell!r:.50}")
        return "" if cell is None or cell != cell else str(cell)

    def error(self, line: int, problem: str) -> ValueError:
        return ValueError(f"{self.name}, line {line}: {problem}")

    def _sample(self) -> list[str]:
        lines = self._held
        if lines is None:  # A corpus may be one endless line.
            lines = read_start(self._path, self._encoding, _SAMPLE_CHARACTERS)
        return [line.strip(_FILE_MARKS) for line in lines[:_SAMPLE_LINES]]

    def _lines(self) -> Iterator[str]:
        lines = read_lines(self._path, self._encoding) if self._held is None else self._held
        return (line.strip(_FILE_MARKS) for line in islice(lines, self._first_line - 1, None))

    def _objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with self._naming_the_file():
            yield from json_objects(self._lines(), one_a_line=self._one_a_line)

    def _has_quoted_breaks(self, width: int) -> bool:
        """Many programs write TSV without quoting, so there a stray quote must not join rows."""
        if width > 1 and all(line.count("\t") == width - 1 for line in self._lines() if line):
            return False
        try:
            return all(quoted_rows(self._lines(), "\t"))
        except RecordError:
            return False

    def _delimited_rows(self, delimiter: str) -> Iterator[Row]:
        lines, first, width = self._lines(), self._first_line, len(self.names)
        rows = (
            tabbed_rows(lines, first) if self._is_tabbed else quoted_rows(lines, delimiter, first)
        )
        with self._naming_the_file():
            for line, cells in islice(rows, self.has_header, None):
                if any(cells[width:]):
                    raise RecordError(
                        line,
                        f"more cells than the table's {width}; a text with {delimiter!r} in it "
                        "must be in double quotes",
                    )
                yield Row(line, cells[:width])

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except RecordError as error:
            raise self.error(*error.args) from None
