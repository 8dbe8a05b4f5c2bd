"""The `train` command."""

import time
from functools import partial
from typing import Any

import click

from gensim_hanja.cli import options

_WHOLE, _POSITIVE = click.IntRange(min=0), click.IntRange(min=1)


class _ProgressBar:
    """Shows words a second and the time left, on stderr."""

    def on_train_begin(self, model: Any) -> None:
        from tqdm import tqdm

        click.echo(f"{len(model.wv):,} words from {model.corpus_total_words:,} tokens", err=True)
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
@click.option("--preset", help="One of the paper's variants: sg, c, cj, cjh3, cjh4 or cjhr.")
@click.option("--vector-size", type=_POSITIVE, help="[default: 100]")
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
    help="plain, spacing, kiwi, a KoNLPy tagger such as okt, or a saved segmenter.",
)
@options.encoding
def train(
    corpus: tuple[str, ...],
    output: str,
    preset: str | None,
    user_words: str | None,
    tokenizer: str,
    encoding: str,
    workers: int | None,
    **given: Any,
) -> None:
    """Train word vectors on CORPUS: raw prose, compressed or not.

    Each epoch leaves OUTPUT.checkpoint, from which the same command resumes.
    """
    from gensim_hanja import HanjaFastText, HanjaTagger, KoreanCorpus, tokenizers
    from gensim_hanja._core.threads import processors
    from gensim_hanja.checkpoints import train_resumably

    started = time.monotonic()
    segmenter = None if tokenizer in tokenizers.NAMES else tokenizer
    settings = {name: value for name, value in given.items() if value is not None}
    make = partial(HanjaFastText.from_preset, preset) if preset else HanjaFastText
    tagger = HanjaTagger(user_words, encoding=encoding) if user_words else None
    train_resumably(
        partial(make, workers=workers or processors(), tagger=tagger, **settings),
        KoreanCorpus(corpus, tokenizers.from_name(tokenizer), encoding),
        output,
        settings | {"preset": preset, "tokenizer": tokenizer, "user_words": user_words},
        {
            "user words": user_words,
            "Chinese vectors": given["chinese_vectors"],
            "segmenter": segmenter,
        },
        [_ProgressBar()],
    )
    click.echo(f"saved {output} after {time.monotonic() - started:.0f} s", err=True)
