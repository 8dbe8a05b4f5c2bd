"""The settings that measure best for Korean, and the paper's presets (docs/results.md)."""

from typing import Any

from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.subwords.features import Extractor
from gensim_hanja.subwords.ngrams import HASH_SPACE

CHAR_LENGTHS, JAMO_LENGTHS, HANJA_LENGTHS = (1, 6), (3, 5), (1, 4)
LEVEL_WEIGHTS = (1.0, 1.0, 1.0)
SKIP_GRAM = 0
SAMPLE = 1e-4
OUTPUT_BLEND = 0.5


def alpha_and_negative(sg: int, hs: int, cbow_mean: int) -> tuple[float, int]:
    """CBOW spreads one step over its window, so it bears a higher rate and more negatives."""
    if hs or not (sg or cbow_mean):
        return 0.025 if sg or not cbow_mean else 0.05, 5
    return (0.05, 5) if sg else (0.15, 11)


_PAPER = {
    "sg": 1, "vector_size": 300, "negative": 5, "ns_exponent": 0.75, "bucket": 20_000_000,
    "sample": 1e-4, "alpha": 0.05, "min_count": 10, "min_n": 1, "max_n": 6,
    "min_jn": 3, "max_jn": 0, "min_hn": 1, "max_hn": 0,
    "level_weights": (1.0, 1.0, 1.0), "postprocess": False,
}  # fmt: skip
PRESETS: dict[str, dict[str, Any]] = {
    "sg": _PAPER | {"max_n": 0},
    "c": _PAPER,
    "cj": _PAPER | {"max_jn": 5},
    "cjh3": _PAPER | {"max_jn": 5, "max_hn": 3},
    "cjh4": _PAPER | {"max_jn": 5, "max_hn": 4},
    "cjhr": _PAPER | {"max_jn": 5, "max_hn": 4},
}
NEED_CHINESE = ("cjh3", "cjh4")

Lengths = tuple[int | None, int | None]


def make_extractor(
    char: Lengths, jamo: Lengths, hanja: Lengths, bucket: int | None, reader: WordReader | None
) -> Extractor:
    """Fill in the settings that are None."""
    characters = _filled(char, CHAR_LENGTHS)
    if characters[1] < max(characters[0], 1):  # As in gensim, this alone means no subwords.
        jamo, hanja = (jamo[0], jamo[1] or 0), (hanja[0], hanja[1] or 0)
    return Extractor(
        characters,
        _filled(jamo, JAMO_LENGTHS),
        _filled(hanja, HANJA_LENGTHS),
        HASH_SPACE if bucket is None else bucket,
        reader,
    )


def _filled(given: Lengths, default: tuple[int, int]) -> tuple[int, int]:
    low, high = given
    if low is None:
        low = min(default[0], high) if high and high > 0 else default[0]
    return low, max(default[1], low) if high is None else high
