"""`gensim-hanja classify train|predict|evaluate`."""

import json
import sys
from collections import Counter

import click

from gensim_hanja.cli import options, task_options

_data = click.argument("data", type=options.EXISTING_FILE)


@click.group()
def classify() -> None:
    """Label texts from a few hundred examples, in seconds."""


@classify.command()
@_data
@options.output
@task_options.column("text")
@task_options.column("label")
@click.option("--vectors", type=options.EXISTING_FILE, help="A model of your own, for meaning.")
@options.encoding
def train(
    data: str,
    output: str,
    text_column: str | None,
    label_column: str | None,
    vectors: str | None,
    encoding: str,
) -> None:
    """Learn from DATA: texts and labels in CSV, TSV or JSON Lines."""
    from gensim_hanja._core.files import check_writable
    from gensim_hanja.tasks import TextClassifier
    from gensim_hanja.tasks.datasets import read_labelled

    check_writable(output, [data, vectors])
    texts, labels = read_labelled(data, text_column, label_column, encoding)
    click.echo(f"{len(texts):,} examples, such as {texts[0]!r:.60} -> {labels[0]!r:.60}", err=True)
    wv = None
    if vectors:
        from gensim_hanja.opening import open_vectors

        wv = open_vectors(vectors)
    classifier = TextClassifier(wv).fit(texts, labels)
    classifier.save(output)
    counts = ", ".join(f"{label} ({count:,})" for label, count in Counter(labels).most_common(20))
    click.echo(f"{len(classifier.classes_):,} labels: {counts}", err=True)


@classify.command()
@options.model
@options.filter_input
@task_options.column("text")
@options.output_format(
    "csv", "FILE's columns with a label and its probability, or only one label a line."
)
@options.encoding
def predict(model: str, file: str, text_column: str | None, kind: str, encoding: str) -> None:
    """Label each row or line of FILE, or of standard input. An empty text gets no label."""
    from gensim_hanja.tasks import TextClassifier
    from gensim_hanja.text.columns import read_text_table
    from gensim_hanja.text.table_writing import write_table

    classifier = TextClassifier.load(model)
    table = read_text_table(file, text_column, encoding, option="--text-column")
    probabilities = classifier.predict_proba(table.texts)
    labels = classifier.classes_[probabilities.argmax(axis=1)].tolist()
    found = zip(table.texts, labels, probabilities.max(axis=1).round(4).tolist(), strict=True)
    results = [(label, sure) if text.strip() else (None, None) for text, label, sure in found]
    if kind == "text":
        for label, _ in results:
            print("" if label is None else " ".join(str(label).splitlines()))
        return
    rows = ([*row, *result] for row, result in zip(table.rows, results, strict=True))
    write_table(sys.stdout, kind, [*table.names, "label", "probability"], rows)


@classify.command()
@options.model
@_data
@task_options.column("text")
@task_options.column("label")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@options.encoding
def evaluate(
    model: str,
    data: str,
    text_column: str | None,
    label_column: str | None,
    as_json: bool,
    encoding: str,
) -> None:
    """Score MODEL on DATA, which should hold texts that it has not learnt from."""
    from gensim_hanja.tasks import TextClassifier
    from gensim_hanja.tasks.datasets import read_labelled
    from gensim_hanja.tasks.label_report import label_report, report_table

    classifier = TextClassifier.load(model)
    texts, labels = read_labelled(data, text_column, label_column, encoding)
    report = label_report(labels, classifier.predict(texts).tolist(), classifier.classes_.tolist())
    click.echo(json.dumps(report, ensure_ascii=False) if as_json else report_table(report))
