"""Measure the Hanja tagger: python benchmarks/tagger.py DATA (see docs/tagger.md)."""

import subprocess
import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

import click
from workspace import seconds

from gensim_hanja.evaluation import tagging
from gensim_hanja.hanja.lexicon import DATA
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.tagger import HanjaTagger, Span

_LOAD = """
import time
from gensim_hanja.hanja.tagger import HanjaTagger
start = time.perf_counter()
HanjaTagger()
print(time.perf_counter() - start)
"""


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--fold", default=0, help="0 is the test; 1 is for a build with --hold-out-dev.")
def main(data: Path, fold: int) -> None:
    report_accuracy(HanjaTagger(), data / "hanja", fold)


def report_accuracy(tagger: HanjaTagger, folder: Path, fold: int) -> None:
    def without_context(text: str) -> list[Span]:
        return [Span(*span) for span in tagger.reader.search.spans(text)]

    examples = tagging.read_labelled(folder / "krdict-examples.jsonl.gz")
    homographs = tagging.homograph_test(examples, fold)
    headwords = [r for r in examples if r.kind == "sentences" and tagging.fold(r.text) == fold]
    glosses = [
        tagging.Labelled(row.text, (span,), span[:2])
        for row in tagging.read_labelled(folder / "ud-parentheticals.jsonl")
        for span in row.spans
    ]
    verses = tagging.read_labelled(folder / "bible-krv.jsonl")
    print(f"{'':44}tagger  lexicon alone")
    for name, rows in [("homographs", homographs), ("headwords", headwords), ("glosses", glosses)]:
        ours, alone = (tagging.accuracy(tag, rows) for tag in (tagger.tag, without_context))
        print(f"{f'{name}, accuracy ({len(rows):,} words)':44}{ours:.4f}  {alone:.4f}")
    ours, alone = (tagging.character_scores(t, verses).f1 for t in (tagger.tag, without_context))
    print(f"{f'Bible, character F1 ({len(verses)} verses)':44}{ours:.4f}  {alone:.4f}")


def report_speed(tagger: HanjaTagger, paragraphs: list[str]) -> None:
    from kiwipiepy import Kiwi

    characters = sum(map(len, paragraphs))
    kiwi = each(Kiwi(num_workers=1).tokenize, paragraphs)
    print(f"Kiwi.tokenize  {characters / kiwi:12,.0f} characters/s")
    for name, method in [("tag", tagger.tag), ("annotate", tagger.annotate)]:
        ours = each(method, paragraphs)
        print(f"{name:15}{characters / ours:12,.0f} characters/s  {kiwi / ours:.1f}x")

    tokens = " ".join(paragraphs).split()
    print(f"WordReader.runs  {1e6 * each(tagger.reader.runs, tokens) / len(tokens):.2f} µs")
    arrays = tagger.reader.to_arrays()
    size = sum(array.nbytes for array in arrays.values())
    load = each(WordReader.from_arrays, [arrays])
    print(f"reader arrays  {size / 1e6:.2f} MB, opened in {1e3 * load:.0f} ms")
    load = float(subprocess.check_output([sys.executable, "-c", _LOAD]))
    size = sum(path.stat().st_size for path in DATA.iterdir())
    print(f"shipped data  {size / 1e6:.1f} MB, loaded in {load:.2f} s")


def each(function: Callable, items: list) -> float:
    """Seconds for one call an item."""
    return seconds(lambda: deque(map(function, items), maxlen=0))


if __name__ == "__main__":
    main()
