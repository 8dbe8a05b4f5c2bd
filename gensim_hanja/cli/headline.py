"""`gensim-hanja headline train|generate`."""

from typing import Any

import click

from gensim_hanja.cli import task_options


@click.group()
def headline() -> None:
    """Train and run a writer of headlines."""


@headline.command()
@task_options.column("body")
@task_options.column("title")
@task_options.training
def train(body_column: str | None, title_column: str | None, encoding: str, **rest: Any) -> None:
    """Train on DATA: bodies and titles in CSV, TSV or JSON Lines."""
    from gensim_hanja.tasks.datasets import read_titled

    task_options.train(
        "HeadlineGenerator",
        lambda path: read_titled(path, body_column, title_column, encoding),
        **rest,
    )


@headline.command()
@task_options.column("body")
@click.option("--beam-size", type=int, help="Headlines kept at each step of the search.")
@click.option("--length-penalty", type=float, help="Higher gives longer headlines.")
@task_options.running
def generate(
    model: str,
    file: str,
    body_column: str | None,
    kind: str,
    device: str | None,
    encoding: str,
    **search: Any,
) -> None:
    """Write a headline for each row or line of FILE, or of standard input."""
    from gensim_hanja.tasks import HeadlineGenerator
    from gensim_hanja.tasks.datasets import read_bodies

    generator = HeadlineGenerator.load(model, device)
    bodies = read_bodies(file, body_column, encoding)
    given = {name: value for name, value in search.items() if value is not None}
    task_options.show(kind, {"body": bodies, "headline": generator.generate(bodies, **given)})
