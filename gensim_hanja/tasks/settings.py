"""Sizes and training settings of the two neural tasks, and their presets."""

import math
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

# A small training set gets smaller batches, then more epochs, until it has this many steps.
_LEAST_STEPS, _SMALLEST_BATCH, _MOST_EPOCHS = 600, 16, 30
_LARGEST_SIZE = 8192


@dataclass(frozen=True)
class Settings:
    """Each field is described in docs/tasks.md."""

    epochs: int
    batch_size: int
    learning_rate: float
    dropout: float
    hidden_size: int
    embedding_size: int
    vocabulary_size: int
    max_length: int
    dev_share: float
    most_dev: int = 1 << 62
    tokenizer: str = "plain"
    seed: int = 1

    def __post_init__(self) -> None:
        for field in fields(self):
            name, value = field.name, getattr(self, field.name)
            if field.type is int:
                least = {"seed": 0, "hidden_size": 2}.get(name, 1)
                most = (
                    _LARGEST_SIZE if name in _SIZES else 2**32 - 1 if name == "seed" else math.inf
                )
                is_valid = isinstance(value, Integral) and least <= int(value) <= most
                expected = f"an integer from {least}" + f" to {most}" * (most < math.inf)
            elif name == "learning_rate":
                is_valid, expected = isinstance(value, Real) and 0 < float(value) <= 1, "in (0, 1]"
            elif field.type is float:
                is_valid, expected = isinstance(value, Real) and 0 <= float(value) < 1, "in [0, 1)"
            else:
                continue
            if not is_valid:
                raise ValueError(f"{name} must be {expected}, not {value!r}")
            # A grid may hold NumPy numbers.
            object.__setattr__(self, name, int(value) if field.type is int else float(value))

    def adapted(self, n_examples: int, given: dict[str, Any]) -> "Settings":
        """These settings for a training set of this size, under those that the user gave."""
        chosen = replace(self, **given)
        fitting = max(n_examples * chosen.epochs // _LEAST_STEPS, _SMALLEST_BATCH)
        batch_size = given.get("batch_size", min(self.batch_size, fitting))
        needed = min(_LEAST_STEPS // math.ceil(n_examples / batch_size), _MOST_EPOCHS)
        return replace(
            chosen, batch_size=batch_size, epochs=given.get("epochs", max(self.epochs, needed))
        )


_SIZES = ("hidden_size", "embedding_size", "max_length")

SENTIMENT = {
    "default": Settings(
        epochs=4, batch_size=128, learning_rate=0.003, dropout=0.3, hidden_size=128,
        embedding_size=128, vocabulary_size=20_000, max_length=256, dev_share=0.1, most_dev=5000,
    ),
    "paper": Settings(
        epochs=2, batch_size=256, learning_rate=0.002, dropout=0.2, hidden_size=300,
        embedding_size=300, vocabulary_size=50_000, max_length=256, dev_share=1 / 3,
    ),
}  # fmt: skip
HEADLINE = {
    "default": Settings(
        epochs=4, batch_size=48, learning_rate=0.003, dropout=0.15, hidden_size=256,
        embedding_size=128, vocabulary_size=6000, max_length=128, dev_share=0.05, most_dev=1000,
    ),
    "paper": Settings(
        epochs=10, batch_size=64, learning_rate=0.002, dropout=0.3, hidden_size=512,
        embedding_size=300, vocabulary_size=50_000, max_length=128, dev_share=1 / 9,
        tokenizer="kiwi",
    ),
}  # fmt: skip
