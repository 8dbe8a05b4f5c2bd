"""The texts that the build learns from. No test sentence gets past this module."""

import json
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from gensim_hanja.evaluation.tagging import Labelled, fold, read_labelled
from gensim_hanja.text.reading import read_lines

TEST_FOLD, DEV_FOLD = 0, 1
GENRES = ("wiki", "press", "reviews", "prose", "examples")


class Corpora:
    """The folder of corpora, less every text that is a test example of the dictionary."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._examples = read_labelled(data / "hanja/krdict-examples.jsonl.gz")
        self._test_texts = {row.text for row in self._examples if fold(row.text) == TEST_FOLD}

    def allowed(self, texts: Iterable[str]) -> list[str]:
        """A definition or a review may happen to be the same few words as a test example."""
        return [text for text in texts if text and text not in self._test_texts]

    def examples(self, with_dev: bool) -> list[Labelled]:
        """The dictionary's usage examples, each with the Hanja of its headword."""
        held_out = {TEST_FOLD} if with_dev else {TEST_FOLD, DEV_FOLD}
        return [row for row in self._examples if fold(row.text) not in held_out]

    def paragraphs(self, genre: str) -> list[str]:
        """Unlabelled NFC text of one of the `GENRES`."""
        if genre == "examples":
            return list(dict.fromkeys(row.text for row in self.examples(with_dev=False)))
        return self.allowed(unicodedata.normalize("NFC", text) for text in _read(self._data, genre))


def _read(data: Path, genre: str) -> Iterator[str]:
    if genre == "wiki":
        for path in sorted(data.glob("wiki/*.xz")):
            yield from read_lines(path)
    elif genre == "press":
        for line in read_lines(data / "headlines/govpress.jsonl.xz"):
            yield from json.loads(line)["body"].splitlines()
    elif genre == "reviews":
        for line in islice(read_lines(data / "nsmc/ratings_train.txt.xz"), 1, None):
            yield line.split("\t")[1]
    else:
        yield from read_lines(data / "segmentation/ko_kaist_space.train.txt.xz")
