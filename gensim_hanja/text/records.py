"""Parse lines into records with the standard library's `csv` and `json`."""

import importlib.util
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


def _own_csv_module() -> Any:
    """The limit on a cell's length belongs to the module, so raise it in a private copy."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(2**31 - 1)
    return module


_csv = _own_csv_module()


class Row(NamedTuple):
    line: int
    cells: list[Any]


class RecordError(ValueError):
    """Its arguments are the line's number and the problem."""


def quoted_rows(
    lines: Iterable[str], delimiter: str, first: int = 1, *, strict: bool = True
) -> Iterator[Row]:
    """CSV, in which a quoted cell may hold delimiters and line ends."""
    ended = (f"{line}\n" for line in lines)
    reader = _csv.reader(ended, delimiter=delimiter, strict=strict, skipinitialspace=True)
    start = first
    try:
        for cells in reader:
            yield Row(start, [_tidy(cell) for cell in cells])
            start = first + reader.line_num
    except _csv.Error as error:
        problem = f"a quotation mark is not closed, or not doubled inside a cell ({error})"
        raise RecordError(start, problem) from None


def tabbed_rows(lines: Iterable[str], first: int = 1) -> Iterator[Row]:
    """TSV with one row a line, in which a stray quotation mark is text."""
    for number, line in enumerate(lines, first):
        yield Row(number, [_unquoted(_tidy(cell)) for cell in line.split("\t")])


def json_objects(lines: Iterable[str], *, one_a_line: bool) -> Iterator[tuple[int, dict[str, Any]]]:
    """JSON Lines, or else an array of objects, or objects spread over several lines."""
    decoder = json.JSONDecoder(strict=False)
    for line, text in enumerate(lines if one_a_line else ["\n".join(lines)], 1):
        end = counted = 0
        while (start := _BETWEEN_OBJECTS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            line, counted = line + text.count("\n", counted, start), start
            try:
                value, end = decoder.raw_decode(text, start)
            except (ValueError, RecursionError) as error:
                raise RecordError(line, f"not valid JSON ({error})") from None
            if not isinstance(value, dict):
                raise RecordError(line, f"expected a JSON object, not {value!r:.50}")
            yield line, {_tidy(key): _tidy(cell) for key, cell in value.items()}


def _tidy(cell: Any) -> Any:
    return unicodedata.normalize("NFC", cell.strip()) if isinstance(cell, str) else cell


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"').strip() if _QUOTED_CELL.fullmatch(cell) else cell
