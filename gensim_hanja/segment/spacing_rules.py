"""Where a space must stay, and where none may go, whatever the model thinks."""

import re
from collections.abc import Iterable, Iterator

_HANGUL = "가-힣ㄱ-ㆎ\u1100-\u11ff"
# A letter or digit of a script that is written with spaces between its words.
_LETTER = r"[^\W\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"
# Hangul counts as part of an address only where a path segment or a value can begin.
_URL = rf"(?i:https?://|ftp://|www\.)(?:[!#-&*-;=?-Z_a-z~]|(?<=[/=#_+-])[{_HANGUL}]+)+"
_WORD = rf"{_LETTER}+(?:(?:[-.'’&@/+:]|(?<=\d),(?=\d)){_LETTER}+)*[%+#]*"
_WHOLE = re.compile(f"{_URL}|{_WORD}")
_SPACES = " \u00a0\u2000-\u200a\u202f\u205f\u3000"
_REMOVABLE_SPACES = re.compile(
    rf"({_URL}[{_SPACES}]*)|(?<=[{_HANGUL}])[{_SPACES}]+(?=\S)|(?<=\S)[{_SPACES}]+(?=[{_HANGUL}])"
)

has_hangul = re.compile(f"[{_HANGUL}]").search


def remove_spaces(line: str) -> str:
    """Remove the spaces beside Hangul. Those in "New York" or after a URL cannot be guessed."""
    return _REMOVABLE_SPACES.sub(lambda match: match[1] or "", line)


def whole_spans(chunks: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where the numbers, Latin words and addresses lie in the concatenation of `chunks`."""
    offset = 0
    for chunk in chunks:
        for match in _WHOLE.finditer(chunk):
            yield offset + match.start(), offset + match.end()
        offset += len(chunk)
