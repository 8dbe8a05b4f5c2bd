"""The rows behind the word vectors: allocating them, growing them and composing them."""

import copy
import secrets
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any, Self

import numpy as np
from gensim.models.fasttext import FastTextKeyedVectors
from numpy.typing import ArrayLike, NDArray

from gensim_hanja._core.rows import Floats, grown_at_random, new_rows, randomise, resized
from gensim_hanja._core.threads import in_parts
from gensim_hanja.formats.persistence import Persistent
from gensim_hanja.subwords.chinese import ChineseStart
from gensim_hanja.subwords.compose import Composer, sum_rows
from gensim_hanja.subwords.features import CHAR, HANJA, JAMO, Extractor, nfc
from gensim_hanja.subwords.ngrams import Ngrams
from gensim_hanja.subwords.table import NEW, NgramTable, Terms
from gensim_hanja.subwords.transform import Transform

MAX_VECTOR_SIZE = 100_000
_LARGEST_WEIGHT = 1e4  # Trained vectors have entries near 1.
_DERIVED = ("_composer", "_search", "_sentence_encoder")


class _OnExtractor:
    """A setting that gensim keeps on `wv`, and that must not change under existing rows."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, wv: "SubwordWeights | None", owner: type) -> Any:
        return self if wv is None else getattr(wv.extractor, self.name)

    def __set__(self, wv: "SubwordWeights", value: int) -> None:
        if value != getattr(wv.extractor, self.name):
            raise AttributeError(
                f"{self.name} is fixed once the model exists; pass it to the constructor"
            )


class SubwordWeights(Persistent, FastTextKeyedVectors):
    """The half of `HanjaKeyedVectors` that owns its arrays.

    `vectors` is composed from `vectors_vocab` and `vectors_ngrams` when it is first read after
    they change, so training never pays for it and callbacks never see it stale.
    """

    norms: Any
    min_n, max_n, bucket = _OnExtractor(), _OnExtractor(), _OnExtractor()
    min_jn, max_jn, min_hn, max_hn = _OnExtractor(), _OnExtractor(), _OnExtractor(), _OnExtractor()

    def __init__(
        self, vector_size: int, extractor: Extractor, table: NgramTable, count: int = 0
    ) -> None:
        if not 1 <= vector_size <= MAX_VECTOR_SIZE:
            raise ValueError(
                f"vector_size must be from 1 to {MAX_VECTOR_SIZE:,}, not {vector_size}"
            )
        self.extractor, self.table = extractor, table
        super().__init__(int(vector_size), self.min_n, self.max_n, self.bucket, count)
        self.vectors_vocab: Floats = new_rows(count, self.vector_size)
        self.vectors_ngrams: Floats = new_rows(0, self.vector_size)
        self.vectors_vocab_lockf = np.ones(1, np.float32)
        self.vectors_ngrams_lockf = np.ones(1, np.float32)
        self.vectors_lockf = np.ones(1, np.float32)  # Unused, as in gensim's FastText.
        self.transform: Transform | None = None
        self.supplied: set[int] = set()  # Vectors that were given, and are not yet in the rows.

    @cached_property
    def vectors(self) -> Floats:
        return self.transformed(self.compose_known(self.terms, 0))

    @cached_property
    def terms(self) -> Terms:
        self.cover_vocabulary()
        return vars(self).get("terms") or self.table.terms(self._vocabulary_ngrams(0))

    @property
    def buckets_word(self) -> Sequence[NDArray[np.uint32]]:
        """For each word, the row of `vectors_ngrams` that each of its n-grams has."""
        return _RowsOfWords(self)

    @buckets_word.setter
    def buckets_word(self, _: object) -> None:
        pass

    def recalc_char_ngram_buckets(self) -> None:
        self.cover_vocabulary()

    def adjust_vectors(self) -> None:
        """Compose `vectors` again, after a change to the rows."""
        self.release_vectors()
        self.vectors = self.transformed(self.compose_known(self.terms, 0))

    def release_vectors(self) -> None:
        """Call before the rows change: move supplied vectors into them, and drop `vectors`."""
        terms, indices = self.terms, sorted(self.supplied)
        if indices:
            wanted = np.asarray(self.vectors[indices], np.float32)
            wanted = self.transform.undo(wanted) if self.transform else wanted
            self.vectors_vocab = resized(self.vectors_vocab, len(self))
            missing = wanted - self.compose_known(terms, 0)[indices]
            self.vectors_vocab[indices] += missing / terms.own_weights[indices, None]
            self.supplied = set()
        self.forget_vectors()

    def forget_vectors(self) -> None:
        self.__dict__.pop("vectors", None)
        self._forget_derived()

    def emptied(self) -> Self:
        """The same settings, with no words."""
        empty = object.__new__(type(self))
        empty.__dict__.update(vars(self), index_to_key=[], key_to_index={}, expandos={}, _senses={})
        empty.extractor = self.extractor.only(CHAR, JAMO, HANJA)
        empty.extractor.glosses = {}
        empty.reset_rows()
        return empty

    def reset_rows(self) -> None:
        self.table = NgramTable(self.table.weights.tolist(), self.table.divisor_weights.tolist())
        self.vectors = np.zeros((0, self.vector_size), np.float32)
        self.vectors_vocab = new_rows(0, self.vector_size)
        self.vectors_ngrams = new_rows(0, self.vector_size)
        for name in ("vectors_vocab_lockf", "vectors_ngrams_lockf"):
            if len(getattr(self, name)) != 1:
                setattr(self, name, np.ones(1, np.float32))
        self.transform, self.supplied = None, set()
        self._forget_derived()
        self.__dict__.pop("terms", None)

    def planned_table(self) -> tuple[NgramTable, Terms]:
        """The table and terms that training would use, without allocating any row."""
        if self.table.word_count == len(self):
            return self.table, self.terms
        table = copy.deepcopy(self.table)
        table.extend(self._vocabulary_ngrams(table.word_count))
        return table, table.terms(self._vocabulary_ngrams(0))

    def resize_vectors(
        self, seed: int | None = 0, chinese: Callable[[dict[int, str]], ChineseStart] | None = None
    ) -> None:
        """Give new keys their rows. Those of the old keys, and their vectors, stay as they are."""
        seed = secrets.randbits(32) if seed is None else int(seed)
        old = len(self.vectors_vocab)
        is_first = not old and not len(self.vectors_ngrams)
        start = chinese(self._hanja_ngrams()) if chinese and is_first else None
        with ThreadPoolExecutor(1) as pool:  # Fresh memory is slow to touch.
            word_rows = pool.submit(grown_at_random, self.vectors_vocab, len(self), seed + old)
            self.cover_vocabulary(start.keys if start else None)
        self.vectors_vocab = word_rows.result()
        self.vectors_vocab_lockf = _extended(self.vectors_vocab_lockf, np.arange(len(self)))
        self.allocate_vecattrs()
        self._forget_derived()
        if is_first:
            self.__dict__.pop("vectors", None)
            randomise(self.vectors_ngrams, seed + 1)
            if start:
                weight = self.table.weights[HANJA]
                self.vectors_ngrams[self.table.rows_of(start.keys)] = start.vectors / weight
        elif "vectors" in vars(self) and len(self) > old:
            added = self.compose_known(self.table.terms(self._vocabulary_ngrams(old)), old)
            self.vectors = np.concatenate([self.vectors, self.transformed(added)])

    def cover_vocabulary(self, alone: NDArray[np.uint64] | None = None) -> None:
        """Add the n-grams of keys that the table has not seen, as copies or rows of zeros."""
        first = self.table.word_count
        if first == len(self):
            return
        ngrams = self._vocabulary_ngrams(first)
        origins = self.table.extend(ngrams, alone)
        if not first:
            self.terms = self.table.terms(ngrams)
        else:
            self.__dict__.pop("terms", None)
        del ngrams
        old = len(self.vectors_ngrams)
        if len(origins) > old:
            self.vectors_ngrams = resized(self.vectors_ngrams, len(origins))
            split = old + np.flatnonzero(origins[old:] != NEW)
            self.vectors_ngrams[split] = self.vectors_ngrams[origins[split]]
            self.vectors_ngrams_lockf = _extended(self.vectors_ngrams_lockf, origins)

    def composer(self) -> Composer:
        """For the vectors of words from their n-grams alone."""
        composer = self.__dict__.get("_composer")
        if composer is None or not composer.serves(self):
            composer = self._composer = Composer(self)
        return composer

    def compose_unknown(self, words: list[Any], *, raw: bool = False) -> Floats:
        """Vectors from n-grams alone; if `raw`, without the post-processing."""
        composer, vectors = self.composer(), np.empty((len(words), self.vector_size), np.float32)

        def compose(part: slice) -> None:
            composer.compose_into(words[part], vectors[part], raw)

        # One thread cuts n-grams, which needs the GIL, while the other adds up rows.
        in_parts(compose, len(words), step=256, threads=2)
        return vectors

    def add_vectors(
        self, keys: Any, weights: ArrayLike, extras: dict | None = None, replace: bool = False
    ) -> None:
        """As in gensim. The vectors survive saving, and further training starts from them."""
        keys = [keys] if isinstance(keys, str | int | np.integer) else keys
        keys = [self._as_key(key) for key in keys]
        rows = np.array(weights, np.float32, ndmin=2)
        if rows.shape != (len(keys), self.vector_size):
            raise ValueError(
                f"expected {len(keys)} vectors of size {self.vector_size}: {rows.shape}"
            )
        if not np.isfinite(rows).all():
            raise ValueError("the vectors to add contain NaN or infinity")
        chosen = {key: at for at, key in enumerate(keys) if replace or key not in self.key_to_index}
        new = [key for key in chosen if key not in self.key_to_index]
        if new or not self.vectors.flags.writeable:
            self.vectors = np.pad(self.vectors, ((0, len(new)), (0, 0)))
            self.vectors_vocab = resized(self.vectors_vocab, len(self.vectors))
            self.vectors_vocab_lockf = _extended(
                self.vectors_vocab_lockf, np.arange(len(self.vectors))
            )
            self.key_to_index.update(zip(new, range(len(self), len(self.vectors)), strict=True))
            self.index_to_key.extend(new)
            self.allocate_vecattrs()
            self.__dict__.pop("terms", None)
        indices = [self.key_to_index[key] for key in chosen]
        self.vectors[indices] = rows[list(chosen.values())]
        if "sample_int" in self.expandos:
            self.expandos["sample_int"][len(self) - len(new) :] = 2**32 - 1
        for name, values in (extras or {}).items():
            self.allocate_vecattrs([name], [values.dtype])
            self.expandos[name][indices] = values[list(chosen.values())]
        self.supplied.update(indices)
        self._forget_derived()

    def add_vector(self, key: str, vector: ArrayLike) -> int:
        key = self._as_key(key)
        if key not in self.key_to_index:
            if self.next_index < len(self) and self.index_to_key[self.next_index] is None:
                self.index_to_key[self.next_index], self.key_to_index[key] = key, self.next_index
                self.next_index += 1
            else:
                warnings.warn("add_vectors is faster than adding keys one by one", stacklevel=2)
        self.add_vectors([key], np.reshape(vector, (1, -1)), replace=True)
        return self.key_to_index[key]

    def init_post_load(self, fb_vectors: Floats) -> None:
        raise NotImplementedError("open Facebook files with from_facebook")

    def __getstate__(self) -> dict[str, Any]:
        state = {"vectors": self.vectors} | super().__getstate__() | {"norms": None}
        for name in ("terms", *_DERIVED):
            state.pop(name, None)
        # The Huffman tree follows from the counts.
        state["expandos"] = {k: v for k, v in self.expandos.items() if k not in ("code", "point")}
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if state.get("vectors") is None:  # Left out with ignore=.
            self.forget_vectors()

    def _forget_derived(self) -> None:
        self.norms = None
        for name in _DERIVED:
            self.__dict__.pop(name, None)

    def _as_key(self, word: Any) -> Any:
        return nfc(word) if isinstance(word, str) and word not in self.key_to_index else word

    def _vocabulary_ngrams(self, first: int, last: int | None = None) -> Ngrams:
        return self.extractor.ngrams(map(str, self.index_to_key[first:last]))

    def _hanja_ngrams(self) -> dict[int, str]:
        ngrams = self.extractor.only(HANJA).ngrams(self.index_to_key, spell=True)
        return dict(zip(ngrams.keys.tolist(), ngrams.spellings, strict=True))

    def compose_known(self, terms: Terms, first: int) -> Floats:
        """The words from `first` on, as training sees them."""
        own, table = self.vectors_vocab[first:], np.asarray(self.vectors_ngrams, np.float32)
        vectors = np.empty(own.shape, np.float32)

        def compose(part: slice) -> None:
            starts = terms.starts[part.start : part.stop + 1]
            used = slice(starts[0], starts[-1])
            sum_rows(
                starts - starts[0], terms.rows[used], terms.weights[used], table, vectors[part]
            )
            vectors[part] += own[part] * terms.own_weights[part, None]

        in_parts(compose, len(vectors), step=2048, threads=4)
        if not np.vdot(vectors, vectors) <= _LARGEST_WEIGHT**2 * vectors.size:
            raise FloatingPointError("the weights are NaN or huge: training diverged")
        return vectors

    def transformed(self, composed: Floats) -> Floats:
        """Post-process known words in place."""
        if self.transform:
            self.transform.apply(composed, np.asarray(composed.any(axis=1), np.float32))
        return composed


class _RowsOfWords(Sequence):
    def __init__(self, wv: SubwordWeights) -> None:
        self._wv = wv

    def __len__(self) -> int:
        return len(self._wv)

    def __getitem__(self, index: Any) -> Any:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[at] for at in chosen]
        rows = self._wv.table.rows_of(self._wv._vocabulary_ngrams(chosen, chosen + 1).keys)
        return rows[rows >= 0].astype(np.uint32)


def _extended(locks: Floats, origins: NDArray[np.integer]) -> Floats:
    """Lock factors for rows that copy `origins`. A row without an origin is free to train."""
    if len(locks) == 1:
        return locks
    has_origin = (origins >= 0) & (origins < len(locks))
    return np.where(has_origin, np.take(locks, origins, mode="clip"), 1).astype(np.float32)
