"""`HanjaFastText`: gensim's FastText with jamo and Hanja n-grams, and its own training loop."""

import copy
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from gensim.models import FastText, KeyedVectors
from gensim.utils import call_on_class_only
from scipy.special import softmax

from gensim_hanja import conversion, defaults
from gensim_hanja._core.files import FilePath
from gensim_hanja._core.rows import Floats
from gensim_hanja.formats import persistence
from gensim_hanja.formats.facebook import read_facebook, write_facebook
from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.text.batches import Sentences
from gensim_hanja.training import plan, postprocessing
from gensim_hanja.training.building import VocabularyBuilder
from gensim_hanja.training.counting import TrimRule
from gensim_hanja.training.huffman import paths_of
from gensim_hanja.training.scoring import sentence_score
from gensim_hanja.training.session import Session
from gensim_hanja.training.source import Source

if TYPE_CHECKING:
    from gensim_hanja.hanja.tagger import HanjaTagger

logger = logging.getLogger(__name__)


class HanjaFastText(persistence.Persistent, VocabularyBuilder):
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

    resume_point: dict[str, Any]  # Only in a checkpoint.
    alpha: float
    min_alpha: float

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
        sample: float | Literal["auto"] | None = "auto",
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
        level_weights: tuple[float, float, float] = defaults.LEVEL_WEIGHTS,
        positional: bool = True,
        postprocess: bool = True,
    ) -> None:
        usual = defaults.for_mode(sg, hs, cbow_mean, window)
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
            sample=defaults.SAMPLE if sample == "auto" else sample,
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
        self.position_weights: Floats | None = None
        self.adapts_sample = sample == "auto" and not hs
        self.blend = self.families = None
        self.chinese_vectors = self._checked_chinese(chinese_vectors)
        if sentences is None and corpus_file is None:
            if trim_rule or callbacks:
                logger.warning(
                    "without a corpus, pass trim_rule to build_vocab and callbacks to train"
                )
            return
        Source(sentences, corpus_file, encoding, passes=1 + _checked_epochs(epochs))
        plan.check_settings(self)
        self.build_vocab(sentences, corpus_file, trim_rule=trim_rule)
        self.train(
            sentences,
            corpus_file,
            self.corpus_count,
            self.corpus_total_words,
            epochs,
            callbacks=callbacks,
        )

    @classmethod
    def from_preset(cls, name: str, *corpus: Any, **overrides: Any) -> Self:
        """One of the paper's variants: `sg`, `c`, `cj`, `cjh3`, `cjh4` or `cjhr`."""
        if name not in defaults.PRESETS:
            raise ValueError(f"unknown preset {name!r}; choose from {', '.join(defaults.PRESETS)}")
        if name in defaults.NEED_CHINESE and overrides.get("chinese_vectors") is None:
            raise ValueError(
                f"{name} starts from Chinese vectors: pass chinese_vectors=, or use cjhr, "
                "which starts at random"
            )
        return cls(*corpus, **defaults.PRESETS[name] | overrides)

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
        if not len(self.wv):
            raise RuntimeError("you must first build vocabulary before training the model")
        if total_words is None and total_examples is None:
            raise ValueError("pass total_examples=model.corpus_count, or total_words")
        epochs = _checked_epochs(epochs)
        source = Source(corpus_iterable, corpus_file, self.encoding, passes=epochs)
        self.alpha, self.min_alpha = start_alpha or self.alpha, end_alpha or self.min_alpha
        plan.check_settings(self)
        plan.check_arrays(self)
        self.epochs, self.running_training_loss = epochs, 0.0
        self.compute_loss = self.compute_loss if compute_loss is None else compute_loss
        session = Session(
            self, source, total_words, total_examples, callbacks, queue_factor, report_delay
        )
        session.notify("on_train_begin")
        for epoch in range(epochs):
            session.notify("on_epoch_begin")
            session.train_epoch(epoch, epochs)
            session.notify("on_epoch_end")
        self._clear_post_train()
        self.train_count += 1
        self.total_train_time += session.seconds
        self.add_lifecycle_event("train", words=session.words, seconds=round(session.seconds, 1))
        session.notify("on_train_end")
        return session.trained_words, session.words

    def predict_output_word(
        self, context_words_list: Iterable[str], topn: int = 10
    ) -> list[tuple[str, float]] | None:
        """The likeliest centre words of a context, whose unknown words count too."""
        if not self.negative:
            raise RuntimeError("predict_output_word needs a model trained with negative > 0")
        inputs = postprocessing.input_vectors(
            self, [word for word in context_words_list if word in self.wv]
        )
        inputs = inputs[inputs.any(axis=1)]
        if not len(inputs):
            logger.warning("the model knows nothing of any of the context words")
            return None
        if self.position_weights is not None:  # The words come without positions.
            inputs *= np.delete(self.position_weights, len(self.position_weights) // 2, 0).mean(0)
        chances = softmax(self.syn1neg @ (inputs.mean if self.cbow_mean else inputs.sum)(axis=0))
        return [(self.wv.index_to_key[at], chances[at]) for at in np.argsort(-chances)[:topn]]

    def score(
        self, sentences: Sentences, total_sentences: int = 1_000_000, *_: object, **__: object
    ) -> Floats:
        """Each sentence's log probability, over its known words. The model needs `hs=1`."""
        if not len(self.wv) or not self.hs:
            raise RuntimeError("score needs a model trained with hs=1")
        paths, scores = paths_of(self.wv), []
        for sentence in islice(sentences, total_sentences):
            words = [index for index in map(self.wv.training_index, sentence) if index >= 0]
            scores.append(
                sentence_score(self, words, postprocessing.input_vectors(self, words), paths)
            )
        return np.array(scores, np.float32)

    @classmethod
    def load(cls, fname: FilePath, mmap: str | None = None) -> Self:
        """Open a saved model, ours or gensim's, running no code from the file."""
        loaded = persistence.load(fname, mmap)
        if not isinstance(loaded, FastText):
            raise ValueError(f"{fname} holds vectors alone; open it with HanjaKeyedVectors.load")
        if isinstance(loaded, HanjaFastText):
            return loaded
        return cls._convert(loaded, share=True)

    @classmethod
    def from_gensim(cls, model: FastText, **levels: Any) -> Self:
        """Copy a stock model. `levels` are `min_jn`, `max_jn`, `min_hn`, `max_hn` and `tagger`."""
        return cls._convert(model, share=False, **levels)

    @classmethod
    def from_facebook(cls, path: FilePath, encoding: str = "utf-8", **levels: Any) -> Self:
        """Read a Facebook fastText `.bin` file, ready for further training."""
        return cls._convert(read_facebook(path, encoding, trainable=True), share=True, **levels)

    load_fasttext_format = from_facebook

    def save_facebook_format(self, path: FilePath) -> None:
        """Write a Facebook `.bin`; raise `ValueError` where its vectors would not be ours."""
        names = ("sg", "hs", "negative", "window", "epochs", "min_count", "sample")
        stock = conversion.as_stock_model(self.wv, **{name: getattr(self, name) for name in names})
        stock.corpus_total_words = self.corpus_total_words or 0
        for name in self._output_names():
            setattr(stock, name, np.ascontiguousarray(getattr(self, name)))
        write_facebook(stock, path)

    def __getstate__(self) -> dict[str, Any]:
        # The loop uses neither function, and a file must not name code.
        unsaved = {
            "callbacks": (),
            "hashfxn": hash,
            "random": self.random and self.random.get_state(),
        }
        return super().__getstate__() | unsaved

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        self.random = np.random.RandomState(0)
        if state["random"]:
            self.random.set_state(state["random"])

    def _clear_post_train(self) -> None:
        postprocessing.finish(self)

    def _checked_chinese(self, source: Any) -> KeyedVectors | str | None:
        if source is not None and self.wv.extractor.reader is None:
            raise ValueError("chinese_vectors needs the Hanja level, which is switched off")
        if isinstance(source, str | os.PathLike):
            if not Path(source).expanduser().is_file():
                raise FileNotFoundError(f"chinese_vectors: no such file: {source}")
            return os.fspath(source)
        if source is not None and not isinstance(source, KeyedVectors):
            raise TypeError(
                f"chinese_vectors must be KeyedVectors or a path, not {type(source).__name__}"
            )
        return source

    @classmethod
    def _convert(cls, stock: Any, *, share: bool, **levels: Any) -> Self:
        if not isinstance(stock, FastText):
            raise TypeError(f"expected gensim's stock FastText, not {type(stock).__name__}")
        model = cls.__new__(cls)
        HanjaFastText.__init__(model, sample=stock.sample, positional=False, postprocess=False)
        model.wv = HanjaKeyedVectors._convert(stock.wv, share=share, **levels)
        for name, value in vars(stock).items():
            is_bookkeeping = name in ("wv", "callbacks") or name.startswith("__")
            if not is_bookkeeping and value is not call_on_class_only:
                setattr(model, name, value if share else copy.deepcopy(value))
        return model


def _checked_epochs(epochs: int | None) -> int:
    if epochs is None or epochs < 1:
        raise ValueError(f"epochs must be at least 1, as in epochs=model.epochs; got {epochs}")
    return int(epochs)
