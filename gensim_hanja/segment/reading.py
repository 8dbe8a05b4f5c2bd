"""Read segmented sentences, as space-separated text or CoNLL-U, and unlabelled lines."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.reading import is_stream, read_lines

#: A file, or sentences that are each a list of words or a string with spaces between the words.
Segmented = FilePath | Iterable[Sequence[str]]

_CONLLU_COLUMNS = 10


def read_segmented(source: Segmented, encoding: str = "utf-8") -> list[list[str]]:
    """The sentences of `source` as lists of words, without the empty ones.

    A file is read as CoNLL-U if it is named so or starts like one.
    """
    if isinstance(source, str | os.PathLike):
        name, lines = os.fspath(source), list(read_lines(source, encoding))
        is_conllu = ".conllu" in name.lower()[-11:] or _starts_like_conllu(lines)
        source = _conllu_sentences(lines, name) if is_conllu else lines
    else:
        name = "the corpus"
    spaced = (words if isinstance(words, str) else " ".join(words) for words in source)
    sentences = [words for words in map(str.split, spaced) if words]
    if not sentences:
        raise ValueError(f"{name} has no sentences")
    return sentences


class Unlabeled:
    """Raw lines that can be read many times: a file is streamed, anything else is listed."""

    def __init__(self, source: FilePath | Iterable[str], encoding: str = "utf-8"):
        if isinstance(source, str | os.PathLike):
            self._source = list(read_lines(source, encoding)) if is_stream(source) else source
        else:
            self._source = list(source)
            if not all(isinstance(line, str) for line in self._source):
                raise TypeError('unlabeled must be a path or strings, such as ["彼は日本人だ。"]')
        self._encoding = encoding

    def __iter__(self) -> Iterator[str]:
        source = self._source
        lines = source if isinstance(source, list) else read_lines(source, self._encoding)
        return (line for line in lines if line.strip())

    def blocks(self, n_lines: int = 20_000) -> Iterator[list[str]]:
        lines = iter(self)
        while block := list(islice(lines, n_lines)):
            yield block


def _starts_like_conllu(lines: list[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    return first.startswith(("1\t", "1-")) and first.count("\t") == _CONLLU_COLUMNS - 1


def _conllu_sentences(lines: list[str], name: str) -> Iterator[list[str]]:
    """Surface tokens: a multiword token stands for its parts, and empty nodes have no text."""
    words: list[str] = []
    covered_until = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            yield words
            words, covered_until = [], 0
        elif not line.startswith("#"):
            columns = line.strip().split("\t")
            first, _, last = columns[0].partition("-")
            if len(columns) != _CONLLU_COLUMNS or not (first + last).replace(".", "").isdecimal():
                raise ValueError(
                    f"{name}, line {number}: not CoNLL-U, whose rows have {_CONLLU_COLUMNS} "
                    "tab-separated columns and start with a word number"
                )
            if first == "1" and words and (last or not covered_until):
                raise ValueError(f"{name}, line {number}: no empty line before this sentence")
            if "." not in first and int(first) > covered_until:
                # A word holds no space, so 10 000 is read as the one word 10000.
                words.append("".join(columns[1].split()))
                covered_until = int(last or 0)
    yield words
