"""Find the sentences of the test sets in other text, whatever its spacing and punctuation."""

import csv
import json
import lzma
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from gensim_hanja.text.reading import read_lines

# A test sentence of this many letters is removed wherever it stands. A shorter one, such as
# 나무를 심다, is everyday language inside another sentence, and is removed only as a whole one.
LONG = 12
SENTENCE_END = re.compile(r"(?<=[.?!]) +")
_NOT_LETTERS = re.compile(r"[\W_]+")
_TABLE_BITS = 26


def letters(text: str) -> str:
    """What is compared: the letters and digits of NFC text."""
    return _NOT_LETTERS.sub("", text)


def in_test_fold(example: str) -> bool:
    """Whether a usage example of the dictionary belongs to the Hanja tagger's test."""
    return zlib.crc32(example.encode()) % 5 == 0


def read_rows(path: Path, encoding: str = "utf-8") -> Iterator[dict[str, str]]:
    """The rows of a source's table. Its TSV files hold quotes that are plain text."""
    lines = read_lines(path, encoding)
    if ".csv" in path.suffixes:
        return csv.DictReader(lines)
    return csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def held_out_texts(data: Path) -> Iterator[str]:
    """Every text of the Korean test and development sets, and all of YNAT."""
    tables = {
        "eval/korsts_dev.tsv": ("sentence1", "sentence2"),
        "eval/korsts_test.tsv": ("sentence1", "sentence2"),
        "eval/klue_sts_test.csv": ("sentence1", "sentence2"),
        "eval/lemmas_dev.tsv": ("words",),
        "eval/lemmas_test.tsv": ("words",),
        "eval/faq.tsv": ("question", "query"),
        "eval/ynat_dacon_train.tsv.xz": ("title",),
        "nsmc/ratings_test.txt.xz": ("document",),
    }
    for name, columns in tables.items():
        for row in read_rows(data / name):
            yield from (row[column] for column in columns)
    for name in ("ko_kaist_space.dev", "ko_kaist_space.test", "ko_klue_space.test"):
        yield from read_lines(data / f"segmentation/{name}.txt")
    for name in ("bible-krv.jsonl", "ud-parentheticals.jsonl"):
        yield from (json.loads(line)["text"] for line in read_lines(data / "hanja" / name))
    examples = map(json.loads, read_lines(data / "hanja/krdict-examples.jsonl.gz"))
    yield from filter(in_test_fold, (row["text"] for row in examples))
    korquad = json.loads(lzma.decompress((data / "eval/korquad_dev.json.xz").read_bytes()))
    for article in korquad["data"]:
        for passage in article["paragraphs"]:
            yield passage["context"]
            yield from (asked["question"] for asked in passage["qas"])


class HeldOut:
    """The sentences of some texts, to be kept out of others."""

    def __init__(self, texts: Iterable[str]) -> None:
        keys = set()
        for text in texts:
            text = unicodedata.normalize("NFC", text)
            keys.update(map(letters, [text, *SENTENCE_END.split(text)]))
        self._short = {key for key in keys if 0 < len(key) < LONG}
        self._by_opening = defaultdict(list)
        for key in keys:
            if len(key) >= LONG:
                self._by_opening[key[:LONG]].append(key)
        self._may_open = np.zeros(1 << _TABLE_BITS, bool)
        self._may_open[_window_hashes(_code_points("".join(self._by_opening)))[::LONG]] = True

    def remove(self, paragraphs: Sequence[str]) -> list[str]:
        """Each NFC line without its held-out sentences; "" where nothing is left."""
        text = "\n".join(paragraphs) + "\n"
        if text.count("\n") != max(len(paragraphs), 1):
            raise ValueError("a paragraph must be one line")
        codes = _code_points(text)
        is_stop = (codes == ord(".")) | (codes == ord("?")) | (codes == ord("!"))
        is_end = codes == ord("\n")
        is_end[1:] |= is_stop[:-1] & (codes[1:] == ord(" "))
        edges = np.concatenate([[0], np.flatnonzero(is_end) + 1])
        places = np.flatnonzero(_is_letter()[codes])
        kept, start = [], 0
        for sentence in sorted(self._sentences(codes[places], np.searchsorted(places, edges))):
            kept.append(text[start : edges[sentence]])
            start = edges[sentence + 1]
            start -= text[start - 1] == "\n"
        lines = "".join([*kept, text[start:]]).split("\n")
        return [line.strip() for line in lines[: len(paragraphs)]]

    def allows(self, texts: Sequence[str]) -> list[bool]:
        """For each NFC line, whether it is free of held-out sentences."""
        return [left == text.strip() for left, text in zip(self.remove(texts), texts, strict=True)]

    def _sentences(self, codes: np.ndarray, edges: np.ndarray) -> set[int]:
        """Which of the sentences `codes[edges[i]:edges[i + 1]]` are, or overlap, held-out ones."""
        text = codes.tobytes().decode("utf-32-le")
        short = np.flatnonzero(np.diff(edges) < LONG).tolist()
        found = {i for i in short if text[edges[i] : edges[i + 1]] in self._short}
        for start in np.flatnonzero(self._may_open[_window_hashes(codes)]).tolist():
            for key in self._by_opening.get(text[start : start + LONG], ()):
                if text.startswith(key, start):
                    first, last = np.searchsorted(edges, [start, start + len(key) - 1], "right")
                    found.update(range(first - 1, last))
        return found


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


@cache
def _is_letter() -> np.ndarray:
    return np.array([chr(code).isalnum() for code in range(0x110000)])


def _window_hashes(codes: np.ndarray) -> np.ndarray:
    """A hash of the `LONG` letters that start at each place."""
    twos = codes[:-1] * np.uint32(0x9E3779B1) + codes[1:]
    fours = twos[:-2] * np.uint32(0x85EBCA6B) + twos[2:]
    factor = np.uint32(0xC2B2AE35)
    return ((fours[:-8] * factor + fours[4:-4]) * factor + fours[8:]) * factor >> (32 - _TABLE_BITS)
