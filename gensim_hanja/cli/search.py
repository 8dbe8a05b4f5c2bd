"""`gensim-hanja search`."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gensim_hanja.cli import options

if TYPE_CHECKING:
    from gensim_hanja.search import TextIndex

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.argument("query", nargs=-1, type=options.typed_text)
@click.option(
    "--queries",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    help="Search for each line or row of this file.",
)
@click.option("--duplicates", is_flag=True, help="List FILE's near copies instead.")
@click.option("--topn", default=10, show_default=True, type=click.IntRange(min=1))
@click.option("--column", type=options.typed_text, help="FILE's text column: a name or number.")
@click.option("--query-column", type=options.typed_text, help="The same for --queries.")
@click.option("--query-encoding", help="That of --queries, if it differs from FILE's.")
@click.option("--vectors", type=options.EXISTING_FILE, help="A model of your own, for meaning.")
@click.option("--save", metavar="INDEX", help="Write the index, to give as FILE later.")
@options.output_format("text")
@options.encoding
def search(
    file: str,
    query: tuple[str, ...],
    queries: str | None,
    duplicates: bool,
    topn: int,
    column: str | None,
    query_column: str | None,
    query_encoding: str | None,
    vectors: str | None,
    save: str | None,
    kind: str,
    encoding: str,
) -> None:
    """Find the texts of FILE that best match QUERY, by meaning and by words.

    FILE is plain text, a CSV, TSV or JSON Lines table, or a saved index. Each hit is shown with
    its score, its row's number from 1 below any header, and all of that row.
    """
    from gensim_hanja._core.files import check_writable
    from gensim_hanja.text.columns import read_text_table

    jobs = bool(query) + bool(queries) + duplicates
    if jobs > 1 or not (jobs or save):
        raise click.UsageError("Give one of QUERY, --queries and --duplicates, or just --save.")
    if file == queries == "-":
        raise click.UsageError("FILE and --queries cannot both be standard input.")
    if save:
        check_writable(save, [file, queries, vectors])
    asked = [" ".join(query)] if query else []
    if queries:
        table = read_text_table(
            queries, query_column, query_encoding or encoding, option="--query-column"
        )
        asked = table.texts
    index, names, rows = _opened(file, column, vectors, encoding)
    if save:
        index.save(save)

    def row(at: int) -> Sequence[Any]:
        return [index[at]] if rows is None else rows[at]

    if duplicates:
        pairs = index.duplicates()
        found = ([round(score, 3), i + 1, j + 1, index[i], index[j]] for i, j, score in pairs)
        _show(kind, ["score", "row", "copy_row", "text", "copy_text"], found)
    elif query:
        hits = index.search(asked[0], topn)
        found = ([round(score, 3), at + 1, *row(at)] for at, score, _ in hits)
        _show(kind, ["score", "row", *names], found)
    elif queries:
        numbered = enumerate(zip(asked, index.search(asked, topn), strict=True), 1)
        found = (
            [number, text, *cells]
            for number, (text, hits) in numbered
            for cells in [[round(score, 3), at + 1, *row(at)] for at, score, _ in hits]
            or [[None] * (2 + len(names))]
        )
        _show(kind, ["query_row", "query", "score", "row", *names], found)


def _opened(
    file: str, column: str | None, vectors: str | None, encoding: str
) -> tuple["TextIndex", list[str], list[list[Any]] | None]:
    """The index, and the names and rows of its table if it has one."""
    from gensim_hanja._core.files import is_compressed, open_binary
    from gensim_hanja.formats.header import SIGNATURE
    from gensim_hanja.search import TextIndex
    from gensim_hanja.text.columns import read_text_table

    head = b""
    if Path(file).is_file():  # A pipe can be read only once.
        with open_binary(file) as stream:
            head = stream.read(len(SIGNATURE))
    if head == SIGNATURE:
        if column or vectors:
            raise click.UsageError(f"{file} is a saved index; --column and --vectors do not apply.")
        return TextIndex.load(file, None if is_compressed(file) else "r"), ["text"], None
    table, wv = read_text_table(file, column, encoding), None
    if vectors:
        from gensim_hanja.opening import open_vectors

        wv = open_vectors(vectors)
    return TextIndex(table.texts, wv), table.names, table.rows


def _show(kind: str, names: list[str], rows: Iterable[Sequence[Any]]) -> None:
    from gensim_hanja.text.table_writing import write_table

    if kind != "text":
        write_table(sys.stdout, kind, names, rows)
        return
    for row in rows:
        print(*(_one_line(cell) for cell in row), sep="\t")


def _one_line(cell: Any) -> str:
    """Without the control characters that would break the row, or drive a terminal."""
    text = "" if cell is None else str(cell)
    return " ".join(_CONTROLS.sub(" ", text).split())
