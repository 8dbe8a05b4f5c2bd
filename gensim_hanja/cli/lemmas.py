"""The `lemmas` filter."""

import sys

import click

from gensim_hanja.cli import options


def read_word_list(path: str, encoding: str) -> dict[str, str]:
    """A word on each line, and after it a part of speech unless it is a noun."""
    from gensim_hanja.text.reading import read_lines

    words = {}
    for number, line in enumerate(read_lines(path, encoding), 1):
        fields = line.partition("#")[0].replace(",", " ").replace(";", " ").replace('"', "").split()
        if len(fields) > 2:
            raise ValueError(
                f"{path}, line {number}: expected a word, or a word and its part of speech, "
                f"but found {line[:60]!r}. Start a title or header with #."
            )
        if fields:
            words[fields[0]] = fields[1] if fields[1:] else "noun"
    return words


@click.command()
@options.filter_input
@click.option(
    "--pos", multiple=True, help="Keep only this part of speech, such as noun; may be repeated."
)
@click.option(
    "--user-words",
    type=options.EXISTING_FILE,
    help="File with a word on each line, then verb, adjective or adverb unless it is a noun.",
)
@click.option("--unspaced", is_flag=True, help="Divide words that are run together.")
@options.encoding
def lemmas(
    file: str, pos: tuple[str, ...], user_words: str | None, unspaced: bool, encoding: str
) -> None:
    """Write the lemmas of each line of FILE, or of standard input."""
    from gensim_hanja.hanja.lemmas import checked_words, part_bits, text_reader
    from gensim_hanja.text.reading import read_pieces

    parts = part_bits([name for names in pos for name in names.split(",")] or None)
    words = checked_words(read_word_list(user_words, encoding) if user_words else None)
    reader = text_reader(words, unspaced)
    is_open = has_lemmas = False  # Of a line so long that it comes in several pieces.
    for piece in read_pieces(file, encoding):
        lines = [" ".join(reader.lemmas(line, parts)) for line in piece.split("\n")]
        sys.stdout.write(" " * (has_lemmas and bool(lines[0])) + "\n".join(lines))
        sys.stdout.flush()  # A program at the other end of a pipe may be waiting for each line.
        is_open = not piece.endswith("\n")
        has_lemmas = bool(lines[-1]) or (has_lemmas and len(lines) == 1)
    sys.stdout.write("\n" * is_open)
