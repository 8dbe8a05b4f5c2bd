"""Check a store's arrays, and set up the loop's workers on them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.rows import Floats, is_narrow, resized
from gensim_hanja._core.threads import processors
from gensim_hanja.fasttext_inner_hanja import Table, WordCache, Worker
from gensim_hanja.subwords.table import Terms
from gensim_hanja.training.allocation import grow_outputs
from gensim_hanja.training.caching import cache_periods, row_totals, slowed_by_cache
from gensim_hanja.training.huffman import update_tree
from gensim_hanja.training.sampling import alias_table, negative_weights
from gensim_hanja.training.settings import Settings
from gensim_hanja.vectors.store import RowStore
from gensim_hanja.vectors.vocabulary import ALWAYS_KEPT

# Below this many words an epoch, or more with a large vocabulary, setting up the word cache and
# the row copies costs more than it saves.
_LARGE_EPOCH = 200_000
# On less, a further thread saves next to no time, and its races with the others spoil the few rows.
_WORDS_A_THREAD = 50_000
# The positions that share a negative: fetching its row costs more than training on it.
# Skip-gram trains it against a whole window each time, and loses quality beyond four.
_BAG_REUSE, _SKIP_GRAM_REUSE = 8, 4
# The rows that each thread copies: more threads collide on more of them.
_BUSY_NGRAM_ROWS_A_THREAD, _MOST_BUSY_NGRAM_ROWS, _BUSY_TREE_ROWS = 200, 1500, 256
_UPDATES_HELD = 64  # Back from a copied row, by all threads together.


def check(store: RowStore, settings: Settings) -> None:
    """Refuse settings and weights that cannot be trained, before anything is changed."""
    settings.check()
    store.check_changeable()
    outputs = {name: getattr(store.outputs, name) for name in settings.output_names}
    for name, array in {
        "vectors_vocab": store.own,
        "vectors_ngrams": store.trained_ngrams,
        **outputs,
    }.items():
        if not isinstance(array, np.ndarray):
            raise ValueError(f"{name} is missing, so the model cannot be trained")
        if not array.flags.writeable and array.size:
            raise ValueError(f"{name} is read-only: load with mmap=None or 'c' to train on")
        is_ours = is_narrow(array) and (name in outputs or store.own.dtype == store.ngrams.dtype)
        if not (is_ours or array.dtype == np.float32) or array.shape[1:] != (store.size,):
            raise ValueError(
                f"{name} must be float32 with {store.size} columns, "
                f"not {array.dtype} of shape {array.shape}"
            )
    if len(store.ngrams) != (needed := store.table.row_count):
        raise ValueError(f"vectors_ngrams must have {needed} rows, not {len(store.ngrams)}")
    if (
        not min(store.table.word_count, len(store.vocabulary))
        <= len(store.own)
        <= len(store.vocabulary)
    ):
        raise ValueError(
            f"vectors_vocab must have {store.trained_count} rows, not {len(store.own)}"
        )


def prepare_rows(store: RowStore, settings: Settings) -> None:
    """Lay the arrays out for the loop, and let the vectors follow them from now on."""
    check(store, settings)
    if store.is_locked:  # A locked word keeps the vector that it shows.
        store.fix_offsets()
    store.recompose(keep_offsets=store.is_locked)
    store.cover(len(store.own))
    store.own = resized(store.own, len(store.own))
    if not store.is_warm:
        store.ngrams = resized(store.ngrams, len(store.ngrams))
    if settings.hs:
        update_tree(store)
    grow_outputs(store, settings)
    positions, shape = store.outputs.position_weights, (2 * settings.window + 1, store.size)
    if positions is None or positions.shape != shape:  # They start again if the window changes.
        positions = np.ones(shape, np.float32) if settings.weighs_positions else None
    store.outputs.position_weights = (
        resized(positions, shape[0])
        if positions is not None and settings.weighs_positions
        else None
    )


def make_workers(
    store: RowStore, settings: Settings, epoch_words: int, isa: str | None = None
) -> list[Worker]:
    """One worker a thread, for an epoch of about `epoch_words` raw words."""
    prepare_rows(store, settings)
    terms, outputs, counts = store.terms, store.outputs, store.counts
    keep = store.vocabulary.column("sample_int", ALWAYS_KEPT)[: len(counts)].astype(np.uint32)
    uses = keep / 2**32 * counts * (epoch_words / counts.sum())  # Of each word in this epoch.

    threads = min(settings.workers, processors(), 1 + epoch_words // _WORDS_A_THREAD)
    is_large = epoch_words >= _LARGE_EPOCH * max(len(counts) / 40_000, 1)
    # A cached vector would drift away from rows that are locked.
    is_cached = is_large and not store.is_locked
    periods = cache_periods(uses) if is_cached else np.ones(len(counts), np.int32)
    none = busy_ngrams = busy_nodes = np.empty(0, np.intp)
    if is_large and threads > 1:
        [row_uses] = row_totals(terms, uses / periods)
        most = min(_BUSY_NGRAM_ROWS_A_THREAD * threads, _MOST_BUSY_NGRAM_ROWS)
        busy_ngrams = np.argsort(-row_uses)[: min(most, len(store.trained_ngrams))]
        busy_nodes = np.arange(len(counts) - 1)[-_BUSY_TREE_ROWS:]  # The root comes last.
    terms = _with_locks(slowed_by_cache(terms, uses, periods), store)
    paths = aliases = None
    if settings.hs:
        starts, nodes, codes = outputs.tree.paths
        paths = starts, _places(nodes, busy_nodes, len(counts)), codes
    if settings.negative:
        aliases = alias_table(negative_weights(counts, settings.ns_exponent))
    period = max(_UPDATES_HELD // threads, 2)
    shared: dict[str, Any] = {
        "cache": WordCache(periods, store.own),
        "terms": terms._replace(rows=_places(terms.rows, busy_ngrams, len(store.ngrams))),
        "keep": keep,
        "negative": settings.negative,
        "reuse": negative_reuse(settings) if is_large else 1,
        "aliases": aliases,
        "paths": paths,
        "skip_gram": settings.sg,
        "cbow_mean": settings.cbow_mean,
        "window": settings.window,
        "shrink_windows": settings.shrink_windows,
        "compute_loss": settings.compute_loss,
        "isa": isa,
    }

    def table(rows: Floats | None, busy: NDArray[np.intp]) -> Any:
        return None if rows is None else Table(rows, busy, period)

    return [
        Worker(
            word_rows=table(store.own, none),
            ngram_rows=table(store.trained_ngrams, busy_ngrams),
            negative_rows=table(outputs.syn1neg if settings.negative else None, none),
            tree_rows=table(outputs.syn1 if settings.hs else None, busy_nodes),
            position_rows=table(outputs.position_weights, np.arange(2 * settings.window + 1)),
            **shared,
        )
        for _ in range(threads)
    ]


def negative_reuse(settings: Settings) -> int:
    return _SKIP_GRAM_REUSE if settings.sg else _BAG_REUSE


def _places(rows: NDArray[np.int32], busy: NDArray[np.intp], count: int) -> NDArray[np.int32]:
    """Row numbers as a `Table` with these busy rows takes them."""
    if not len(busy):
        return rows
    places = np.arange(count, dtype=np.int32)
    places[busy] = np.arange(-len(busy), 0)
    return places[rows]


def _with_locks(terms: Terms, store: RowStore) -> Terms:
    own = _checked_locks(store.own_locks, "vectors_vocab", len(store.own))
    shared = _checked_locks(store.ngram_locks, "vectors_ngrams", len(store.ngrams))
    if (shared != 1).any():
        terms = terms._replace(steps=terms.steps * shared.take(terms.rows, mode="clip"))
    return terms._replace(own_steps=terms.own_steps * own)


def _checked_locks(given: Floats, name: str, rows: int) -> Floats:
    locks = np.ascontiguousarray(given, np.float32)
    if locks.ndim == 1 and len(locks) and (locks == locks[0]).all():
        return locks[:1]
    if locks.shape != (rows,):
        raise ValueError(f"{name}_lockf needs 1 factor, or one for each of {name}'s {rows} rows")
    return locks
