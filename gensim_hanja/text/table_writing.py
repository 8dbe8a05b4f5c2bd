"""Write results as CSV, TSV or JSON Lines."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any, TextIO

from gensim_hanja.text.layout import NUMBER

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def write_table(
    stream: TextIO, kind: str, names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """`kind` is csv, tsv or jsonl. A spreadsheet shows the first two as text, never as formulas."""
    names = _distinct(names)
    if kind == "jsonl":
        for row in rows:
            record = dict(zip(names, row, strict=True))
            stream.write(json.dumps(record, ensure_ascii=False, default=str) + "\n")
        return
    if kind == "csv":
        stream.write("\ufeff")  # Without it, Excel reads Korean in the system's code page.
    # With every text quoted, no choice of delimiter in a spreadsheet starts a cell inside one.
    writer = csv.writer(
        stream,
        delimiter="," if kind == "csv" else "\t",
        lineterminator="\n",
        quoting=csv.QUOTE_NONNUMERIC,
    )
    writer.writerow(map(_inert, names))
    writer.writerows([_inert(cell) for cell in row] for row in rows)


def _distinct(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number, so that a result never hides a column of the input."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name}_{number}" for number in count(2))
        taken[next(free for free in chain([name], numbered) if free not in taken)] = None
    return list(taken)


def _inert(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell
