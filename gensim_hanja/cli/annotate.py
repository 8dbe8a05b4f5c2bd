"""The `annotate` filter."""

import sys

import click

from gensim_hanja.cli import options


@click.command()
@options.filter_input
@click.option(
    "--user-words",
    type=options.EXISTING_FILE,
    help="File with a word and its Hanja on each line, in the same encoding as the input.",
)
@options.encoding
def annotate(file: str, user_words: str | None, encoding: str) -> None:
    """Add Hanja in brackets to each line of FILE, or of standard input."""
    from gensim_hanja.hanja.tagger import HanjaTagger
    from gensim_hanja.text.reading import STANDARD_INPUT, read_lines

    tagger = HanjaTagger(user_words, encoding=encoding)
    for line in read_lines(file, encoding):
        # A program at the other end of a pipe may be waiting for each line.
        print(tagger.annotate(line), file=sys.stdout, flush=file == STANDARD_INPUT)
