"""All the segments of an index, and the search across them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.rows import TINY
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.search._ranking import Ranker, quantised
from gensim_hanja.search.meaning import Meaning
from gensim_hanja.search.segment import Segment
from gensim_hanja.search.terms import TERMS

LONGEST_TEXT = 10_000_000  # Characters.

# A segment's scores stay in the processor's cache, and building one takes little memory.
_SEGMENT_TEXTS, _SEGMENT_CHARACTERS = 1 << 15, 1 << 21
_BUILDERS = 4
# The weight of meaning against words for a usual sentence, and how it falls with length.
_ODDS, _USUAL_TERMS, _FALL = 1.6, 40, 0.65
_LEAST_ODDS, _MOST_ODDS = 0.25, 4


class Collection:
    """Texts in segments. Adding makes a new collection, so a search under way is undisturbed."""

    def __init__(self, meaning: Meaning, segments: Sequence[Segment] = ()) -> None:
        self.meaning, self.segments = meaning, list(segments)
        self.firsts = np.cumsum([0, *map(len, self.segments)])

    def __len__(self) -> int:
        return int(self.firsts[-1])

    def extended(self, texts: list[str]) -> "Collection":
        for at, text in enumerate(texts):
            if len(text) > LONGEST_TEXT:
                raise ValueError(
                    f"texts[{at}] has {len(text):,} characters, and the limit is "
                    f"{LONGEST_TEXT:,}. Cut it into paragraphs."
                )
        kept = list(self.segments)
        # Small segments at the end are built again with what follows, as a counter carries.
        while kept and len(kept[-1]) <= 2 * len(texts) and _is_small(kept[-1]):
            texts = kept.pop().texts() + texts
        runs = list(_runs(texts))
        built = in_parts(
            lambda part: Segment.of(texts[runs[part.start]], self.meaning), len(runs), 1, _BUILDERS
        )
        return Collection(self.meaning, kept + built)

    def texts(self, indices: NDArray[np.integer]) -> list[str]:
        """The texts at indices that are in order."""
        parts = np.split(indices, indices.searchsorted(self.firsts[1:-1]))
        found = zip(self.segments, self.firsts, parts, strict=False)
        return [text for of, first, part in found if len(part) for text in of.texts(part - first)]

    def best(self, queries: Sequence[str], count: int) -> NDArray[np.int64]:
        """Each query's best hits in order, as `Ranker.best` packs them."""
        encoder, terms = self.meaning.encoder, KeyIndex()
        asked, _ = encoder.alphabet.counted(queries, TERMS, terms.add)
        places = [segment.find(terms.keys) for segment in self.segments]
        holders = np.zeros(len(terms))
        for segment, found in zip(self.segments, places, strict=True):
            holders[found >= 0] += segment.holders[found[found >= 0]]
        rarity = np.log1p((self._filled - holders + 0.5) / (holders + 0.5))
        weights = (rarity * np.sqrt(encoder.importance(terms.keys)))[asked.values]
        askers = np.arange(len(queries)).repeat(asked.lengths)
        totals = np.maximum(np.bincount(askers, weights, len(queries)), TINY)
        weights = ((1 - self._meaning_share) * weights / totals[askers]).astype(np.float32)
        codes, steps = quantised(self.meaning.vectors(queries))
        query = codes.astype(np.int16), steps * self._meaning_share, asked.starts
        rankers = self._rankers

        def search(part: slice) -> NDArray[np.int64]:
            found = places[part.start][asked.values]
            return rankers[part.start].best(*query, found, weights, count)

        is_work = len(self) * len(queries) > 4 * _SEGMENT_TEXTS
        if is_work:
            hits = in_parts(search, len(rankers), 1, processors())
        else:
            hits = [search(slice(at, None)) for at in range(len(rankers))]
        return np.sort(np.hstack(hits), axis=1)[:, : -count - 1 : -1]

    @cached_property
    def _filled(self) -> int:
        """Empty texts change no score."""
        return max(sum(int(np.count_nonzero(segment.lengths)) for segment in self.segments), 1)

    @cached_property
    def _total_length(self) -> float:
        return max(sum(float(segment.lengths.sum(dtype=float)) for segment in self.segments), 1)

    @cached_property
    def _meaning_share(self) -> float:
        """One vector says much about a short text, and little about a long one."""
        mean_length = self._total_length / self._filled
        odds = min(max(_ODDS * (mean_length / _USUAL_TERMS) ** -_FALL, _LEAST_ODDS), _MOST_ODDS)
        return odds / (1 + odds)

    @cached_property
    def _rankers(self) -> list[Ranker]:
        passages = sum(int(np.count_nonzero(segment.passage_lengths)) for segment in self.segments)
        means = self._total_length / self._filled, self._total_length / max(passages, 1)
        numbered = zip(self.segments, self.firsts, strict=False)
        return [Ranker(segment, first, *means) for segment, first in numbered]


def _is_small(segment: Segment) -> bool:
    return len(segment) <= _SEGMENT_TEXTS // 4 and len(segment.utf8) <= _SEGMENT_CHARACTERS // 2


def _runs(texts: list[str]) -> Iterator[slice]:
    ends, start = np.cumsum([0, *map(len, texts)]), 0
    while start < len(texts):
        fitting = int(ends.searchsorted(ends[start] + _SEGMENT_CHARACTERS))
        end = min(fitting, start + _SEGMENT_TEXTS, len(texts))
        yield slice(start, end)
        start = end
