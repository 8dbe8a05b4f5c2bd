"""The changes that users make to vectors: adding, replacing, normalising and sorting them."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import ArrayLike, NDArray

from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats
from gensim_hanja.subwords.features import nfc
from gensim_hanja.vectors import lookup
from gensim_hanja.vectors.store import RowStore


def add_vectors(
    store: RowStore, keys: Any, weights: ArrayLike, extras: Mapping[str, NDArray], replace: bool
) -> None:
    store.check_changeable()
    vocabulary = store.vocabulary
    keys = [_as_key(store, key) for key in ([keys] if isinstance(keys, lookup.KEY_TYPES) else keys)]
    rows = _checked(store, np.array(weights, np.float32, ndmin=2), len(keys))
    chosen = {key: at for at, key in enumerate(keys) if replace or key not in vocabulary.index}
    new, vectors = [key for key in chosen if key not in vocabulary.index], store.vectors
    if new or not vectors.flags.writeable:
        vectors = np.pad(vectors, ((0, len(new)), (0, 0)))
        vocabulary.append(new)
    indices, places = [vocabulary.index[key] for key in chosen], list(chosen.values())
    for name, values in extras.items():
        vocabulary.attributes.setdefault(name, np.zeros(len(vocabulary), values.dtype))
        vocabulary.attributes[name][indices] = values[places]
    store.supply(indices, rows[places], vectors)
    store.vocabulary_changed()


def add_vector(store: RowStore, key: Any, vector: ArrayLike, free_place: int) -> int:
    """Use `free_place` if the constructor reserved it; return the key's index."""
    store.check_changeable()
    key, vocabulary = _as_key(store, key), store.vocabulary
    row = _checked(store, np.array(vector, np.float32).reshape(1, -1), 1)
    if key not in vocabulary.index:
        if free_place < len(vocabulary) and vocabulary.keys[free_place] is None:
            vocabulary.keys[free_place], vocabulary.index[key] = key, free_place
            store.vocabulary_changed(keys_moved=free_place < store.table.word_count)
        else:
            warnings.warn("add_vectors is faster than adding keys one by one", stacklevel=3)
    add_vectors(store, [key], row, {}, replace=True)
    return vocabulary.index[key]


def assign_vectors(store: RowStore, vectors: ArrayLike) -> None:
    """The keys may be assigned before or after, as gensim's users do when they trim a model."""
    store.check_changeable()
    matrix = np.asanyarray(vectors, np.float32)
    store.supplied.clear()
    store.supply(list(range(len(matrix))), None, _checked(store, matrix, len(matrix)))


def lent_rows(store: RowStore, name: str) -> Floats:
    """The matrix itself, which the user may change before calling `adjust_vectors`."""
    if isinstance(getattr(store, name), PackedRows):
        return store.derived(lookup.unpacked_ngrams)
    store.lend_rows()
    return store.lent(store, name)


def assign_rows(store: RowStore, name: str, rows: Floats) -> None:
    store.check_changeable()
    if isinstance(getattr(store, name), PackedRows):
        raise ValueError("a warm start keeps the pretrained n-grams as they are")
    store.lend_rows()
    store.fix_offsets()
    is_same_shape = np.shape(rows) == getattr(store, name).shape
    setattr(store, name, rows)
    if is_same_shape:
        store.recompose()
    store.changed()


def normalise(store: RowStore) -> None:
    """The trained rows keep their lengths, so further training loses nothing."""
    store.check_changeable()
    store.absorb()
    store.show(np.asarray(store.vectors / store.derived(lookup.norms)[:, None]))


def sort_by_count(store: RowStore) -> None:
    if not store.is_compressed:
        store.add_own_rows(store.trained_count)
    counts = store.vocabulary.column("count", 0).astype(np.int64)
    places = np.arange(len(counts))
    # Among equals, gensim puts the last first.
    store.reorder(np.lexsort((-places, -counts, places >= len(store.own))))


def intersect(store: RowStore, other: KeyedVectors, lock: float) -> int:
    """Take the vectors of the shared words, and lock their rows; return how many there are."""
    if other.vector_size != store.size:
        raise ValueError(f"the file's vectors have {other.vector_size} entries, not {store.size}")
    vocabulary = store.vocabulary
    found = {vocabulary.find(key): key for key in other.index_to_key}
    found |= {vocabulary.index[key]: key for key in other.index_to_key if key in vocabulary.index}
    found.pop(-1, None)
    if found:
        keys = [vocabulary.keys[index] for index in found]
        add_vectors(store, keys, other[found.values()], {}, replace=True)
    if found and lock != 1:
        store.absorb()
        words = np.array([index for index in found if index < len(store.own)], np.intp)
        store.own_locks = np.resize(store.own_locks, len(store.own)).astype(np.float32)
        store.ngram_locks = np.resize(store.ngram_locks, len(store.ngrams)).astype(np.float32)
        store.own_locks[words] = store.ngram_locks[store.terms.of_words(words)[1]] = lock
    return len(found)


def _as_key(store: RowStore, word: Any) -> Any:
    return nfc(word) if isinstance(word, str) and word not in store.vocabulary.index else word


def _checked(store: RowStore, rows: Floats, count: int) -> Floats:
    if rows.shape != (count, store.size):
        raise ValueError(f"expected {count} vectors of size {store.size}: {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError("the vectors contain NaN or infinity")
    return rows
