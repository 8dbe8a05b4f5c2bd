"""Check a model's arrays, and set up the loop's workers on them."""

from typing import Any

import numpy as np
from gensim.models import FastText
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats, resized
from gensim_hanja._core.threads import processors
from gensim_hanja.defaults import WIDEST_POSITIONAL_WINDOW
from gensim_hanja.fasttext_inner_hanja import Table, WordCache, Worker
from gensim_hanja.subwords.table import Terms
from gensim_hanja.training.caching import cache_periods, row_totals, slowed_by_cache
from gensim_hanja.training.huffman import paths_of
from gensim_hanja.training.sampling import alias_table

MAX_WINDOW, MAX_NEGATIVE = 1_000_000, 10_000

# Below this many words an epoch, or more with a large vocabulary, setting up the word cache and
# the row copies costs more than it saves.
_LARGE_EPOCH = 200_000
# The positions that share a negative: fetching its row costs more than training on it.
NEGATIVE_REUSE = 4
# The rows that each thread copies: more threads collide on more of them.
_BUSY_NGRAM_ROWS_A_THREAD, _MOST_BUSY_NGRAM_ROWS, _BUSY_TREE_ROWS = 200, 1500, 256
_UPDATES_HELD = 64  # Back from a copied row, by all threads together.


def check_settings(model: FastText) -> None:
    if not model.hs and not model.negative:
        raise ValueError("set hs=1 or a positive negative: with neither there is no training")
    if not 1 <= model.window <= MAX_WINDOW:
        raise ValueError(f"window must be from 1 to {MAX_WINDOW:,}, not {model.window}")
    if not 0 <= model.negative <= MAX_NEGATIVE:
        raise ValueError(f"negative must be from 0 to {MAX_NEGATIVE:,}, not {model.negative}")
    if model.workers < 1:
        raise ValueError(f"workers must be at least 1, not {model.workers}")
    for name in ("alpha", "min_alpha", "sample"):
        if not 0 <= (getattr(model, name) or 0) < np.inf:
            raise ValueError(f"{name} must be a number from 0 up, not {getattr(model, name)}")


def check_arrays(model: FastText) -> None:
    """Refuse weights that cannot be trained, before anything is changed."""
    for owner, name in _weight_arrays(model):
        array = getattr(owner, name, None)
        if not isinstance(array, np.ndarray):
            raise ValueError(f"{name} is missing, so the model cannot be trained")
        if not array.flags.writeable:
            raise ValueError(f"{name} is read-only: load with mmap=None or 'c' to train on")
        if array.dtype != np.float32 or array.shape[1:] != (model.wv.vector_size,):
            raise ValueError(
                f"{name} must be float32 with {model.wv.vector_size} columns, "
                f"not {array.dtype} of shape {array.shape}"
            )
    needed = {
        "vectors_ngrams": model.wv.table.rows.max(initial=-1) + 1,
        "vectors_vocab": len(model.wv),
    }
    for name, count in needed.items():
        if len(getattr(model.wv, name)) != count:
            raise ValueError(f"{name} must have {count} rows, not {len(getattr(model.wv, name))}")


def is_locked(model: FastText) -> bool:
    return bool(
        (model.wv.vectors_vocab_lockf != 1).any() or (model.wv.vectors_ngrams_lockf != 1).any()
    )


def make_workers(model: FastText, epoch_words: int, isa: str | None = None) -> list[Worker]:
    """One worker a thread, for an epoch of about `epoch_words` raw words."""
    wv = model.wv
    check_arrays(model)
    terms = wv.terms
    for owner, name in _weight_arrays(model):
        array = getattr(owner, name)
        setattr(
            owner, name, resized(array, len(array) if owner is wv else max(len(array), len(wv)))
        )
    for name, value, dtype in (("count", 1, np.int64), ("sample_int", 2**32 - 1, np.uint32)):
        wv.expandos.setdefault(name, np.full(len(wv), value, dtype))
    wv.allocate_vecattrs()
    counts = np.maximum(wv.expandos["count"], 1).astype(np.float64)
    keep = np.ascontiguousarray(wv.expandos["sample_int"], np.uint32)
    uses = counts * keep / 2**32 * (epoch_words / counts.sum())  # Of each word in this epoch.

    threads = min(model.workers, processors())
    is_large = epoch_words >= _LARGE_EPOCH * max(len(wv) / 40_000, 1)
    # A cached vector would drift away from rows that are locked.
    periods = (
        cache_periods(uses) if is_large and not is_locked(model) else np.ones(len(wv), np.int32)
    )
    none = busy_ngrams = busy_nodes = np.empty(0, np.intp)
    if is_large and threads > 1:
        row_uses = row_totals(terms, uses / periods)
        most = min(_BUSY_NGRAM_ROWS_A_THREAD * threads, _MOST_BUSY_NGRAM_ROWS)
        busy_ngrams = np.argsort(-row_uses)[: min(most, len(wv.vectors_ngrams))]
        busy_nodes = np.arange(len(wv) - 1)[-_BUSY_TREE_ROWS:]  # The root comes last.
    terms = _with_locks(slowed_by_cache(terms, uses, periods), wv)
    paths = None
    if model.hs:
        starts, nodes, codes = paths_of(wv)
        paths = starts, _places(nodes, busy_nodes, len(model.syn1)), codes
    positions, busy_positions = _position_rows(model), np.arange(2 * model.window + 1)
    period = max(_UPDATES_HELD // threads, 2)
    shared: dict[str, Any] = {
        "cache": WordCache(periods, wv.vector_size),
        "terms": terms._replace(rows=_places(terms.rows, busy_ngrams, len(wv.vectors_ngrams))),
        "keep": keep,
        "negative": model.negative,
        "reuse": NEGATIVE_REUSE if is_large else 1,
        "aliases": alias_table(negative_weights(model)) if model.negative else None,
        "paths": paths,
        "skip_gram": model.sg,
        "cbow_mean": model.cbow_mean,
        "window": model.window,
        "shrink_windows": model.shrink_windows,
        "compute_loss": model.compute_loss,
        "isa": isa,
    }
    return [
        Worker(
            word_rows=Table(wv.vectors_vocab, none, period),
            ngram_rows=Table(wv.vectors_ngrams, busy_ngrams, period),
            negative_rows=Table(model.syn1neg, none, period) if model.negative else None,
            tree_rows=Table(model.syn1, busy_nodes, period) if model.hs else None,
            position_rows=None if positions is None else Table(positions, busy_positions, period),
            **shared,
        )
        for _ in range(threads)
    ]


def negative_weights(model: FastText) -> NDArray[np.float64]:
    logs = np.log(np.maximum(model.wv.expandos["count"], 1)) * model.ns_exponent
    return np.exp(logs - logs.max())


def _position_rows(model: FastText) -> Floats | None:
    """The weights of CBOW's context positions. They start again at 1 if the window changes."""
    if not model.positional or model.sg or model.hs or model.window > WIDEST_POSITIONAL_WINDOW:
        model.position_weights = None
        return None
    shape = (2 * model.window + 1, model.wv.vector_size)
    if np.shape(model.position_weights) != shape:
        model.position_weights = np.ones(shape, np.float32)
    model.position_weights = resized(model.position_weights, shape[0])
    return model.position_weights


def _weight_arrays(model: FastText) -> list[tuple[Any, str]]:
    outputs = [
        (model, name) for name, used in (("syn1", model.hs), ("syn1neg", model.negative)) if used
    ]
    return [(model.wv, "vectors_vocab"), (model.wv, "vectors_ngrams"), *outputs]


def _places(rows: NDArray[np.int32], busy: NDArray[np.intp], count: int) -> NDArray[np.int32]:
    """Row numbers as a `Table` with these busy rows takes them."""
    if not len(busy):
        return rows
    places = np.arange(count, dtype=np.int32)
    places[busy] = np.arange(-len(busy), 0)
    return places[rows]


def _with_locks(terms: Terms, wv: Any) -> Terms:
    own, shared = _locks(wv, "vectors_vocab"), _locks(wv, "vectors_ngrams")
    steps = (
        terms.steps if (shared == 1).all() else terms.steps * shared.take(terms.rows, mode="clip")
    )
    return terms._replace(steps=steps, own_steps=terms.own_steps * own)


def _locks(wv: Any, name: str) -> Floats:
    locks, rows = (
        np.ascontiguousarray(getattr(wv, f"{name}_lockf"), np.float32),
        len(getattr(wv, name)),
    )
    if locks.ndim == 1 and len(locks) and (locks == locks[0]).all():
        return locks[:1]
    if locks.shape != (rows,):
        raise ValueError(f"{name}_lockf needs 1 factor, or one for each of {name}'s {rows} rows")
    return locks
