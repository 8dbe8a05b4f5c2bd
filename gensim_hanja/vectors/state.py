"""A row store as plain values and arrays: what files and pickles hold (docs/file-format.md)."""

from typing import Any

import numpy as np

from gensim_hanja._core.packed import PackedRows
from gensim_hanja.subwords.features import Extractor
from gensim_hanja.subwords.table import NgramTable
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.vectors.store import Matrix, RowStore
from gensim_hanja.vectors.vocabulary import Vocabulary

TREE_ATTRIBUTES = ("code", "point")  # Views of the tree, which the model saves.


def state_of(store: RowStore) -> dict[str, Any]:
    vectors, transform, attributes = store.vectors, store.transform, store.vocabulary.attributes
    return {
        "size": store.size,
        "keys": store.vocabulary.keys,
        "key_attributes": {k: v for k, v in attributes.items() if k not in TREE_ATTRIBUTES},
        "tokenizer": store.tokenizer,
        "extractor": store.extractor.to_state(),
        "table": store.table.to_state(with_slots=not store.is_compressed),
        "own_rows": store.own,
        "ngram_rows": _saved(store.ngrams),
        "own_locks": store.own_locks,
        "ngram_locks": store.ngram_locks,
        "transform": transform and {"mean": transform.mean, "matrix": transform.matrix},
        "vectors": _saved(vectors),
        "follows_rows": store.follows_rows,
        "supplied": np.array(sorted(store.supplied), np.int64),
        "is_warm": store.is_warm,
    }


def store_of(state: dict[str, Any]) -> RowStore:
    extractor = Extractor.from_state(state["extractor"])
    store = RowStore(state["size"], extractor, NgramTable.from_state(state["table"]))
    store.vocabulary = Vocabulary(extractor, state["keys"], dict(state["key_attributes"]))
    store.own, store.ngrams = state["own_rows"], _matrix(state["ngram_rows"])
    store.own_locks, store.ngram_locks = state["own_locks"], state["ngram_locks"]
    store.transform = state["transform"] and Transform(**state["transform"])
    store.tokenizer, store.is_warm = state["tokenizer"], state["is_warm"]
    store.supplied = set(state["supplied"].tolist())
    if state["vectors"] is None:
        store.follow_rows()
    else:
        store.show(_matrix(state["vectors"]), state["follows_rows"])
    return store


def _saved(matrix: Matrix) -> Any:
    return matrix.to_state() if isinstance(matrix, PackedRows) else matrix


def _matrix(saved: Any) -> Matrix:
    return PackedRows(**saved) if isinstance(saved, dict) else saved
