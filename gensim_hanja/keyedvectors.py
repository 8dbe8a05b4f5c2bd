"""`HanjaKeyedVectors`: look up and compare words, known or not."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors
from numpy.typing import ArrayLike

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.formats import facebook, persistence, word2vec
from gensim_hanja.subwords.features import (
    LEVEL_WEIGHTS,
    Extractor,
    Subwords,
    make_extractor,
    nfc,
    plain_form,
)
from gensim_hanja.subwords.table import NgramTable
from gensim_hanja.vectors import conversion, editing, growth, lookup, queries, state, views
from gensim_hanja.vectors.compression import compressed
from gensim_hanja.vectors.encoder import TrainedEncoder
from gensim_hanja.vectors.explanation import Contribution, explain
from gensim_hanja.vectors.lookup import KEY_TYPES, Key
from gensim_hanja.vectors.queries import Neighbours, neighbours_of_many
from gensim_hanja.vectors.related import RelatedWords
from gensim_hanja.vectors.sentences import SentenceEncoder
from gensim_hanja.vectors.store import RowStore

if TYPE_CHECKING:
    from gensim_hanja.hanja.tagger import HanjaTagger

PRETRAINED = Path(__file__).parent / "vectors/data/pretrained.kv"


def _fixed(path: str) -> Any:
    """A setting that must not change under existing rows."""
    get = attrgetter(f"store.{path}")

    def refuse(wv: "HanjaKeyedVectors", value: int) -> None:
        if value != get(wv):
            name = path.rpartition(".")[2]
            raise AttributeError(
                f"{name} is fixed once the model exists; pass it to the constructor"
            )

    return property(get, refuse)


def _of_vocabulary(name: str) -> Any:
    def assign(wv: "HanjaKeyedVectors", value: Any) -> None:
        setattr(wv.store.vocabulary, name, value)
        wv.store.vocabulary_changed(keys_moved=name == "keys")

    return property(attrgetter(f"store.vocabulary.{name}"), assign)


def _rows(name: str) -> Any:
    return property(
        lambda wv: editing.lent_rows(wv.store, name),
        lambda wv, rows: editing.assign_rows(wv.store, name, rows),
    )


def _locks(name: str) -> Any:
    return property(attrgetter(f"store.{name}"), lambda wv, locks: setattr(wv.store, name, locks))


class HanjaKeyedVectors(persistence.Persistent, FastTextKeyedVectors):
    """Word vectors made of character, jamo and Hanja n-grams; gensim's `FastTextKeyedVectors`.

    Every query takes a word in NFC or NFD, plain or with Hanja glosses. The parameters are
    those of `HanjaFastText`.
    """

    vector_size, bucket = _fixed("size"), _fixed("extractor.bucket")
    min_n, max_n = _fixed("extractor.min_n"), _fixed("extractor.max_n")
    min_jn, max_jn = _fixed("extractor.min_jn"), _fixed("extractor.max_jn")
    min_hn, max_hn = _fixed("extractor.min_hn"), _fixed("extractor.max_hn")
    index_to_key, key_to_index = _of_vocabulary("keys"), _of_vocabulary("index")
    expandos = _of_vocabulary("attributes")
    vectors_vocab, vectors_ngrams = _rows("own"), _rows("ngrams")
    vectors_vocab_lockf, vectors_ngrams_lockf = _locks("own_locks"), _locks("ngram_locks")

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
        level_weights: tuple[float, float, float] = LEVEL_WEIGHTS,
    ) -> None:
        if np.dtype(dtype) != np.float32:
            raise ValueError(f"dtype must be float32, not {np.dtype(dtype)}")
        if tagger is not None and not hasattr(tagger, "reader"):
            raise TypeError(f"tagger must be a HanjaTagger, not {type(tagger).__name__}")
        if len(level_weights) != 3 or not all(0 < weight < np.inf for weight in level_weights):
            raise ValueError(f"level_weights must be three positive numbers, not {level_weights!r}")
        lengths = (min_n, max_n), (min_jn, max_jn), (min_hn, max_hn)
        extractor = make_extractor(*lengths, bucket, tagger.reader if tagger else None)
        self.store = RowStore(vector_size, extractor, NgramTable(level_weights, level_weights))
        self.store.vocabulary.keys += [None] * count
        self.store.show(np.zeros((count, self.vector_size), np.float32), follows_rows=True)
        self.encoder: TrainedEncoder | None = None
        self.next_index, self.mapfile_path, self.compatible_hash = 0, None, True
        self.vectors_lockf = np.ones(1, np.float32)  # Unused, as in gensim's FastText.

    # The arrays

    @property
    def vectors(self) -> Floats:
        store = self.store
        return store.derived(lookup.unpacked) if store.is_compressed else store.vectors

    @vectors.setter
    def vectors(self, vectors: ArrayLike) -> None:
        editing.assign_vectors(self.store, vectors)

    @property
    def norms(self) -> Floats:
        return self.store.derived(lookup.norms)

    @norms.setter
    def norms(self, _: object) -> None:
        self.store.changed()

    @property
    def buckets_word(self) -> Sequence[np.ndarray]:
        """For each word, the row of `vectors_ngrams` that each of its n-grams has."""
        return views.RowsOfWords(self.store)

    @buckets_word.setter
    def buckets_word(self, _: object) -> None:
        pass

    @property
    def extractor(self) -> Extractor:
        return self.store.extractor

    @property
    def is_compressed(self) -> bool:
        return self.store.is_compressed

    def fill_norms(self, force: bool = False) -> None:
        """Call with `force` after changing `vectors` in place, as in gensim."""
        if force:
            self.store.changed()

    # Looking words up

    def __len__(self) -> int:
        return len(self.store.vocabulary.keys)

    def __getitem__(self, key_or_keys: Key | Iterable[Key]) -> Floats:
        if isinstance(key_or_keys, KEY_TYPES):
            return lookup.vector_of(self.store, key_or_keys, False)
        return lookup.vectors_of(self.store, key_or_keys)

    def __contains__(self, word: object) -> bool:
        return bool(self.store.extractor.bucket) or self.has_index_for(word)

    def get_vector(self, word: Key, norm: bool = False) -> Floats:
        """A word's vector: zeros if it is unknown and training saw none of its n-grams."""
        return lookup.vector_of(self.store, word, norm)

    def get_index(self, key: Any, default: int | None = None) -> int:
        """The index of a key, or of the key that another spelling of the word stands for."""
        index = lookup.resolve(self.store, key)[0]
        if index < 0 and default is None:
            raise KeyError(f"Key '{key}' not present")
        return index if index >= 0 else default  # type: ignore[return-value]

    def get_mean_vector(
        self, keys: Any, weights: Any = None, pre_normalize: bool = True,
        post_normalize: bool = False, ignore_missing: bool = True,
    ) -> Floats:  # fmt: skip
        mean = lookup.mean_vector(self.store, keys, weights, pre_normalize, ignore_missing)
        return unit_rows(mean) if post_normalize else mean

    def get_sentence_vector(self, sentence: Sequence[Key]) -> Floats:
        return self.get_mean_vector(sentence)

    def subwords(self, word: str) -> Subwords:
        """The word's n-grams, as `.char`, `.jamo` and `.hanja`."""
        return self.extractor.subwords(self.spelling_of(word))

    def spelling_of(self, word: str) -> str:
        """The key that a word stands for, or the spelling whose n-grams make its vector."""
        return lookup.spelling_of(self.store, word)

    def explain(self, word: str, other: str | None = None) -> list[Contribution]:
        """What each n-gram of `word` adds to its cosine with `other`, or with itself."""
        return explain(self.store, word, other)

    def require_vector(self, word: str) -> None:
        if word not in self or not self[word].any():
            raise ValueError(f"the model knows neither {word!r} nor any of its n-grams")

    def senses(self, word: str) -> list[str]:
        """A homograph's sense keys, most frequent first; empty for any other word."""
        return list(self.store.vocabulary.senses.get(plain_form(nfc(word)), ()))

    def tokenize(self, text: str) -> list[str]:
        """Split a text as the model's `KoreanCorpus` was split."""
        return lookup.tokenize(self.store, text)

    def sentence_vectors(self, token_lists: Iterable[str | Sequence[str]]) -> Floats:
        """One unit row for each raw text or list of tokens; zeros for an empty one.

        Compare these with each other; `get_sentence_vector` gives the words' plain mean.
        """
        encoder = self.encoder or self.store.derived(lambda _: SentenceEncoder(self), "sentences")
        return encoder.encode(token_lists)

    # Comparing words

    def most_similar(
        self, positive: Any = None, negative: Any = None, topn: int | None = 10,
        clip_start: int = 0, clip_end: int | None = None, restrict_vocab: int | None = None,
        indexer: Any = None,
    ) -> Any:  # fmt: skip
        """As in gensim, with the same results."""
        if isinstance(topn, Integral) and topn < 1:
            return []
        query = queries.query_of(self.store, positive, negative)
        if indexer is not None and topn is not None:
            return indexer.most_similar(query.direction, topn)
        clip = slice(restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        search, span = self.store.derived(queries.search_of), range(len(self))[clip]
        if not topn:
            return search.cosines(query.direction[None], span)[0]
        return queries.named(self.store, search.to_one(query, topn, span))

    def most_similar_many(
        self, queries: Iterable[Any], topn: int = 10, restrict_vocab: int | None = None
    ) -> list[Neighbours]:
        """`most_similar(query)` for each query: a word, a vector, or a list of (word, weight)."""
        return neighbours_of_many(self.store, queries, topn, restrict_vocab)

    def related(
        self, word: str, topn: int = 10, pos: str | Iterable[str] | None = None
    ) -> Neighbours:
        """The lemmas related to any form of a word, with their cosines.

        Unlike `most_similar`, it lists no form of `word`, no two forms of one word and no mere
        look-alikes. `pos` keeps only those parts of speech, such as "noun" or "adjective".
        """
        return self.store.derived(lambda _: RelatedWords(self), "related").related(word, topn, pos)

    def neighbours(self, word: str, topn: int = 10) -> Neighbours:
        """As `most_similar`, but refuses a word whose neighbours would be arbitrary."""
        self.require_vector(word)
        return self.most_similar(word, topn=topn)

    def most_similar_cosmul(
        self, positive: Any = None, negative: Any = None, topn: int | None = 10,
        restrict_vocab: int | None = None,
    ) -> Any:  # fmt: skip
        if topn is not None and topn < 1:
            return []
        span = range(len(self))[: restrict_vocab or None]
        return queries.cosmul(self.store, positive, negative, topn, span)

    cosine_similarities = staticmethod(queries.cosine_similarities)

    def distances(self, word_or_vector: Any, other_words: Iterable[Key] = ()) -> Floats:
        """As in gensim, but `other_words` may be unknown too."""
        return queries.distances(self.store, word_or_vector, other_words)

    def closer_than(self, key1: Key, key2: Key) -> list[str]:
        """As in gensim, but either word may be unknown."""
        return queries.closer_than(self.store, key1, key2)

    def evaluate_word_pairs(
        self, pairs: FilePath, delimiter: str = "\t", encoding: str = "utf8",
        restrict_vocab: int = 300000, *args: Any, **kwargs: Any,
    ) -> Any:  # fmt: skip
        view = views.EvaluationView(self.store, restrict_vocab)
        return view.evaluate_word_pairs(pairs, delimiter, encoding, None, *args, **kwargs)

    def evaluate_word_analogies(
        self, analogies: FilePath, restrict_vocab: int = 300000, *args: Any, **kwargs: Any
    ) -> Any:
        view = views.EvaluationView(self.store, restrict_vocab)
        return view.evaluate_word_analogies(analogies, len(view), *args, **kwargs)

    # Changing the vectors

    def add_vectors(
        self, keys: Any, weights: ArrayLike, extras: dict | None = None, replace: bool = False
    ) -> None:
        """As in gensim. The vectors survive saving, and further training starts from them."""
        editing.add_vectors(self.store, keys, weights, extras or {}, replace)

    def add_vector(self, key: Key, vector: ArrayLike) -> int:
        index = editing.add_vector(self.store, key, vector, self.next_index)
        self.next_index += index == self.next_index
        return index

    def set_vecattr(self, key: Key, attr: str, val: Any) -> None:
        super().set_vecattr(key, attr, val)
        self.store.vocabulary_changed()

    def unit_normalize_all(self) -> None:
        """Give the known words' vectors length 1, until the model is trained again."""
        editing.normalise(self.store)

    def sort_by_descending_frequency(self) -> None:
        editing.sort_by_count(self.store)

    def intersect_word2vec_format(
        self, fname: FilePath, lockf: float = 0.0, binary: bool = False, encoding: str = "utf8",
        unicode_errors: str = "strict",
    ) -> None:  # fmt: skip
        """Take the file's vectors for the words that are known. `lockf` goes to all their rows."""
        self.store.check_changeable()
        other = KeyedVectors.load_word2vec_format(fname, None, binary, encoding, unicode_errors)
        taken = editing.intersect(self.store, other, lockf)
        self.add_lifecycle_event("intersect_word2vec_format", words=taken)

    def adjust_vectors(self) -> None:
        """Compose `vectors` again, after a change to the rows."""
        self.store.recompose()

    def resize_vectors(self, seed: int | None = 0) -> None:
        """Give new keys their rows. Those of the old keys, and their vectors, stay as they are."""
        self.allocate_vecattrs()
        growth.add_rows(self.store, seed)

    def recalc_char_ngram_buckets(self) -> None:
        if not self.store.is_compressed:
            self.store.cover(self.store.trained_count)

    def init_post_load(self, fb_vectors: Floats) -> NoReturn:
        raise NotImplementedError("open Facebook files with from_facebook")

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
        return cls._convert(facebook.read(path, encoding, trainable=False), share=True, **levels)

    @classmethod
    def load_word2vec_format(cls, *args: Any, **kwargs: Any) -> KeyedVectors:
        """Read a word2vec file as plain `KeyedVectors`, since it has no n-grams."""
        return KeyedVectors.load_word2vec_format(*args, **kwargs)

    def compress(self) -> "HanjaKeyedVectors":
        """A copy for queries only, with quantised rows and only the most useful n-grams."""
        if self.store.is_compressed:
            return self
        small = HanjaKeyedVectors(self.vector_size, max_n=0)
        small.store = compressed(self.store)
        return small

    def to_keyedvectors(self) -> KeyedVectors:
        """A copy of the known words' vectors that needs only gensim."""
        return views.plain_copy(self.store, views.exported_keys(self.store), with_attributes=True)

    def vectors_for_all(
        self, keys: Iterable[Key], allow_inference: bool = True, copy_vecattrs: bool = False
    ) -> KeyedVectors:
        is_wanted = self.__contains__ if allow_inference else self.has_index_for
        return views.plain_copy(self.store, filter(is_wanted, dict.fromkeys(keys)), copy_vecattrs)

    def save_word2vec_format(
        self, fname: Any, fvocab: Any = None, binary: bool = False, total_vec: int | None = None,
        write_header: bool = True, prefix: str = "", append: bool = False,
        sort_attr: str = "count", *, replace_spaces: str | None = None,
    ) -> None:  # fmt: skip
        """As in gensim, but an earlier file is replaced only by a whole one.

        The format cannot hold a space in a key: `replace_spaces="_"` writes that instead.
        """
        entries = views.Entries(self.store, sort_attr, prefix, replace_spaces)
        if fvocab is not None:
            word2vec.write_counts(fvocab, entries.counts(), append)
        header = (total_vec or len(entries), self.vector_size) if write_header else None
        word2vec.write_word2vec(fname, entries, header, binary, append)

    def save_facebook_format(self, path: FilePath) -> None:
        """Write a Facebook `.bin` for queries; raise `ValueError` where it would not be exact."""
        facebook.write(conversion.as_stock_model(self.store), path)

    def to_state(self) -> dict[str, Any]:
        attributes = {k: v for k, v in self.__dict__.items() if k not in ("store", "encoder")}
        encoder = self.encoder and self.encoder.to_state()
        return {"store": state.state_of(self.store), "encoder": encoder, "attributes": attributes}

    def _restore(self, saved: dict[str, Any]) -> None:
        self.__dict__.update(saved["attributes"], store=state.store_of(saved["store"]))
        self.encoder = saved["encoder"] and TrainedEncoder.from_state(saved["encoder"])

    @classmethod
    def _convert(cls, stock: Any, *, share: bool, **levels: Any) -> Self:
        if not isinstance(stock, FastTextKeyedVectors) or isinstance(stock, HanjaKeyedVectors):
            raise TypeError(f"expected gensim's stock FastText, not {type(stock).__name__}")
        wv = cls(stock.vector_size, stock.min_n, stock.max_n, stock.bucket, **levels)
        wv.store = conversion.adopt(stock, wv.extractor, share=share)
        wv.next_index = stock.next_index
        wv.lifecycle_events = list(getattr(stock, "lifecycle_events", None) or ())
        return wv


def pretrained() -> HanjaKeyedVectors:
    """The Korean vectors that come with the package: lemmas, compressed and mapped.

    They answer for any form of a word, for typos and for Hanja, and their `sentence_vectors` come
    from a trained encoder. docs/pretrained.md is their model card.

    Examples
    --------
    >>> wv = pretrained()
    >>> bool(wv.similarity("강아지가", "고양이") > wv.similarity("강아지가", "경제"))
    True
    """
    wv = HanjaKeyedVectors.load(PRETRAINED, mmap="r")
    wv.encoder = TrainedEncoder.default()
    return wv


def vectors_of(wv: KeyedVectors, words: Sequence[str]) -> Floats:
    """From vectors of any kind: one row a word, and zeros where they can say nothing."""
    vectors = np.zeros((len(words), wv.vector_size), np.float32)
    if found := [at for at, word in enumerate(words) if word and word in wv]:
        vectors[found] = wv[[words[at] for at in found]]
    return vectors
