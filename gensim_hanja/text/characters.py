"""What each character is to the rule for prose, which `tokens.pyx` applies."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

SEPARATOR, WORD, EMOJI, INVISIBLE = range(4)

# The soft hyphen, joiners, direction marks and variation selectors.
_INVISIBLE = "\u00ad\u034f\u200c\u200e\u200f\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef"
_PATTERNS = {
    # A keycap, a middle dot and a blank are marks or letters only in name.
    WORD: r"[[\p{L}\p{N}\p{M}]--[\u20e3\u318d\u3164]]+",
    # The pictographs below U+2600 serve as arrows and bullets.
    EMOJI: r"[\p{Emoji_Presentation}[\p{Emoji}&&[\u2600-\U0001faff]]\u2661]+",
    INVISIBLE: f"[{_INVISIBLE}\u200d]+",
}
# A joiner is kept where an emoji follows it, or may follow in the next block.
_NO_EMOJI_JOINER = "(?<!\u200d(?=[\u2190-\u2bff\U0001f000-\U0001faff]|\\Z))"
_REMOVABLE = re.compile(f"[{_INVISIBLE}\u200d]{_NO_EMOJI_JOINER}")
_PLAIN_BRACKETS = str.maketrans("（）", "()", " ")


@cache
def classes() -> NDArray[np.uint8]:
    """The class of each code point below 0x20000."""
    import regex

    table = np.full(0x20000, SEPARATOR, np.uint8)
    everything = np.arange(len(table), dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    for kind, pattern in _PATTERNS.items():
        for run in regex.finditer(pattern, everything, regex.VERSION1):
            table[run.start() : run.end()] = kind
    return table


def without_invisible(text: str) -> str:
    return _REMOVABLE.sub("", text)


def with_plain_glosses(token: str) -> str:
    """철학 （哲學） becomes 철학(哲學), and so does 철학(哲學, which a note's comma ended."""
    token = token.translate(_PLAIN_BRACKETS)
    return f"{token[:-1]})" if token[-1] in ",;:，；：" else token
