"""One call of `train`: the passes over its corpus, and their progress reports."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial
from itertools import count
from typing import NamedTuple

from gensim_hanja.text.replay import Replay
from gensim_hanja.training.divergence import check_rows
from gensim_hanja.training.epochs import Schedule, Tally, run_epoch
from gensim_hanja.training.jobs import Job, WordIndexer, cut_jobs
from gensim_hanja.training.plan import make_workers
from gensim_hanja.training.settings import Settings
from gensim_hanja.training.source import EXPECTED_SHAPE, Source
from gensim_hanja.training.warm import key_rule
from gensim_hanja.vectors.store import RowStore

logger = logging.getLogger(__name__)

# Large jobs seldom need the GIL; small ones keep all threads busy on a small corpus.
_SMALLEST_JOB, _LARGEST_JOB, _JOBS_PER_WORKER = 10_000, 100_000, 8
_USUAL_SENTENCE_LENGTH = 10


class Epoch(NamedTuple):
    loss: float
    alpha: float
    """The learning rate at its end."""


class Session:
    """Reads `source` for each epoch, and counts what was trained."""

    def __init__(
        self,
        source: Source,
        epochs: int,
        total_words: int | None,
        total_sentences: int | None,
        sentence_length: float,
        queue_factor: int,
        report_delay: float,
    ) -> None:
        self.source, self.epochs = source, epochs
        self.total_words, self.total_sentences = total_words, total_sentences
        self.queue_factor, self.report_delay = queue_factor, report_delay
        self.words = self.trained_words = 0
        estimate = (total_sentences or 0) * (sentence_length or _USUAL_SENTENCE_LENGTH)
        self._epoch_words = total_words or round(estimate)
        self._indexer: WordIndexer | None = None
        self._replay: Replay[Job] | None = None
        self._started = self._reported = time.monotonic()

    @property
    def seconds(self) -> float:
        return max(time.monotonic() - self._started, 1e-9)

    def train_epoch(
        self,
        store: RowStore,
        settings: Settings,
        epoch: int,
        seed: int,
        on_progress: Callable[[int, float], None],
    ) -> Epoch:
        """`on_progress` gets the raw words that the call has read, and the share that is done."""
        schedule = Schedule(
            settings.alpha, settings.min_alpha, self.epochs, self.total_words, self.total_sentences
        )
        workers = make_workers(store, settings, self._epoch_words)
        size = self._epoch_words // (_JOBS_PER_WORKER * len(workers))

        def report(tally: Tally) -> None:
            store.recompose()
            share, words = schedule.share_done(tally), self.words + tally.words
            on_progress(words, (epoch + share) / self.epochs)
            self._log_progress(epoch, share, words)

        store.is_training = True
        try:
            tally = run_epoch(
                workers,
                cut_jobs(self._runs(store), min(max(size, _SMALLEST_JOB), _LARGEST_JOB)),
                partial(schedule.alpha, epoch),
                count(seed << 32),
                self.queue_factor,
                report,
            )
        finally:
            store.is_training = False
            store.recompose()
        check_rows(store, settings, tally.loss)
        self._check_totals(tally, epoch)
        self.words += tally.words
        self.trained_words += tally.trained_words
        logger.info(
            "EPOCH %i: trained on %i raw words (%i effective), %.0f raw words/s",
            epoch, tally.words, tally.trained_words, self.words / self.seconds,
        )  # fmt: skip
        return Epoch(tally.loss, schedule.alpha(epoch, tally))

    def _runs(self, store: RowStore) -> Iterable[Job]:
        old, vocabulary = self._indexer, store.vocabulary
        if old is None or old.vocabulary is not vocabulary or old.size != len(vocabulary):
            key_of = key_rule(store) if store.is_warm else None
            self._indexer = indexer = WordIndexer(vocabulary, key_of)
            runs = partial(_indexed, self.source, indexer)
            self._replay = Replay(runs) if self.source.is_files and self.epochs > 1 else None
        assert self._indexer is not None
        return self._replay or _indexed(self.source, self._indexer)

    def _log_progress(self, epoch: int, share: float, words: int) -> None:
        if time.monotonic() - self._reported >= self.report_delay:
            self._reported = time.monotonic()
            speed = words / self.seconds
            logger.info(
                "EPOCH %i - PROGRESS: at %.2f%%, %.0f raw words/s", epoch, 100 * share, speed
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


def _indexed(source: Source, indexer: WordIndexer) -> Iterator[Job]:
    return map(indexer, source.batches())
