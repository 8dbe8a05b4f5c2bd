"""Find the words nearest to a query: exactly, but mostly without reading their vectors.

A scan of all vectors waits for memory. Codes of one byte an entry give each cosine to within a
known error from a quarter of the bytes, and only the words that might be among the nearest are
then scored in full.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats
from gensim_hanja.vectors.screening import Codes, shortlist

_LONGEST_SHORTLIST = 1000  # For more neighbours than this, a full scan is as fast.
_UNPACKED_AT_ONCE = 512
_MOST_PACKED_SCANS = 8  # For more directions, unpacking the rows pays.
_FULL_SCANS = 8  # Making the codes costs about as much as these.
_SMALLEST_CODED = 200_000  # Entries; a smaller matrix stays in the cache.
_COSINES_AT_ONCE = 1 << 24

Found = list[tuple[int, float]]


class Query(NamedTuple):
    direction: Floats
    excluded: set[int]


class NearestSearch:
    """Over one matrix and its norms. As in gensim, a change to a row calls for new norms."""

    def __init__(self, vectors: Floats | PackedRows, norms: Floats) -> None:
        self.vectors, self.norms = vectors, norms
        self._scales = np.reciprocal(norms, dtype=np.float32)
        self._codes: Codes | None = None
        self._scanned = 0

    def to_one(self, query: Query, count: int, span: range) -> Found:
        vectors = self.vectors
        if (
            self._scanned >= _FULL_SCANS * len(vectors)
            and count <= _LONGEST_SHORTLIST
            and isinstance(vectors, np.ndarray)
            and vectors.size >= _SMALLEST_CODED
        ):
            codes = self._codes = self._codes or Codes(vectors, self._scales)
            wanted = count + len(query.excluded)
            indices, estimates = codes.shortlist(query.direction, wanted, span.start, span.stop)
            cosines = vectors[indices] @ query.direction / self.norms[indices]
            if (np.abs(cosines - estimates) <= codes.errors[indices]).all():
                return ranked(indices, cosines, query.excluded, count)
            self._codes, self._scanned = None, 0  # The matrix was changed in place.
        self._scanned += len(span)
        return self.to_many([query], count, span)[0]

    def to_many(self, queries: list[Query], count: int, span: range) -> list[Found]:
        part = slice(span.start, span.stop)
        step, found = max(_COSINES_AT_ONCE // max(len(span), 1), 1), []
        buffer = np.empty((min(step, len(queries)), len(span)), np.float32)
        for first in range(0, len(queries), step):
            batch = queries[first : first + step]
            directions = np.array([query.direction for query in batch], np.float32)
            products = self._products(directions, span, buffer[: len(batch)])
            for query, row in zip(batch, products, strict=True):
                indices = shortlist(row, self._scales[part], count + len(query.excluded))
                cosines = row[indices] / self.norms[part][indices]
                found.append(ranked(indices + span.start, cosines, query.excluded, count))
        return found

    def cosines(self, directions: Floats, span: range) -> Floats:
        """Of each direction with every word in `span`."""
        buffer = np.empty((len(directions), len(span)), np.float32)
        return self._products(directions, span, buffer) / self.norms[span.start : span.stop]

    def _products(self, directions: Floats, span: range, out: Floats) -> Floats:
        if isinstance(self.vectors, np.ndarray):
            vectors = np.asarray(self.vectors[span.start : span.stop], np.float32)
            return np.dot(directions, vectors.T, out=out)
        if span and len(directions) <= _MOST_PACKED_SCANS:
            out[:] = [self.vectors.dot(towards, span.start, span.stop) for towards in directions]
            return out
        for first in range(0, len(span), _UNPACKED_AT_ONCE):
            run = span[first : first + _UNPACKED_AT_ONCE]
            out[:, first : first + len(run)] = directions @ self.vectors[run.start : run.stop].T
        return out


def ranked(indices: NDArray[np.intp], scores: Floats, excluded: set[int], count: int) -> Found:
    order = np.argsort(-scores, kind="stable")[: count + len(excluded)]
    pairs = zip(indices[order].tolist(), scores[order].tolist(), strict=True)
    return [pair for pair in pairs if pair[0] not in excluded][:count]
