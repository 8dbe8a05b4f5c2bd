"""Sizes and training settings of the segmenter, and their presets."""

import dataclasses
from dataclasses import dataclass, fields, replace
from typing import Any

VARIANTS = ("base", "avg", "con", "wavg", "wcon")
LONGEST_CANDIDATE = 16


def _setting(default: Any, meaning: str) -> Any:
    return dataclasses.field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Settings:
    """Everything that shapes a segmenter."""

    variant: str = _setting("wcon", "How candidate words are summarised; base uses none.")

    character_size: int = _setting(64, "Size of a character or bigram vector.")
    bigrams: bool = _setting(True, "Also read the two bigrams around each character.")
    scripts: bool = _setting(True, "Also read each character's script or category.")
    hidden_size: int = _setting(128, "LSTM units in each direction.")
    layers: int = _setting(1, "BiLSTM layers before the attention.")
    word_size: int = _setting(48, "Size of a word vector.")
    max_word_length: int = _setting(4, "Characters in the longest candidate, K.")

    word_vectors: str = _setting("word2vec", "How the unlabelled text's words get vectors.")
    min_count: int = _setting(3, "Least count of a word in the unlabelled text.")
    window: int = _setting(2, "Context window of the word vectors.")
    vector_epochs: int = _setting(5, "Epochs of the word vectors.")
    pretrain_characters: bool = _setting(True, "Start characters from the unlabelled text.")
    initialisation: str = _setting("scaled", "How the embedding tables start.")

    optimizer: str = _setting("adam", "Adam with linear decay, or the published SGD.")
    learning_rate: float = _setting(0.004, "Peak learning rate.")
    batch_size: int = _setting(32, "Sentences in a batch.")
    epochs: int = _setting(20, "Most passes over the training sentences.")
    patience: int = _setting(8, "Stop after this many epochs without a better dev F1.")
    dropout: float = _setting(0.4, "Dropout between BiLSTM layers.")
    input_dropout: float = _setting(0.3, "Dropout on embeddings and before the output.")
    word_dropout: float = _setting(0.2, "Chance of zeroing a character's word summary.")
    rare_dropout: float = _setting(0.5, "Chance of hiding an entry seen once in training.")
    seed: int = _setting(1, "Random seed.")

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name in CHOICES:
                is_valid, expected = value in CHOICES[field.name], f"one of {CHOICES[field.name]}"
            elif field.type is bool:
                is_valid, expected = isinstance(value, bool), "True or False"
            elif field.type is int:
                least = 0 if field.name == "seed" else 1
                is_valid = isinstance(value, int) and value >= least
                expected = f"an integer of at least {least}"
            elif field.name.endswith("dropout"):
                is_valid, expected = 0 <= value < 1, "at least 0 and below 1"
            else:
                is_valid, expected = value > 0, "positive"
            if not is_valid:
                raise ValueError(f"{field.name} must be {expected}, not {value!r}")
        if self.max_word_length > LONGEST_CANDIDATE:
            raise ValueError(f"max_word_length must be at most {LONGEST_CANDIDATE}")

    @classmethod
    def from_preset(cls, preset: str, **changes: Any) -> "Settings":
        if preset not in PRESETS:
            raise ValueError(f"preset must be one of {tuple(PRESETS)}, not {preset!r}")
        return cls(**{**PRESETS[preset], **changes})

    def for_base(self) -> "Settings":
        """These settings for BASE, with those that only concern words at their defaults."""
        return replace(
            self, variant="base", **{name: getattr(Settings, name) for name in _OF_WORDS}
        )

    @property
    def uses_words(self) -> bool:
        return self.variant != "base"

    @property
    def attends(self) -> bool:
        return self.variant in ("wavg", "wcon")

    @property
    def concatenates(self) -> bool:
        return self.variant in ("con", "wcon")


_OF_WORDS = (
    *("word_size", "max_word_length", "word_dropout"),
    *("word_vectors", "min_count", "window", "vector_epochs"),
)

CHOICES = {
    "variant": VARIANTS,
    "word_vectors": ("word2vec", "hanja", "random"),
    "initialisation": ("scaled", "published"),
    "optimizer": ("adam", "sgd"),
}

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "character_size": 300,
        "bigrams": False,
        "scripts": False,
        "hidden_size": 600,
        "layers": 2,
        "word_size": 300,
        "min_count": 5,
        "window": 5,
        "vector_epochs": 5,
        "pretrain_characters": False,
        "initialisation": "published",
        "optimizer": "sgd",
        "learning_rate": 1.0,
        "batch_size": 100,
        "epochs": 20,
        "patience": 20,
        "dropout": 0.4,
        "input_dropout": 0.0,
        "word_dropout": 0.4,
        "rare_dropout": 0.0,
    },
}
