"""`gensim-hanja segment train|run|score|attention`."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from gensim_hanja.cli import options
from gensim_hanja.segment.settings import CHOICES, PRESETS, Settings


def _settings(command: Callable[..., None]) -> Callable[..., None]:
    """An option for each field of `Settings`; one that is not given is left to the preset."""
    for field in reversed(fields(Settings)):
        name = field.name.replace("_", "-")
        command = click.option(
            f"--{name}/--no-{name}" if field.type is bool else f"--{name}",
            type=click.Choice(CHOICES[field.name]) if field.name in CHOICES else field.type,
            default=None,
            help=f"{field.metadata['help']}  [default: {field.default}]",
        )(command)
    return command


@click.group()
def segment() -> None:
    """Train and run a word segmenter for unspaced text."""


@segment.command()
@click.argument("corpus", type=options.EXISTING_FILE)
@options.output
@click.option("--dev", type=options.EXISTING_FILE, help="Segmented text that picks the best epoch.")
@click.option("--unlabeled", type=options.EXISTING_FILE, help="Raw text to learn more words from.")
@click.option("--preset", type=click.Choice(list(PRESETS)), default="default")
@click.option(
    "--checkpoints",
    type=click.Path(file_okay=False),
    help="Folder for the state of training; the same command then resumes.",
)
@options.progress
@options.device
@options.encoding
@_settings
def train(corpus: str, output: str, **arguments: Any) -> None:
    """Train on CORPUS: a sentence a line with spaces between its words, or CoNLL-U."""
    from gensim_hanja._core.files import check_writable
    from gensim_hanja.segment import Segmenter

    check_writable(output, [corpus, arguments["dev"], arguments["unlabeled"]])
    given = {name: value for name, value in arguments.items() if value is not None}
    Segmenter.train(corpus, **given).save(output)


@segment.command()
@options.model
@options.filter_input
@options.device
@options.encoding
def run(model: str, file: str, device: str | None, encoding: str) -> None:
    """Put a space between the words of each line of FILE, or of standard input."""
    from gensim_hanja.segment import Segmenter
    from gensim_hanja.text.reading import line_batches

    segmenter = Segmenter.load(model, device)
    for lines in line_batches(file, encoding):
        print("\n".join(map(" ".join, segmenter.segment_many(lines))), flush=True)


@segment.command()
@options.model
@click.argument("gold", type=options.EXISTING_FILE)
@options.device
@options.encoding
def score(model: str, gold: str, device: str | None, encoding: str) -> None:
    """Print word precision, recall, F1 and OOV recall, in percent, on the segmented file GOLD."""
    from gensim_hanja.segment import Segmenter

    scores = Segmenter.load(model, device).score(gold, encoding)
    for name, value in scores._asdict().items():
        shown = f"{100 * value:.2f}" if isinstance(value, float) else value
        print(f"{name}\t{'-' if value is None else shown}")


@segment.command()
@options.model
@click.argument("sentence", type=options.typed_text)
@click.option("-o", "--output", required=True, help="Picture to write: .png, .svg or .pdf.")
def attention(model: str, sentence: str, output: str) -> None:
    """Draw the weight that each character of SENTENCE gives to its candidate words."""
    from pathlib import Path

    from gensim_hanja._core.files import replacing
    from gensim_hanja.segment import Segmenter

    segmenter = Segmenter.load(model)
    from gensim_hanja.segment.plotting import attention_heat_map

    figure = attention_heat_map(segmenter, sentence)
    with replacing(output) as stream:
        figure.savefig(stream, format=Path(output).suffix[1:] or "png")
