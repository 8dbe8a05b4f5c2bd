"""A row store as gensim's own code expects to find it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_hanja._core.rows import Floats
from gensim_hanja.formats import word2vec
from gensim_hanja.vectors import lookup, queries
from gensim_hanja.vectors.state import TREE_ATTRIBUTES
from gensim_hanja.vectors.store import RowStore


class RowsOfWords(Sequence):
    """gensim's `buckets_word`: for each word, the row of each of its n-grams."""

    def __init__(self, store: RowStore) -> None:
        self._store = store

    def __len__(self) -> int:
        return len(self._store.vocabulary)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[at] for at in chosen]
        rows = self._store.table.rows_of(self._store.ngrams_of(chosen, chosen + 1).keys)
        return rows[rows >= 0].astype(np.uint32)


class EvaluationView(KeyedVectors):
    """For gensim's `evaluate_*`, which match keys by their spelling and swap `key_to_index`."""

    def __init__(self, store: RowStore, limit: int | None) -> None:
        super().__init__(store.size)
        self._store, self._limit = store, limit
        spellings = store.vocabulary.plain_spellings()
        self._plain = {index: word for word, index in spellings.items()}
        self.key_to_index = store.vocabulary.index | spellings
        kept = range(len(store.vocabulary))[:limit]
        plain = [word for word, index in spellings.items() if index in kept]
        self.index_to_key = [*store.vocabulary.keys[:limit], *plain]

    def get_vector(self, key: Any, norm: bool = False) -> Floats:
        return lookup.vector_of(self._store, self.get_index(key), norm)

    def most_similar(self, positive: Any, negative: Any, topn: int, **_: Any) -> Any:
        store, sides = self._store, (positive, negative)
        query = queries.query_of(store, *(list(map(self.get_index, side)) for side in sides))
        span = range(len(store.vocabulary))[: self._limit]
        found = store.derived(queries.search_of).to_one(query, topn, span)
        return [(self._plain.get(at, store.vocabulary.keys[at]), cosine) for at, cosine in found]


class Entries:
    """Names and vectors in the order of a word2vec file, which is that of falling `attribute`."""

    def __init__(self, store: RowStore, attribute: str, prefix: str, space: str | None) -> None:
        self._store, self._attribute, indices = store, attribute, exported_keys(store)
        keys, values = list(indices), store.vocabulary.attributes.get(attribute)
        if values is not None:
            keys.sort(key=lambda key: values[indices[key]], reverse=True)
        self._indices = [indices[key] for key in keys]
        self._names = word2vec.spaceless([f"{prefix}{key}" for key in keys], space)

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[tuple[str, Floats]]:
        return zip(self._names, map(self._store.vectors.__getitem__, self._indices), strict=True)

    def counts(self) -> Iterable[tuple[str, Any]]:
        attributes = self._store.vocabulary.attributes
        if self._attribute not in attributes:
            raise ValueError(f"fvocab lists each key's {self._attribute!r}, and they have none")
        return zip(self._names, attributes[self._attribute][self._indices], strict=True)


def exported_keys(store: RowStore) -> dict[Any, int]:
    """Every key with its index. Elsewhere, nothing would lead from a homograph to its senses."""
    return store.vocabulary.index | store.vocabulary.plain_spellings()


def plain_copy(store: RowStore, keys: Iterable[Any], with_attributes: bool) -> KeyedVectors:
    """gensim's own `KeyedVectors` with these words, which must be distinct."""
    plain = KeyedVectors(store.size)
    plain.index_to_key = list(keys)
    plain.key_to_index = {key: at for at, key in enumerate(plain.index_to_key)}
    plain.vectors, plain.next_index = lookup.vectors_of(store, plain.index_to_key), len(plain)
    if with_attributes:
        indices = np.array([lookup.resolve(store, key)[0] for key in plain.index_to_key], np.intp)
        for name, values in store.vocabulary.attributes.items():
            if name not in TREE_ATTRIBUTES:
                has_value = (indices >= 0) & (indices < len(values))
                plain.expandos[name] = np.zeros(len(plain), values.dtype)
                plain.expandos[name][has_value] = values[indices[has_value]]
    return plain
