"""Time the loop alone: by threads, by instruction set, and beside the machine's limits."""

import time
from itertools import count, islice

import numpy as np
from training import COMMON, WIDE
from workspace import Workspace, print_table, seconds

from gensim_hanja import HanjaFastText
from gensim_hanja.isa import AVAILABLE_ISAS
from gensim_hanja.threads import processors
from gensim_hanja.training import epochs, plan
from gensim_hanja.training.caching import cache_periods
from gensim_hanja.training.jobs import Job, WordIndexer, cut_jobs
from gensim_hanja.training.source import Source

JOB_WORDS, JOBS = 100_000, 24


def words_a_second(model: HanjaFastText, jobs: list[Job], workers: int, isa: str) -> float:
    model.workers = workers
    pool = plan.make_workers(model, model.corpus_total_words, isa)
    started = time.perf_counter()
    tally = epochs.run_epoch(pool, jobs, lambda _: 0.025, count(), 2, lambda _: None)
    return tally.words / (time.perf_counter() - started)


def limits(model: HanjaFastText) -> list[list[float | str]]:
    """Raw words a second, if arithmetic or memory traffic on all cores were the only cost."""
    counts, size = model.wv.expandos["count"], model.vector_size
    uses = counts * (model.wv.expandos["sample_int"] / 2**32)
    composed_rows = (uses / cache_periods(uses)) @ (np.diff(model.wv.terms.starts) + 1)
    pairs = uses.sum() * (model.window + 1) * (model.negative + 1)
    operations = size * (6 * pairs + 4 * composed_rows)
    output_rows = uses.sum() * (1 + model.negative / plan.NEGATIVE_REUSE)
    traffic = 2 * 4 * size * (composed_rows + output_rows)  # Each row is read and written.

    square, block = np.ones((2048, 2048), np.float32), np.ones(1 << 27, np.float32)
    flops = 2 * len(square) ** 3 / seconds(lambda: square @ square)
    bandwidth = processors() * 2 * block.nbytes / seconds(lambda: np.negative(block, out=block))
    thousands = model.corpus_total_words / 1e3
    return [
        [f"arithmetic alone, at {flops / 1e9:.0f} GFLOPS", thousands * flops / operations],
        [f"rows alone, streamed at {bandwidth / 1e9:.0f} GB/s", thousands * bandwidth / traffic],
    ]


def loop(space: Workspace) -> None:
    model = HanjaFastText(**COMMON | WIDE)
    model.build_vocab(corpus_file=space.corpus())
    runs = map(WordIndexer(model.wv), Source(None, space.corpus(), "utf-8").batches())
    jobs = list(islice(cut_jobs(runs, JOB_WORDS), JOBS))
    cases = [(1, AVAILABLE_ISAS[0])] + [(processors(), isa) for isa in AVAILABLE_ISAS]
    speeds = np.max([[words_a_second(model, jobs, *case) for case in cases] for _ in range(2)], 0)
    rows = [
        [f"{isa}, {n} workers", speed / 1e3] for (n, isa), speed in zip(cases, speeds, strict=True)
    ]
    print_table(rows + limits(model), ["", "K words/s"])
