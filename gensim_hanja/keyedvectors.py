"""`HanjaKeyedVectors`: look up and compare words, known or not."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors
from gensim.models.keyedvectors import _ensure_list

from gensim_hanja import conversion, defaults
from gensim_hanja._core.files import FilePath, draft_of
from gensim_hanja._core.rows import TINY, Floats
from gensim_hanja.formats import persistence
from gensim_hanja.formats.facebook import read_facebook, write_facebook
from gensim_hanja.subwords.features import Subwords, nfc, plain_form
from gensim_hanja.subwords.table import NgramTable
from gensim_hanja.vectors.explanation import Contribution, explain
from gensim_hanja.vectors.nearest import MAX_SHORTLIST, NearestSearch, Query
from gensim_hanja.vectors.sentences import SentenceEncoder
from gensim_hanja.vectors.weights import SubwordWeights

if TYPE_CHECKING:
    from gensim_hanja.hanja.tagger import HanjaTagger

Key = str | int | np.integer
_KEY_TYPES = (str, int, np.integer)


class _MeanCatcher:
    @staticmethod
    def most_similar(mean: Floats, _: int) -> Floats:
        return mean


class HanjaKeyedVectors(SubwordWeights):
    """Word vectors made of character, jamo and Hanja n-grams; gensim's `FastTextKeyedVectors`.

    Every query takes a word in NFC or NFD, plain or with Hanja glosses. The parameters are
    those of `HanjaFastText`.
    """

    def __init__(
        self,
        vector_size: int,
        min_n: int | None = None,
        max_n: int | None = None,
        bucket: int | None = None,
        count: int = 0,
        dtype: type = np.float32,
        *,
        min_jn: int | None = None,
        max_jn: int | None = None,
        min_hn: int | None = None,
        max_hn: int | None = None,
        tagger: "HanjaTagger | None" = None,
        level_weights: tuple[float, float, float] = defaults.LEVEL_WEIGHTS,
    ) -> None:
        if np.dtype(dtype) != np.float32:
            raise ValueError(f"dtype must be float32, not {np.dtype(dtype)}")
        if tagger is not None and not hasattr(tagger, "reader"):
            raise TypeError(f"tagger must be a HanjaTagger, not {type(tagger).__name__}")
        if len(level_weights) != 3 or not all(0 < weight < np.inf for weight in level_weights):
            raise ValueError(f"level_weights must be three positive numbers, not {level_weights!r}")
        extractor = defaults.make_extractor(
            (min_n, max_n),
            (min_jn, max_jn),
            (min_hn, max_hn),
            bucket,
            tagger.reader if tagger else None,
        )
        super().__init__(vector_size, extractor, NgramTable(level_weights, level_weights), count)
        self._senses: dict[str, list[str]] = {}

    # Looking words up

    def __getitem__(self, key_or_keys: Key | Iterable[Key]) -> Floats:
        if isinstance(key_or_keys, _KEY_TYPES):
            return self.get_vector(key_or_keys)
        words = list(key_or_keys)
        indices = np.fromiter(map(self._find, words), np.int64, len(words))
        unknown = np.flatnonzero(indices < 0).tolist()
        if not unknown:
            return np.asarray(self.vectors[indices])
        composed = self.compose_unknown([words[at] for at in unknown])
        if len(unknown) == len(words):
            return composed
        result = np.asarray(self.vectors[indices])
        result[unknown] = composed
        return result

    def __contains__(self, word: object) -> bool:
        return bool(self.bucket) or self.has_index_for(word)

    def get_vector(self, word: Key, norm: bool = False) -> Floats:
        """A word's vector: zeros if it is unknown and training saw none of its n-grams."""
        index = self.key_to_index.get(word)
        if index is None and (index := self._find(word)) < 0:
            vector = self.composer().vector(word)
            return vector / max(np.linalg.norm(vector), TINY) if norm else vector
        vector = self.vectors[index]
        if norm:
            self.fill_norms()
            vector = vector / self.norms[index]
        vector.setflags(False)
        return vector

    def get_index(self, key: Any, default: int | None = None) -> int:
        """The index of a key, or of the key that another spelling of the word stands for."""
        index = self._find(key)
        return index if index >= 0 else super().get_index(key, default)

    def subwords(self, word: str) -> Subwords:
        """The word's n-grams, as `.char`, `.jamo` and `.hanja`."""
        return self.extractor.subwords(self.spelling_of(word))

    def spelling_of(self, word: str) -> str:
        """The key that a word stands for, or the word in NFC."""
        index = self.get_index(word, -1)
        return str(self.index_to_key[index]) if index >= 0 else nfc(word)

    def explain(self, word: str, other: str | None = None) -> list[Contribution]:
        """What each n-gram of `word` adds to its cosine with `other`, or with itself."""
        return explain(self, word, other)

    def require_vector(self, word: str) -> None:
        if word not in self or not self[word].any():
            raise ValueError(f"the model knows neither {word!r} nor any of its n-grams")

    def senses(self, word: str) -> list[str]:
        """A homograph's sense keys, most frequent first; empty for any other word."""
        return list(self._senses.get(plain_form(nfc(word)), ()))

    def homographs(self) -> list[str]:
        """The plain spellings that have sense keys."""
        return list(self._senses)

    def training_index(self, token: str) -> int:
        """As `get_index`, but a reading too rare for a key folds into the plain one; or -1."""
        index = self.get_index(token, -1)
        return index if index >= 0 else self.key_to_index.get(plain_form(nfc(token)), -1)

    def index_senses(self) -> None:
        """Find the sense keys, after the vocabulary has changed."""
        glossed = [key for key in self.key_to_index if isinstance(key, str) and "(" in key]
        if "count" in self.expandos:
            glossed.sort(key=lambda key: -self.expandos["count"][self.key_to_index[key]])
        self._senses = {}
        for key in glossed:
            if plain_form(key) != key:
                self._senses.setdefault(plain_form(key), []).append(key)

    def _find(self, key: Any) -> int:
        index = self.key_to_index.get(key)
        if index is not None:
            return index
        if not isinstance(key, str):
            return super().get_index(key, -1)
        word = nfc(key)
        is_only_spelling = word is key and "(" not in word and word not in self._senses
        return -1 if is_only_spelling or (index := self._resolve(word)) is None else index

    def _resolve(self, word: str) -> int | None:
        if word in self.key_to_index:
            return self.key_to_index[word]
        plain = plain_form(word)
        senses = self._senses.get(plain, ())
        if plain == word:
            return self.key_to_index[senses[0]] if senses else None
        reading = self.extractor.reading(word)
        for key in senses:
            if self.extractor.reading(key) == reading:
                return self.key_to_index[key]
        if plain not in self.key_to_index:
            return None
        usual = self.extractor.reading(plain)
        return self.key_to_index[plain] if reading in usual or usual in reading else None

    def sentence_vectors(self, token_lists: Iterable[Iterable[str]]) -> Floats:
        """One unit row a sentence (zeros for an empty one), weighted by each n-gram's rarity.

        Compare these with each other; `get_sentence_vector` gives the words' plain mean.
        """
        return self._sentence_encoder.encode(token_lists)

    @cached_property
    def _sentence_encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self)

    # Comparing words

    def most_similar(
        self, positive: Any = None, negative: Any = None, topn: int | None = 10,
        clip_start: int = 0, clip_end: int | None = None, restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Any:  # fmt: skip
        """As in gensim, with the same results."""
        if indexer is not None or not isinstance(topn, Integral) or not 0 < topn <= MAX_SHORTLIST:
            return super().most_similar(
                positive, negative, topn, clip_start, clip_end, restrict_vocab, indexer
            )
        clip = slice(restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        query = self._query(positive, negative)
        return self._named(self._nearest().to_one(query, topn, range(len(self))[clip]))

    def most_similar_many(
        self, queries: Iterable[Any], topn: int = 10, restrict_vocab: int | None = None
    ) -> list[list[tuple[str, float]]]:
        """`most_similar(query)` for each query: a word, a vector, or a list of (word, weight)."""
        if isinstance(queries, str):
            raise TypeError("queries must be a list; for one word, call most_similar")
        span = range(len(self))[: restrict_vocab or None]
        found = self._nearest().to_many(list(map(self._query, queries)), max(topn, 0), span)
        return list(map(self._named, found))

    def neighbours(self, word: str, topn: int = 10) -> list[tuple[str, float]]:
        """As `most_similar`, but refuses a word whose neighbours would be arbitrary."""
        self.require_vector(word)
        return self.most_similar(word, topn=topn)

    def fill_norms(self, force: bool = False) -> None:
        """As in gensim, but a zero vector gets a tiny norm, so that its cosines are 0."""
        if self.norms is None or force:
            squares = np.einsum("ij,ij->i", self.vectors, self.vectors)
            self.norms = np.maximum(np.sqrt(squares), TINY)

    @staticmethod
    def cosine_similarities(vector_1: Floats, vectors_all: Floats) -> Floats:
        norms = np.linalg.norm(vector_1) * np.linalg.norm(vectors_all, axis=1)
        return np.dot(vectors_all, vector_1) / np.maximum(norms, TINY)

    def distances(self, word_or_vector: Any, other_words: Iterable[Key] = ()) -> Floats:
        """As in gensim, but `other_words` may be unknown too."""
        vector = self[word_or_vector] if isinstance(word_or_vector, Key) else word_or_vector
        others = list(other_words)
        return 1 - self.cosine_similarities(vector, self[others] if others else self.vectors)

    def most_similar_cosmul(
        self, positive: Any = None, negative: Any = None, topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Any:  # fmt: skip
        # gensim leaves out of the results only those inputs that are spelt as keys.
        def as_keys(words: Any) -> Any:
            if isinstance(words, list | tuple):
                return [as_keys(word) for word in words]
            is_known = isinstance(words, str) and self.has_index_for(words)
            return self.index_to_key[self.get_index(words)] if is_known else words

        return super().most_similar_cosmul(
            as_keys(positive), as_keys(negative), topn, restrict_vocab
        )

    def _query(self, positive: Any, negative: Any = None) -> Query:
        # Given an indexer, gensim reads the arguments and hands over their mean.
        mean = super().most_similar(positive, negative, 1, indexer=_MeanCatcher)
        items = [*_ensure_list(positive), *_ensure_list(negative)]
        keys = [item if isinstance(item, Key | np.ndarray) else item[0] for item in items]
        return Query(mean, {self._find(key) for key in keys if isinstance(key, _KEY_TYPES)})

    def _nearest(self) -> NearestSearch:
        self.fill_norms()
        search = self.__dict__.get("_search")
        if search is None or search.vectors is not self.vectors or search.norms is not self.norms:
            search = self._search = NearestSearch(self.vectors, self.norms)
        return search

    def _named(self, found: list[tuple[int, float]]) -> list[tuple[str, float]]:
        return [(self.index_to_key[index], cosine) for index, cosine in found]

    # In and out

    @classmethod
    def load(cls, fname_or_handle: FilePath, mmap: str | None = None) -> Self:
        """Open saved vectors, ours or gensim's, running no code from the file."""
        loaded = persistence.load(fname_or_handle, mmap)
        if isinstance(loaded, FastText):
            raise ValueError(
                f"{fname_or_handle} holds a whole model; open it with HanjaFastText.load(path).wv"
            )
        return loaded if isinstance(loaded, HanjaKeyedVectors) else cls._convert(loaded, share=True)

    @classmethod
    def from_gensim(cls, vectors: FastTextKeyedVectors | FastText, **levels: Any) -> Self:
        """Copy stock vectors. `levels` are `min_jn`, `max_jn`, `min_hn`, `max_hn` and `tagger`."""
        return cls._convert(getattr(vectors, "wv", vectors), share=False, **levels)

    @classmethod
    def from_facebook(cls, path: FilePath, encoding: str = "utf-8", **levels: Any) -> Self:
        """Read the vectors of a Facebook fastText `.bin` file."""
        return cls._convert(read_facebook(path, encoding, trainable=False), share=True, **levels)

    @classmethod
    def load_word2vec_format(cls, *args: Any, **kwargs: Any) -> KeyedVectors:
        """Read a word2vec file as plain `KeyedVectors`, since it has no n-grams."""
        return KeyedVectors.load_word2vec_format(*args, **kwargs)

    def compress(self) -> "HanjaKeyedVectors":
        """A copy for queries only, with quantised rows and only the most useful n-grams."""
        from gensim_hanja.vectors.compression import CompressedVectors

        return CompressedVectors.of(self)

    def to_keyedvectors(self) -> KeyedVectors:
        """A copy of the known words' vectors that needs only gensim."""
        plain = KeyedVectors(self.vector_size)
        plain.index_to_key, plain.key_to_index = list(self.index_to_key), dict(self.key_to_index)
        plain.vectors, plain.next_index = np.array(self.vectors), len(self)
        plain.expandos = {name: np.array(values) for name, values in self.expandos.items()}
        # Elsewhere, nothing would lead from a homograph's plain spelling to its senses.
        if missing := [word for word in self._senses if word not in self.key_to_index]:
            plain.add_vectors(missing, self[missing])
            plain.allocate_vecattrs()
        return plain

    def save_word2vec_format(self, fname: Any, *args: Any, **kwargs: Any) -> None:
        """As in gensim, but an earlier file is replaced only by a whole one."""
        if spaced := next((key for key in self.key_to_index if set(str(key)) & {" ", "\n"}), None):
            raise ValueError(f"word2vec format cannot hold a key with a space in it: {spaced!r}")
        if kwargs.get("append") or len(args) > 5 or not isinstance(fname, persistence.PATH_TYPES):
            super().save_word2vec_format(fname, *args, **kwargs)
            return
        with draft_of(fname) as draft:
            super().save_word2vec_format(draft, *args, **kwargs)

    def save_facebook_format(self, path: FilePath) -> None:
        """Write a Facebook `.bin` for queries; raise `ValueError` where it would not be exact."""
        write_facebook(conversion.as_stock_model(self), path)

    @classmethod
    def _convert(cls, stock: Any, *, share: bool, **levels: Any) -> Self:
        if not isinstance(stock, FastTextKeyedVectors) or isinstance(stock, HanjaKeyedVectors):
            raise TypeError(f"expected gensim's stock FastText, not {type(stock).__name__}")
        wv = cls(stock.vector_size, stock.min_n, stock.max_n, stock.bucket, **levels)
        conversion.adopt_vectors(wv, stock, share=share)
        wv.index_senses()
        return wv


def vectors_of(wv: KeyedVectors, words: Sequence[str]) -> Floats:
    """From vectors of any kind: one row a word, and zeros where they can say nothing."""
    vectors = np.zeros((len(words), wv.vector_size), np.float32)
    if found := [at for at, word in enumerate(words) if word and word in wv]:
        vectors[found] = wv[[words[at] for at in found]]
    return vectors
