"""The settings that measure best for Korean, and the paper's presets (docs/results.md)."""

from typing import Any, NamedTuple

from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.subwords.features import Extractor
from gensim_hanja.subwords.ngrams import HASH_SPACE

CHAR_LENGTHS, JAMO_LENGTHS, HANJA_LENGTHS = (1, 6), (3, 5), (1, 4)
LEVEL_WEIGHTS = (1.0, 0.3, 1.5)
SAMPLE, _LEAST_SAMPLE = 1e-4, 3e-5
OUTPUT_BLEND = 0.6
POOLING = 0.85  # The share of the way that a form is pulled towards its family.
WHITENING = 0.15  # Each direction is scaled by its variance to the minus this.
WIDEST_POSITIONAL_WINDOW = 50


class Mode(NamedTuple):
    alpha: float
    negative: int
    shrink_windows: bool
    positional: bool


def for_mode(sg: int, hs: int, cbow_mean: int, window: int) -> Mode:
    """CBOW spreads one step over its window, so it bears a higher rate and more negatives."""
    # A word takes a step for each of its neighbours before its rows see any of them.
    caution = (5 / max(window, 5)) ** 0.5
    if sg:
        return Mode((0.025 if hs else 0.05) * caution, 5, True, False)
    if hs or not cbow_mean:
        return Mode((0.05 if cbow_mean else 0.025) * caution, 5, True, False)
    return Mode(0.1 * caution, 11, False, True)


def sample_for(corpus_words: int) -> float:
    """Spare words with counts under about 300, or a small corpus has too little left."""
    return min(max(300 / max(corpus_words, 1), _LEAST_SAMPLE), 0.5)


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
