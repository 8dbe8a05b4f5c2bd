"""Read the tasks' examples from CSV, TSV and JSON Lines files."""

import re
from collections import Counter
from typing import Any

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.tables import Column, Row, Table

# Of the names that a file has, the first here is read.
_BODY = ("body", "text", "document", "article", "content", "본문", "기사", "내용")
_TITLE = ("title", "headline", "제목", "헤드라인")
_TEXT = (
    *("text", "document", "review", "sentence", "comment", "content", "body"),
    *("텍스트", "리뷰", "문장", "댓글", "후기", "내용", "본문", *_TITLE),
)
_LABEL = (
    *("label", "sentiment", "class", "category", "target", "topic", "rating"),
    *("라벨", "레이블", "감성", "감정", "분류", "평점"),
)
_NUMBER = re.compile(r"-?(0|[^\D0]\d{0,8})(\.\d+)?([eE][-+]?\d\d?)?")  # 007 is a code.
_NO_VALUE = re.compile(r"|nan|null|#?n/a|#(div/0|value|ref|num|null)!|#name\?", re.IGNORECASE)
_LONGEST_NAME = 30  # A longer cell is no column's name.


def read_labelled(
    path: FilePath,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[str], list[Any]]:
    """Texts and their labels, which are integers if all are written as such."""
    table = Table(path, encoding)
    columns = [
        Column("--text-column", _TEXT, text_column),
        Column("--label-column", _LABEL, label_column),
    ]
    rows = _at_least_one(table, table.read(columns, _text_and_label))
    for line, (_, label) in rows:
        if label is None or _NO_VALUE.fullmatch(str(label)):
            raise table.error(line, f"the label is missing ({label!r})")
        if isinstance(label, list | dict):
            raise table.error(line, f"expected a single label, not {label!r:.50}")
    labels = [row.cells[1] for row in rows]
    is_alone = labels.count(labels[0]) == 1 and len(labels) > 5 * len(set(labels))
    if is_alone and columns[1].position is not None:
        raise table.error(rows[0].line, "this looks like a header; choose the columns by name")
    _refuse_stray_label(table, rows)
    if all(_NUMBER.fullmatch(str(label)) and float(label).is_integer() for label in labels):
        labels = [int(float(label)) for label in labels]
    return _strings(table, rows, 0), labels


def read_titled(
    path: FilePath,
    body_column: str | None = None,
    title_column: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[str], list[str]]:
    """Bodies and their titles."""
    table = Table(path, encoding)
    columns = [
        Column("--body-column", _BODY, body_column),
        Column("--title-column", _TITLE, title_column),
    ]
    rows = _at_least_one(table, table.read(columns, _body_and_title))
    return _strings(table, rows, 0), _strings(table, rows, 1)


def read_texts(path: FilePath, column: str | None = None, encoding: str = "utf-8") -> list[str]:
    """A table's texts, or the lines of a plain text file."""
    return _one_column(Table(path, encoding), Column("--text-column", _TEXT, column))


def read_bodies(path: FilePath, column: str | None = None, encoding: str = "utf-8") -> list[str]:
    """A table's bodies, or the lines of a plain text file."""
    return _one_column(Table(path, encoding), Column("--body-column", _BODY, column))


def _one_column(table: Table, column: Column) -> list[str]:
    if table.is_plain_text(column):
        return table.lines
    return _strings(table, table.read([column]), 0)


def _at_least_one(table: Table, rows: list[Row]) -> list[Row]:
    if not rows:
        raise ValueError(f"{table.name} has no examples")
    return rows


def _refuse_stray_label(table: Table, rows: list[Row]) -> None:
    """A slip among numbers, or a row of units under the header, would become a class."""
    labels = Counter(str(row.cells[1]) for row in rows)
    if len(labels) == len(rows):
        return
    words = [label for label in labels if not _NUMBER.fullmatch(label)]
    for line, (text, label) in rows:
        if labels[str(label)] == 1 and (words == [label] or (text == "" and line == rows[0].line)):
            raise table.error(line, f"the label {label!r} is unlike the rest; correct or delete it")


def _strings(table: Table, rows: list[Row], at: int) -> list[str]:
    """JSON writers turn an empty text into null or NaN, and the text 10 into a number."""
    for line, cells in rows:
        if isinstance(cells[at], list | dict):
            raise table.error(line, f"expected a string, not {cells[at]!r:.50}")
    values = (row.cells[at] for row in rows)
    return ["" if value is None or value != value else str(value) for value in values]


def _two_columns(rows: list[Row]) -> list[tuple[str, ...]]:
    if any(len(row.cells) < 2 or any(row.cells[2:]) for row in rows):
        return []
    return list(zip(*(row.cells[:2] for row in rows), strict=True))


def _text_and_label(rows: list[Row]) -> tuple[int, int] | None:
    """Labels repeat, and a header's name would not."""
    if columns := _two_columns(rows):
        label = int(len(set(columns[1])) < len(set(columns[0])))
        is_clear = 2 * len(set(columns[label])) <= len(set(columns[1 - label]))
        if is_clear and columns[label].count(columns[label][0]) > 1:
            return 1 - label, label
    return None


def _body_and_title(rows: list[Row]) -> tuple[int, int] | None:
    if columns := _two_columns(rows):
        sizes = [sum(map(len, column)) for column in columns]
        body = int(sizes[1] > sizes[0])
        if sizes[body] >= 2 * sizes[1 - body] and len(columns[body][0]) > _LONGEST_NAME:
            return body, 1 - body
    return None
