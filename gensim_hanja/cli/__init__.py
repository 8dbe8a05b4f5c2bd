"""The `gensim-hanja` command. Its modules import the library only when a command runs."""

import io
import sys
from typing import Any

import click

from gensim_hanja.cli import (
    annotate,
    classify,
    compare,
    hangul,
    headline,
    lemmas,
    search,
    segment,
    sentiment,
    space,
    train,
    vectors,
)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as a filter should.
        except (OSError, ValueError, ImportError, FloatingPointError, MemoryError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gensim-hanja")
def commands() -> None:
    """Korean word vectors with jamo and Hanja n-grams."""


for command in (
    train.train, vectors.similar, vectors.explain, vectors.plot, vectors.evaluate, vectors.export,
    annotate.annotate, space.space, segment.segment, sentiment.sentiment, headline.headline,
    lemmas.lemmas, compare.compare, search.search, classify.classify,
    hangul.hangul,
):  # fmt: skip
    commands.add_command(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Korean must survive any locale.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    commands()
