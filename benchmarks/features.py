"""Time each job on raw texts beside its peer: in Python and as a command, on three sizes."""

import csv
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import peers
from search import rows
from workspace import Workspace, print_table, seconds

from gensim_hanja import (
    HanjaFastText,
    HanjaTagger,
    KoreanCorpus,
    TextIndex,
    lemmatize,
    restore_spacing,
)
from gensim_hanja.tasks import TextClassifier

# No text is read twice, so no cache helps. The first part only loads what a job needs.
PARTS = slice(0, 100), slice(100, 200), slice(1000, 4000), slice(10_000, 40_000)
JOBS: dict[str, peers.Job] = {
    "lemmas": lambda texts, _: lemmatize(texts),
    "annotate": lambda texts, _: list(map(HanjaTagger().annotate, texts)),
    "space": lambda texts, _: restore_spacing(texts),
    "search": lambda texts, _: TextIndex(texts).search(texts[: peers.QUERIES]),
    "classify": lambda texts, labels: TextClassifier().fit(texts, labels),
    "train": lambda texts, _: HanjaFastText.from_pretrained(
        KoreanCorpus.from_texts(texts), min_count=2
    ),
}
COMMANDS = {
    "lemmas": "lemmas titles.txt",
    "annotate": "annotate titles.txt",
    "space": "space titles.txt",
    "search": "search titles.txt --queries queries.txt",
    "classify": "classify train table.csv -o saved",
    "train": "train titles.txt -o saved --min-count 2",
}


def in_python(job: str, texts: list[str], labels: list[str]) -> list[float]:
    return [seconds(partial(jobs[job], texts, labels), 1) for jobs in (peers.JOBS, JOBS)]


def as_commands(job: str, texts: list[str], labels: list[str]) -> list[float]:
    program = Path(sys.executable).with_name("gensim-hanja")
    commands = [sys.executable, peers.__file__, job, "table.csv"], [program, *COMMANDS[job].split()]
    with TemporaryDirectory() as folder:
        Path(folder, "titles.txt").write_text("\n".join(texts), "utf-8")
        Path(folder, "queries.txt").write_text("\n".join(texts[: peers.QUERIES]), "utf-8")
        with Path(folder, "table.csv").open("w", encoding="utf-8", newline="") as table:
            csv.writer(table).writerows([("title", "topic"), *zip(texts, labels, strict=True)])
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        return [seconds(partial(run, command), 1) for command in commands]


def features(space: Workspace) -> None:
    """On YNAT's news titles."""
    news, table = rows(space, "ynat_dacon_train.tsv.xz"), []
    texts, labels = ([row[column] for row in news] for column in ("title", "topic"))
    for job in JOBS:
        for interface, measure in (("Python", in_python), ("command", as_commands)):
            timings = [measure(job, texts[part], labels[part]) for part in PARTS][1:]
            table.append([job, interface, *(f"{p / o:.1f}x ({o:.2g} s)" for p, o in timings)])
    print_table(table, ["", "", *(f"{len(texts[part]):,} texts" for part in PARTS[1:])])
