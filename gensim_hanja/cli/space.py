"""`gensim-hanja space`."""

import click

from gensim_hanja.cli import options


@click.command()
@options.filter_input
@click.option(
    "--keep-spaces/--redo-spaces",
    default=True,
    show_default=True,
    help="Keep the spaces already typed, or decide them all afresh.",
)
@click.option(
    "--protected",
    metavar="WORD",
    type=options.typed_text,
    multiple=True,
    help="A name to space as given. Repeatable.",
)
@click.option("--protected-file", type=options.EXISTING_FILE, help="Such names, one a line.")
@click.option("--workers", type=click.IntRange(min=1), help="Threads.  [default: one a core]")
@options.encoding
def space(
    file: str,
    keep_spaces: bool,
    protected: tuple[str, ...],
    protected_file: str | None,
    workers: int | None,
    encoding: str,
) -> None:
    """Restore the spaces of the Korean text in FILE, or on standard input."""
    from gensim_hanja.segment.spacing import space_pieces
    from gensim_hanja.text.reading import read_lines, read_pieces

    if protected_file:
        protected += tuple(read_lines(protected_file, encoding))
    pieces, last = read_pieces(file, encoding), "\n"
    for text in space_pieces(pieces, keep_spaces=keep_spaces, protected=protected, workers=workers):
        print(text, end="", flush=True)
        last = text[-1:] or last
    if last != "\n":
        print()
