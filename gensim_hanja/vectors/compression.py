"""A small copy of the vectors, for queries only."""

from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from gensim_hanja._core.rows import TINY, Floats, row_ranges
from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.subwords.table import NgramTable, levels_of

_WORD_BITS, _NGRAM_BITS = 6, 5
_CLIP = {5: 2.95, 6: 3.4}  # In standard deviations: the least squared error on a normal variable.
_KEY_BYTES = 18
# The n-grams' bytes beside the words', but at least enough for all those of a small model.
_NGRAM_SHARE, _LEAST_NGRAM_BYTES = 0.68, 100_000


class QuantisedRows:
    """A matrix with a few bits an entry, in even steps scaled to each row."""

    def __init__(self, matrix: Floats, bits: int) -> None:
        self.size, self.bits = matrix.shape[1], bits
        self.steps = np.empty(len(matrix), np.float32)
        self.planes = np.empty((len(matrix), -(-self.size * bits // 8)), np.uint8)
        for part in row_ranges(matrix):
            rows = np.asarray(matrix[part])
            limits = np.minimum(
                _CLIP[bits] * np.sqrt(np.mean(rows**2, axis=1)), np.abs(rows).max(axis=1)
            )
            self.steps[part] = steps = limits / 2 ** (bits - 1)
            levels = np.floor(rows / np.maximum(steps, TINY)[:, None]) + 2 ** (bits - 1)
            codes = levels.clip(0, 2**bits - 1).astype(np.uint8)
            self.planes[part] = np.packbits(
                np.hstack([codes >> bit & 1 for bit in range(bits)]), axis=1
            )

    def decode(self) -> Floats:
        matrix = np.empty((len(self.steps), self.size), np.float32)
        for part in row_ranges(matrix):
            planes = np.unpackbits(self.planes[part], axis=1, count=self.size * self.bits)
            codes = sum(plane << bit for bit, plane in enumerate(np.hsplit(planes, self.bits)))
            matrix[part] = (codes + np.float32(0.5 - 2 ** (self.bits - 1))) * self.steps[part, None]
        return matrix


class CompressedVectors(HanjaKeyedVectors):
    """What `HanjaKeyedVectors.compress` returns. It answers every query, and cannot be changed."""

    word_codes: QuantisedRows
    ngram_codes: QuantisedRows

    @classmethod
    def of(cls, wv: HanjaKeyedVectors) -> "CompressedVectors":
        small = object.__new__(cls)
        small.__dict__.update(vars(wv.emptied()), lifecycle_events=[])
        small.index_to_key, small.key_to_index = list(wv.index_to_key), dict(wv.key_to_index)
        small.expandos = {"count": np.array(wv.expandos["count"])} if "count" in wv.expandos else {}
        small.extractor.glosses = dict(wv.extractor.glosses)
        small.index_senses()
        small.word_codes = QuantisedRows(wv.vectors, _WORD_BITS)
        budget = max(_NGRAM_SHARE * small.word_codes.planes.nbytes, _LEAST_NGRAM_BYTES)
        small.table, rows = _pruned(wv, budget)
        small.ngram_codes = QuantisedRows(rows, _NGRAM_BITS)
        del small.vectors, small.vectors_ngrams
        return small

    @cached_property
    def vectors(self) -> Floats:
        return self.word_codes.decode()

    @cached_property
    def vectors_ngrams(self) -> Floats:  # type: ignore[override]
        return self.ngram_codes.decode()

    def compress(self) -> "CompressedVectors":
        return self

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise ValueError("compressed vectors are for queries only; use the full model for this")

    adjust_vectors = resize_vectors = add_vector = add_vectors = save_facebook_format = _refuse

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        return {
            name: state[name]
            for name in state.keys() - {"vectors", "vectors_ngrams", "key_to_index"}
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.key_to_index = {key: index for index, key in enumerate(self.index_to_key)}


def _pruned(wv: HanjaKeyedVectors, budget: float) -> tuple[NgramTable, Floats]:
    """The n-grams that spare unknown words the most error for `budget` bytes, and their rows."""
    full, vectors = wv.table, np.array(wv.vectors_ngrams, np.float32)
    if wv.transform:  # Now, since it would magnify the rounding errors.
        wv.transform.apply(vectors)
    ids = full.index.find(wv.extractor.ngrams(map(str, wv.index_to_key)).keys)
    words = np.bincount(ids[ids >= 0], minlength=len(full.rows))
    squares = np.einsum("ij,ij->i", vectors, vectors)[full.rows]
    errors = words * squares * full.weights[levels_of(full.index.keys)] ** 2
    row_bytes = wv.vector_size * _NGRAM_BITS / 8 + 4
    costs = _KEY_BYTES + row_bytes / np.bincount(full.rows)[full.rows]
    order = np.argsort(-errors / costs, kind="stable")[: np.count_nonzero(errors)]
    spent = np.full(len(order), _KEY_BYTES, np.float64)
    spent[np.unique(full.rows[order], return_index=True)[1]] += row_bytes
    kept = order[np.cumsum(spent) <= budget]

    table = NgramTable(full.weights.tolist(), full.divisor_weights.tolist())
    table.index.add(full.index.keys[kept])
    rows, places = np.unique(full.rows[kept], return_inverse=True)
    table.rows, table.word_count = places.astype(np.int32), len(wv)
    return table, vectors[rows]
