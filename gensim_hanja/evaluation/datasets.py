"""Read scored pairs and analogy questions, as they are published or as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from gensim_hanja._core.files import FilePath
from gensim_hanja.subwords.features import nfc
from gensim_hanja.text.reading import read_lines

Question = tuple[str, str, str, str]

_DELIMITERS = "\t;,| "
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_SCORE_NAME = re.compile("score|sim|mean|rating|human|gold|label|점수|유사도", re.IGNORECASE)
_TEXT_NAME = re.compile(r"(w|word|sent(ence)?|text|단어|문장)[ _]?([12])", re.IGNORECASE)


class ScoredPair(NamedTuple):
    first: str
    second: str
    score: float


def read_pairs(path: FilePath, encoding: str = "utf-8") -> list[ScoredPair]:
    """Two words or sentences and a score on each row, under a header or none.

    With more than three columns, the header must name them, as in word1, word2 and score.
    """
    lines = [
        (number, nfc(line))
        for number, line in enumerate(read_lines(path, encoding), 1)
        if line.strip(_DELIMITERS + '"\u00a0\u3000\x1a') and not line.startswith("#")
    ]
    rows = max((list(_split(lines, mark)) for mark in _DELIMITERS), key=_rows_with_scores)
    example = next((cells for _, cells in rows if _has_score(cells)), None)
    if example is None:
        raise ValueError(f"{path}: no row has two texts and a score")
    # Above the pairs there may be a title, then a header; any other row must be a pair.
    first = next(at for at, (_, cells) in enumerate(rows) if _has_score(cells) or _is_header(cells))
    first = next((at for at in range(first) if len(rows[at][1]) == len(example)), first)
    header = rows[first][1] if _is_header(rows[first][1]) else []
    columns, width = _columns(header, example, path), len(header or example)
    pairs = []
    for number, cells in rows[first:]:
        if cells == header:  # Files that were joined repeat it, too.
            continue
        one, other, score = (cells[at] if at < len(cells) else "" for at in columns)
        if not (one and other and _NUMBER.fullmatch(score)) or len(cells) > width:
            raise ValueError(f"{path}, line {number}: expected two texts and a score, not {cells}")
        pairs.append(ScoredPair(one, other, float(score.replace(",", "."))))
        if not math.isfinite(pairs[-1].score):
            raise ValueError(f"{path}, line {number}: the score {score} is not finite")
    return pairs


def read_analogies(path: FilePath, encoding: str = "utf-8") -> dict[str, list[Question]]:
    """Lines of four words, a : b = c : d, in sections that begin with ": name"."""
    sections: dict[str, list[Question]] = {}
    name = "all"
    for number, line in enumerate(read_lines(path, encoding), 1):
        words = re.findall(r'[^\s,;"\ufeff\x1a]+', nfc(line))
        if words and words[0].startswith(":"):
            name = " ".join(words).removeprefix(":").strip()
        elif len(words) == 4 and not line.startswith("#"):
            sections.setdefault(name, []).append((words[0], words[1], words[2], words[3]))
        elif words and not line.startswith("#"):
            raise ValueError(
                f"{path}, line {number}: expected four words or ': section', not {line!r:.80}"
            )
    if not sections:
        raise ValueError(f"{path} has no analogy questions")
    return sections


def _split(lines: list[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        # KorSTS has bare quotation marks, so quoting counts only where it is exactly CSV's.
        cells = line.split() if delimiter == " " else line.split(delimiter)
        if '"' in line and re.fullmatch(_quoted_row(delimiter), line):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def _quoted_row(delimiter: str) -> str:
    mark = re.escape(delimiter)
    cell = (
        f'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
        if delimiter == " "
        else f'(?: *"(?:[^"]|"")*" *|[^"{mark}]*)'
    )
    return f"{cell}(?:{mark}{cell})*"


def _has_score(cells: list[str]) -> bool:
    return len(cells) > 2 and any(_NUMBER.fullmatch(cell) for cell in cells)


def _is_header(cells: list[str]) -> bool:
    is_named = any(_SCORE_NAME.search(cell) or _TEXT_NAME.fullmatch(cell) for cell in cells)
    return len(cells) > 2 and is_named and not _has_score(cells)


def _rows_with_scores(rows: list[tuple[int, list[str]]]) -> int:
    """How many rows have a score and the usual number of cells."""
    widths = [len(cells) for _, cells in rows if _has_score(cells)]
    return max(map(widths.count, set(widths)), default=0)


def _columns(header: list[str], example: list[str], path: FilePath) -> tuple[int, int, int]:
    texts = {
        match[3]: at for at, name in enumerate(header) if (match := _TEXT_NAME.fullmatch(name))
    }
    scores = [at for at, name in enumerate(header) if _SCORE_NAME.search(name)]
    if len(texts) == 2 and len(scores) == 1:
        return texts["1"], texts["2"], scores[0]
    used = [at for at, cell in enumerate(example) if cell]
    if len(used) != 3:
        raise ValueError(
            f"{path} has {len(used)} columns. Keep two texts and a score, or name them in a "
            "header, as in word1, word2, score."
        )
    score = [at for at in used if _NUMBER.fullmatch(example[at])][-1]
    first, second = (at for at in used if at != score)
    return first, second, score
