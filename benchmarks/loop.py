"""Time the loop alone: by threads, by instruction set, and beside the machine's limits."""

import copy
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
from training import COMMON, WIDE
from workspace import Workspace, print_table, seconds

from gensim_hanja import HanjaFastText
from gensim_hanja._core.rows import Floats
from gensim_hanja._core.threads import in_parts, processors
from gensim_hanja.fasttext_inner_hanja import Worker
from gensim_hanja.isa import AVAILABLE_ISAS
from gensim_hanja.subwords.compose import sum_rows
from gensim_hanja.training import epochs, plan
from gensim_hanja.training.caching import cache_periods
from gensim_hanja.training.jobs import Job, WordIndexer, cut_jobs
from gensim_hanja.training.source import Source

JOB_WORDS, JOBS = 100_000, 24


def words_a_second(models: list[HanjaFastText], jobs: list[Job], workers: int, isa: str) -> float:
    """Of all the models together, which train at the same time."""

    def train(pool: list[Worker]) -> int:
        return epochs.run_epoch(pool, jobs, lambda _: 0.025, count(), 2, lambda _: None).words

    for model in models:
        model.workers = workers
    pools = [
        plan.make_workers(model.wv.store, model._settings, model.corpus_total_words, isa)
        for model in models
    ]
    started = time.perf_counter()
    with ThreadPoolExecutor(len(models)) as threads:
        words = sum(threads.map(train, pools))
    return words / (time.perf_counter() - started)


def scattered_rows_a_second(table: Floats) -> float:
    rows = np.random.default_rng(0).integers(len(table), size=(1 << 17, 16), dtype=np.int32)

    def read(part: slice) -> None:
        chosen, sums = rows[part].ravel(), np.empty((len(rows[part]), table.shape[1]), np.float32)
        starts = np.arange(0, len(chosen) + 1, rows.shape[1])
        sum_rows(starts, chosen, np.ones(len(chosen), np.float32), table, sums)

    return rows.size / seconds(lambda: in_parts(read, len(rows), 512, processors()))


def limits(model: HanjaFastText) -> list[list[float | str]]:
    """Raw words a second, if arithmetic or memory traffic on all cores were the only cost."""
    counts, size = model.wv.expandos["count"], model.vector_size
    uses = counts * (model.wv.expandos["sample_int"] / 2**32)
    composed_rows = (uses / cache_periods(uses)) @ (np.diff(model.wv.store.terms.starts) + 1)
    pairs = uses.sum() * (model.window + 1) * (model.negative + 1)
    operations = size * (6 * pairs + 4 * composed_rows)
    output_rows = uses.sum() * (1 + model.negative / plan.negative_reuse(model._settings))
    traffic = 2 * 2 * size * (composed_rows + output_rows)  # Each float16 is read and written.

    square, block = np.ones((2048, 2048), np.float32), np.ones(1 << 27, np.float32)
    flops = 2 * len(square) ** 3 / seconds(lambda: square @ square)
    bandwidth = processors() * 2 * block.nbytes / seconds(lambda: np.negative(block, out=block))
    scattered = scattered_rows_a_second(model.wv.store.ngrams)
    thousands = model.corpus_total_words / 1e3
    return [
        [f"arithmetic alone, at {flops / 1e9:.0f} GFLOPS", thousands * flops / operations],
        [f"rows alone, streamed at {bandwidth / 1e9:.0f} GB/s", thousands * bandwidth / traffic],
        [
            f"rows alone, read from random places at {scattered / 1e6:.0f}M a second",
            thousands * scattered / (composed_rows + output_rows),
        ],
    ]


def loop(space: Workspace) -> None:
    model = HanjaFastText(**COMMON | WIDE)
    model.build_vocab(corpus_file=space.corpus())
    runs = map(
        WordIndexer(model.wv.store.vocabulary, None),
        Source(None, space.corpus(), "utf-8").batches(),
    )
    jobs = list(islice(cut_jobs(runs, JOB_WORDS), JOBS))
    cores, best = processors(), AVAILABLE_ISAS[0]
    wide = copy.deepcopy(model)  # With float32 rows, as older x86 processors get them.
    wide.wv.store.widen()
    wide.wv.store.lent(wide.wv.store.outputs, "syn1neg")
    cases = {
        f"{best}, 1 worker": ([model], 1, best),
        # They share nothing, so this is what the machine itself gains from a second thread.
        f"{best}, 2 separate models": ([model, copy.deepcopy(model)], 1, best),
        **{
            f"{isa}, {cores} workers": ([model if isa.startswith("avx") else wide], cores, isa)
            for isa in AVAILABLE_ISAS
        },
    }
    rounds = [
        [words_a_second(models, jobs, workers, isa) for models, workers, isa in cases.values()]
        for _ in range(3)
    ]
    rows = [[name, speed / 1e3] for name, speed in zip(cases, np.median(rounds, 0), strict=True)]
    print_table(rows + limits(model), ["", "K words/s"])
