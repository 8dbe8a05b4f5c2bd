"""Time queries, saving and loading beside gensim, on small and large vocabularies."""

from collections.abc import Callable
from itertools import chain, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from gensim.models import FastText
from workspace import Workspace, print_table, seconds

from gensim_hanja import HanjaFastText
from gensim_hanja.text.reading import read_lines

WORDS, SEARCHES, ROUNDS = 10_000, 200, 3


def timings(
    wv: Any, known: list[str], unknown: list[str], sentences: list[list[str]], work: Path
) -> dict[str, float]:
    def each(call: Callable[[Any], object], items: list[Any]) -> float:
        return seconds(lambda: list(map(call, items)), 1) / len(items)

    def at_once(method: str, items: list[Any], otherwise: Callable[[Any], object]) -> float:
        if not hasattr(wv, method):
            return each(otherwise, items)
        return seconds(lambda: getattr(wv, method)(items), 1) / len(items)

    def text_vector(words: list[str]) -> object:
        is_ours = hasattr(wv, "sentence_vectors")
        return wv.sentence_vectors([words]) if is_ours else wv.get_sentence_vector(words)

    searched = known[:SEARCHES]
    with TemporaryDirectory(dir=work) as folder:
        path = f"{folder}/vectors"
        return {
            "known word, µs": 1e6 * each(lambda word: wv[word], known),
            "unknown word, µs": 1e6 * each(lambda word: wv[word], unknown),
            "unknown in a list, µs": 1e6 * seconds(lambda: wv[unknown], 1) / len(unknown),
            "text, µs": 1e6 * each(text_vector, sentences),
            "texts in a call, µs": 1e6 * at_once("sentence_vectors", sentences, text_vector),
            "most_similar, ms": 1e3 * each(wv.most_similar, searched),
            "many in a call, ms": 1e3 * at_once("most_similar_many", searched, wv.most_similar),
            "save, s": seconds(lambda: wv.save(path), 1),
            "mapped load and most_similar, s": seconds(
                lambda: type(wv).load(path, mmap="r").most_similar(unknown[0]), 1
            ),
        }


def compare(
    corpus: Path, min_count: int, sentences: list[list[str]], work: Path
) -> dict[str, tuple[float, float]]:
    """For each measure, the ratio to gensim and our time: medians of rounds that alternate."""
    ours = HanjaFastText(corpus_file=corpus, min_count=min_count, epochs=1).wv
    stock = FastText(min_n=1, max_n=6, min_count=1)  # Its timings do not depend on training.
    stock.build_vocab_from_freq(dict(zip(ours.index_to_key, ours.expandos["count"], strict=True)))
    words = dict.fromkeys(chain.from_iterable(sentences))
    known = [word for word in words if word in ours.key_to_index][:WORDS]
    unknown = [word for word in words if word not in ours.key_to_index][:WORDS]
    rounds = [
        [timings(wv, known, unknown, sentences[:500], work) for wv in (stock.wv, ours)]
        for _ in range(ROUNDS)
    ]
    return {
        name: (
            median(theirs[name] / mine[name] for theirs, mine in rounds),
            median(mine[name] for _, mine in rounds),
        )
        for name in rounds[0][0]
    }


def queries(space: Workspace) -> None:
    """The queried words are from press releases, and none is repeated."""
    others = space.other_corpora()
    sentences = [line.split() for line in islice(read_lines(others["press"]), 3000)]
    columns = {
        "reviews": compare(others["reviews"], 5, sentences, space.work),
        "Wikipedia": compare(space.corpus(), 10, sentences, space.work),
    }
    cell = "{:.1f}x ({:.2f})".format
    rows = [[name, *(cell(*of[name]) for of in columns.values())] for name in columns["reviews"]]
    print_table(rows, ["", *columns])
    space.note_ratios(
        {name.split(",")[0]: ratio for name, (ratio, _) in columns["Wikipedia"].items()}
    )
