"""Run one pass over the corpus: the calling thread reads, and a pool of threads trains."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count, repeat
from queue import SimpleQueue

import numpy as np

from gensim_hanja.fasttext_inner_hanja import Worker
from gensim_hanja.training.jobs import SENTENCE_END, Job


@dataclass
class Tally:
    """What an epoch has done so far."""

    sentences: int = 0
    words: int = 0
    trained_words: int = 0
    loss: float = 0.0


@dataclass
class Schedule:
    """The learning rate, which falls in a straight line over all epochs."""

    start: float
    end: float
    epochs: int
    total_words: int | None
    total_sentences: int | None

    def share_done(self, tally: Tally) -> float:
        """Of one epoch."""
        if self.total_words:
            return min(tally.words / self.total_words, 1)
        return min(tally.sentences / max(self.total_sentences or 0, 1), 1)

    def alpha(self, epoch: int, tally: Tally) -> float:
        progress = (epoch + self.share_done(tally)) / self.epochs
        return max(self.start + (self.end - self.start) * progress, self.end)


def run_epoch(
    workers: list[Worker],
    jobs: Iterable[Job],
    alpha_at: Callable[[Tally], float],
    seeds: Iterator[int],
    queue_factor: int,
    on_progress: Callable[[Tally], None],
) -> Tally:
    """Train on all jobs, or until the loss is NaN.

    Any exception, Ctrl-C included, stops the threads and is raised here.
    """
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def train(job: Job, first_alpha: float, last_alpha: float, seed: int) -> tuple[int, float]:
        worker = idle.get()
        try:
            return worker.train(job, first_alpha, last_alpha, seed)
        finally:
            idle.put(worker)

    def collect() -> None:
        future, done.sentences, done.words = pending.popleft()
        trained_words, loss = future.result()
        done.trained_words += trained_words
        done.loss += loss
        if not math.isnan(loss):
            on_progress(done)

    read, done = Tally(), Tally()
    pending: deque[tuple[Future[tuple[int, float]], int, int]] = deque()
    _sweep(workers, Worker.fill_cache)
    pool = ThreadPoolExecutor(len(workers), "gensim-hanja")
    try:
        for job in jobs:
            first_alpha = alpha_at(read)
            sentences = int(np.count_nonzero(job == SENTENCE_END))
            read.sentences += sentences
            read.words += len(job) - sentences
            future = pool.submit(train, job, first_alpha, alpha_at(read), next(seeds))
            pending.append((future, read.sentences, read.words))
            if len(pending) > len(workers) * (max(queue_factor, 1) + 1):
                collect()
            if math.isnan(done.loss):
                break
        while pending and not math.isnan(done.loss):
            collect()
    finally:
        for worker in workers:
            worker.stop()
        pool.shutdown(cancel_futures=True)
        _sweep(workers, Worker.empty_cache)
        for worker in workers:
            worker.flush()
    return done


def _sweep(workers: list[Worker], step: Callable[[Worker, int, int], None]) -> None:
    """Let each worker take its part of the word cache."""
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(step, workers, count(), repeat(len(workers))))
