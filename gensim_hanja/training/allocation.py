"""Give a vocabulary its first rows, and new words theirs."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from gensim.models import KeyedVectors

from gensim_hanja._core.rows import Floats, new_rows, padded_size, resized
from gensim_hanja.formats.word2vec import read_word2vec
from gensim_hanja.subwords.chinese import ChineseStart, chinese_start
from gensim_hanja.subwords.features import HANJA
from gensim_hanja.training.settings import Settings
from gensim_hanja.vectors.growth import start_rows
from gensim_hanja.vectors.store import RowStore

_BYTES_PER_KEY, _BYTES_PER_PATH = 170, 350  # Python objects, measured on Korean words.


def with_fresh_rows(
    old: RowStore, settings: Settings, chinese: KeyedVectors | str | None
) -> RowStore:
    """The same vocabulary, ready for its first training."""
    store = old.emptied()
    store.extractor, store.vocabulary = old.extractor, old.vocabulary
    store.outputs.tree = old.outputs.tree
    start_rows(store, settings.seed, None if chinese is None else _chinese_start(store, chinese))
    grow_outputs(store, settings)
    return store


def grow_outputs(store: RowStore, settings: Settings) -> None:
    for name in settings.output_names:
        rows = getattr(store.outputs, name)
        rows = new_rows(0, store.size, store.own.dtype) if rows is None else rows
        setattr(store.outputs, name, resized(rows, max(len(rows), store.trained_count)))


def memory_report(store: RowStore, settings: Settings, words: int | None) -> dict[str, int]:
    """The bytes that training takes, by part; for another number of `words`, in proportion."""
    count, table = store.trained_count, store.table
    if table.word_count < count and not store.is_warm:
        table = table.emptied()
        table.extend(store.ngrams_of(0, count))
    terms = store.terms if store.is_warm else table.terms(store.ngrams_of(0, count))
    scale, row = words / max(count, 1) if words else 1, store.own.itemsize * padded_size(store.size)
    keys = words or len(store.vocabulary)
    index, rows = table.index.nbytes + table.rows.nbytes, max(table.row_count, len(store.ngrams))
    return {
        "vocab": keys * (_BYTES_PER_KEY + _BYTES_PER_PATH * bool(settings.hs)),
        "vectors": keys * 4 * store.size,
        **dict.fromkeys(["syn0_vocab", *settings.output_names], (words or count) * row),
        "syn0_ngrams": store.ngrams.nbytes if store.is_warm else int(scale * row * rows),
        "buckets_word": int(scale * (index + sum(part.nbytes for part in terms))),
    }


def checked_chinese(source: Any, store: RowStore) -> KeyedVectors | str | None:
    if source is not None and store.extractor.reader is None:
        raise ValueError("chinese_vectors needs the Hanja level, which is switched off")
    if isinstance(source, str | os.PathLike):
        if not Path(source).expanduser().is_file():
            raise FileNotFoundError(f"chinese_vectors: no such file: {source}")
        return os.fspath(source)
    if source is not None and not isinstance(source, KeyedVectors):
        raise TypeError(
            f"chinese_vectors must be KeyedVectors or a path, not {type(source).__name__}"
        )
    return source


def _chinese_start(store: RowStore, source: KeyedVectors | str) -> ChineseStart:
    ngrams = store.extractor.only(HANJA).ngrams(store.vocabulary.keys, spell=True)
    spellings = dict(zip(ngrams.keys.tolist(), ngrams.spellings, strict=True))
    return chinese_start(spellings, partial(_chinese_words, source), store.size)


def _chinese_words(source: KeyedVectors | str, words: set[str]) -> dict[str, Floats]:
    if isinstance(source, str):
        return read_word2vec(source, words)
    return {word: source[word] for word in words & source.key_to_index.keys()}
