"""`HanjaFastText`: gensim's FastText with jamo and Hanja n-grams, and its own training loop."""

import copy
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np
from gensim.models import FastText, KeyedVectors

from gensim_hanja._core.files import FilePath
from gensim_hanja._core.rows import Floats
from gensim_hanja.formats import facebook, persistence
from gensim_hanja.keyedvectors import HanjaKeyedVectors, pretrained
from gensim_hanja.subwords.features import LEVEL_WEIGHTS
from gensim_hanja.text.batches import Sentences
from gensim_hanja.training import (
    allocation,
    huffman,
    plan,
    postprocessing,
    sampling,
    scoring,
    settings,
    vocabulary,
    warm,
)
from gensim_hanja.training.counting import TrimRule
from gensim_hanja.training.session import Session
from gensim_hanja.training.source import Source
from gensim_hanja.vectors import conversion, growth
from gensim_hanja.vectors.store import Outputs, RowStore

if TYPE_CHECKING:
    from gensim_hanja.hanja.tagger import HanjaTagger

logger = logging.getLogger(__name__)

# The loop uses no function of the user's, and a file must not name code.
_UNSAVED = {"wv", "random", "callbacks", "hashfxn", "load", "load_fasttext_format"}


class _Output:
    """An output matrix, which the model lacks where its mode has no use for it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, model: "HanjaFastText | None", owner: type) -> Any:
        rows = self if model is None else model._store.lent(model._store.outputs, self.name)
        if rows is None and self.name != "position_weights":
            raise AttributeError(f"this model has no {self.name}")
        return rows

    def __set__(self, model: "HanjaFastText", rows: Floats | None) -> None:
        setattr(model.wv.store.outputs, self.name, rows)

    def __delete__(self, model: "HanjaFastText") -> None:
        self.__set__(model, None)


class HanjaFastText(persistence.Persistent, FastText):
    """Korean word vectors from character, jamo and Hanja n-grams.

    The positional parameters are gensim's. Those that default to None take the value that
    measures best for Korean; docs/gensim.md lists them, and every other difference.

    Parameters
    ----------
    min_jn, max_jn, min_hn, max_hn : int, optional
        The lengths of jamo and Hanja n-grams. A maximum of 0 switches the level off.
    chinese_vectors : KeyedVectors or path, optional
        Chinese word vectors (word2vec text or binary) from which the Hanja rows start.
    tagger : HanjaTagger, optional
        Its lexicon and user words find the Hanja of plain tokens.
    encoding : str
        Of `corpus_file`.
    compute_loss : bool
        Keep a running loss for `get_latest_training_loss`.
    level_weights : (float, float, float)
        The weight of a character, a jamo and a Hanja n-gram in a word's average.
    positional : bool
        In CBOW with negative sampling, learn a weight for each context position and dimension.
    postprocess : bool
        At the end of `train`, blend in the output vectors, pool each word's forms and whiten.

    Examples
    --------
    >>> model = HanjaFastText([["학교에", "간다"], ["학교에서", "온다"]], min_count=1)
    >>> model.wv.subwords("학교는").hanja[:2]
    ['<學', '<學校']
    """

    wv: HanjaKeyedVectors
    raw_vocab: Mapping[str, int]
    alpha: float
    min_alpha: float
    min_count: int
    syn1, syn1neg, position_weights = _Output(), _Output(), _Output()

    def __init__(
        self,
        sentences: Sentences | None = None,
        corpus_file: FilePath | None = None,
        sg: int = 0,
        hs: int = 0,
        vector_size: int = 100,
        alpha: float | None = None,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        word_ngrams: int = 1,
        sample: settings.Sample = "auto",
        seed: int = 1,
        workers: int = 3,
        min_alpha: float = 0.0001,
        negative: int | None = None,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: Callable[[str], int] = hash,
        epochs: int = 5,
        null_word: int = 0,
        min_n: int | None = None,
        max_n: int | None = None,
        sorted_vocab: int = 1,
        bucket: int | None = None,
        trim_rule: TrimRule | None = None,
        batch_words: int = 10000,
        callbacks: Sequence[Any] = (),
        max_final_vocab: int | None = None,
        shrink_windows: bool | None = None,
        *,
        min_jn: int | None = None,
        max_jn: int | None = None,
        min_hn: int | None = None,
        max_hn: int | None = None,
        chinese_vectors: KeyedVectors | FilePath | None = None,
        tagger: "HanjaTagger | None" = None,
        encoding: str = "utf-8",
        compute_loss: bool = False,
        level_weights: tuple[float, float, float] = LEVEL_WEIGHTS,
        positional: bool = True,
        postprocess: bool = True,
    ) -> None:
        usual = settings.for_mode(sg, hs, cbow_mean, window)
        super().__init__(
            sg=sg,
            hs=hs,
            vector_size=vector_size,
            window=window,
            min_count=min_count,
            alpha=usual.alpha if alpha is None else alpha,
            negative=usual.negative if negative is None else negative,
            ns_exponent=ns_exponent,
            max_vocab_size=max_vocab_size,
            word_ngrams=word_ngrams,
            sample=sample,
            seed=seed,
            workers=workers,
            min_alpha=min_alpha,
            cbow_mean=cbow_mean,
            hashfxn=hashfxn,
            epochs=epochs,
            null_word=null_word,
            sorted_vocab=sorted_vocab,
            batch_words=batch_words,
            max_final_vocab=max_final_vocab,
            shrink_windows=usual.shrink_windows if shrink_windows is None else shrink_windows,
        )
        self.wv = HanjaKeyedVectors(
            vector_size,
            min_n,
            max_n,
            bucket,
            min_jn=min_jn,
            max_jn=max_jn,
            min_hn=min_hn,
            max_hn=max_hn,
            tagger=tagger,
            level_weights=level_weights,
        )
        self.callbacks, self.compute_loss = callbacks, bool(compute_loss)
        self.encoding, self.postprocess = encoding, bool(postprocess)
        self.positional = bool(positional) and usual.positional
        self.chinese_vectors = allocation.checked_chinese(chinese_vectors, self.wv.store)
        self._fit(sentences, corpus_file, trim_rule, callbacks)

    @classmethod
    def from_preset(cls, name: str, *corpus: Any, **overrides: Any) -> Self:
        """One of the paper's variants: `sg`, `c`, `cj`, `cjh3`, `cjh4` or `cjhr`."""
        return cls(*corpus, **settings.preset(name, overrides))

    @classmethod
    def from_pretrained(
        cls, sentences: Sentences | None = None, corpus_file: FilePath | None = None, **given: Any
    ) -> Self:
        """Start from `pretrained()`, learn the corpus's own words and senses, and keep the rest.

        It takes the constructor's keywords. The keys are lemmas, to which the corpus's tokens are
        reduced. Without a corpus, call `build_vocab` and `train`.
        """
        if given.get("chinese_vectors") is not None:
            raise ValueError("chinese_vectors is for training from scratch; leave it out")
        later = given.pop("trim_rule", None), given.pop("callbacks", ())
        ready = pretrained().store
        keywords: dict[str, Any] = {"vector_size": ready.size, **warm.DEFAULTS, **given}
        model = cls(**keywords)
        model.wv.store = warm.started(model._store, ready)
        model._fit(sentences, corpus_file, *later)
        return model

    @property
    def sample(self) -> float | None:
        """The threshold of subsampling. It shows 1e-4 for "auto"."""
        chosen = self.__dict__["sample"]
        return settings.USUAL_SAMPLE if isinstance(chosen, str) else chosen

    @sample.setter
    def sample(self, value: settings.Sample) -> None:
        if value != "auto":
            settings.check_rate("sample", value)
        self.__dict__["sample"] = value
        if len(self.wv):
            vocabulary.resample(self._store, self._settings)

    # The vocabulary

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
        source = self._source(corpus_iterable, corpus_file)
        is_first, update = not update, vocabulary.checked_update(self._store, update)
        if is_first and update:  # The user words of its tokenizer decide the lemmas.
            vocabulary.remember_tokenizer(self._store, source)
        floor = 1 if keep_raw_vocab or trim_rule else kwargs.get("min_count") or self.min_count
        counted = vocabulary.count(source, self._store, floor, self.max_vocab_size, trim_rule)
        self.raw_vocab = counted.tokens
        self.prepare_vocab(update, keep_raw_vocab, trim_rule, **kwargs)
        self.corpus_total_words, self.corpus_count = counted.words, counted.sentences
        if not kwargs.get("dry_run"):
            if not update:
                vocabulary.remember_tokenizer(self._store, source)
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
        source = self._source(corpus_iterable, corpus_file)
        counted = vocabulary.count(source, self._store, 1, self.max_vocab_size, trim_rule)
        self.raw_vocab = counted.tokens
        return counted.words, counted.sentences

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
        update = vocabulary.checked_update(self._store, update)
        usual = self._settings
        chosen = replace(
            usual, min_count=min_count or usual.min_count, sample=sample or usual.sample
        )
        store = self._store if update else self._store.emptied()
        raw = warm.counts_by_key(self.raw_vocab, store)
        selection = vocabulary.select_words(raw, store.vocabulary, chosen, trim_rule)
        self.effective_min_count = selection.min_count
        if not dry_run:
            vocabulary.add_words(store, selection, self.null_word)
            self.wv.store = store
            if not update:
                self.__dict__.update(min_count=chosen.min_count, sample=chosen.sample)
            if not keep_raw_vocab:
                self.raw_vocab = defaultdict(int)
            if store.is_warm:
                warm.add_rows(store, chosen, selection.min_count)
            if self.hs:
                self.create_binary_tree()
            if self.negative:
                self.make_cum_table()
        return selection.report()

    def add_null_word(self) -> None:
        vocabulary.add_null_word(self._store)

    def create_binary_tree(self) -> None:
        huffman.update_tree(self._store)

    def make_cum_table(self, domain: int = 2**31 - 1) -> None:
        """Kept for code that reads it: the loop draws its negatives from an alias table."""
        self.cum_table = sampling.cumulative_table(self._store.counts, self.ns_exponent, domain)

    def init_weights(self) -> None:
        if self._store.is_warm:  # Its words got their rows with their places.
            return
        self.wv.store = allocation.with_fresh_rows(
            self._store, self._settings, self.chinese_vectors
        )
        self.chinese_vectors = None  # It may be large, and it must not be saved.

    def update_weights(self) -> None:
        if not self._store.is_warm:
            growth.add_rows(self._store, self.seed)
        allocation.grow_outputs(self._store, self._settings)

    def reset_from(self, other_model: FastText) -> None:
        """Take a copy of another model's vocabulary, with fresh weights."""
        self.wv.store = vocabulary.borrowed(self._store, other_model.wv)
        self.cum_table, self.corpus_count = other_model.cum_table, other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words
        self.init_weights()

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that training takes, by part; for `vocab_size` words, in proportion."""
        report = (report or {}) | allocation.memory_report(self._store, self._settings, vocab_size)
        return report | {"total": sum(report.values())}

    # Training and predicting

    def train(
        self,
        corpus_iterable: Sentences | None = None,
        corpus_file: FilePath | None = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        compute_loss: bool | None = None,
        callbacks: Sequence[Any] = (),
        **kwargs: Any,
    ) -> tuple[int, int]:
        """Train as gensim does, and return the numbers of effective and raw words.

        An exception from the corpus or a callback, or Ctrl-C, stops the threads and is raised
        here; the model keeps what it has learnt.
        """
        if not self._store.trained_count:
            raise RuntimeError("you must first build vocabulary before training the model")
        if total_words is None and total_examples is None:
            raise ValueError("pass total_examples=model.corpus_count, or total_words")
        epochs = settings.checked_epochs(epochs)
        source = self._source(corpus_iterable, corpus_file, passes=epochs)
        self.alpha, self.min_alpha = start_alpha or self.alpha, end_alpha or self.min_alpha
        plan.check(self._store, self._settings)
        self.epochs, self.running_training_loss = epochs, 0.0
        self.compute_loss = self.compute_loss if compute_loss is None else compute_loss
        sentence_length = (self.corpus_total_words or 0) / (self.corpus_count or np.inf)
        session = Session(
            source, epochs, total_words, total_examples, sentence_length, queue_factor, report_delay
        )
        notify = partial(self._notify, callbacks or ())
        notify("on_train_begin")
        corpus_words = self.corpus_total_words or 0
        with postprocessing.head_start(self._store, self._settings, corpus_words) as split:
            for epoch in range(epochs):
                notify("on_epoch_begin")  # It may change the settings, or add words.
                seed, on_progress = int(self.random.randint(2**31)), partial(notify, "on_progress")
                done = session.train_epoch(self._store, self._settings, epoch, seed, on_progress)
                self.running_training_loss += done.loss
                self.min_alpha_yet_reached = done.alpha
                notify("on_epoch_end")
            postprocessing.finish(self._store, self._settings, corpus_words, split)
        self.train_count += 1
        self.total_train_time += session.seconds
        self.add_lifecycle_event("train", words=session.words, seconds=round(session.seconds, 1))
        notify("on_train_end")
        return session.trained_words, session.words

    def predict_output_word(
        self, context_words_list: Iterable[str], topn: int = 10
    ) -> list[tuple[str, float]] | None:
        """The likeliest centre words of a context, whose unknown words count too."""
        if not self.negative or self._store.outputs.syn1neg is None:
            raise RuntimeError("predict_output_word needs a model trained with negative > 0")
        context = [word for word in context_words_list if word in self.wv]
        return scoring.likeliest_words(self._store, self._settings, context, topn)

    def score(
        self, sentences: Sentences, total_sentences: int = 1_000_000, *_: object, **__: object
    ) -> Floats:
        """Each sentence's log probability, over its known words. The model needs `hs=1`."""
        if not self.hs or self._store.outputs.syn1 is None:
            raise RuntimeError("score needs a model trained with hs=1")
        if self._store.outputs.tree is None:
            self.create_binary_tree()
        score = partial(scoring.sentence_score, self._store, self._settings)
        return np.fromiter(map(score, islice(sentences, total_sentences)), np.float32)

    # In and out

    @classmethod
    def load(cls, fname: FilePath, mmap: str | None = None) -> Self:
        """Open a saved model, ours or gensim's, running no code from the file."""
        loaded = persistence.load(fname, mmap)
        if not isinstance(loaded, FastText):
            raise ValueError(f"{fname} holds vectors alone; open it with HanjaKeyedVectors.load")
        return loaded if isinstance(loaded, HanjaFastText) else cls._convert(loaded, share=True)

    @classmethod
    def from_gensim(cls, model: FastText, **levels: Any) -> Self:
        """Copy a stock model. `levels` are `min_jn`, `max_jn`, `min_hn`, `max_hn` and `tagger`."""
        return cls._convert(model, share=False, **levels)

    @classmethod
    def from_facebook(cls, path: FilePath, encoding: str = "utf-8", **levels: Any) -> Self:
        """Read a Facebook fastText `.bin` file, ready for further training."""
        return cls._convert(facebook.read(path, encoding, trainable=True), share=True, **levels)

    load_fasttext_format = from_facebook

    def load_binary_data(self, encoding: str = "utf8") -> NoReturn:
        raise NotImplementedError("open Facebook files with HanjaFastText.from_facebook")

    def save_facebook_format(self, path: FilePath) -> None:
        """Write a Facebook `.bin`; raise `ValueError` where its vectors would not be ours."""
        facebook.write(self._as_stock(), path)

    def to_state(self) -> dict[str, Any]:
        outputs = vars(self._store.outputs)
        attributes = {name: value for name, value in self.__dict__.items() if name not in _UNSAVED}
        return {
            "wv": self.wv,
            "outputs": outputs | {"tree": outputs["tree"] and outputs["tree"].to_state()},
            "random": self.random and self.random.get_state(),
            "attributes": attributes | {"raw_vocab": dict(self.raw_vocab or {})},
        }

    def _restore(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state["attributes"], wv=state["wv"], callbacks=(), hashfxn=hash)
        tree = state["outputs"]["tree"]
        self._store.outputs = Outputs(**state["outputs"] | {"tree": tree and huffman.Tree(**tree)})
        self.random = np.random.RandomState(0)
        if state["random"]:
            self.random.set_state(state["random"])

    @property
    def _store(self) -> RowStore:
        return self.wv.store

    @property
    def _settings(self) -> settings.Settings:
        return settings.Settings.of(self.__dict__)

    def _source(
        self, sentences: Sentences | None, path: FilePath | None, passes: int = 1
    ) -> Source:
        return Source(warm.read_as_lemmas(sentences, self._store), path, self.encoding, passes)

    def _fit(
        self,
        sentences: Sentences | None,
        corpus_file: FilePath | None,
        trim_rule: TrimRule | None,
        callbacks: Sequence[Any],
    ) -> None:
        if sentences is None and corpus_file is None:
            if trim_rule or callbacks:
                logger.warning(
                    "without a corpus, pass trim_rule to build_vocab and callbacks to train"
                )
            return
        sentences = warm.read_as_lemmas(sentences, self._store)  # Once, for all the passes.
        self._source(sentences, corpus_file, 1 + settings.checked_epochs(self.epochs))
        self._settings.check()
        self.build_vocab(sentences, corpus_file, trim_rule=trim_rule)
        totals = self.corpus_count, self.corpus_total_words
        self.train(sentences, corpus_file, *totals, self.epochs, callbacks=callbacks)

    def _notify(self, callbacks: Sequence[Any], event: str, *details: object) -> None:
        for callback in callbacks:
            if hook := getattr(callback, event, None):
                hook(self, *details)

    def _as_stock(self) -> FastText:
        names = ("sg", "hs", "negative", "window", "epochs", "min_count", "sample")
        stock = conversion.as_stock_model(self._store, **{k: getattr(self, k) for k in names})
        stock.corpus_total_words = self.corpus_total_words or 0
        for name in self._settings.output_names:
            rows = getattr(self._store.outputs, name)
            getattr(stock, name)[: len(rows)] = rows
        return stock

    @classmethod
    def _convert(cls, stock: Any, *, share: bool, **levels: Any) -> Self:
        if not isinstance(stock, FastText):
            raise TypeError(f"expected gensim's stock FastText, not {type(stock).__name__}")
        model = cls.__new__(cls)
        HanjaFastText.__init__(model, positional=False, postprocess=False)
        model.wv = HanjaKeyedVectors._convert(stock.wv, share=share, **levels)
        for name, value in vars(stock).items():
            if name not in _UNSAVED - {"random"} and not name.startswith("__"):
                holder = model._store.outputs if name in ("syn1", "syn1neg") else model
                vars(holder)[name] = value if share else copy.deepcopy(value)
        if model.hs and len(model.wv):
            model._store.outputs.tree = huffman.Tree.of_stock(model.wv.expandos)
        return model


facebook.export_through(HanjaFastText, HanjaFastText._as_stock)
