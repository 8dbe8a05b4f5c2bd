"""`gensim-hanja sentiment train|predict`."""

from typing import Any

import click

from gensim_hanja.cli import task_options


@click.group()
def sentiment() -> None:
    """Train and run a classifier of texts, for any set of labels."""


@sentiment.command()
@task_options.column("text")
@task_options.column("label")
@task_options.training
def train(text_column: str | None, label_column: str | None, encoding: str, **rest: Any) -> None:
    """Train on DATA: texts and labels in CSV, TSV or JSON Lines."""
    from gensim_hanja.tasks.datasets import read_labelled

    task_options.train(
        "SentimentClassifier",
        lambda path: read_labelled(path, text_column, label_column, encoding),
        **rest,
    )


@sentiment.command()
@task_options.column("text")
@task_options.running
def predict(
    model: str, file: str, text_column: str | None, kind: str, device: str | None, encoding: str
) -> None:
    """Label each row or line of FILE, or of standard input. An empty text gets no label."""
    from gensim_hanja.tasks import SentimentClassifier
    from gensim_hanja.tasks.datasets import read_texts

    classifier = SentimentClassifier.load(model, device)
    texts = read_texts(file, text_column, encoding)
    probabilities = classifier.predict_proba(texts)
    results = {
        "label": classifier.classes_[probabilities.argmax(axis=1)].tolist(),
        "probability": probabilities.max(axis=1).round(4).tolist(),
    }
    shown = {
        name: [value if text.strip() else None for text, value in zip(texts, values, strict=True)]
        for name, values in results.items()
    }
    task_options.show(kind, {"text": texts, **shown})
