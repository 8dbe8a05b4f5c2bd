"""Find the words nearest to a query: exactly, but mostly without reading their vectors.

A scan of all vectors waits for memory. Codes of one byte an entry give each cosine to within a
known error from a quarter of the bytes, and only the words that might be among the nearest are
then scored in full.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats
from gensim_hanja.vectors.screening import Codes, shortlist

MAX_SHORTLIST = 1000  # For more neighbours than this, sorting all cosines is as fast.
_FULL_SCANS = 8  # Making the codes costs about as much as these.
_SMALLEST_CODED = 200_000  # Entries; a smaller matrix stays in the cache.
_COSINES_AT_ONCE = 1 << 24

Found = list[tuple[int, float]]


class Query(NamedTuple):
    direction: Floats
    excluded: set[int]


class NearestSearch:
    """Over one matrix and its norms. As in gensim, a change to a row calls for new norms."""

    def __init__(self, vectors: Floats, norms: Floats) -> None:
        self.vectors, self.norms = vectors, norms
        self._scales = np.reciprocal(norms, dtype=np.float32)
        self._codes: Codes | None = None
        self._scanned = 0

    def to_one(self, query: Query, count: int, span: range) -> Found:
        if (
            self._scanned >= _FULL_SCANS * len(self.vectors)
            and self.vectors.size >= _SMALLEST_CODED
        ):
            codes = self._codes = self._codes or Codes(self.vectors, self._scales)
            wanted = count + len(query.excluded)
            indices, estimates = codes.shortlist(query.direction, wanted, span.start, span.stop)
            cosines = self.vectors[indices] @ query.direction / self.norms[indices]
            if (np.abs(cosines - estimates) <= codes.errors[indices]).all():
                return _best(indices, cosines, query, count)
            self._codes, self._scanned = None, 0  # The matrix was changed in place.
        self._scanned += len(span)
        return self.to_many([query], count, span)[0]

    def to_many(self, queries: list[Query], count: int, span: range) -> list[Found]:
        part = slice(span.start, span.stop)
        vectors, scales = np.asarray(self.vectors[part], np.float32), self._scales[part]
        step, found = max(_COSINES_AT_ONCE // max(len(span), 1), 1), []
        buffer = np.empty((min(step, len(queries)), len(span)), np.float32)
        for first in range(0, len(queries), step):
            batch = queries[first : first + step]
            directions = np.array([query.direction for query in batch], np.float32)
            products = np.dot(directions, vectors.T, out=buffer[: len(batch)])
            for query, row in zip(batch, products, strict=True):
                indices = shortlist(row, scales, count + len(query.excluded))
                cosines = row[indices] / self.norms[part][indices]
                found.append(_best(indices + span.start, cosines, query, count))
        return found


def _best(indices: NDArray[np.intp], cosines: Floats, query: Query, count: int) -> Found:
    order = np.argsort(-cosines, kind="stable")[: count + len(query.excluded)]
    ranked = zip(indices[order].tolist(), cosines[order].tolist(), strict=True)
    return [pair for pair in ranked if pair[0] not in query.excluded][:count]
