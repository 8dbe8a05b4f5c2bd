"""Write results as CSV, TSV or JSON Lines."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def write_table(
    stream: TextIO, kind: str, names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """`kind` is csv, tsv or jsonl. A spreadsheet shows the first two as text, never as formulas."""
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
    writer.writerow(names)
    writer.writerows([_inert(cell) for cell in row] for row in rows)


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
