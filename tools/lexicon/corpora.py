"""The texts that the build learns from. No test sentence gets past this module."""

import json
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from gensim_hanja.evaluation.tagging import Labelled, fold, read_labelled
from gensim_hanja.text.reading import read_lines

TEST_FOLD, DEV_FOLD = 0, 1
GENRES = ("wiki", "press", "reviews", "prose", "examples")


def examples(data: Path, with_dev: bool) -> list[Labelled]:
    """The dictionary's usage examples, each with the Hanja of its headword."""
    held_out = {TEST_FOLD} if with_dev else {TEST_FOLD, DEV_FOLD}
    rows = read_labelled(data / "hanja/krdict-examples.jsonl.gz")
    return [row for row in rows if fold(row.text) not in held_out]


def paragraphs(data: Path, genre: str) -> Iterator[str]:
    """Unlabelled NFC text of one of the `GENRES`."""
    return (unicodedata.normalize("NFC", text) for text in _paragraphs(data, genre) if text)


def _paragraphs(data: Path, genre: str) -> Iterator[str]:
    if genre == "wiki":
        for path in sorted(data.glob("wiki/*.xz")):
            yield from read_lines(path)
    elif genre == "press":
        for line in read_lines(data / "headlines/govpress.jsonl.xz"):
            yield from json.loads(line)["body"].splitlines()
    elif genre == "reviews":
        for line in islice(read_lines(data / "nsmc/ratings_train.txt.xz"), 1, None):
            yield line.split("\t")[1]
    elif genre == "prose":
        yield from read_lines(data / "segmentation/ko_kaist_space.train.txt.xz")
    else:
        yield from dict.fromkeys(row.text for row in examples(data, with_dev=False))
