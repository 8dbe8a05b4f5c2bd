"""word2vec files of any size, text or binary, as streams of entries."""

import os
import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import Any, BinaryIO

import numpy as np
from gensim.models import KeyedVectors

from gensim_hanja._core.files import FilePath, open_binary, replacing
from gensim_hanja._core.rows import Floats

_MAX_SIZE = 100_000
_MAX_LINE = 1 << 22
_BLOCK_BYTES = 1 << 20
_SPACE = re.compile(r"\s", re.ASCII)


def load_word2vec(path: FilePath) -> KeyedVectors:
    """All of a file, whether it is text or binary."""
    entries = read_word2vec(path, None)
    wv = KeyedVectors(len(next(iter(entries.values()), ())))
    wv.add_vectors(list(entries), list(entries.values()))
    return wv


def read_word2vec(path: FilePath, wanted: Container[str] | None) -> dict[str, Floats]:
    """The first vector of each wanted word. A text file may lack its header, as GloVe's do."""
    try:
        with open_binary(path) as stream:
            found: dict[str, Floats] = {}
            for word, vector in _entries(stream, wanted):
                found.setdefault(word, vector)
            return found
    except (ValueError, EOFError) as error:
        raise ValueError(f"{os.fspath(path)} is not a whole word2vec file: {error}") from error


def write_word2vec(
    target: FilePath | BinaryIO,
    entries: Iterable[tuple[str, Floats]],
    header: tuple[int, int] | None,
    binary: bool,
    append: bool,
) -> None:
    with _writing(target, append) as stream:
        if header:
            stream.write(b"%d %d\n" % header)
        for name, vector in entries:
            numbers = vector.tobytes() if binary else f"{' '.join(map(str, vector))}\n".encode()
            stream.write(f"{name} ".encode() + numbers)


def write_counts(target: FilePath, counts: Iterable[tuple[str, Any]], append: bool) -> None:
    with _writing(target, append) as stream:
        stream.writelines(f"{name} {count}\n".encode() for name, count in counts)


def spaceless(names: list[str], replacement: str | None) -> list[str]:
    """The names as the format can hold them: a space or a line break would end one early."""
    spaced = [name for name in names if _SPACE.search(name)]
    if spaced and (replacement is None or _SPACE.search(replacement)):
        raise ValueError(
            f"word2vec format cannot hold a key with a space in it: {spaced[0]!r}. Pass "
            "replace_spaces='_' (--replace-spaces _ on the command line)."
        )
    if spaced:
        names = [_SPACE.sub(lambda _: replacement or "", name) for name in names]
        if (common := Counter(names).most_common(1)[0])[1] > 1:
            raise ValueError(f"two keys would become {common[0]!r}; choose another replacement")
    return names


def _writing(target: FilePath | BinaryIO, append: bool) -> AbstractContextManager[BinaryIO]:
    if not isinstance(target, str | os.PathLike):
        return nullcontext(target)
    return open_binary(target, "ab") if append else replacing(target)


def _entries(stream: BinaryIO, wanted: Container[str] | None) -> Iterator[tuple[str, Floats]]:
    first = stream.readline(_MAX_LINE).removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    if len(fields) != 2 or not all(field.isdigit() for field in fields):
        if not _is_text_entry(first, len(fields) - 1):
            raise ValueError("its first line is neither a count and a size, nor a vector, in UTF-8")
        return _text_entries(chain([first], stream), 0, len(fields) - 1, wanted)
    count, size = map(int, fields)
    if not 0 < size <= _MAX_SIZE:
        raise ValueError(f"its vectors have {size} dimensions")
    first = stream.readline(_MAX_LINE)
    if _is_text_entry(first, size):
        return _text_entries(chain([first], stream), count, size, wanted)
    return _binary_entries(first, stream, count, size, wanted)


def _is_text_entry(line: bytes, size: int) -> bool:
    try:
        return len(np.array(line.split()[1:][-size:], np.float32)) == size > 0
    except ValueError:
        return False


def _text_entries(
    lines: Iterator[bytes], count: int, size: int, wanted: Container[str] | None
) -> Iterator[tuple[str, Floats]]:
    number = 0
    for number, line in enumerate(filter(bytes.strip, lines), 1):
        word = line.split(None, 1)[0].decode("utf-8", "replace")
        if wanted is None or word in wanted:
            numbers = line.split()[1:]
            if len(numbers) < size:
                raise ValueError(f"entry {number} has {len(numbers)} numbers, not {size}")
            if len(numbers) == size:  # More fields make a phrase that starts with the word.
                yield word, np.array(numbers, np.float32)
    if number < count:
        raise ValueError(f"it ends after {number} of {count} vectors")


def _binary_entries(
    data: bytes, stream: BinaryIO, count: int, size: int, wanted: Container[str] | None
) -> Iterator[tuple[str, Floats]]:
    at = 0
    for number in range(count):
        while (space := data.find(b" ", at)) < 0 or space + 1 + 4 * size > len(data):
            if len(data) - at > _MAX_LINE or not (more := stream.read(_BLOCK_BYTES)):
                raise ValueError(f"it ends after {number} of {count} vectors")
            data, at = data[at:] + more, 0
        word = data[at:space].lstrip(b"\n").decode("utf-8", "replace")
        if wanted is None or word in wanted:
            yield word, np.frombuffer(data, "<f4", size, space + 1).copy()
        at = space + 1 + 4 * size
