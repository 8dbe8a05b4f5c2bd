"""gensim's comparisons of words, worked out without unpacking compressed vectors."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gensim_hanja._core.rows import TINY, Floats, unit_rows
from gensim_hanja.vectors import lookup
from gensim_hanja.vectors.lookup import KEY_TYPES
from gensim_hanja.vectors.nearest import Found, NearestSearch, Query, ranked
from gensim_hanja.vectors.store import RowStore

type Neighbours = list[tuple[str, float]]


def search_of(store: RowStore) -> NearestSearch:
    return NearestSearch(store.vectors, store.derived(lookup.norms))


def query_of(store: RowStore, positive: Any, negative: Any = None) -> Query:
    """Each side is a word, a vector, or a list of those or of (either, weight)."""
    if isinstance(positive, str) and negative is None:  # The usual query, a quarter sooner.
        return Query(lookup.vector_of(store, positive, True), {lookup.resolve(store, positive)[0]})
    pairs = [
        (item, sign) if isinstance(item, (*KEY_TYPES, np.ndarray)) else (item[0], item[1])
        for side, sign in ((positive, 1), (negative, -1))
        for item in _listed(side)
    ]
    items = [item for item, _ in pairs]
    mean = lookup.mean_vector(store, items, [weight for _, weight in pairs], True, False)
    return Query(unit_rows(mean), _indices(store, items))


def neighbours_of_many(
    store: RowStore, queries: Iterable[Any], topn: int, limit: int | None
) -> list[Neighbours]:
    if isinstance(queries, str):
        raise TypeError("queries must be a list; for one word, call most_similar")
    parsed, span = [query_of(store, q) for q in queries], range(len(store.vectors))[: limit or None]
    found = store.derived(search_of).to_many(parsed, max(topn, 0), span)
    return [named(store, nearest) for nearest in found]


def cosmul(store: RowStore, positive: Any, negative: Any, topn: int | None, span: range) -> Any:
    """Levy and Goldberg's 3CosMul: all scores, or the `topn` best."""
    positive, negative = _listed(positive), _listed(negative)
    if not positive:
        raise ValueError("cannot compute similarity with no input")
    terms = [
        item if isinstance(item, np.ndarray) else lookup.vector_of(store, item, True)
        for item in positive + negative
    ]
    halves = (1 + store.derived(search_of).cosines(np.array(terms, np.float32), span)) / 2
    scores = halves[: len(positive)].prod(axis=0) / (halves[len(positive) :].prod(axis=0) + 1e-6)
    if topn is None:
        return scores
    return named(store, ranked(np.array(span), scores, _indices(store, positive + negative), topn))


def distances(store: RowStore, word_or_vector: Any, others: Iterable[Any]) -> Floats:
    is_word = isinstance(word_or_vector, KEY_TYPES)
    vector = lookup.vector_of(store, word_or_vector, False) if is_word else word_or_vector
    if others := list(others):
        return 1 - cosine_similarities(vector, lookup.vectors_of(store, others))
    direction = unit_rows(np.asarray(vector, np.float32))
    return 1 - store.derived(search_of).cosines(direction[None], range(len(store.vectors)))[0]


def closer_than(store: RowStore, word: Any, other: Any) -> list[str]:
    gaps, (own, rival) = (
        distances(store, word, ()),
        (lookup.resolve(store, w)[0] for w in (word, other)),
    )
    limit = gaps[rival] if rival >= 0 else distances(store, word, [other])[0]
    return [store.vocabulary.keys[at] for at in np.flatnonzero(gaps < limit).tolist() if at != own]


def cosine_similarities(vector: Floats, vectors: Floats) -> Floats:
    norms = np.linalg.norm(vector) * np.linalg.norm(vectors, axis=1)
    return np.dot(vectors, vector) / np.maximum(norms, TINY)


def named(store: RowStore, found: Found) -> Neighbours:
    keys = store.vocabulary.keys
    return [(keys[index], cosine) for index, cosine in found]


def _listed(side: Any) -> list[Any]:
    is_one = isinstance(side, KEY_TYPES) or (isinstance(side, np.ndarray) and side.ndim == 1)
    return [side] if is_one else [] if side is None else list(side)


def _indices(store: RowStore, items: list[Any]) -> set[int]:
    return {lookup.resolve(store, item)[0] for item in items if isinstance(item, KEY_TYPES)}
