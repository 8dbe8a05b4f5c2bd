"""Time queries, saving and loading beside gensim, on small and large vocabularies."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gensim.models import FastText
from workspace import Workspace, print_table, seconds

from gensim_hanja import HanjaFastText
from gensim_hanja.text.reading import read_lines

WORDS, SEARCHES = 10_000, 200


def timings(wv: Any, known: list[str], unknown: list[str], folder: str) -> dict[str, float]:
    path, searched = f"{folder}/{type(wv).__name__}", known[:SEARCHES]
    one_by_one = seconds(lambda: [wv.most_similar(word) for word in searched])
    many = getattr(wv, "most_similar_many", None)
    return {
        "known word, µs": seconds(lambda: [wv[word] for word in known], 9) / len(known) * 1e6,
        "unknown word, µs": seconds(lambda: [wv[word] for word in unknown]) / len(unknown) * 1e6,
        "unknown in a list, µs": seconds(lambda: wv[unknown]) / len(unknown) * 1e6,
        "most_similar, ms": one_by_one / SEARCHES * 1e3,
        "many in a call, ms": (seconds(lambda: many(searched)) if many else one_by_one)
        / SEARCHES
        * 1e3,
        "save, s": seconds(lambda: wv.save(path), 1),
        "mapped load and most_similar, s": seconds(
            lambda: type(wv).load(path, mmap="r").most_similar(unknown[0]), 1
        ),
    }


def compare(
    corpus: Path, min_count: int, words: list[str], folder: str
) -> dict[str, tuple[float, float]]:
    """For each measure, the ratio to gensim and our time."""
    ours = HanjaFastText(corpus_file=corpus, min_count=min_count, epochs=1).wv
    stock = FastText(min_n=1, max_n=6, min_count=1)  # Its timings do not depend on training.
    stock.build_vocab_from_freq(dict(zip(ours.index_to_key, ours.expandos["count"], strict=True)))
    known = [word for word in words if word in ours.key_to_index][:WORDS]
    unknown = [word for word in words if word not in ours.key_to_index][:WORDS]
    theirs, mine = (timings(wv, known, unknown, folder) for wv in (stock.wv, ours))
    return {name: (theirs[name] / mine[name], mine[name]) for name in mine}


def queries(space: Workspace) -> None:
    """The queried words are from press releases, and none is repeated."""
    others = space.other_corpora()
    words = list(dict.fromkeys(" ".join(islice(read_lines(others["press"]), 3000)).split()))
    with TemporaryDirectory(dir=space.work) as folder:
        columns = {
            "reviews": compare(others["reviews"], 5, words, folder),
            "Wikipedia": compare(space.corpus(), 10, words, folder),
        }
    cell = "{:.1f}x ({:.2f})".format
    rows = [[name, *(cell(*of[name]) for of in columns.values())] for name in columns["reviews"]]
    print_table(rows, ["", *columns])
    space.note_ratios(
        {name.split(",")[0]: ratio for name, (ratio, _) in columns["Wikipedia"].items()}
    )
