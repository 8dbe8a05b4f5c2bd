"""`TextIndex`: search texts by meaning and by their words."""

import operator
import threading
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple, Self, overload

import numpy as np

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.formats import container
from gensim_hanja.search._ranking import NO_HIT, unpacked
from gensim_hanja.search.collection import Collection
from gensim_hanja.search.duplicates import near_copies
from gensim_hanja.search.meaning import Meaning
from gensim_hanja.search.segment import Segment
from gensim_hanja.text.inputs import Text, is_missing, listed_strings

_KIND = "TextIndex"
_QUERIES_AT_ONCE = 256


class Hit(NamedTuple):
    """A text that a search found."""

    index: int  # type: ignore[assignment]
    """Its place among all the texts given, from 0."""
    score: float
    """About 0 for an unrelated text, and 1 or a little more for one that holds the query."""
    text: str


class Duplicate(NamedTuple):
    """Two texts that are the same but for spacing, punctuation or typos."""

    i: int
    j: int
    """The later of the two."""
    score: float
    """1, less the share of their letters that differ."""


class TextIndex:
    """A collection of texts, searched by meaning and by matching words at once.

    Parameters
    ----------
    texts : iterable of str
        A list, a pandas column or any other. An empty or missing text keeps its place, and is
        never found.
    wv : HanjaKeyedVectors, optional
        Gives the texts' meaning. By default that is the encoder of `pretrained()`.

    Examples
    --------
    >>> index = TextIndex(["비밀번호를 잊어버렸어요", None, "배송이 너무 늦어요"])
    >>> index.search("택배가 아직 안 왔어요", topn=1)[0].index
    2
    """

    def __init__(self, texts: Iterable[Text] = (), wv: Any = None) -> None:
        self._adding = threading.Lock()
        self._collection = Collection(Meaning.of(wv))
        self.add(texts)

    def __len__(self) -> int:
        return len(self._collection)

    def __getitem__(self, index: int) -> str:
        """The text at a place, or "" if it was missing."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"there is no text {index} among {len(self):,}")
        return self._collection.texts(np.array([index % len(self)]))[0]

    def __repr__(self) -> str:
        return f"<TextIndex of {len(self):,} texts>"

    def add(self, texts: Iterable[Text]) -> None:
        """Append texts. Searches then give what an index built from all the texts would."""
        strings = listed_strings(texts)
        with self._adding:
            self._collection = self._collection.extended(strings)

    @overload
    def search(self, query: str, topn: int = 10) -> list[Hit]: ...  # type: ignore[overload-overlap]
    @overload
    def search(self, query: Iterable[Text], topn: int = 10) -> list[list[Hit]]: ...
    def search(self, query: Any, topn: int = 10) -> Any:
        """The texts that best match a query, best first.

        Parameters
        ----------
        query : str or iterable of str
            Words or a sentence. Many queries give a list of hits for each. An empty or missing
            query has no hits.
        topn : int
            The most hits for one query.

        Returns
        -------
        list of Hit, or a list of such lists
        """
        if isinstance(topn, bool) or not isinstance(topn, int | np.integer) or topn < 0:
            raise ValueError(f"topn must be a whole number from 0 up, not {topn!r}")
        is_one = isinstance(query, str) or is_missing(query)
        queries = listed_strings([query] if is_one else query, "query")
        collection, count = self._collection, min(int(topn), len(self))
        # A large collection's threads take a segment each, and a small one's some queries each.
        threads = 1 if len(collection.segments) > 8 else processors()
        parts = in_parts(
            lambda part: _hits(collection, queries[part], count),
            *(len(queries), _QUERIES_AT_ONCE, threads),
        )
        found = [hits for part in parts for hits in part]
        return found[0] if is_one else found

    def duplicates(self, threshold: float | None = None) -> list[Duplicate]:
        """Pairs of texts that differ only by spacing, punctuation, case or typos.

        Texts that differ in a number or a negation are no pair. By default, nor are those that
        differ in a whole word, such as 남자 and 여자.
        Where one text stands more than 20 times, its later copies are paired only with the first.

        Parameters
        ----------
        threshold : float, optional
            The least score, from 0.7 to 1. By default a text of 6 letters may have one typo, one
            of 24 letters two, and one of 600 ten.

        Returns
        -------
        list of Duplicate
            `(i, j, score)` with `i < j`, in order. Dropping each `j` keeps the first of each.
        """
        if threshold is not None and not 0.7 <= threshold <= 1:
            raise ValueError(
                f"threshold must be from 0.7 to 1, not {threshold!r}. To find texts that mean "
                "the same in other words, search for each."
            )
        collection = self._collection
        texts = [text for segment in collection.segments for text in segment.texts()]
        columns = near_copies(texts, collection.meaning.encoder, threshold)
        return list(map(Duplicate, *(column.tolist() for column in columns)))

    def save(self, path: FilePath) -> None:
        """Write one file that holds the texts and the encoder."""
        container.write(path, _KIND, self.__getstate__())

    @classmethod
    def load(cls, path: FilePath, mmap: str | None = None) -> Self:
        """Open a saved index, running no code from the file.

        With `mmap="r"` it opens at once, and processes share its memory. `add` still works.
        """
        index = cls.__new__(cls)
        index.__setstate__(container.read(path, _KIND, mmap))
        return index

    def __getstate__(self) -> dict[str, Any]:
        collection = self._collection
        segments = [vars(segment) for segment in collection.segments]
        return {"meaning": collection.meaning.to_state(), "segments": segments}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Every operation on a memmap pays for the subclass.
        plain = ({name: np.asarray(of[name]) for name in of} for of in state["segments"])
        segments = [Segment(**arrays) for arrays in plain]
        self._adding = threading.Lock()
        self._collection = Collection(Meaning.from_state(state["meaning"]), segments)


def _hits(collection: Collection, queries: list[str], count: int) -> list[list[Hit]]:
    if not count:
        return [[] for _ in queries]
    best = collection.best(queries, count)
    indices, scores = unpacked(best[best != NO_HIT])
    distinct, places = np.unique(indices, return_inverse=True)
    texts = map(collection.texts(distinct).__getitem__, places.tolist())
    hits = map(Hit._make, zip(indices.tolist(), scores.tolist(), texts, strict=True))
    return [list(islice(hits, found)) for found in (best != NO_HIT).sum(axis=1).tolist()]
