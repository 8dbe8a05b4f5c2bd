"""Read text whose syllables may be decomposed, and answer in the caller's own offsets."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

_CHARACTER = re.compile("[ᄀ-ᄒ][ᅡ-ᅵ][ᆨ-ᇂ]?|[가-힣][ᆨ-ᇂ]|.", re.DOTALL)
_VOWEL_OR_FINAL_JAMO = re.compile("[ᅡ-ᅵᆨ-ᇂ]")


def compose(text: str) -> tuple[str, Sequence[int] | None]:
    """The text with its jamo joined, and where each of its characters and its end were.

    Nothing else is normalised. The places are None if the text has no jamo to join.
    """
    if not _VOWEL_OR_FINAL_JAMO.search(text):
        return text, None
    parts = _CHARACTER.findall(text)
    letters = [unicodedata.normalize("NFC", part)[0] if len(part) > 1 else part for part in parts]
    return "".join(letters), [0, *accumulate(map(len, parts))]
