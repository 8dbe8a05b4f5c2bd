"""Let a model read normalised text while the caller's own characters are kept."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex

# Any other character might combine with its neighbour, or change under NFC.
_UNUSUAL = re.compile(
    "[^ -\u02ff\u2010-\u205f\u2190-\u2bff\u3000-\u3029ぁ-ゖァ-ヿㄱ-ㆎ\u4e00-\u9fff가-힣！-ﾝ]"
)
_GRAPHEME = regex.compile(r"\X")


def graphemes(line: str) -> tuple[Sequence[str], str]:
    """The characters as a reader counts them, and a string with one NFC code point for each."""
    if not _UNUSUAL.search(line):
        return line, line
    parts = _GRAPHEME.findall(line)
    return parts, "".join([unicodedata.normalize("NFC", part)[0] for part in parts])


def cut(characters: Sequence[str], starts: list[int]) -> list[str]:
    """The words that begin at `starts`."""
    parts = [characters[start:stop] for start, stop in pairwise([*starts, len(characters)])]
    return [part if isinstance(part, str) else "".join(part) for part in parts]
