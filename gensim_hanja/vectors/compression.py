"""A small copy of the vectors, for queries only."""

import numpy as np

from gensim_hanja._core.packed import PackedRows, codes_for
from gensim_hanja._core.rows import Floats, row_ranges
from gensim_hanja._core.stored import as_floats
from gensim_hanja.subwords.table import NgramTable, levels_of
from gensim_hanja.vectors.store import RowStore
from gensim_hanja.vectors.vocabulary import Vocabulary

WORD_BITS, NGRAM_BITS = 6, 5
_KEY_BYTES = 12
# The n-grams' bytes beside the words', but at least enough for all those of a small model.
_NGRAM_SHARE, _LEAST_NGRAM_BYTES = 0.56, 100_000


def compressed(
    store: RowStore,
    word_bits: int = WORD_BITS,
    ngram_bits: int = NGRAM_BITS,
    ngram_bytes: float | None = None,
) -> RowStore:
    """Every word, and the n-grams that spare unknown words the most error, at a few bits each."""
    small, attributes = store.emptied(), store.vocabulary.attributes
    small.extractor.glosses = dict(store.extractor.glosses)
    counts = {"count": store.vocabulary.column("count", 0).copy()} if "count" in attributes else {}
    small.vocabulary = Vocabulary(small.extractor, store.vocabulary.keys, counts)
    small.show(PackedRows.of(store.vectors, word_bits))
    budget = ngram_bytes or max(_NGRAM_SHARE * small.vectors.codes.nbytes, _LEAST_NGRAM_BYTES)
    small.table, rows = _pruned(store, budget, 4 * codes_for(store.size, ngram_bits) + 4)
    small.ngrams = PackedRows.of(rows, ngram_bits)
    return small


def _pruned(store: RowStore, budget: float, row_bytes: int) -> tuple[NgramTable, Floats]:
    def shown(rows: slice | np.ndarray) -> Floats:
        vectors = as_floats(np.array(store.ngrams[rows]))
        if store.transform:  # Now, since it would magnify the rounding errors.
            store.transform.apply(vectors)
        return vectors

    full, squares = store.table, np.empty(len(store.ngrams), np.float32)
    for part in row_ranges(store.ngrams):
        squares[part] = np.square(shown(part)).sum(axis=1)
    ids = full.index.find(store.ngrams_of(0, len(store.vocabulary)).keys)
    words = np.bincount(ids[ids >= 0], minlength=len(full.rows))
    errors = words * squares[full.rows] * full.weights[levels_of(full.index.keys)] ** 2
    costs = _KEY_BYTES + row_bytes / np.bincount(full.rows)[full.rows]
    order = np.argsort(-errors / costs, kind="stable")[: np.count_nonzero(errors)]
    spent = np.full(len(order), _KEY_BYTES, np.float64)
    spent[np.unique(full.rows[order], return_index=True)[1]] += row_bytes
    kept = order[np.cumsum(spent) <= budget]

    table = full.emptied()
    table.index.add(full.index.keys[kept])
    rows, places = np.unique(full.rows[kept], return_inverse=True)
    table.rows = places.astype(np.int32)
    return table, shown(rows)
