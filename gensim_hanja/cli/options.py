"""Arguments and options that several commands share."""

import click

EXISTING_FILE = click.Path(exists=True, dir_okay=False)

encoding = click.option(
    "--encoding", default="utf-8", show_default=True, help="Encoding of the input, such as cp949."
)
filter_input = click.argument(
    "file", default="-", type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
