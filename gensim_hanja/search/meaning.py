"""The vectors that an index or a classifier gives its texts, fixed when it is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from gensim_hanja._core.rows import Floats
from gensim_hanja.vectors.encoder import TrainedEncoder


@dataclass(frozen=True)
class Meaning:
    """`encoder` always spells the texts. It also gives their vectors, unless there is a `wv`."""

    encoder: TrainedEncoder
    wv: Any = None

    @classmethod
    def of(cls, wv: Any) -> Self:
        if wv is None:
            return cls(TrainedEncoder.default())
        if not hasattr(wv, "sentence_vectors"):
            advice = "; pass model.wv" if hasattr(wv, "wv") else ""
            raise TypeError(f"wv must be HanjaKeyedVectors, not {type(wv).__name__}{advice}")
        if wv.encoder is not None:
            return cls(wv.encoder)
        # A small copy, which further training of the model cannot move away from stored vectors.
        return cls(TrainedEncoder.default(), wv.compress())

    @property
    def size(self) -> int:
        return (self.encoder if self.wv is None else self.wv).vector_size

    def vectors(self, texts: Sequence[str]) -> Floats:
        return self.encoder.encode(texts) if self.wv is None else self.wv.sentence_vectors(texts)

    def to_state(self) -> dict[str, Any]:
        return {"encoder": self.encoder.to_state(), "wv": self.wv}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(TrainedEncoder.from_state(state["encoder"]), state["wv"])
