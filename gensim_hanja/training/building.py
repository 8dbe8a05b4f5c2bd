"""The half of `HanjaFastText` that builds the vocabulary and allocates the weights."""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from gensim.models import FastText, KeyedVectors

from gensim_hanja import defaults
from gensim_hanja._core.files import FilePath
from gensim_hanja._core.rows import Floats, new_rows, padded_size, resized
from gensim_hanja.formats.word2vec import read_word2vec
from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.subwords.chinese import chinese_start
from gensim_hanja.text.batches import Sentences
from gensim_hanja.training.counting import TokenCounter, TrimRule
from gensim_hanja.training.families import Families
from gensim_hanja.training.huffman import assign_paths
from gensim_hanja.training.plan import negative_weights
from gensim_hanja.training.source import Source
from gensim_hanja.training.vocabulary import add_words, select_words

logger = logging.getLogger(__name__)

_BYTES_PER_KEY, _BYTES_PER_PATH = 170, 350  # Python objects, measured on Korean words.


class VocabularyBuilder(FastText):
    """gensim's vocabulary methods, with its arguments and results."""

    wv: HanjaKeyedVectors
    encoding: str
    position_weights: Floats | None
    adapts_sample: bool
    blend: dict[str, Any] | None
    families: Families | None
    chinese_vectors: KeyedVectors | str | None
    raw_vocab: Mapping[str, int]
    min_count: int
    sample: float

    def build_vocab(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: FilePath | None = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        **kwargs: Any,
    ) -> None:
        """Count the corpus and allocate the weights; with `update`, add to those there are."""
        source = Source(corpus_iterable, corpus_file, self.encoding)
        self._check_update(update)
        floor = 1 if keep_raw_vocab or trim_rule else kwargs.get("min_count") or self.min_count
        totals = self._scan(source, floor, trim_rule)
        self.prepare_vocab(update, keep_raw_vocab, trim_rule, **kwargs)
        self.corpus_total_words, self.corpus_count = totals
        if not kwargs.get("dry_run"):
            self.prepare_weights(update)
        self.add_lifecycle_event("build_vocab", update=update, words=len(self.wv))

    def scan_vocab(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: FilePath | None = None,
        progress_per: int = 10000,
        workers: int | None = None,
        trim_rule: TrimRule | None = None,
    ) -> tuple[int, int]:
        """Count every token into `raw_vocab`; return the numbers of words and sentences."""
        return self._scan(Source(corpus_iterable, corpus_file, self.encoding), 1, trim_rule)

    def prepare_vocab(
        self,
        update: bool = False,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        min_count: int | None = None,
        sample: float | None = None,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """Choose the keys from `raw_vocab`."""
        self._check_update(update)
        min_count, chosen = min_count or self.min_count, sample or self.sample
        if self.adapts_sample and not sample and self.sample == defaults.SAMPLE:
            sample = defaults.sample_for(sum(self.raw_vocab.values()))
        wv = self.wv if update else self.wv.emptied()
        selection = select_words(
            self.raw_vocab,
            wv,
            min_count=min_count,
            max_words=self.max_final_vocab,
            sample=sample or chosen,
            trim_rule=trim_rule,
            sort=bool(self.sorted_vocab) and not update,
        )
        self.effective_min_count = selection.min_count
        if dry_run:
            return selection.report()
        if not update:
            if not selection.kept:
                raise EmptyVocabularyError(
                    f"no word occurs min_count={selection.min_count} times. Lower min_count, "
                    "or check that the corpus has text, split into tokens."
                )
            self.min_count, self.sample = min_count, chosen
            self.wv.__dict__ = wv.__dict__  # Whoever holds `model.wv` sees the new words.
        add_words(self.wv, selection)
        if self.null_word and "\0" not in self.wv.key_to_index:
            self.add_null_word()
        if not keep_raw_vocab:
            self.raw_vocab = defaultdict(int)
        if self.hs:
            self.create_binary_tree()
        if self.negative:
            self.make_cum_table()
        return selection.report()

    def create_binary_tree(self) -> None:
        assign_paths(self.wv)

    def make_cum_table(self, domain: int = 2**31 - 1) -> None:
        """Kept for code that reads it: the loop draws its negatives from an alias table."""
        totals = np.cumsum(negative_weights(self))
        self.cum_table = np.round(totals / totals[-1] * domain).astype(np.uint32)

    def init_weights(self) -> None:
        source, size = self.chinese_vectors, self.wv.vector_size
        start = partial(chinese_start, look_up=partial(_chinese_words, source), size=size)
        self.wv.reset_rows()
        with ThreadPoolExecutor(1) as pool:  # Fresh memory is slow to touch.
            outputs = {
                name: pool.submit(new_rows, len(self.wv), size) for name in self._output_names()
            }
            self.wv.resize_vectors(self.seed, None if source is None else start)
        self.blend = self.families = self.position_weights = None
        self.chinese_vectors = None  # It may be large, and it must not be saved.
        for name, rows in outputs.items():
            setattr(self, name, rows.result())

    def update_weights(self) -> None:
        self.wv.resize_vectors(self.seed)
        for name in self._output_names():
            setattr(
                self, name, resized(getattr(self, name, self.wv.vectors_vocab[:0]), len(self.wv))
            )

    def reset_from(self, other_model: FastText) -> None:
        """Take a copy of another model's vocabulary, with fresh weights."""
        other, self.wv = other_model.wv, self.wv.emptied()
        self.wv.index_to_key, self.wv.key_to_index = (
            list(other.index_to_key),
            dict(other.key_to_index),
        )
        self.wv.expandos = {name: np.array(values) for name, values in other.expandos.items()}
        if isinstance(other, HanjaKeyedVectors):
            self.wv.extractor.glosses = dict(other.extractor.glosses)
        self.wv.index_senses()
        self.cum_table, self.corpus_count = other_model.cum_table, other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words
        self.init_weights()

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that training takes, by part; for `vocab_size` words, in proportion."""
        wv, report = self.wv, report or {}
        words, row = vocab_size or len(wv), 4 * padded_size(wv.vector_size)
        table, terms = wv.planned_table()
        scale = words / max(len(wv), 1)
        report["vocab"] = words * (_BYTES_PER_KEY + _BYTES_PER_PATH * bool(self.hs))
        report["vectors"] = words * 4 * wv.vector_size
        report |= dict.fromkeys(["syn0_vocab", *self._output_names()], words * row)
        report["syn0_ngrams"] = int(scale * row * (table.rows.max(initial=-1) + 1))
        index = table.index.nbytes + table.rows.nbytes
        report["buckets_word"] = int(scale * (index + sum(part.nbytes for part in terms)))
        report["total"] = sum(report.values())
        return report

    def _scan(self, source: Source, floor: int, trim_rule: TrimRule | None) -> tuple[int, int]:
        counter = TokenCounter(floor, self.max_vocab_size, trim_rule)
        with ThreadPoolExecutor(1) as pool:  # Count one batch while the next is read.
            counting = None
            for batch in source.batches():
                if counting:
                    counting.result()
                counting = pool.submit(counter.add, batch)
        if counting:
            counting.result()
        known = [key for key in self.wv.key_to_index if isinstance(key, str)]
        self.raw_vocab = defaultdict(int, counter.counts(also=known + self.wv.homographs()))
        logger.info(
            "collected %i word types from %i raw words and %i sentences",
            len(counter), counter.words, counter.sentences,
        )  # fmt: skip
        return counter.words, counter.sentences

    def _check_update(self, update: bool) -> None:
        if update and not len(self.wv.vectors_vocab):
            raise RuntimeError(
                "there is no vocabulary to update: call build_vocab without update first"
            )

    def _output_names(self) -> list[str]:
        return ["syn1"] * bool(self.hs) + ["syn1neg"] * bool(self.negative)


class EmptyVocabularyError(ValueError, RuntimeError):
    """No word was kept. gensim raises a `RuntimeError` for this, once it trains."""


def _chinese_words(source: KeyedVectors | str, words: set[str]) -> dict[str, Floats]:
    if isinstance(source, str | os.PathLike):
        return read_word2vec(source, words)
    return {
        word: source.vectors[source.key_to_index[word]]
        for word in words & source.key_to_index.keys()
    }
