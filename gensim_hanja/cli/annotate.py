"""The `annotate` filter."""

import sys
from collections.abc import Iterable
from typing import Any

import click

from gensim_hanja.cli import options

user_words = click.option(
    "--user-words",
    type=options.EXISTING_FILE,
    help="File with a word and its Hanja on each line, in the same encoding as the input.",
)


@click.command()
@options.filter_input
@click.option(
    "--style",
    type=click.Choice(["brackets", "replace", "ruby", "json"]),
    default="brackets",
    show_default=True,
    help="사기(詐欺); 詐欺; escaped HTML; or JSON lines with the text and its spans.",
)
@click.option("--ambiguous-only", is_flag=True, help="Only words that have a likely homograph.")
@click.option("--first-only", is_flag=True, help="Only a word's first occurrence in each sense.")
@click.option("--skip-everyday", is_flag=True, help="Leave words such as 진짜 and 학교 bare.")
@user_words
@options.encoding
def annotate(file: str, user_words: str | None, encoding: str, **choices: Any) -> None:
    """Add Hanja to the words of FILE, or of standard input."""
    from gensim_hanja.hanja.tagger import HanjaTagger
    from gensim_hanja.text.reading import read_pieces

    tagger = HanjaTagger(user_words, encoding=encoding)
    write_pieces(tagger.annotate_pieces(read_pieces(file, encoding), **choices), file)


def write_pieces(pieces: Iterable[str], source: str) -> None:
    """Print text, and end its last line."""
    from gensim_hanja.text.reading import is_stream

    # A program at the other end of a pipe may be waiting for each line.
    is_awaited, last = is_stream(source), "\n"
    for piece in filter(None, pieces):
        sys.stdout.write(last := piece)
        if is_awaited and piece.endswith("\n"):
            sys.stdout.flush()
    if not last.endswith("\n"):
        sys.stdout.write("\n")
