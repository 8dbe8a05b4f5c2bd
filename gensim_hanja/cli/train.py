"""The `train` command."""

import time
from functools import partial
from typing import Any

import click

from gensim_hanja.cli import options

_WHOLE, _POSITIVE = click.IntRange(min=0), click.IntRange(min=1)
_NEED_SCRATCH = {
    "min_n",
    "max_n",
    "min_jn",
    "max_jn",
    "min_hn",
    "max_hn",
    "bucket",
    "chinese_vectors",
}


class _ProgressBar:
    """Shows words a second and the time left, on stderr."""

    def on_train_begin(self, model: Any) -> None:
        from tqdm import tqdm

        words = model.wv.store.trained_count
        click.echo(f"{words:,} words from {model.corpus_total_words:,} tokens", err=True)
        total = model.corpus_total_words * model.epochs
        self.bar = tqdm(
            total=total, desc="training", unit=" words", unit_scale=True, mininterval=0.5
        )

    def on_progress(self, model: Any, words: int, share: float) -> None:
        self.bar.update(words - self.bar.n)

    def on_train_end(self, model: Any) -> None:
        self.bar.close()


@click.command()
@click.argument("corpus", nargs=-1, required=True, type=options.EXISTING_FILE)
@options.output
@click.option("--column", multiple=True, help="The text column of a table, by name or number.")
@click.option("--from-scratch", is_flag=True, help="Do not start from the pretrained vectors.")
@click.option("--preset", help="One of the paper's variants: sg, c, cj, cjh3, cjh4 or cjhr.")
@click.option("--vector-size", type=_POSITIVE, help="[default: 200; 100 from scratch]")
@click.option("--window", type=_POSITIVE, help="[default: 5]")
@click.option("--min-count", type=_WHOLE, help="[default: 5]")
@click.option("--epochs", type=_POSITIVE, help="[default: 5]")
@click.option("--workers", type=_POSITIVE, help="[default: one a processor]")
@click.option("--seed", type=_WHOLE, help="[default: 1]")
@click.option("--sg", type=click.IntRange(0, 1), help="1 for skip-gram, 0 for CBOW.")
@click.option("--hs", type=click.IntRange(0, 1), help="1 for hierarchical softmax.")
@click.option("--negative", type=_WHOLE, help="Negative samples.")
@click.option("--alpha", type=click.FloatRange(0, min_open=True), help="First learning rate.")
@click.option("--sample", type=click.FloatRange(0), help="Subsampling threshold.")
@click.option("--min-n", type=_WHOLE, help="Shortest character n-gram.")
@click.option("--max-n", type=_WHOLE, help="Longest character n-gram; 0 for none.")
@click.option("--min-jn", type=_WHOLE, help="Shortest jamo n-gram.")
@click.option("--max-jn", type=_WHOLE, help="Longest jamo n-gram; 0 for none.")
@click.option("--min-hn", type=_WHOLE, help="Shortest Hanja n-gram.")
@click.option("--max-hn", type=_WHOLE, help="Longest Hanja n-gram; 0 for none.")
@click.option("--bucket", type=_WHOLE, help="Hash character n-grams as gensim does.")
@click.option("--chinese-vectors", type=options.EXISTING_FILE, help="A word2vec file.")
@click.option("--user-words", type=options.EXISTING_FILE, help="A word and its Hanja a line.")
@click.option(
    "--tokenizer",
    default="plain",
    show_default=True,
    help="plain, lemmas, nouns, whitespace, spacing, kiwi, a KoNLPy tagger such as okt, or a "
    "saved segmenter.",
)
@click.option("--stopwords", type=options.EXISTING_FILE, help="Words to leave out, one a line.")
@options.encoding
def train(
    corpus: tuple[str, ...],
    output: str,
    column: tuple[str, ...],
    from_scratch: bool,
    preset: str | None,
    stopwords: str | None,
    user_words: str | None,
    tokenizer: str,
    encoding: str,
    workers: int | None,
    **given: Any,
) -> None:
    """Train word vectors on CORPUS: raw prose or a table of texts, compressed or not.

    Training starts from the pretrained vectors, unless --from-scratch is given or implied: by a
    preset, Chinese vectors, or an option that shapes the n-grams.

    Each epoch leaves OUTPUT.checkpoint, from which the same command resumes.
    """
    from gensim_hanja import HanjaFastText, HanjaTagger, KoreanCorpus, tokenizers
    from gensim_hanja._core.threads import processors
    from gensim_hanja.checkpoints import train_resumably
    from gensim_hanja.text.reading import read_lines

    started = time.monotonic()
    segmenter = None if tokenizer in tokenizers.NAMES else tokenizer
    settings = {name: value for name, value in given.items() if value is not None}
    from_scratch = from_scratch or bool(preset or settings.keys() & _NEED_SCRATCH)
    make: Any = HanjaFastText if from_scratch else HanjaFastText.from_pretrained
    make = partial(HanjaFastText.from_preset, preset) if preset else make
    tagger = HanjaTagger(user_words, encoding=encoding) if user_words else None
    skipped = (
        [word for line in read_lines(stopwords, encoding) for word in line.split()]
        if stopwords
        else []
    )
    splitter = tokenizers.from_name(tokenizer, stopwords=skipped)
    run = {
        "preset": preset,
        "from_scratch": from_scratch,
        "tokenizer": tokenizer,
        "user_words": user_words,
    }
    train_resumably(
        partial(make, workers=workers or processors(), tagger=tagger, **settings),
        KoreanCorpus(corpus, splitter, encoding, column=list(column) or None),
        output,
        settings | run,
        {
            "user words": user_words,
            "stop words": stopwords,
            "Chinese vectors": given["chinese_vectors"],
            "segmenter": segmenter,
        },
        [_ProgressBar()],
    )
    click.echo(f"saved {output} after {time.monotonic() - started:.0f} s", err=True)
