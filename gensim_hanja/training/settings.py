"""Training's settings, their defaults for Korean, and the paper's presets (docs/results.md)."""

from dataclasses import dataclass, fields
from typing import Any, Literal, NamedTuple

import numpy as np

type Sample = float | Literal["auto"] | None

MAX_WINDOW, MAX_NEGATIVE = 1_000_000, 10_000
USUAL_SAMPLE, _LEAST_SAMPLE = 1e-4, 3e-5
_WIDEST_POSITIONAL_WINDOW = 50


@dataclass(frozen=True)
class Settings:
    """What the model's attributes of these names were when a step began."""

    sg: int
    hs: int
    negative: int
    ns_exponent: float
    window: int
    shrink_windows: bool
    cbow_mean: int
    positional: bool
    alpha: float
    min_alpha: float
    sample: Sample
    min_count: int
    max_final_vocab: int | None
    sorted_vocab: int
    seed: int | None
    workers: int
    compute_loss: bool
    postprocess: bool

    @classmethod
    def of(cls, attributes: dict[str, Any]) -> "Settings":
        return cls(**{field.name: attributes[field.name] for field in fields(cls)})

    @property
    def output_names(self) -> list[str]:
        return ["syn1"] * bool(self.hs) + ["syn1neg"] * bool(self.negative)

    @property
    def weighs_positions(self) -> bool:
        is_bag = not self.sg and not self.hs
        return self.positional and is_bag and self.window <= _WIDEST_POSITIONAL_WINDOW

    def sample_for(self, corpus_words: int) -> float:
        if not isinstance(self.sample, str):
            return self.sample or 0
        if self.hs:
            return USUAL_SAMPLE
        # Spare words with counts under about 300, or a small corpus has too little left.
        return min(max(300 / max(corpus_words, 1), _LEAST_SAMPLE), 0.5)

    def check(self) -> None:
        if not self.hs and not self.negative:
            raise ValueError("set hs=1 or a positive negative: with neither there is no training")
        if not 1 <= self.window <= MAX_WINDOW:
            raise ValueError(f"window must be from 1 to {MAX_WINDOW:,}, not {self.window}")
        if not 0 <= self.negative <= MAX_NEGATIVE:
            raise ValueError(f"negative must be from 0 to {MAX_NEGATIVE:,}, not {self.negative}")
        if self.workers < 1:
            raise ValueError(f"workers must be at least 1, not {self.workers}")
        check_rate("alpha", self.alpha)
        check_rate("min_alpha", self.min_alpha)


def check_rate(name: str, value: Any) -> None:
    if isinstance(value, str) or not 0 <= (value or 0) < np.inf:
        raise ValueError(f"{name} must be a number from 0 up, not {value!r}")


def checked_epochs(epochs: int | None) -> int:
    if epochs is None or epochs < 1:
        raise ValueError(f"epochs must be at least 1, as in epochs=model.epochs; got {epochs}")
    return int(epochs)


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


def preset(name: str, overrides: dict[str, Any]) -> dict[str, Any]:
    """The constructor's keywords for one of the paper's variants."""
    if name not in PRESETS:
        raise ValueError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
    if name in NEED_CHINESE and overrides.get("chinese_vectors") is None:
        raise ValueError(
            f"{name} starts from Chinese vectors: pass chinese_vectors=, or use cjhr, "
            "which starts at random"
        )
    return PRESETS[name] | overrides
