"""What the `sentiment` and `headline` commands share."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import click

from gensim_hanja.cli import options

Command = Callable[..., None]

_TRAINING = [
    click.argument("data", type=options.EXISTING_FILE),
    options.output,
    click.option("--dev", type=options.EXISTING_FILE, help="Examples that pick the best epoch."),
    click.option(
        "--vectors",
        type=options.EXISTING_FILE,
        help="Word vectors or a model.  [default: the shipped vectors]",
    ),
    click.option("--preset", type=click.Choice(["default", "paper"]), default="default"),
    click.option("--epochs", type=int, help="Passes over the examples."),
    click.option("--batch-size", type=int),
    click.option("--learning-rate", type=float),
    click.option("--dropout", type=float),
    click.option("--hidden-size", type=int, help="LSTM units."),
    click.option(
        "--embedding-size",
        type=int,
        help="Learn vectors of this size, in place of the shipped ones.",
    ),
    click.option("--vocabulary-size", type=int, help="Most word pieces or morphemes."),
    click.option("--max-length", type=int, help="Tokens that the network reads of each text."),
    click.option("--dev-share", type=float, help="Share held out when there is no --dev."),
    click.option("--tokenizer", help="Such as plain, spacing or kiwi."),
    click.option("--seed", type=int, default=1, show_default=True),
    click.option("--checkpoint", help="File for the state of training; a rerun then resumes."),
    options.progress,
]
_RUNNING = [
    options.model,
    options.filter_input,
    options.output_format("text", "One result a line, or a table that also has the input."),
]


def _all_of(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


training = _all_of(*_TRAINING, options.device, options.encoding)
running = _all_of(*_RUNNING, options.device, options.encoding)


def column(name: str) -> Callable[[Command], Command]:
    return click.option(
        f"--{name}-column",
        type=options.typed_text,
        metavar="COLUMN",
        help="Its name, or its number from 1 in a file without a header.",
    )


def train(
    class_name: str,
    read: Callable[[str], tuple[list[Any], list[Any]]],
    data: str,
    output: str,
    dev: str | None,
    vectors: str | None,
    **parameters: Any,
) -> None:
    from gensim_hanja import tasks
    from gensim_hanja._core.files import check_writable

    check_writable(output, [data, dev, vectors, parameters["checkpoint"]])
    examples, dev_examples = read(data), read(dev) if dev else None
    task_class = getattr(tasks, class_name)
    from gensim_hanja.opening import open_any_vectors

    if parameters["progress"]:
        first = " -> ".join(f"{side[0]!r:.60}" for side in examples)
        click.echo(f"{len(examples[0]):,} examples, such as {first}", err=True)
    task = task_class(open_any_vectors(vectors) if vectors else None, **parameters)
    task.fit(*examples, dev=dev_examples).save(output)


def show(kind: str, columns: dict[str, Sequence[Any]]) -> None:
    """The first column is the input, and the second the result."""
    from gensim_hanja.text.table_writing import write_table

    rows = zip(*columns.values(), strict=True)
    if kind != "text":
        write_table(sys.stdout, kind, list(columns), rows)
        return
    for _, result, *_ in rows:
        print("" if result is None else " ".join(str(result).splitlines()))
