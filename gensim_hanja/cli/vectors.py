"""The commands that query, score and export a saved model."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gensim_hanja.cli import options

if TYPE_CHECKING:
    from gensim_hanja.keyedvectors import HanjaKeyedVectors


def _open(path: str) -> "HanjaKeyedVectors":
    from gensim_hanja.opening import open_vectors

    return open_vectors(path)


@click.command()
@options.model
@options.word
@click.option("--topn", default=10, show_default=True, type=click.IntRange(min=1))
def similar(model: str, word: str, topn: int) -> None:
    """List the words nearest to WORD, known or not."""
    for neighbour, cosine in _open(model).neighbours(word, topn):
        click.echo(f"{neighbour}\t{cosine:.3f}")


@click.command()
@options.model
@options.word
@options.other_word
def explain(model: str, word: str, other: str | None) -> None:
    """Show what each level and n-gram adds to WORD, or to its similarity with OTHER."""
    wv = _open(model)
    for name in filter(None, (word, other)):
        wv.require_vector(name)
    parts = wv.explain(word, other)
    click.echo(f"{word}: {'in' if wv.has_index_for(word) else 'not in'} the vocabulary")
    if senses := wv.senses(word):
        click.echo(f"senses: {' '.join(senses)}")
    if other:
        click.echo(f"cosine with {other}: {wv.similarity(word, other):.3f}")
    for level in dict.fromkeys(part.level for part in parts):
        members = sorted((part for part in parts if part.level == level), key=lambda p: -p.share)
        click.echo(f"{level}\t{sum(part.share for part in members):+.3f}")
        for part in members if level != "word" else ():
            click.echo(f"\t{f'{part.share:+.3f}' if part.seen else 'unseen'}\t{part.ngram}")


@click.command()
@options.model
@options.word
@click.option(
    "-o", "--output", default="neighbours.png", show_default=True, help="PNG, SVG or PDF."
)
@click.option("--topn", default=25, show_default=True, type=click.IntRange(min=1))
def plot(model: str, word: str, output: str, topn: int) -> None:
    """Draw WORD's neighbours, coloured by the Hanja that they share with it."""
    from gensim_hanja._core.files import replacing
    from gensim_hanja.plotting import plot_neighbours

    figure = plot_neighbours(_open(model), word, topn)
    with replacing(output) as stream:
        figure.savefig(stream, format=Path(output).suffix[1:] or "png", bbox_inches="tight")
    click.echo(f"saved {output}", err=True)


@click.command()
@click.argument("models", nargs=-1, required=True, type=options.EXISTING_FILE)
@click.option("--similarity", type=options.EXISTING_FILE, help="Word pairs with scores.")
@click.option("--analogy", type=options.EXISTING_FILE, help="Four words a line, in sections.")
@click.option("--sentences", type=options.EXISTING_FILE, help="Sentence pairs with scores.")
@click.option("--restrict-vocab", default=100_000, show_default=True, type=click.IntRange(min=1))
@click.option("--json", "as_json", is_flag=True, help="Print JSON, not a table.")
@options.encoding
def evaluate(models: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Score MODELS side by side: ours, gensim's, Facebook's or word2vec files."""
    from gensim_hanja.evaluation import report
    from gensim_hanja.opening import open_any_vectors

    if not any(settings[task] for task in ("similarity", "analogy", "sentences")):
        raise click.UsageError("give --similarity, --analogy or --sentences")
    reports = {path: report.evaluate(open_any_vectors(path), **settings) for path in models}
    click.echo(
        json.dumps(reports, ensure_ascii=False, indent=2)
        if as_json
        else report.format_table(reports)
    )


@click.command()
@options.model
@options.output
@click.option(
    "--format",
    "kind",
    default="word2vec",
    show_default=True,
    type=click.Choice(
        ["word2vec", "word2vec-binary", "keyedvectors", "facebook", "vectors", "compressed"]
    ),
    help="keyedvectors needs only gensim; vectors and compressed keep the n-grams, for queries.",
)
def export(model: str, output: str, kind: str) -> None:
    """Write MODEL in another format."""
    from gensim_hanja.opening import export

    export(model, output, kind)
    click.echo(f"saved {output}", err=True)
