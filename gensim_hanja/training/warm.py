"""Start training from the pretrained vectors.

Only the corpus's words get rows, and each is trained as one free vector: the pretrained n-grams
stay as they are, compressed, for unknown words and for the first guess at new ones.
"""

import copy
from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np

from gensim_hanja._core.packed import PackedRows
from gensim_hanja._core.rows import Floats
from gensim_hanja._core.stored import randomise
from gensim_hanja.subwords.ngrams import HASH_SPACE
from gensim_hanja.subwords.table import NgramTable
from gensim_hanja.text import tokenizer_names
from gensim_hanja.text.batches import Sentences
from gensim_hanja.text.corpus import KoreanCorpus
from gensim_hanja.training.allocation import grow_outputs
from gensim_hanja.training.settings import Settings
from gensim_hanja.vectors import lookup
from gensim_hanja.vectors.store import RowStore
from gensim_hanja.vectors.vocabulary import Vocabulary

DEFAULTS = {"sg": 1, "alpha": 0.015, "window": 3, "negative": 10}
_FITTED_WORDS, _FORM_ODDS = 20_000, 40


def started(like: RowStore, pretrained: RowStore) -> RowStore:
    """A store with the settings of `like`, and everything that `pretrained` knows."""
    if like.extractor.bucket not in (0, HASH_SPACE):
        raise ValueError("the pretrained n-grams have a hash of their own: leave bucket out")
    store, known = like.emptied(), pretrained.vocabulary
    counts = {"count": np.zeros(len(known), np.int64), "pretrained_count": known.column("count", 1)}
    store.vocabulary = Vocabulary(store.extractor, known.keys, counts)
    store.tokenizer, store.is_warm = pretrained.tokenizer, True
    vectors, ngrams = pretrained.vectors[:], pretrained.ngrams
    if store.size != pretrained.size:
        axes = _main_axes(vectors[:_FITTED_WORDS], store.size)
        vectors, ngrams = vectors @ axes, PackedRows.of(ngrams[:] @ axes, ngrams.bits)
    store.table = NgramTable.from_state(
        store.table.to_state() | {"keys": pretrained.table.index.keys, "slots": None}
    )
    store.table.rows, store.ngrams = (
        np.array(pretrained.table.rows),
        ngrams.take(np.arange(len(ngrams))),
    )
    store.show(vectors, follows_rows=True)
    return store


def read_as_lemmas(sentences: Sentences | None, store: RowStore) -> Sentences | None:
    """Raw text is best lemmatized whole, where the context decides between readings."""
    if not store.is_warm or type(sentences) is not KoreanCorpus or sentences.tokenizer is not None:
        return sentences
    corpus = copy.copy(sentences)
    corpus.tokenizer = tokenizer_names.restore(store.tokenizer)
    return corpus


def key_rule(store: RowStore) -> Callable[[str], str]:
    """From a token to the key that it counts towards: mostly its lemma."""
    index, lemma_of = store.vocabulary.index, lookup.word_normaliser(store)
    counts = store.vocabulary.column("pretrained_count", 0)

    def key_of(token: str) -> str:
        lemma = lemma_of(token)
        if token not in index:
            return lemma
        # 할 is a key, a rare noun, but in a text it is a form of 하다.
        is_form = lemma in index and 0 < _FORM_ODDS * counts[index[token]] < counts[index[lemma]]
        return lemma if is_form else token

    return key_of


def counts_by_key(raw: Mapping[str, int], store: RowStore) -> Mapping[str, int]:
    if not store.is_warm:
        return raw
    key_of, counts = key_rule(store), Counter[str]()
    for token, count in raw.items():
        counts[key_of(token)] += count
    return counts


def add_rows(store: RowStore, settings: Settings, min_count: int) -> None:
    """Give vectors to the new keys, then rows to them and to all that the corpus uses enough."""
    vectors, trained, keys = store.vectors, len(store.own), store.vocabulary.keys
    if len(keys) > len(vectors):
        guesses = _first_guesses(store, keys[len(vectors) :], settings.seed or 0)
        store.supply([], None, np.concatenate([vectors, guesses]))
    counts, places = store.vocabulary.column("count", 0), np.arange(len(keys))
    is_used = (counts >= max(min_count, 1)) | (places >= len(vectors))
    promoted = trained + np.flatnonzero(is_used[trained:])
    promoted = promoted[np.argsort(-counts[promoted], kind="stable")]
    rest = trained + np.flatnonzero(~is_used[trained:])
    store.reorder(np.concatenate([places[:trained], promoted, rest]))
    store.add_own_rows(trained + len(promoted))
    store.absorb()
    grow_outputs(store, settings)


def _first_guesses(store: RowStore, words: list[str], seed: int) -> Floats:
    guesses = np.empty((len(words), store.size), np.float32)
    randomise(guesses, seed + len(store.vectors))
    if store.extractor.bucket:
        guesses += lookup.composed(store, words)
    return guesses


def _main_axes(vectors: Floats, size: int) -> Floats:
    """Columns that keep the most of `vectors`; zeros beyond their own size."""
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :size]
    return np.pad(axes, ((0, 0), (0, size - axes.shape[1])))
