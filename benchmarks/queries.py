"""Time queries, saving and loading beside gensim: python benchmarks/queries.py DATA WORK."""

import time
from collections.abc import Callable
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any

from gensim.models import FastText
from workspace import Workspace, command_of, print_table

from gensim_hanja import HanjaFastText
from gensim_hanja.text.reading import read_lines


def seconds(action: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def timings(wv: Any, known: list[str], unknown: list[str], folder: str) -> dict[str, float]:
    path = f"{folder}/{type(wv).__name__}"
    return {
        "known word, µs": seconds(lambda: [wv[word] for word in known]) / len(known) * 1e6,
        "unknown word, µs": seconds(lambda: [wv[word] for word in unknown]) / len(unknown) * 1e6,
        "unknown in a list, µs": seconds(lambda: wv[unknown]) / len(unknown) * 1e6,
        "most_similar, ms": seconds(lambda: [wv.most_similar(word) for word in known[:100]]) * 10,
        "save, s": seconds(lambda: wv.save(path), 1),
        "mapped load and most_similar, s": seconds(
            lambda: type(wv).load(path, mmap="r").most_similar(unknown[0]), 1
        ),
    }


def queries(space: Workspace) -> None:
    ours = HanjaFastText(corpus_file=space.corpus(), min_count=10, epochs=1).wv
    stock = FastText(min_n=1, max_n=6, min_count=1)  # Its timings do not depend on training.
    stock.build_vocab_from_freq(dict(zip(ours.index_to_key, ours.expandos["count"], strict=True)))
    words = dict.fromkeys(" ".join(islice(read_lines(space.corpus()), 3000)).split())
    known = [word for word in words if word in ours.key_to_index]
    unknown = [word for word in words if word not in ours.key_to_index]
    with TemporaryDirectory(dir=space.work) as folder:
        theirs, mine = (timings(wv, known, unknown, folder) for wv in (stock.wv, ours))
    rows = [[name, theirs[name], mine[name], theirs[name] / mine[name]] for name in mine]
    print_table(rows, ["", "gensim", "ours", "ratio"])


if __name__ == "__main__":
    command_of({"queries": queries})()
