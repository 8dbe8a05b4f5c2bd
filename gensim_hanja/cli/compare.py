"""The `compare` command."""

import sys

import click

from gensim_hanja.cli import options


@click.command()
@options.model
@click.argument("other", type=options.EXISTING_FILE)
@click.option("--topn", default=20, show_default=True, type=click.IntRange(min=1))
@click.option(
    "--min-count",
    default=20,
    show_default=True,
    type=click.IntRange(min=1),
    help="Compare only the words that each corpus has this often.",
)
@click.option("--pos", multiple=True, help="Only this part of speech, such as noun.")
@click.option(
    "--format",
    "kind",
    default="text",
    show_default=True,
    type=click.Choice(["text", "csv", "tsv", "jsonl"]),
)
def compare(
    model: str, other: str, topn: int, min_count: int, pos: tuple[str, ...], kind: str
) -> None:
    """List the words whose use differs most between the corpora of MODEL and OTHER."""
    from gensim_hanja.opening import open_any_vectors
    from gensim_hanja.text.table_writing import write_table
    from gensim_hanja.vectors.alignment import Alignment

    alignment = Alignment(open_any_vectors(model), open_any_vectors(other), min_count)
    differences = alignment.differences(topn, pos or None)
    if kind == "text":
        for word, score, _, counts, related in differences:
            click.echo(f"{word}\t{score:.3f}")
            for path, count, words in zip((model, other), counts, related, strict=True):
                click.echo(f"\t{path} ({count:,} times): {' '.join(words)}")
        return
    names = ["word", "score", "cosine", "count", "other_count", "related", "other_related"]
    rows = (
        [word, round(score, 3), round(cosine, 3), *counts, *map(" ".join, related)]
        for word, score, cosine, counts, related in differences
    )
    write_table(sys.stdout, kind, names, rows)
