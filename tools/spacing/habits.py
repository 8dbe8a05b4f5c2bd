"""Compare a text's spacing with that of another, gap by gap."""

import re

import numpy as np

from gensim_hanja.segment.vocabulary import code_points

_CONTEXT_BITS = 24
_RUN_ON = re.compile("[가-힣]{8}")
_INFINITIVE_ENDS = "".join(
    chr(0xAC00 + 28 * (21 * initial + vowel))
    for initial in range(19)
    for vowel in (0, 1, 4, 6, 9, 10, 14)  # ㅏ ㅐ ㅓ ㅕ ㅘ ㅙ ㅝ
)
_BEFORE_AUXILIARY = re.compile(
    f"(?<=[{_INFINITIVE_ENDS}])(?<![서다까]) "
    "(?=[주줘줄준줬줍줌보봐볼본봤봅놓놔둬]|버[리려렸린릴]|드[리려렸린릴립])"
)


class Habits:
    """How often some lines have a space between each three characters."""

    def __init__(self, lines: list[str]) -> None:
        contexts, spaced = _gaps(code_points("\n".join(lines)))
        size = 1 << _CONTEXT_BITS
        self._seen = [np.bincount(context, minlength=size) for context in contexts]
        self._spaced = [np.bincount(context[spaced], minlength=size) for context in contexts]

    def well_spaced(self, lines: list[str]) -> list[str]:
        """The lines that omit no usual space, and have none where these habits never do."""
        codes = code_points("\n".join(lines))
        is_spaced, seen, spaced = self._look_up(codes)
        line_of = np.cumsum(codes == ord("\n"))[codes != ord(" ")]
        is_odd = np.where(is_spaced, 200 * (spaced + 0.2) < seen, spaced > 0.8 * (seen + 0.5))
        careless = set(line_of[is_odd].tolist())
        return [x for at, x in enumerate(lines) if at not in careless and not _RUN_ON.search(x)]

    def with_auxiliaries_joined(self, lines: list[str]) -> list[str]:
        """Both 도와 줘 and 도와줘 are standard: join what these habits mostly join."""
        text = "\n".join(lines)
        codes = code_points(text)
        _, seen, spaced = self._look_up(codes)
        is_joined = np.zeros(len(codes), bool)
        is_joined[codes != ord(" ")] = 2 * spaced + 1 < seen
        return _BEFORE_AUXILIARY.sub(lambda m: "" if is_joined[m.end()] else " ", text).split("\n")

    def _look_up(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        contexts, is_spaced = _gaps(codes)
        seen, spaced = (
            counts[0][contexts[0]] + counts[1][contexts[1]] for counts in (self._seen, self._spaced)
        )
        return is_spaced, seen, spaced


def _gaps(codes: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """For the gap before each character: its two hashed contexts, and whether it is spaced."""
    is_space = codes == ord(" ")
    spaced, codes = np.roll(is_space, 1)[~is_space], codes[~is_space]
    contexts = []
    for shifts in ((2, 1, 0), (1, 0, -1)):
        key = np.zeros_like(codes)
        for shift in shifts:
            key = (key ^ np.roll(codes, shift)) * np.uint32(0x9E3779B1)
        contexts.append(key >> (32 - _CONTEXT_BITS))
    return contexts, spaced
