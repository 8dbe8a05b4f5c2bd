"""Headlines for government press releases: python benchmarks/headlines.py DATA WORK [PART...].

Results and checkpoints stay in WORK, so a stopped benchmark goes on where it was.
"""

import json
import random
import time
from functools import cache
from statistics import mean
from typing import Any

import click
from gensim.models import KeyedVectors
from workspace import Workspace, command_of, print_table

from gensim_hanja import HanjaFastText
from gensim_hanja.tasks import HeadlineGenerator
from gensim_hanja.tasks.headline.scores import headline_scores
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.text.reading import read_lines
from gensim_hanja.tokenizers import KiwiTokenizer

Pairs = tuple[list[str], list[str]]
LATEST, SEEDS = 500, (1, 2, 3)
REDUCED = {
    "hidden_size": 128, "embedding_size": 100, "vocabulary_size": 4000, "max_length": 50,
    "epochs": 1, "batch_size": 32, "dropout": 0.1, "learning_rate": 0.005,
}  # fmt: skip


def split_by_date(space: Workspace) -> tuple[Pairs, Pairs, Pairs]:
    """Training, development and test pairs, 8:1:1, the latest being the test."""
    records = map(json.loads, read_lines(space.data / "headlines/govpress.jsonl.xz"))
    ordered = sorted(records, key=lambda record: (record["date"], record["id"]))
    first, second = len(ordered) * 8 // 10, len(ordered) * 9 // 10
    train, dev, test = (
        ([record["body"] for record in part], [record["title"] for record in part])
        for part in (ordered[:first], ordered[first:second], ordered[second:])
    )
    return train, dev, test


def train_default(space: Workspace) -> dict[str, Any]:
    train, dev, _ = split_by_date(space)
    start = time.process_time()
    wv = HanjaFastText([split_prose(body) for body in train[0]], workers=1).wv
    generator = HeadlineGenerator(wv, checkpoint=space.work / "headline.checkpoint", progress=True)
    generator.fit(*train, dev=dev).save(space.work / "headline.model")
    return {"minutes": (time.process_time() - start) / 60, "history": generator.history_}


def score_default(space: Workspace) -> dict[str, Any]:
    bodies, titles = split_by_date(space)[2]
    generator = HeadlineGenerator.load(space.work / "headline.model")
    start = time.process_time()
    headlines = generator.generate(bodies)
    speed = len(bodies) / (time.process_time() - start)
    outputs = {
        "default": headlines,
        "first ten words": [" ".join(body.split()[:10]) for body in bodies],
    }
    return {
        "scores": {
            f"{name}, latest {count:,}": headline_scores(written[-count:], titles[-count:])
            for count in (len(titles), LATEST)
            for name, written in outputs.items()
        },
        "perplexity": generator.perplexity(bodies, titles),
        "headlines a CPU second": speed,
        "samples": random.Random(1).sample(headlines, 20),
    }


def default(space: Workspace) -> None:
    training = space.result("headline-default-training", train_default, space)
    report = space.result("headline-default", score_default, space)
    scores = report.pop("scores")
    print_table(
        [[name, *figures.values()] for name, figures in scores.items()],
        ["", *next(iter(scores.values()))],
    )
    click.echo("\n".join(report.pop("samples")) + "\n")
    click.echo(report | {"CPU minutes of training": training["minutes"]})


def paper(space: Workspace) -> None:
    """Table 2, at the size of `REDUCED`."""

    @cache
    def in_morphemes() -> list[tuple[list[str], list[list[str]]]]:
        parts = split_by_date(space)
        titles = space.result(
            "headline-morphemes", lambda: [KiwiTokenizer().tokenize_many(t) for _, t in parts]
        )
        return [(bodies, split) for (bodies, _), split in zip(parts, titles, strict=True)]

    @cache
    def vectors(variant: str) -> KeyedVectors | None:
        if variant == "none":
            return None
        chinese = space.data / "hanja/chinese-vectors.bin.gz" if variant == "cjh4" else None
        sentences = [split_prose(body) for body in in_morphemes()[0][0]]
        size = REDUCED["embedding_size"]
        return HanjaFastText.from_preset(
            variant, sentences, vector_size=size, workers=1, chinese_vectors=chinese
        ).wv

    def run(variant: str, seed: int) -> dict[str, float]:
        train, dev, test = in_morphemes()
        generator = HeadlineGenerator(
            vectors(variant), "paper", seed=seed, progress=True, **REDUCED
        )
        start = time.process_time()
        generator.fit(*train, dev=dev)
        minutes = (time.process_time() - start) / 60
        return generator.evaluate(*test) | {"CPU minutes": minutes}

    rows = []
    for variant in ("none", "cj", "cjh4"):
        runs = [space.result(f"headline-paper-{variant}-{s}", run, variant, s) for s in SEEDS]
        each = " ".join(f"{figures['perplexity']:.1f}" for figures in runs)
        rows.append([variant, *(mean(run[name] for run in runs) for name in runs[0]), each])
    print_table(rows, ["", *runs[0], "each seed's perplexity"])


if __name__ == "__main__":
    command_of({"default": default, "paper": paper})()
