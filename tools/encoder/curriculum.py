"""What the encoder practises, how often, and how fast."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gensim_hanja._core.rows import Floats
from tools.encoder.lessons import Lessons
from tools.encoder.material import Material
from tools.encoder.training import Student, imitating, matching, ordering

_SMALL_SETS = ("teacher", "synonyms", "paraphrases", "intents", "entailments", "rewordings")
_TEACHER_GAIN = 8
_SCORED_PAIRS, _SCORE_SHARPNESS = 128, 8


class Stage(NamedTuple):
    steps: int
    rate: float
    batch_size: int
    sharpness: float
    dropout: float
    shares: dict[str, float]
    """Of the steps: for a method of `Lessons`, the teacher, or a set of scored pairs."""


READING = Stage(
    steps=32_000,
    rate=0.09,
    batch_size=512,
    sharpness=13,
    dropout=0.15,
    shares={
        **{"wiki_sentences": 8, "wiki_titles": 5, "wiki_words": 14},
        **{"press_titles": 3.5, "press_words": 5},
        **{"review_halves": 10, "review_words": 7, "film_reviews": 1},
        **{"everyday_words": 8, "everyday_halves": 4},
        **{"definitions": 5, "uses": 6, "forms": 5, "synonyms": 0.3},
        **{"paraphrases": 1, "intents": 0.5, "entailments": 0.7, "teacher": 32},
    },
)
FINISHING = Stage(
    steps=900,
    rate=0.1,
    batch_size=256,
    sharpness=13,
    dropout=0.1,
    shares={"korsts": 1, "klue": 1, "paraphrases": 0.1, "entailments": 0.1},
)


class Course:
    def __init__(self, material: Material, taught: tuple[list[str], Floats], seed: int) -> None:
        self._material, self._taught = material, taught
        self._lessons, self._random = Lessons(material, seed), random.Random(seed)

    def follow(self, student: Student, stage: Stage, start: int = 0) -> Iterator[int]:
        """Train from the step `start` on, and yield the count after each step."""
        names, shares = zip(*stage.shares.items(), strict=True)
        for step in range(start, stage.steps):
            [name] = self._random.choices(names, shares)
            rate = stage.rate * min(1, 1.5 * (1 - step / stage.steps) + 0.02)
            is_small = name in _SMALL_SETS or name in self._material.similarity
            student.learn(*self._exercise(name, stage), rate, stage.dropout * is_small)
            yield step + 1

    def _exercise(self, name: str, stage: Stage) -> tuple[list[str], Callable]:
        if name == "teacher":
            texts, vectors = self._taught
            rows = self._random.sample(range(len(texts)), stage.batch_size)
            return [texts[row] for row in rows], imitating(vectors[rows], _TEACHER_GAIN)
        if name in self._material.similarity:
            pairs = self._random.sample(self._material.similarity[name], _SCORED_PAIRS)
            firsts, seconds, scores = zip(*pairs, strict=True)
            return [*firsts, *seconds], ordering(scores, _SCORE_SHARPNESS)
        columns = self._lessons.batch(getattr(Lessons, name), stage.batch_size)
        texts = [text for column in columns for text in column]
        return texts, matching(len(columns[0]), stage.sharpness)
