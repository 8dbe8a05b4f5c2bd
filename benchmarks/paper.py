"""Reproduce the paper's Tables 1, 4 and 5: python benchmarks/paper.py DATA WORK.

Each finished model's scores stay in WORK, so a stopped run goes on where it was.
"""

from pathlib import Path
from statistics import mean
from typing import Any

import click
from workspace import Workspace, data_argument, print_table, work_argument

from gensim_hanja import HanjaFastText
from gensim_hanja.evaluation import evaluate
from gensim_hanja.training.settings import NEED_CHINESE, PRESETS

HOMOGRAPHS = ["사기", "수도", "경기", "전기", "의사", "기사", "신부", "전자", "사고", "부인"]


def train_and_score(
    space: Workspace, preset: str, max_n: int, every: int, seed: int
) -> dict[str, Any]:
    settings: dict[str, Any] = {"seed": seed} | ({} if preset == "sg" else {"max_n": max_n})
    if preset in NEED_CHINESE:
        settings["chinese_vectors"] = space.data / "hanja/chinese-vectors.bin.gz"
    wv = HanjaFastText.from_preset(
        preset, corpus_file=space.corpus(every, annotated=True), **settings
    ).wv
    senses = [sense for word in HOMOGRAPHS for sense in wv.senses(word)[:2]]
    neighbours = {
        # Other forms of the word itself would show nothing.
        sense: [word for word, _ in wv.most_similar(sense, topn=200) if sense[:2] not in word][:5]
        for sense in senses
    }
    return evaluate(wv, similarity=space.similarity, analogy=space.analogy) | {"senses": neighbours}


def summary(report: dict[str, Any]) -> list[float]:
    groups = [report["analogy"][group] for group in ("semantic", "syntactic", "all")]
    correlations = [report["similarity"][measure] for measure in ("pearson", "spearman")]
    return (
        [group["distance"] for group in groups]
        + [group["top1"] for group in groups[:2]]
        + correlations
    )


@click.command()
@data_argument
@work_argument
def main(data: Path, work: Path) -> None:
    space = Workspace(data, work)

    def run(preset: str, max_n: int = 6, every: int = 1, seed: int = 1) -> dict[str, Any]:
        name = f"paper-{preset}-1to{max_n}-every{every}-seed{seed}"
        return space.result(name, train_and_score, space, preset, max_n, every, seed)

    measures = ["distance sem.", "syn.", "all", "top-1 sem.", "syn.", "Pearson", "Spearman"]
    click.echo("Table 1")
    print_table([[preset, *summary(run(preset))] for preset in PRESETS], ["", *measures])
    click.echo("Table 5: distance / top-1")
    sections = [name for name in run("sg")["analogy"] if "_" in name]
    scores = {preset: run(preset)["analogy"] for preset in PRESETS}
    cell = "{0[distance]:.3f} / {1:.2f}".format
    print_table(
        [
            [name] + [cell(score[name], score[name]["top1"] or 0) for score in scores.values()]
            for name in sections
        ],
        ["", *PRESETS],
    )
    click.echo("Senses")
    print_table(
        [[sense, " ".join(words)] for sense, words in run("cjhr")["senses"].items()],
        ["", "neighbours"],
    )
    click.echo("Table 4")
    variants = [(preset, max_n) for preset in ("cj", "cjh3", "cjh4") for max_n in (6, 4)]
    print_table(
        [[preset, f"1-{max_n}", *summary(run(preset, max_n))] for preset, max_n in variants],
        ["", "characters", *measures],
    )
    click.echo("Transfer from Chinese, mean of three seeds")
    rows = []
    for every in (20, 1):
        for preset in ("cjhr", "cjh4"):
            runs = [summary(run(preset, 6, every, seed)) for seed in (1, 2, 3)]
            spearman = " ".join(f"{figures[-1]:.3f}" for figures in runs)
            rows.append([preset, f"1/{every}", *map(mean, zip(*runs, strict=True)), spearman])
    print_table(rows, ["", "corpus", *measures, "each seed"])


if __name__ == "__main__":
    main()
