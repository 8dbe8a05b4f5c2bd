"""Word analogies: whether b - a + c lands on d."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.evaluation.datasets import Question, read_analogies
from gensim_hanja.formats.persistence import PATH_TYPES
from gensim_hanja.keyedvectors import vectors_of

_GROUPS = {"semantic": ("sem",), "syntactic": ("syn", "gram"), "all": ("",)}
_QUESTIONS_AT_ONCE = 256


class AnalogyScore(NamedTuple):
    top1: float | None
    """The share of covered questions whose nearest word, inputs excluded, is d."""
    distance: float | None
    """The paper's measure: the mean cosine distance to d, where all four words have vectors.

    It rewards undertrained vectors that all point one way, so read it beside `top1`.
    """
    questions: int
    covered: int
    """Questions whose four words are all among the candidates."""


def evaluate_analogies(
    wv: KeyedVectors,
    sections: FilePath | Mapping[str, Sequence[Question]],
    encoding: str = "utf-8",
    restrict_vocab: int = 100_000,
) -> dict[str, AnalogyScore]:
    """Score each section, then `semantic`, `syntactic` (by section name) and `all`.

    The candidates are the first, and so the most frequent, `restrict_vocab` words.
    """
    sections = read_analogies(sections, encoding) if isinstance(sections, PATH_TYPES) else sections
    words = [word for questions in sections.values() for question in questions for word in question]
    distinct, places = np.unique(np.array(words, object), return_inverse=True)
    places = places.reshape(-1, 4)
    vectors = unit_rows(vectors_of(wv, distinct.tolist()))
    a, b, c, d = places.T
    guesses = unit_rows(vectors[b] - vectors[a] + vectors[c])
    distances = 1 - np.einsum("ij,ij->i", guesses, vectors[d])
    measured = np.take(vectors.any(axis=1), places).all(axis=1)

    candidates = unit_rows(wv.vectors[:restrict_vocab])
    indices = np.array([wv.get_index(word, -1) for word in distinct])[places]
    covered = ((indices >= 0) & (indices < len(candidates))).all(axis=1)
    right = np.zeros(len(places), bool)
    asked = np.flatnonzero(covered)
    for start in range(0, len(asked), _QUESTIONS_AT_ONCE):
        part = asked[start : start + _QUESTIONS_AT_ONCE]
        cosines = guesses[part] @ candidates.T
        np.put_along_axis(cosines, indices[part, :3], -np.inf, axis=1)
        right[part] = cosines.argmax(axis=1) == indices[part, 3]

    names = np.repeat(list(sections), [len(questions) for questions in sections.values()])
    chosen = {name: names == name for name in sections}
    for group, prefixes in _GROUPS.items():
        chosen[group] = np.array([name.startswith(prefixes) for name in names.tolist()], bool)
    return {
        name: AnalogyScore(
            _mean(right[mask & covered]), _mean(distances[mask & measured]),
            int(mask.sum()), int((mask & covered).sum()),
        )
        for name, mask in chosen.items()
        if mask.any()
    }  # fmt: skip


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
