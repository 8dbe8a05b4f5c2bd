"""Time training on Wikipedia beside gensim. Every run has its own process, for its peak memory."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gensim.models import FastText
from gensim.models.word2vec import LineSentence
from workspace import Workspace, print_table

from gensim_hanja import HanjaFastText

COMMON = {"min_count": 10, "workers": 2}
TUNED = {"sg": 1, "min_n": 1, "max_n": 6, "sample": 1e-4, "alpha": 0.05, "negative": 5}
WIDE = TUNED | {"vector_size": 300}


def measure(
    cls: type, corpus: Path, settings: dict[str, Any], epochs: int, iterable: bool
) -> dict[str, float]:
    source = (
        {"corpus_iterable": LineSentence(str(corpus))} if iterable else {"corpus_file": str(corpus)}
    )
    model, start = cls(**COMMON | settings), time.perf_counter()
    model.build_vocab(**source)
    built = time.perf_counter()
    words = model.train(**source, total_words=model.corpus_total_words, epochs=epochs)[1]
    trained = time.perf_counter()
    # Linux only. getrusage would report the parent's peak where that is higher.
    peak = 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    with TemporaryDirectory(dir=corpus.parent) as folder:
        model.save(f"{folder}/model")
        size = sum(path.stat().st_size for path in Path(folder).iterdir())
    return {
        "build_vocab, s": built - start, "train, s": trained - built,
        "K words/s": words / (trained - built) / 1e3, "peak GB": peak / 1e9, "disk GB": size / 1e9,
        "words": len(model.wv),
    }  # fmt: skip


def run(
    cls: type, corpus: Path, settings: dict[str, Any], epochs: int = 1, iterable: bool = False
) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(measure, cls, corpus, settings, epochs, iterable).result()


def print_runs(runs: dict[str, dict[str, float]]) -> None:
    """With each speed as a ratio to the first run's."""
    first = next(iter(runs.values()))
    rows = [
        [name, *result.values(), result["K words/s"] / first["K words/s"]]
        for name, result in runs.items()
    ]
    print_table(rows, ["", *first, "speed ratio"])


def headline(space: Workspace) -> None:
    corpus = space.corpus()
    runs = {
        "gensim": run(FastText, corpus, WIDE),
        "ours": run(HanjaFastText, corpus, WIDE),
        "ours, iterable": run(HanjaFastText, corpus, WIDE, iterable=True),
        "ours, 20M buckets": run(HanjaFastText, corpus, WIDE | {"bucket": 20_000_000}),
    }
    print_runs(runs)
    steps = ("train", "build_vocab")
    space.note_ratios(
        {step: runs["gensim"][f"{step}, s"] / runs["ours"][f"{step}, s"] for step in steps}
    )


def defaults(space: Workspace) -> None:
    corpus = space.corpus()
    print_runs(
        {
            "gensim tuned": run(FastText, corpus, TUNED),
            "our defaults": run(HanjaFastText, corpus, {}),
        }
    )


def tenfold(space: Workspace) -> None:
    """Ten copies of the corpus with ten times the `min_count`, so with the same vocabulary."""
    corpus = space.corpus()
    with TemporaryDirectory(dir=space.work) as folder:
        copies = Path(folder, "tenfold.txt")
        with copies.open("wb") as stream:
            for _ in range(10):
                stream.write(corpus.read_bytes())
        print_runs(
            {
                "once": run(HanjaFastText, corpus, {}),
                "tenfold": run(HanjaFastText, copies, {"min_count": 100}),
            }
        )
