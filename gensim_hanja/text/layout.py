"""Tell from a file's first lines how its cells are separated, and which row names them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from gensim_hanja.text.records import Row, quoted_rows, tabbed_rows

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
#: What R, pandas, databases and spreadsheets write for no value. Lower-case "none" is a word.
MISSING = re.compile(
    r"|None|\\N|(?i:na|<na>|-?nan|nat|null|#?n/a|#(div/0|value|ref|num|null)!|#name\?)"
)
_ONE_WORD = re.compile(r"[\w()/:#-]{1,30}")
_ROWS_ABOVE_HEADER = 20


class Layout(NamedTuple):
    delimiter: str
    width: int
    header: Row | None
    is_evident: bool  # Whether lines of prose could not look like this.


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def find_layout(lines: list[str], delimiters: str, names: Collection[str]) -> Layout:
    """The delimiter that gives most rows one width. A row with one of `names` is a header."""
    splits = {delimiter: _filled_rows(lines, delimiter) for delimiter in delimiters}
    widths = {delimiter: _usual_width(rows, names) for delimiter, rows in splits.items()}
    delimiter = max(widths, key=lambda d: widths[d][1])
    width, n_even = widths[delimiter]
    if not n_even:  # A single column is split at tabs, so that its commas need no quotes.
        delimiter, width = "\t", 1
    rows = splits[delimiter] if n_even else _filled_rows(lines, delimiter)
    header = _header(rows, width, names)
    body = [row for row in rows if not header or row.line >= header.line]
    is_even = width > 1 and len(body) > 1 and all(len(row.cells) == width for row in body)
    if is_even and delimiter != "\t":
        is_even = header is not None and _is_unlike_prose(body, lines, delimiter, names)
    is_evident = is_even and len(rows) - len(body) < len(body)
    return Layout(delimiter, width, header, is_evident or _is_all_named(rows[:1], lines, names))


def could_be_name(cell: str) -> bool:
    return bool(_ONE_WORD.fullmatch(cell)) and not NUMBER.fullmatch(cell)


def _filled_rows(lines: list[str], delimiter: str) -> list[Row]:
    counts = {line.count("\t") for line in lines if line.strip()}
    if delimiter == "\t" and len(counts) == 1:
        rows = tabbed_rows(lines)
    else:
        rows = quoted_rows(lines, delimiter, strict=False)
    return [row for row in rows if any(row.cells)]


def _usual_width(rows: list[Row], names: Collection[str]) -> tuple[int, int]:
    """The number of columns, and how many rows speak for it; none do for a single column."""
    widths = Counter(len(row.cells) for row in rows)
    if named := _named_row(rows, names):
        return len(named.cells), len(rows) + len(named.cells) if len(named.cells) > 1 else 0
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return width, widths[width] if width > 1 and 2 * widths[width] > len(rows) else 0


def _named_row(rows: list[Row], names: Collection[str]) -> Row | None:
    """The first row that has one of `names` and is wider than any title above it."""
    widest, named = 0, None
    for row in rows[:_ROWS_ABOVE_HEADER]:
        n_named = sum(folded(cell) in names for cell in row.cells)
        if n_named > 1:
            return named if named and sum(map(bool, named.cells)) > 1 else row
        if n_named and not named and sum(map(bool, row.cells)) > widest:
            named = row
        widest = max(widest, sum(map(bool, row.cells)))
    return named


def _header(rows: list[Row], width: int, names: Collection[str]) -> Row | None:
    if named := _named_row(rows, names):
        return named
    for at, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        if len(row.cells) == width > 1 and sum(map(bool, row.cells)) > 1:
            below = [r.cells for r in rows[at + 1 :] if len(r.cells) == width]
            below = [cells for cells in below if cells != row.cells]
            return row if below and _is_unlike(row.cells, list(zip(*below, strict=True))) else None
    return None


def _is_unlike(first: list[str], columns: list[tuple[str, ...]]) -> bool:
    """Whether the first row is of another kind than the columns below it."""
    filled = list(filter(None, first))
    if len(filled) > 1 and filled == [str(at) for at in range(len(filled))]:
        return True  # pandas numbers the columns that have no names.
    pairs = [(name, cells) for name, cells in zip(first, columns, strict=True) if name]
    if any(NUMBER.fullmatch(n) or MISSING.fullmatch(n) or n in cells for n, cells in pairs):
        return False
    if any(_share(NUMBER, cells) > 0.8 for _, cells in pairs):
        return True
    return all(map(could_be_name, filled)) and any(_share(_ONE_WORD, c) < 0.2 for _, c in pairs)


def _share(pattern: re.Pattern[str], cells: tuple[str, ...]) -> float:
    filled = list(filter(None, cells))
    return sum(bool(pattern.fullmatch(cell)) for cell in filled) / len(filled) if filled else 0.5


def _is_unlike_prose(
    rows: list[Row], lines: list[str], delimiter: str, names: Collection[str]
) -> bool:
    """Prose has commas too, but with spaces after them, and with no row of short names above."""
    unquoted = (line for row in rows if '"' not in (line := lines[row.line - 1]))
    if any(f"{delimiter} " in line for line in unquoted):
        return False
    has_data = _named_row(rows, names) or any(map(NUMBER.fullmatch, rows[1].cells))
    return bool(has_data) and all(name.count(" ") < 2 for name in rows[0].cells)


def _is_all_named(rows: list[Row], lines: list[str], names: Collection[str]) -> bool:
    """Whether a row such as text,label marks a table, however ragged the rest is."""
    return any(
        len(cells) > 1 and lines[line - 1].isascii() and " " not in lines[line - 1].strip()
        for line, cells in rows
        if any(folded(cell) in names for cell in cells)
    )
