"""Score the default vectors beside gensim's: python benchmarks/quality.py DATA WORK [PART...]."""

import time
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

import click
import numpy as np
from gensim.models import FastText
from workspace import Workspace, command_of, print_table

from gensim_hanja import HanjaFastText, KoreanCorpus
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.evaluation import evaluate_analogies, evaluate_sentences, evaluate_similarity
from gensim_hanja.evaluation.datasets import read_pairs
from gensim_hanja.text.corpus import split_prose

TUNED = {"sg": 1, "min_n": 1, "max_n": 6, "sample": 1e-4, "alpha": 0.05}
MAKERS = {
    "gensim": lambda path: FastText(corpus_file=str(path)),
    "gensim tuned": lambda path: FastText(corpus_file=str(path), **TUNED),
    "ours": lambda path: HanjaFastText(corpus_file=path),
    "ours without Hanja": lambda path: HanjaFastText(corpus_file=path, max_hn=0),
}
MEASURES = ["WS353", "sem. held out", "syn. held out", "sem. all", "syn. all", "KorSTS"]


def scores(space: Workspace, wv: Any) -> list[float | None]:
    analogies = [
        evaluate_analogies(wv, questions)
        for questions in (space.held_out_analogies(), space.analogy)
    ]
    return [
        evaluate_similarity(wv, space.similarity).spearman,
        *(result[group].top1 for result in analogies for group in ("semantic", "syntactic")),
        evaluate_sentences(wv, space.sentences).spearman,
    ]


def default_run(space: Workspace, seed: int) -> dict[str, Any]:
    wv = HanjaFastText(corpus_file=space.corpus(), min_count=10, seed=seed).wv
    small, sizes = wv.compress(), []
    for name, saved in (("full.kv", wv), ("compressed.kv", small)):
        saved.save(space.work / name)
        sizes.append((space.work / name).stat().st_size / 1e6)
    sentences = [split_prose(text) for pair in read_pairs(space.sentences) for text in pair[:2]]
    seconds = []
    for _ in range(2):
        start = time.process_time()
        wv.sentence_vectors(sentences)
        seconds.append(time.process_time() - start)
    speed = [seconds[0] - seconds[1], len(sentences) / seconds[1]]
    return {
        "full": scores(space, wv),
        "compressed": scores(space, small),
        "sizes": sizes,
        "speed": speed,
    }


def report_defaults(space: Workspace) -> None:
    runs = [space.result(f"defaults-seed{seed}", default_run, space, seed) for seed in (1, 2, 3)]
    rows = [[f"seed {seed}", *run["full"], None] for seed, run in enumerate(runs, 1)]
    for at, kind in enumerate(("full", "compressed")):
        rows.append(
            [f"mean, {kind}", *np.mean([run[kind] for run in runs], axis=0), runs[0]["sizes"][at]]
        )
    print_table(rows, ["", *MEASURES, "MB"])
    setup, speed = np.mean([run["speed"] for run in runs], axis=0)
    click.echo(
        f"sentence_vectors: {speed:,.0f} sentences a CPU second, after {setup:.1f} s of set-up\n"
    )


def report_raw(space: Workspace) -> None:
    def run() -> list[float | None]:
        return scores(space, HanjaFastText(KoreanCorpus(space.wikipedia), min_count=10).wv)

    print_table([["raw files", *space.result("defaults-raw", run)]], ["", *MEASURES])


def report_small(space: Workspace) -> None:
    def morphemes() -> Any:
        from gensim_hanja.tokenizers import KiwiTokenizer

        return map(" ".join, KoreanCorpus(space.corpus(40), KiwiTokenizer()))

    def run(maker: str, path: Path) -> list[float | None]:
        return scores(space, MAKERS[maker](path).wv)

    corpora = {
        "100K": space.corpus(200),
        "1M": space.corpus(20),
        "morphemes": space.file("morphemes.txt", morphemes),
    }
    rows = [
        [name, maker, *space.result(f"small-{name}-{maker}", run, maker, path)]
        for name, path in corpora.items()
        for maker in MAKERS
    ]
    print_table([row[:3] + row[5:] for row in rows], ["corpus", "", MEASURES[0], *MEASURES[3:]])


def hanja_value(space: Workspace) -> list[list[Any]]:
    """How many of a word's ten neighbours in a large model without subwords a small one finds."""
    large = HanjaFastText(corpus_file=space.corpus(), min_count=10, max_n=0).wv
    models = [MAKERS[maker](space.corpus(20)).wv for maker in ("ours", "ours without Hanja")]
    small = models[0]
    candidates = [word for word in small.index_to_key if word in large]

    def neighbours(wv: Any, words: list[str]) -> list[set[int]]:
        cosines = unit_rows(wv[words]) @ unit_rows(wv[candidates]).T
        # Forms of the same word are found by their spelling alone.
        stems = np.array([word[:2] for word in candidates])
        cosines[np.array([word[:2] for word in words])[:, None] == stems] = -1
        return [set(row) for row in np.argpartition(-cosines, 10)[:, :10].tolist()]

    rows = []
    for name, low, high in (("unseen", 0, 0), ("seen 5-19 times", 5, 19), ("seen more", 20, 10**9)):
        for kind, is_sino in (("Sino-Korean", True), ("other", False)):
            chosen = (
                word
                for word in large.index_to_key[:60_000]
                if low
                <= (small.get_vecattr(word, "count") if word in small.key_to_index else 0)
                <= high
                and bool(small.subwords(word).hanja) == is_sino
            )
            words = list(islice(chosen, 2000))
            truth = neighbours(large, words)
            found = [
                mean(len(a & b) / 10 for a, b in zip(truth, neighbours(wv, words), strict=True))
                for wv in models
            ]
            rows.append([name, kind, len(words), *found])
    return rows


def report_hanja(space: Workspace) -> None:
    rows = space.result("hanja-value", hanja_value, space)
    print_table(rows, ["in the small corpus", "", "words", "with Hanja", "without"])


PARTS = {
    "defaults": report_defaults,
    "raw": report_raw,
    "small": report_small,
    "hanja": report_hanja,
}


if __name__ == "__main__":
    command_of(PARTS)()
