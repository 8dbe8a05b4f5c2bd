"""Read scored pairs and analogy questions, as they are published or as spreadsheets save them."""

import math
import re
import unicodedata
from itertools import dropwhile
from typing import NamedTuple

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.layout import NUMBER
from gensim_hanja.text.reading import read_lines
from gensim_hanja.text.records import Row
from gensim_hanja.text.tables import DELIMITERS, Table

Question = tuple[str, str, str, str]

_SCORE_NAME = re.compile("score|sim|mean|rating|human|gold|label|점수|유사도", re.IGNORECASE)
_TEXT_NAME = re.compile(r"(w|word|sent(ence)?|text|단어|문장)[ _]?([12])", re.IGNORECASE)
_HEADER_NAMES = ("word1", "word 1", "sentence1", "단어1", "문장1", "word2", "word 2", "sentence2")


class ScoredPair(NamedTuple):
    first: str
    second: str
    score: float


def read_pairs(path: FilePath, encoding: str = "utf-8") -> list[ScoredPair]:
    """Two words or sentences and a score on each row, under a header or none.

    With more than three columns, the header must name them, as in word1, word2 and score.
    """
    table = Table(
        path, encoding, known_names=_HEADER_NAMES, has_columns=True, delimiters=DELIMITERS + " "
    )
    rows = list(dropwhile(lambda row: not table.has_header and _is_title(row), table.filled_rows()))
    rows = [row for row in rows if _has_score(row) or not str(row.cells[0]).startswith("#")]
    example = next(filter(_has_score, rows), None)
    if example is None:
        raise ValueError(f"{table.name}: no row has two texts and a score")
    columns, pairs = _columns(table, example), []
    for row in rows:
        first, second, score = (table.text(row, at) for at in columns)
        value = float(score.replace(",", ".")) if NUMBER.fullmatch(score) else math.nan
        if not (first and second and math.isfinite(value)):
            raise table.error(row.line, f"expected two texts and a score, not {row.cells!r:.200}")
        pairs.append(ScoredPair(first, second, value))
    return pairs


def read_analogies(path: FilePath, encoding: str = "utf-8") -> dict[str, list[Question]]:
    """Lines of four words, a : b = c : d, in sections that begin with ": name"."""
    sections: dict[str, list[Question]] = {}
    name = "all"
    for number, line in enumerate(read_lines(path, encoding), 1):
        words = re.findall(r'[^\s,;"\ufeff\x1a]+', unicodedata.normalize("NFC", line))
        if words and words[0].startswith(":"):
            name = " ".join(words).removeprefix(":").strip()
        elif len(words) == 4 and words[0] != "#":
            sections.setdefault(name, []).append((words[0], words[1], words[2], words[3]))
        elif words and not line.startswith("#"):
            raise ValueError(
                f"{path}, line {number}: expected four words or ': section', not {line!r:.80}"
            )
    if not sections:
        raise ValueError(f"{path} has no analogy questions")
    return sections


def _is_title(row: Row) -> bool:
    return len(row.cells) < 3 or not any(row.cells[1:]) or str(row.cells[0]).startswith("# ")


def _has_score(row: Row) -> bool:
    return len(row.cells) > 2 and any(NUMBER.fullmatch(str(cell)) for cell in row.cells)


def _columns(table: Table, example: Row) -> tuple[int, int, int]:
    names = list(enumerate(table.names))
    texts = {match[3]: at for at, name in names if (match := _TEXT_NAME.fullmatch(name))}
    scores = [at for at, name in names if _SCORE_NAME.search(name)]
    if len(texts) == 2 and len(scores) == 1:
        return texts["1"], texts["2"], scores[0]
    # pandas writes its index as a column without a name.
    used = [at for at, cell in enumerate(example.cells) if cell != "" and table.names[at]]
    if len(used) != 3:
        raise ValueError(
            f"{table.name} has {len(used)} columns. Keep two texts and a score, or name them in "
            "a header, as in word1, word2, score."
        )
    score = [at for at in used if NUMBER.fullmatch(str(example.cells[at]))][-1]
    first, second = (at for at in used if at != score)
    return first, second, score
