"""Measure the Hanja tagger: python benchmarks/tagger.py DATA (see docs/tagger.md)."""

import json
import re
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

import click
from workspace import seconds

from gensim_hanja.evaluation import tagging
from gensim_hanja.evaluation.tagging import Labelled
from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.tagger import HanjaTagger, Span
from gensim_hanja.text.reading import read_lines

_LOAD = """
import time
from gensim_hanja.hanja.tagger import HanjaTagger
start = time.perf_counter()
HanjaTagger().tag("학교")
print(time.perf_counter() - start)
"""


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--glosses",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Wikipedia's glosses, from the step `gold` of tools.lexicon.",
)
@click.option("--dev", is_flag=True, help="The development sets, for a build with --hold-out-dev.")
def main(data: Path, glosses: Path | None, dev: bool) -> None:
    tagger = HanjaTagger()
    report_senses(tagger, data / "hanja", dev)
    if glosses:
        report_names(tagger, glosses)
        report_readings(tagger, glosses)


def report_senses(tagger: HanjaTagger, folder: Path, dev: bool) -> None:
    def without_context(text: str) -> list[Span]:
        return [Span(*span) for span in tagger.reader.search.spans(text)]

    def both_right(tag: tagging.Tag, pairs: list[list[Labelled]]) -> float:
        return sum(all(tagging.is_right(tag, row) for row in pair) for pair in pairs) / len(pairs)

    def character_f1(tag: tagging.Tag, rows: list[Labelled]) -> float:
        return tagging.character_scores(tag, rows).f1

    examples = tagging.read_labelled(folder / "krdict-examples.jsonl.gz")
    headwords = [r for r in examples if r.kind == "sentences" and tagging.fold(r.text) == dev]
    treebanks = [
        Labelled(row.text, (span,), span[:2])
        for row in tagging.read_labelled(folder / "ud-parentheticals.jsonl")
        for span in row.spans
    ]
    print(f"{'':44}tagger  lexicon alone")
    for name, score, rows in [
        ("homographs, accuracy", tagging.accuracy, tagging.homograph_test(examples, dev)),
        ("headwords, accuracy", tagging.accuracy, headwords),
        ("two senses, both right", both_right, two_senses("dev" if dev else "test")),
        ("treebank glosses, accuracy", tagging.accuracy, treebanks),
        ("Bible, character F1", character_f1, tagging.read_labelled(folder / "bible-krv.jsonl")),
    ]:
        ours, alone = (score(tag, rows) for tag in (tagger.tag, without_context))
        print(f"{f'{name} ({len(rows):,})':44}{ours:.4f}  {alone:.4f}")


def two_senses(split: str) -> list[list[Labelled]]:
    """For each sentence, a row for each of its two glossed words, which have two syllables."""
    lines = read_lines(Path(__file__).with_name("data") / f"two_senses_{split}.txt")
    sentences = []
    for parts in (re.split(r"\((.*?)\)", line) for line in lines if not line.startswith("#")):
        text, pair = "".join(parts[::2]), []
        for end, reading in zip(accumulate(map(len, parts[::2])), parts[1::2], strict=False):
            spans = [Span(at, at + 1, c) for at, c in enumerate(reading, end - 2) if c != text[at]]
            pair.append(Labelled(text, tuple(spans), (end - 2, end)))
        sentences.append(pair)
    return sentences


def report_names(tagger: HanjaTagger, glosses: Path) -> None:
    """A word is answered if any of its syllables gets Hanja, and right if all get the author's."""
    rows, tag = tagging.read_labelled(glosses), cache(tagger.tag)
    for kind in ("name", "word"):
        chosen = [row for row in rows if row.kind == kind]
        right = sum(tagging.is_right(tag, row) for row in chosen)
        answered = sum(not tagging.is_right(tag, row._replace(spans=())) for row in chosen)
        characters = tagging.character_scores(tag, chosen)
        print(
            f"glossed {kind}s ({len(chosen):,}): precision {right / answered:.3f}, "
            f"recall {right / len(chosen):.3f}; of characters, "
            f"{characters.precision:.3f} and {characters.recall:.3f}"
        )


def report_readings(tagger: HanjaTagger, glosses: Path) -> None:
    rows = list(map(json.loads, read_lines(glosses)))

    def wrong(to_hangul: Callable[[str], str]) -> int:
        return sum(
            to_hangul(row["written"]).replace(" ", "")
            != row["text"][slice(*row["target"])].replace(" ", "")
            for row in rows
        )

    ours, theirs = wrong(tagger.to_hangul), wrong(peer_to_hangul())
    print(f"wrong readings of {len(rows):,}: {ours:,}; hanja {theirs:,}; ratio {ours / theirs:.3f}")


def peer_to_hangul() -> Callable[[str], str]:
    import hanja

    return partial(hanja.translate, mode="substitution")


def report_speed(tagger: HanjaTagger, paragraphs: list[str]) -> None:
    from kiwipiepy import Kiwi

    mixed = [tagger.annotate(paragraph, style="replace") for paragraph in paragraphs]
    for texts, peer_name, peer, methods in [
        (paragraphs, "Kiwi.tokenize", Kiwi(num_workers=1).tokenize, [tagger.tag, tagger.annotate]),
        (mixed, "hanja.translate", peer_to_hangul(), [tagger.to_hangul]),
    ]:
        characters, theirs = sum(map(len, texts)), each(peer, texts)
        print(f"{peer_name:16}{characters / theirs:12,.0f} characters/s")
        for method in methods:
            ours = each(method, texts)
            print(
                f"{method.__name__:16}{characters / ours:12,.0f} characters/s  {theirs / ours:.1f}x"
            )

    tokens = " ".join(paragraphs).split()
    print(f"WordReader.runs  {1e6 * each(tagger.reader.runs, tokens) / len(tokens):.2f} µs")
    arrays = tagger.reader.to_arrays()
    size = sum(array.nbytes for array in arrays.values())
    load = each(WordReader.from_arrays, [arrays])
    print(f"reader arrays  {size / 1e6:.2f} MB, opened in {1e3 * load:.0f} ms")
    print(
        f"first answer after {float(subprocess.check_output([sys.executable, '-c', _LOAD])):.2f} s"
    )


def each(function: Callable, items: list) -> float:
    """Seconds for one call an item."""
    return seconds(lambda: deque(map(function, items), maxlen=0))


if __name__ == "__main__":
    main()
