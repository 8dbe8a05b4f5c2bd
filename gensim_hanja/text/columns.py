"""Choose a table's columns: by the user's word, by their usual names, or by their content."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.layout import NUMBER, could_be_name, folded
from gensim_hanja.text.tables import Table

TITLE_NAMES = ("title", "headline", "제목", "헤드라인")
TEXT_NAMES = (
    *("text", "document", "review", "sentence", "comment", "content", "body"),
    *("텍스트", "리뷰", "문장", "댓글", "후기", "내용", "본문"),
)
_SAMPLE_ROWS = 500
_CLEAR_LEAD = 3  # The prose column has this many times the words of any other.
_PROSE_WORD = re.compile(r"(?<!\S)[^\W\d_]|[가-힣\u3040-\u9fff]{5}")


class Column(NamedTuple):
    """A column to read: the one `chosen` by name or by number from 1, or else a `usual` one."""

    option: str  # How the user would choose it, for messages.
    usual: tuple[str, ...]
    chosen: str | int | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """Those that mark a header."""
        is_name = isinstance(self.chosen, str) and not self.chosen.isdecimal()
        return (*self.usual, str(self.chosen)) if is_name else self.usual

    def find(self, table: Table) -> int | None:
        """Its position; None if none was chosen and no name is usual."""
        names = [folded(name) for name in table.names]
        wanted = self.usual if self.chosen is None else [folded(str(self.chosen))]
        if str(self.chosen).isdecimal() and 0 < int(wanted[0]) <= len(names):
            is_name = isinstance(self.chosen, str) and names[0] != "0" and wanted[0] in names
            return names.index(wanted[0]) if is_name else int(wanted[0]) - 1
        for name in wanted:
            if names.count(name) > 1:
                raise ValueError(f"{table.name}: two columns are named {name!r}")
            if name in names:
                return names.index(name)
        if self.chosen is not None:
            raise ask_for(table, [self], f"has no column {self.chosen!r}")
        return None


class TextTable(NamedTuple):
    """A file's texts, one for each row or line, and the rows that they came from."""

    texts: list[str]
    names: list[str]
    rows: list[list[Any]]  # Each with a cell for every name.


def open_table(path: FilePath, columns: Sequence[Column], encoding: str = "utf-8") -> Table:
    return Table(
        path,
        encoding,
        known_names=[*TITLE_NAMES, *(name for column in columns for name in column.names)],
        has_columns=len(columns) > 1 or columns[0].chosen is not None,
    )


def read_text_table(
    path: FilePath,
    column: str | int | None = None,
    encoding: str = "utf-8",
    *,
    option: str = "--column",
    usual: tuple[str, ...] = TEXT_NAMES,
) -> TextTable:
    """A table's chosen or prose column, or the lines of plain text. Empty rows give ""."""
    wanted = Column(option, usual, column)
    table = open_table(path, [wanted], encoding)
    at, rows = text_column(table, wanted), list(table.rows())
    repeated = table.names if table.has_header else None  # Files that were joined repeat it.
    texts = ["" if row.cells == repeated else table.text(row, at) for row in rows]
    is_unsure = column is None and not (table.is_plain or table.has_header)
    if is_unsure and rows and rows[0].cells and all(map(could_be_name, rows[0].cells)):
        raise ask_for(table, [wanted], "may or may not start with a header")
    width = len(table.names)
    return TextTable(texts, table.names, [(cells + [""] * width)[:width] for _, cells in rows])


def text_column(table: Table, column: Column) -> int:
    """The chosen column, or one of a usual name, or the one that clearly holds the prose."""
    if table.is_plain:
        return 0
    found = column.find(table)
    if found is not None and column.chosen is not None:
        return found
    sample = [row.cells for row in islice(table.filled_rows(), _SAMPLE_ROWS)]
    columns = [
        {cells[at] for cells in sample if at < len(cells) and isinstance(cells[at], str)}
        for at in range(len(table.names))
    ]
    sizes = list(map(_prose_size, columns))
    if found is not None and not (any(sizes) and _holds_numbers(columns[found])):
        return found
    *others, most = sorted(sizes)
    if others and (not most or most < _CLEAR_LEAD * others[-1]):
        raise ask_for(table, [column], "has no one column that is clearly the text")
    return sizes.index(most)


def ask_for(table: Table, columns: Sequence[Column], problem: str) -> ValueError:
    """An error that lists the columns, and says how to choose."""
    options = " and ".join(column.option for column in columns)
    if table.has_header:
        advice = f"Give {options} one of its columns: {table.names!r:.500}"
    else:
        first = next(table.filled_rows(), (0, []))[1]
        advice = (
            f"It starts with {first!r:.300}. Give {options} a name from that row or, if it is no "
            "header, a column's number from 1."
        )
    return ValueError(f"{table.name} {problem}. {advice}")


def _holds_numbers(cells: set[str]) -> bool:
    return all(NUMBER.fullmatch(cell) for cell in cells if cell)


def _prose_size(distinct_cells: set[str]) -> int:
    """Labels repeat, numbers and dates have no words, and a lone word may be a name or a code."""
    counts = (len(_PROSE_WORD.findall(cell)) for cell in distinct_cells)
    return sum(10 * count - 9 for count in counts if count)
