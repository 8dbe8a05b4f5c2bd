"""The commands that query, score and export a saved model."""

import json
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gensim_hanja.cli import options

if TYPE_CHECKING:
    from gensim_hanja.keyedvectors import HanjaKeyedVectors


# A folder, an extension, or a bare name in small letters: more like a file than a Korean word.
_LIKE_A_PATH = re.compile(r".*[/\\].*|.+\.[A-Za-z]\w*|[a-z][a-z0-9_-]*")

_model_and_word = click.argument("arguments", nargs=-1, required=True, metavar="[MODEL] WORD")
_forms = click.option("--forms", is_flag=True, help="The nearest keys, with WORD's own forms.")
_pos = click.option("--pos", multiple=True, help="Only this part of speech, such as noun.")


def _open(arguments: tuple[str, ...], most_words: int = 1) -> tuple["HanjaKeyedVectors", list[str]]:
    """The vectors, which are the pretrained ones where no model is named, and the words."""
    first, count = arguments[0], len(arguments)
    if count > most_words + 1:
        raise click.UsageError(f"got an extra argument: {arguments[-1]}")
    has_model = count > most_words or (count > 1 and bool(_LIKE_A_PATH.fullmatch(first)))
    if count == 1 and (Path(first).is_file() or Path(first).suffix in (".model", ".kv", ".bin")):
        raise click.UsageError(f"give the WORD to look up after the model {first}")
    has_model |= count > 1 and Path(first).is_file()
    if has_model and not Path(first).is_file():
        raise click.UsageError(f"the model {first!r} does not exist, or is not a file")

    from gensim_hanja.keyedvectors import pretrained
    from gensim_hanja.opening import open_vectors

    words = list(map(options.typed_text, arguments[has_model:]))
    return open_vectors(first) if has_model else pretrained(), words


@click.command()
@_model_and_word
@click.option("--topn", default=10, show_default=True, type=click.IntRange(min=1))
@_pos
@_forms
def similar(arguments: tuple[str, ...], topn: int, pos: tuple[str, ...], forms: bool) -> None:
    """List the words related to WORD, known or not, in MODEL or the pretrained vectors."""
    if forms and pos:
        raise click.UsageError("--pos filters lemmas, so it does not go with --forms")
    wv, [word] = _open(arguments)
    wv.require_vector(word)
    found = wv.neighbours(word, topn) if forms else wv.related(word, topn, pos or None)
    for neighbour, cosine in found:
        click.echo(f"{neighbour}\t{cosine:.3f}")


@click.command()
@click.argument("arguments", nargs=-1, required=True, metavar="[MODEL] WORD [OTHER]")
def explain(arguments: tuple[str, ...]) -> None:
    """Show what each level and n-gram adds to WORD, or to its similarity with OTHER."""
    wv, words = _open(arguments, most_words=2)
    word, other = words[0], words[1] if words[1:] else None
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
@_model_and_word
@click.option(
    "-o", "--output", default="neighbours.png", show_default=True, help="PNG, SVG or PDF."
)
@click.option("--topn", default=25, show_default=True, type=click.IntRange(min=1))
@_forms
def plot(arguments: tuple[str, ...], output: str, topn: int, forms: bool) -> None:
    """Draw the words related to WORD, coloured by the Hanja that they share with it."""
    from gensim_hanja._core.files import check_writable, replacing
    from gensim_hanja.plotting import plot_neighbours

    check_writable(output, arguments[:-1])
    wv, [word] = _open(arguments)
    figure = plot_neighbours(wv, word, topn, forms=forms)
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
        [
            "word2vec",
            "word2vec-binary",
            "keyedvectors",
            "facebook",
            "vectors",
            "compressed",
            "projector",
        ]
    ),
    help="keyedvectors needs only gensim; vectors and compressed keep the n-grams, for queries; "
    "projector writes a folder for the Embedding Projector.",
)
@click.option("--replace-spaces", metavar="TEXT", help="For the spaces in keys, in word2vec files.")
def export(model: str, output: str, kind: str, replace_spaces: str | None) -> None:
    """Write MODEL in another format."""
    from gensim_hanja.opening import export

    export(model, output, kind, replace_spaces)
    click.echo(f"saved {output}", err=True)
