"""Arguments and options that several commands share."""

from collections.abc import Callable

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False)

encoding = click.option(
    "--encoding", default="utf-8", show_default=True, help="Encoding of the input, such as cp949."
)
filter_input = click.argument(
    "file", default="-", type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
model = click.argument("model", type=EXISTING_FILE)
output = click.option("-o", "--output", required=True, help="The file to write.")
device = click.option("--device", help="Such as cpu or cuda:1.  [default: a GPU if there is one]")
progress = click.option("--progress/--no-progress", default=True, help="Report on standard error.")


def output_format(default: str, meaning: str | None = None) -> Callable:
    kinds = click.Choice(["text", "csv", "tsv", "jsonl"])
    return click.option(
        "--format", "kind", type=kinds, default=default, show_default=True, help=meaning
    )


def typed_text(argument: str) -> str:
    """Under an ASCII locale, Python leaves an argument's UTF-8 bytes as surrogates."""
    return argument.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
