"""Score a Hanja tagger on labelled sentences."""

import json
import unicodedata
import zlib
from collections.abc import Callable, Iterable
from typing import NamedTuple

from gensim_hanja._core.files import FilePath
from gensim_hanja.hanja.notation import Span
from gensim_hanja.text.reading import read_lines

Tag = Callable[[str], Iterable[Span]]


class Labelled(NamedTuple):
    """A text and its Hanja. Where there is a `target`, only that stretch is labelled."""

    text: str
    spans: tuple[Span, ...]
    target: tuple[int, int] | None = None
    ambiguous: bool = False
    kind: str = ""


class CharacterScores(NamedTuple):
    precision: float
    recall: float
    f1: float


def read_labelled(path: FilePath) -> list[Labelled]:
    """Read JSON lines with the fields of `Labelled`; a span is ``[start, end, hanja]``."""
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            spans = tuple(Span(*span) for span in row["spans"])
            target = (row["target"][0], row["target"][1]) if "target" in row else None
            ambiguous, kind = row.get("ambiguous", False), row.get("kind", "")
            rows.append(Labelled(row["text"], spans, target, ambiguous, kind))
        except (ValueError, LookupError, TypeError) as error:
            raise ValueError(
                f'{path}, line {number}: expected JSON such as {{"text": "학교에", '
                f'"spans": [[0, 2, "學校"]]}} ({error!r})'
            ) from error
    return rows


def fold(text: str) -> int:
    """Which fifth of the data a text is in. Fold 0 is the test set and is never trained on."""
    return zlib.crc32(text.encode()) % 5


def homograph_test(rows: Iterable[Labelled], in_fold: int = 0) -> list[Labelled]:
    """The whole sentences of one fold whose target word is a homograph."""
    return [r for r in rows if r.ambiguous and r.kind == "sentences" and fold(r.text) == in_fold]


def is_right(tag: Tag, row: Labelled) -> bool:
    """Whether the labelled characters get exactly their Hanja, which may be none."""
    return _characters(tag(row.text), row) == _characters(row.spans, row)


def accuracy(tag: Tag, rows: list[Labelled]) -> float:
    """The share of rows that `tag` gets wholly right."""
    if not rows:
        raise ValueError("there are no labelled rows to score")
    return sum(is_right(tag, row) for row in rows) / len(rows)


def character_scores(tag: Tag, rows: Iterable[Labelled]) -> CharacterScores:
    """Precision, recall and F1 over Hanja characters at their positions."""
    right = found = expected = 0
    for row in rows:
        ours, theirs = _characters(tag(row.text), row), _characters(row.spans, row)
        right += len(ours & theirs)
        found += len(ours)
        expected += len(theirs)
    if not right:
        return CharacterScores(0.0, 0.0, 0.0)
    return CharacterScores(right / found, right / expected, 2 * right / (found + expected))


def _characters(spans: Iterable[Span], row: Labelled) -> set[tuple[int, str]]:
    start, end = row.target or (0, len(row.text))
    return {
        (position, character)
        for span in spans
        for position, character in enumerate(unicodedata.normalize("NFC", span.hanja), span.start)
        if start <= position < end
    }
