"""Read the tasks' examples from CSV, TSV and JSON Lines files."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.columns import (
    TEXT_NAMES,
    TITLE_NAMES,
    Column,
    ask_for,
    open_table,
    read_text_table,
    text_column,
)
from gensim_hanja.text.layout import MISSING
from gensim_hanja.text.records import Row
from gensim_hanja.text.tables import Table

# Of the names that a file has, the first here is read.
BODY_NAMES = ("body", "text", "document", "article", "content", "본문", "기사", "내용")
_LABEL_NAMES = (
    *("label", "sentiment", "class", "category", "target", "topic", "rating"),
    *("라벨", "레이블", "감성", "감정", "분류", "평점"),
)
_NUMBER = re.compile(r"[-+]?(0|[^\D0]\d{0,8})(\.\d+)?([eE][-+]?\d\d?)?")  # 007 is a code.
_TOTAL = re.compile(r"(grand |sub)?total|sum|[합총소] ?계|총합|계", re.IGNORECASE)
_FIGURES = re.compile(r"[-\d.,% ]*")
_LONGEST_NAME = 30  # A longer cell is no column's name.

#: Which of two unnamed columns is the input, if their cells leave no doubt.
_Guess = Callable[[list[tuple[str, ...]]], int | None]


def read_labelled(
    path: FilePath,
    text_column: str | None = None,
    label_column: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[str], list[Any]]:
    """Texts and their labels, which are integers if all are whole numbers."""
    text = Column("--text-column", TEXT_NAMES, text_column)
    label = Column("--label-column", _LABEL_NAMES, label_column)
    table, rows = _read_examples(path, text, label, encoding, _text_beside_labels)
    for line, (_, value) in rows:
        if MISSING.fullmatch(str(value)):
            raise table.error(line, f"the label is missing ({value!r}); fill it in or drop the row")
        if isinstance(value, list | dict):
            raise table.error(line, f"expected a single label, not {value!r:.50}")
    labels = _merge_equal_numbers([row.cells[1] for row in rows])
    is_alone = labels.count(labels[0]) == 1 and len(labels) > 5 * len(set(labels))
    if is_alone and label_column and not table.has_header:
        raise table.error(rows[0].line, "this looks like a header; choose the columns by name")
    _refuse_stray_label(table, rows)
    return [row.cells[0] for row in rows], labels


def read_titled(
    path: FilePath,
    body_column: str | None = None,
    title_column: str | None = None,
    encoding: str = "utf-8",
) -> tuple[list[str], list[str]]:
    """Bodies and their titles."""
    body = Column("--body-column", BODY_NAMES, body_column)
    title = Column("--title-column", TITLE_NAMES, title_column)
    table, rows = _read_examples(path, body, title, encoding, _body_beside_titles)
    return [row.cells[0] for row in rows], [table.text(row, 1) for row in rows]


def read_texts(path: FilePath, column: str | None = None, encoding: str = "utf-8") -> list[str]:
    """One text for each row of a table, or for each line of plain text."""
    return read_text_table(path, column, encoding, option="--text-column").texts


def read_bodies(path: FilePath, column: str | None = None, encoding: str = "utf-8") -> list[str]:
    """One body for each row of a table, or for each line of plain text."""
    return read_text_table(path, column, encoding, option="--body-column", usual=BODY_NAMES).texts


def _read_examples(
    path: FilePath, given: Column, wanted: Column, encoding: str, guess: _Guess
) -> tuple[Table, list[Row]]:
    """Rows of two cells: a text, and what is to be learnt for it."""
    table = open_table(path, [given, wanted], encoding)
    rows = list(table.filled_rows())
    if not rows:
        raise ValueError(f"{table.name} has no examples")
    first, *rest = (str(cell) for cell in rows[-1].cells if cell not in ("", None))
    if _TOTAL.fullmatch(first.rstrip(":")) and all(map(_FIGURES.fullmatch, rest)):
        raise table.error(rows[-1].line, "this looks like a row of totals; delete it")
    if (answers := wanted.find(table)) is not None:
        texts = text_column(table, given)
    elif not table.has_header and (guessed := _guessed(rows, guess)) is not None:
        texts, answers = guessed, 1 - guessed
    else:
        raise ask_for(table, [given, wanted], f"has no column {wanted.usual[0]!r}")
    if texts == answers:
        raise ask_for(table, [given, wanted], f"would give column {texts + 1} for both")
    return table, [Row(r.line, [table.text(r, texts), table.cell(r, answers)]) for r in rows]


def _merge_equal_numbers(labels: list[Any]) -> list[Any]:
    """5 and 5.0 are one label: an integer if all are whole numbers, or else as first spelt."""
    values = {label: float(label) for label in set(map(str, labels)) if _NUMBER.fullmatch(label)}
    if all(values.get(str(label), 0.5).is_integer() for label in labels):
        return [int(values[str(label)]) for label in labels]
    spellings: dict[float | str, Any] = {}
    return [spellings.setdefault(values.get(str(label), str(label)), label) for label in labels]


def _refuse_stray_label(table: Table, rows: list[Row]) -> None:
    """A slip among numbers, or a row of units under the header, would become a class."""
    labels = Counter(str(row.cells[1]) for row in rows)
    if len(labels) == len(rows):
        return
    words = [label for label in labels if not _NUMBER.fullmatch(label)]
    for line, (text, label) in rows:
        if labels[str(label)] == 1 and (words == [label] or (text == "" and line == rows[0].line)):
            raise table.error(line, f"the label {label!r} is unlike the rest; correct or delete it")


def _guessed(rows: list[Row], guess: _Guess) -> int | None:
    if any(len(row.cells) < 2 or any(row.cells[2:]) for row in rows):
        return None
    return guess(list(zip(*(row.cells[:2] for row in rows), strict=True)))


def _text_beside_labels(columns: list[tuple[str, ...]]) -> int | None:
    """Labels repeat, and a header's name would not."""
    label = int(len(set(columns[1])) < len(set(columns[0])))
    is_clear = 2 * len(set(columns[label])) <= len(set(columns[1 - label]))
    return 1 - label if is_clear and columns[label].count(columns[label][0]) > 1 else None


def _body_beside_titles(columns: list[tuple[str, ...]]) -> int | None:
    sizes = [sum(map(len, column)) for column in columns]
    body = int(sizes[1] > sizes[0])
    is_clear = sizes[body] >= 2 * sizes[1 - body] and len(columns[body][0]) > _LONGEST_NAME
    return body if is_clear else None
