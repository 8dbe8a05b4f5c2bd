"""The `hangul` filter."""

import click

from gensim_hanja.cli import options
from gensim_hanja.cli.annotate import user_words, write_pieces


@click.command()
@options.filter_input
@click.option("--keep-hanja", is_flag=True, help="Keep the Hanja in brackets after their sound.")
@user_words
@options.encoding
def hangul(file: str, keep_hanja: bool, user_words: str | None, encoding: str) -> None:
    """Spell the Hanja of FILE, or of standard input, in Hangul."""
    from gensim_hanja.hanja.tagger import HanjaTagger
    from gensim_hanja.text.reading import read_pieces

    tagger = HanjaTagger(user_words, encoding=encoding)
    pieces = read_pieces(file, encoding)
    write_pieces((tagger.to_hangul(piece, keep_hanja=keep_hanja) for piece in pieces), file)
