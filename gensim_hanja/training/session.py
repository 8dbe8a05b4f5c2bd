"""One call of `train`: its epochs, callbacks and progress reports."""

import logging
import time
from collections.abc import Iterable, Iterator, Sequence, Sized
from functools import partial
from itertools import count
from typing import Any

from gensim.models import FastText

from gensim_hanja.text.replay import Replay
from gensim_hanja.training.epochs import Schedule, Tally, run_epoch
from gensim_hanja.training.jobs import Job, WordIndexer, cut_jobs
from gensim_hanja.training.plan import make_workers
from gensim_hanja.training.postprocessing import restore_rows
from gensim_hanja.training.source import EXPECTED_SHAPE, Source

logger = logging.getLogger(__name__)

# Large jobs seldom need the GIL; small ones keep all threads busy on a small corpus.
_SMALLEST_JOB, _LARGEST_JOB, _JOBS_PER_WORKER = 10_000, 100_000, 8


class Session:
    """Trains `model` on `source`.

    Besides gensim's hooks, a callback may have `on_progress(model, words, share)`. It gets the
    raw words read by this call so far, and the share of the call that is done.
    """

    def __init__(
        self,
        model: FastText,
        source: Source,
        total_words: int | None,
        total_sentences: int | None,
        callbacks: Sequence[Any],
        queue_factor: int,
        report_delay: float,
    ) -> None:
        self.model, self.source, self.callbacks = model, source, callbacks or ()
        self.total_words, self.total_sentences = total_words, total_sentences
        self.queue_factor, self.report_delay = queue_factor, report_delay
        self.words = self.trained_words = 0
        self._indexer, self._vocabulary_size = WordIndexer(model.wv), len(model.wv)
        self._replay = Replay(self._index) if source.is_files and model.epochs > 1 else None
        self._epoch_words = total_words or self._estimated_words()
        self._started = self._reported = time.monotonic()

    @property
    def seconds(self) -> float:
        return max(time.monotonic() - self._started, 1e-9)

    def notify(self, event: str, *details: object) -> None:
        for callback in self.callbacks:
            if hook := getattr(callback, event, None):
                hook(self.model, *details)

    def train_epoch(self, epoch: int, epochs: int) -> None:
        model = self.model
        # Read afresh, as a callback may have changed them.
        schedule = Schedule(
            model.alpha, model.min_alpha, epochs, self.total_words, self.total_sentences
        )
        restore_rows(model)
        workers = make_workers(model, self._epoch_words)
        size = min(
            max(self._epoch_words // (_JOBS_PER_WORKER * len(workers)), _SMALLEST_JOB), _LARGEST_JOB
        )
        seeds = count(int(model.random.randint(2**31)) << 32)
        try:
            tally = run_epoch(
                workers,
                cut_jobs(self._runs(), size),
                partial(schedule.alpha, epoch),
                seeds,
                self.queue_factor,
                partial(self._report, schedule, epoch),
            )
        finally:
            model.wv.forget_vectors()  # Another thread may have read them meanwhile.
        self._check_totals(tally, epoch)
        self.words += tally.words
        self.trained_words += tally.trained_words
        model.running_training_loss += tally.loss
        model.min_alpha_yet_reached = schedule.alpha(epoch, tally)
        logger.info(
            "EPOCH %i: trained on %i raw words (%i effective), %.0f raw words/s",
            epoch, tally.words, tally.trained_words, self.words / self.seconds,
        )  # fmt: skip

    def _runs(self) -> Iterable[Job]:
        if len(self.model.wv) != self._vocabulary_size:  # A callback added words.
            self._indexer, self._vocabulary_size = WordIndexer(self.model.wv), len(self.model.wv)
            self._replay = None
        return self._replay or self._index()

    def _index(self) -> Iterator[Job]:
        return map(self._indexer, self.source.batches())

    def _estimated_words(self) -> int:
        model = self.model
        per_sentence = (model.corpus_total_words or 0) / (model.corpus_count or float("inf"))
        return round((self.total_sentences or 0) * (per_sentence or 10))

    def _report(self, schedule: Schedule, epoch: int, tally: Tally) -> None:
        share, words = schedule.share_done(tally), self.words + tally.words
        self.notify("on_progress", words, (epoch + share) / schedule.epochs)
        if time.monotonic() - self._reported >= self.report_delay:
            self._reported = time.monotonic()
            logger.info(
                "EPOCH %i - PROGRESS: at %.2f%%, %.0f raw words/s",
                epoch,
                100 * share,
                words / self.seconds,
            )

    def _check_totals(self, tally: Tally, epoch: int) -> None:
        expected = self.total_words or self.total_sentences
        found = tally.words if self.total_words else tally.sentences
        if expected and not tally.sentences and not isinstance(self.source.sentences, Sized | None):
            raise ValueError(
                f"the corpus was empty in epoch {epoch}, as a generator is after one pass. "
                + EXPECTED_SHAPE
            )
        if found != expected:
            unit = "words" if self.total_words else "examples"
            logger.warning("EPOCH %i: expected %s %s, but read %i", epoch, expected, unit, found)
