"""`RowStore`: the arrays behind a model, and the one cache of what is derived from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats, is_narrow, new_rows, resized, row_ranges, widened
from gensim_hanja._core.stored import as_floats
from gensim_hanja._core.threads import in_parts
from gensim_hanja.subwords.compose import sum_rows
from gensim_hanja.subwords.features import CHAR, HANJA, JAMO, Extractor
from gensim_hanja.subwords.ngrams import Ngrams
from gensim_hanja.subwords.table import NEW, NgramTable, Terms
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.vectors.vocabulary import Vocabulary

MAX_VECTOR_SIZE = 100_000

type Matrix = Floats | PackedRows


@dataclass
class Outputs:
    """What only training needs. `tree` is a `training.huffman.Tree`."""

    syn1: Floats | None = None
    syn1neg: Floats | None = None
    position_weights: Floats | None = None
    tree: Any = None
    anchors: Floats | None = None
    """After a warm start, the vector from which each word's row started."""


class RowStore:
    """The trained rows, and the vectors that users see, which are derived from them.

    Post-processing and edits change only `vectors`. How far these lie from what the rows compose
    is worked out, as `offsets`, before anything but training can change the rows.

    Attributes
    ----------
    own, ngrams : matrices
        A row for each of the first words, and the rows of `table`. Later words have only their
        vectors: they were added by hand, or come from the pretrained vectors. A large model has
        float16 rows, and outputs, until they are lent.
    supplied : set of int
        The words whose vectors were given, and are not yet in their own rows.
    is_warm : bool
        Whether training started from the pretrained vectors. Then a word is its own row alone,
        `ngrams` stays compressed, and words that no corpus has used get no row.
    is_training : bool
        Whether the loop holds the matrices, which must then stay where they are.
    version : int
        Counts the changes. Whatever changes an attribute calls `changed`.
    """

    def __init__(self, size: int, extractor: Extractor, table: NgramTable) -> None:
        if not 1 <= size <= MAX_VECTOR_SIZE:
            raise ValueError(f"vector_size must be from 1 to {MAX_VECTOR_SIZE:,}, not {size}")
        self.size, self.extractor, self.table = int(size), extractor, table
        self.vocabulary = Vocabulary(extractor)
        self.own: Floats = new_rows(0, self.size)
        self.ngrams: Any = new_rows(0, self.size)
        self.own_locks, self.ngram_locks = np.ones((2, 1), np.float32)
        self.outputs = Outputs()
        self.transform: Transform | None = None
        self.tokenizer: Any = None  # As `tokenizers.describe` gives it.
        self.supplied: set[int] = set()
        self.is_warm = self.is_training = False
        self.version = 0
        self._shown: Any = np.zeros((0, self.size), np.float32)
        self._is_stale = False  # Then `_shown` holds only the words without rows.
        self._offsets: Floats | None = None
        self._follows_rows = True  # Whether the rows and `_offsets` give the vectors.
        self._rows_are_lent = False
        self._terms: Terms | None = None
        self._derived: dict[Hashable, tuple[int, Any]] = {}

    def emptied(self) -> "RowStore":
        """A store with the same settings and no words."""
        extractor = self.extractor.only(CHAR, JAMO, HANJA)
        extractor.glosses = {}
        empty = RowStore(self.size, extractor, self.table.emptied())
        empty.tokenizer = self.tokenizer
        for name in ("own_locks", "ngram_locks"):
            if len(getattr(self, name)) == 1:
                setattr(empty, name, np.array(getattr(self, name)))
        return empty

    # The cache

    def derived[Value](self, make: Callable[["RowStore"], Value], key: Hashable = None) -> Value:
        """`make(store)`, kept until the store changes. Threads may race, to the same result."""
        version = self.version
        made_at, value = self._derived.get(key or make, (-1, None))
        if made_at != version:
            value = make(self)
            self._derived[key or make] = version, value
        return value

    def changed(self) -> None:
        self.version += 1
        self._derived = {}

    def vocabulary_changed(self, keys_moved: bool = False) -> None:
        if keys_moved:
            self._terms, self.table.word_count = None, 0
        self.vocabulary.changed()
        self.changed()

    # What users see

    @property
    def vectors(self) -> Any:
        """A `Matrix`, composed when it is first read after a change to the rows."""
        return self.derived(_recomposed) if self._is_stale else self._shown

    @property
    def follows_rows(self) -> bool:
        """Whether `vectors` is just what the rows compose."""
        return self._follows_rows and self._offsets is None

    def show(self, vectors: Matrix, follows_rows: bool = False) -> None:
        """Replace the vectors, and leave the rows as they are."""
        self._shown, self._is_stale = vectors, False
        self._offsets, self._follows_rows = None, follows_rows
        self.changed()
        if self._rows_are_lent:
            self.fix_offsets()

    def supply(self, indices: list[int], rows: Floats | None, vectors: Floats) -> None:
        """Show `vectors` with `rows` at `indices`; training will go on from those."""
        if rows is not None:
            vectors[indices] = rows
        self._shown, self._is_stale = vectors, False
        self.supplied.update(indices)
        self.changed()

    @property
    def is_compressed(self) -> bool:
        return isinstance(self._shown, PackedRows)

    def check_changeable(self) -> None:
        if self.is_compressed:
            raise ValueError(
                "compressed vectors are for queries only. Use the full model for this; for "
                "pretrained(), that is HanjaFastText.from_pretrained(corpus)."
            )

    # The rows

    @property
    def is_locked(self) -> bool:
        return bool(
            (np.asarray(self.own_locks) != 1).any() or (np.asarray(self.ngram_locks) != 1).any()
        )

    @property
    def trained_count(self) -> int:
        """How many of the first words training works on."""
        return len(self.own) if self.is_warm else len(self.vocabulary)

    @property
    def trained_ngrams(self) -> Floats:
        return new_rows(0, self.size) if self.is_warm else self.ngrams

    @property
    def counts(self) -> NDArray[np.int64]:
        """Of the words that training works on; at least 1."""
        return np.maximum(self.vocabulary.column("count", 1)[: self.trained_count], 1)

    @property
    def terms(self) -> Terms:
        """How the words with rows are made of them."""
        if self.is_warm:
            return Terms.without_ngrams(len(self.own))
        if self._terms is None or len(self._terms.own_weights) != len(self.own):
            self.cover(len(self.own))
        if self._terms is None or len(self._terms.own_weights) != len(self.own):
            self._terms = self.table.terms(self.ngrams_of(0, len(self.own)))
        return self._terms

    def ngrams_of(self, first: int, last: int) -> Ngrams:
        return self.extractor.ngrams(map(str, self.vocabulary.keys[first:last]))

    def cover(self, count: int, alone: NDArray[np.uint64] | None = None) -> None:
        """Give rows to the n-grams of the first `count` words, which changes no vector."""
        first, old = self.table.word_count, len(self.ngrams)
        if first >= count or self.is_warm:
            return
        ngrams = self.ngrams_of(first, count)
        origins = self.table.extend(ngrams, alone)
        self._terms = None if first else self.table.terms(ngrams)
        del ngrams
        if len(origins) > old:
            self.ngrams = resized(self.ngrams, len(origins))
            if self.transform:  # A row at the mean adds nothing to an unknown word.
                self.ngrams[old:] = self.transform.mean
            split = old + np.flatnonzero(origins[old:] != NEW)
            self.ngrams[split] = self.ngrams[origins[split]]
            self.ngram_locks = _extended(self.ngram_locks, origins)
        self.changed()

    def add_own_rows(self, count: int) -> None:
        """Give the first `count` words a row. Those that had none keep their vectors."""
        if count > len(self.own):
            self._shown, self._is_stale = self.vectors, False
            self.supplied.update(range(len(self.own), min(count, len(self._shown))))
            self.own = resized(self.own, count)
            self.own_locks = _extended(self.own_locks, np.arange(count))

    def composed(self, words: Any = slice(None)) -> Floats:
        """Words with rows as training sees them: a slice of them, or an array of indices."""
        if self.is_warm:
            return np.array(self.own[words])
        terms = self.terms
        table = self.ngrams if is_narrow(self.ngrams) else as_floats(self.ngrams)
        indices = np.arange(len(self.own))[words]
        vectors = np.empty((len(indices), self.size), np.float32)

        def compose(part: slice) -> None:
            chosen = indices[part]
            starts, rows, weights = terms.of_words(chosen)
            sum_rows(starts, rows, weights, table, vectors[part])
            vectors[part] += as_floats(self.own[chosen]) * terms.own_weights[chosen, None]

        in_parts(compose, len(vectors), step=2048, threads=4)
        return vectors

    def transformed(self, composed: Floats) -> Floats:
        """Apply the transform to known words in place."""
        if self.transform:
            self.transform.apply(composed, np.asarray(composed.any(axis=1), np.float32))
        return composed

    def lend_rows(self) -> None:
        """Call before the rows are handed to users, who may change them at any time after."""
        if not self.is_compressed:
            self.add_own_rows(self.trained_count)
            self.widen()
            if self.own.flags.writeable or self.trained_ngrams.flags.writeable:
                self._rows_are_lent = True
                self.fix_offsets()

    def widen(self) -> None:
        if is_narrow(self.own) and not self.is_training:
            self.own, self.ngrams = widened(self.own), widened(self.ngrams)
            self._derived = {}  # The composer would keep the old rows alive.

    def lent(self, holder: object, name: str) -> Floats:
        """A matrix of the store or its outputs, as the float32 that users may keep and change."""
        rows = getattr(holder, name)
        if is_narrow(rows):
            rows = widened(rows)
            if self.is_training:
                rows.flags.writeable = False
            else:
                setattr(holder, name, rows)
        return rows

    def fix_offsets(self) -> None:
        if not self._follows_rows and len(self._shown) >= len(self.own):
            offsets = self.composed()
            for part in row_ranges(offsets):
                offsets[part] = self._untransformed(self._shown[part]) - offsets[part]
            self._offsets, self._follows_rows = offsets, True

    def absorb(self) -> None:
        """Move the supplied vectors into their words' own rows."""
        self.add_own_rows(self.trained_count)
        if not len(self.own) <= len(self.vocabulary) == len(self._shown) and not self._is_stale:
            raise ValueError(
                f"there are {len(self.vocabulary)} keys, {len(self._shown)} vectors and "
                f"{len(self.own)} rows in vectors_vocab; change them together"
            )
        if words := sorted(word for word in self.supplied if word < len(self.own)):
            missing = self._untransformed(self._shown[words]) - self.composed(words)
            self.widen()  # A given vector must come back exactly.
            self.own = resized(self.own, len(self.own))
            self.own[words] += missing / self.terms.own_weights[words, None]
            if self.is_warm:
                anchors = self.outputs.anchors
                anchors = resized(self.own if anchors is None else anchors, len(self.own)).copy()
                anchors[words], self.outputs.anchors = self.own[words], anchors
            if self._offsets is not None:
                self._offsets = resized(self._offsets, len(self.own))
                self._offsets[words] = 0
        self.supplied = set()

    def recompose(self, keep_offsets: bool = True) -> None:
        """Let the vectors follow the rows, which have changed or are about to."""
        self.check_changeable()
        self.absorb()
        if not keep_offsets:
            self._offsets, self._follows_rows = None, True
        if self._follows_rows:  # If not, the rows were never lent and have not changed.
            self.follow_rows()

    def follow_rows(self) -> None:
        if not self._is_stale:
            self._shown, self._is_stale = np.array(self._shown[len(self.own) :]), True
        self.changed()

    def reorder(self, order: NDArray[np.intp]) -> None:
        """Put word `order[i]` in place i. The words with rows must stay the first."""
        vectors, with_rows = self.vectors, order[: len(self.own)]
        self.cover(len(self.own))
        self.vocabulary, self._terms = self.vocabulary.reordered(order), None
        self._shown = vectors.take(order) if self.is_compressed else np.asarray(vectors[order])
        self._is_stale, self.own = False, np.asarray(self.own[with_rows])
        self.supplied = set(np.argsort(order)[list(self.supplied)].tolist())
        self.own_locks = _extended(self.own_locks, with_rows)
        if self._offsets is not None:
            self._offsets = resized(self._offsets, len(with_rows))[with_rows]
        for name in ("syn1neg", "anchors"):
            if (rows := getattr(self.outputs, name)) is not None:
                setattr(self.outputs, name, resized(rows, len(with_rows))[with_rows])
        if self.outputs.tree is not None:
            self.outputs.tree = self.outputs.tree.reordered(with_rows)
        self.changed()

    def _untransformed(self, vectors: Floats) -> Floats:
        return self.transform.undo(vectors) if self.transform else vectors


def _recomposed(store: RowStore) -> Floats:
    vectors = store.composed()
    if store._offsets is not None:
        vectors[: len(store._offsets)] += store._offsets
    vectors = store.transformed(vectors)
    return np.concatenate([vectors, store._shown]) if len(store._shown) else vectors


def _extended(locks: Floats, origins: NDArray[np.integer]) -> Floats:
    """Lock factors for rows that copy `origins`. A row without an origin is free to train."""
    if len(locks) == 1:
        return locks
    has_origin = (origins >= 0) & (origins < len(locks))
    return np.where(has_origin, np.take(locks, origins, mode="clip"), 1).astype(np.float32)
