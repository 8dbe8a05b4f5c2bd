"""The starting values of new words' rows."""

import platform
import secrets
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gensim_hanja._core.rows import new_rows
from gensim_hanja._core.stored import randomise
from gensim_hanja.isa import ISA
from gensim_hanja.subwords.chinese import ChineseStart
from gensim_hanja.subwords.features import HANJA
from gensim_hanja.vectors.store import RowStore

# From this many entries the rows outgrow the cache, and half the bytes are faster to train,
# unless the processor has no instruction to convert them.
_IS_NEON = ISA == "baseline" and platform.machine().lower() in ("arm64", "aarch64")
_LARGE_MATRIX = 500_000 if ISA.startswith("avx") or _IS_NEON else np.inf


def start_rows(store: RowStore, seed: int | None, chinese: ChineseStart | None = None) -> None:
    """Give random rows to a store that has keys and nothing else."""
    seed, count = _definite(seed), len(store.vocabulary)
    dtype = np.float16 if count * store.size >= _LARGE_MATRIX else np.float32
    store.own, store.ngrams = new_rows(count, store.size, dtype), new_rows(0, store.size, dtype)
    with ThreadPoolExecutor(1) as pool:  # Fresh memory is slow to touch.
        randomising = pool.submit(randomise, store.own, seed)
        store.cover(count, chinese.keys if chinese else None)
    randomising.result()
    randomise(store.ngrams, seed + 1)
    if chinese:
        rows = store.table.rows_of(chinese.keys)
        store.ngrams[rows] = chinese.vectors / store.table.weights[HANJA]
    store.follow_rows()


def add_rows(store: RowStore, seed: int | None) -> None:
    """Give rows to the keys that have no vector yet. No other vector changes."""
    store.check_changeable()
    vectors, count = store.vectors, len(store.vocabulary)
    if store.is_warm:
        raise ValueError("after a warm start, add words with build_vocab or add_vectors")
    if not len(vectors) and not len(store.ngrams):
        start_rows(store, seed)
        return
    store.add_own_rows(count)
    store.cover(count)
    if count > len(vectors):
        new = slice(len(vectors), count)
        randomise(store.own[new], _definite(seed) + len(vectors))
        if store.transform:
            store.own[new] += store.transform.mean
        store.supply([], None, np.concatenate([vectors, store.transformed(store.composed(new))]))


def _definite(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else int(seed)
