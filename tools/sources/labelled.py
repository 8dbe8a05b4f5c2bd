"""Read the sources of sentences that belong together. Test sentences are still among them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import batched
from pathlib import Path

from gensim_hanja.text.reading import read_lines
from tools.sources.held_out import read_rows

_PARAKQC_GROUP, _STYLEKQC_GROUP = 10, 10


def paraphrases(repositories: Path) -> Iterator[tuple[str, ...]]:
    """Groups of questions or commands that mean the same."""
    lines = read_lines(repositories / "paraKQC/data/paraKQC_v1.txt")
    yield from batched((line.split("\t")[2] for line in lines), _PARAKQC_GROUP, strict=True)
    for part in ("train", "dev", "test"):
        rows = read_rows(repositories / f"stylekqc/act/{part}.tsv")
        yield from batched((row["sentence"] for row in rows), _STYLEKQC_GROUP, strict=True)


def intents(repositories: Path) -> Iterator[tuple[str, ...]]:
    """A question or command, and what it asks for."""
    for line in read_lines(repositories / "sae4k/data/sae4k_v1.txt"):
        yield tuple(line.split("\t")[:2])


def utterances(repositories: Path) -> Iterator[str]:
    for line in read_lines(repositories / "3i4k/data/fci.txt"):
        yield line.partition("\t")[2]


def entailments(repositories: Path) -> Iterator[tuple[str, ...]]:
    """A premise, what follows from it, and what contradicts it."""
    klue = read_rows(repositories / "KorNLI-DACON/DATA/benchmark_train_data.csv", "cp949")
    rows = [(row["premise"], row["hypothesis"], row["label"]) for row in klue]
    for part in ("dev", "test"):
        xnli = read_rows(repositories / f"kor-nlu-datasets/KorNLI/xnli.{part}.ko.tsv")
        rows += [(row["sentence1"], row["sentence2"], row["gold_label"]) for row in xnli]
    by_premise: dict[str, dict[str, str]] = defaultdict(dict)
    for premise, hypothesis, label in rows:
        by_premise[premise][label] = hypothesis
    for premise, said in by_premise.items():
        if "entailment" in said and "contradiction" in said:
            yield premise, said["entailment"], said["contradiction"]


def similarities(data: Path, name: str) -> Iterator[tuple[str, str, float]]:
    """The training pairs of "korsts" or "klue", with scores from 0 to 5."""
    file, score = {
        "korsts": ("korsts_train.tsv", "score"),
        "klue": ("klue_sts_train.csv", "label"),
    }[name]
    for row in read_rows(data / "eval" / file):
        yield row["sentence1"], row["sentence2"], float(row[score])
