"""Decode text files, naming the file and the line where that fails."""

import codecs
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from gensim_hanja._core.files import FilePath, open_binary

STANDARD_INPUT = "-"
_BLOCK_BYTES = 1 << 19
_LONGEST_PIECE = 1 << 18
# Where a long line may be cut, the best places first. Each pattern ends at the cut.
_CUTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (r".*[.?!] (?=\w)", r".*\s(?=\S)", r".*[.?!](?=[가-힣])", r".+(?=[가-힣])")
]


def name_of(path: FilePath) -> str:
    return "standard input" if path == STANDARD_INPUT else os.fspath(path)


def is_stream(path: FilePath) -> bool:
    """Whether it can be read only once, as a pipe can."""
    return path == STANDARD_INPUT or Path(path).is_fifo() or Path(path).is_char_device()


def read_blocks(path: FilePath, encoding: str = "utf-8") -> Iterator[str]:
    """Yield a file's text in pieces cut anywhere, without its BOM and with "\\n" line ends."""
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; try utf-8, cp949 or utf-16") from None
    newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
    line, at_start = 1, True
    for data in _read_bytes(path):
        try:
            text = newlines.decode(data, final=not data)
        except UnicodeError as error:
            line += data[: getattr(error, "start", 0)].count(b"\n")
            raise _not_text(path, line, encoding) from error
        if "\0" in text:  # UTF-16 without a BOM, or a binary file, can pass for UTF-8.
            raise _not_text(path, line + text.count("\n", 0, text.index("\0")), encoding)
        if at_start and text:
            text, at_start = text.removeprefix("\ufeff"), False
        line += text.count("\n")
        yield text


def read_lines(path: FilePath, encoding: str = "utf-8") -> Iterator[str]:
    """Yield a file's lines without their ends, as they arrive; "-" is standard input."""
    for batch in line_batches(path, encoding):
        yield from batch


def line_batches(path: FilePath, encoding: str = "utf-8") -> Iterator[list[str]]:
    """All the whole lines that have arrived: many from a file, one at a time from a terminal."""
    pending: list[str] = []
    for block in read_blocks(path, encoding):
        whole, newline, rest = block.rpartition("\n")
        if newline:
            yield "".join([*pending, whole]).split("\n")
            pending.clear()
        pending.append(rest)
    if last := "".join(pending):
        yield [last]


def read_pieces(path: FilePath, encoding: str = "utf-8") -> Iterator[str]:
    """Yield all the text as it arrives, line ends included, in pieces of bounded size.

    A piece ends with a line or, in a very long one, after a sentence or a word if there is one.
    """
    pending = ""
    for block in read_blocks(path, encoding):
        pending += block
        end = pending.rfind("\n") + 1
        if len(pending) - end > _LONGEST_PIECE:
            matches = (cut.match(pending, len(pending) - _LONGEST_PIECE // 2) for cut in _CUTS)
            end = next((match.end() for match in matches if match), len(pending))
        if end:
            yield pending[:end]
            pending = pending[end:]
    if pending:
        yield pending


def read_start(path: FilePath, encoding: str, size: int) -> list[str]:
    """The lines in about the first `size` characters; only a first line is ever cut short."""
    text = ""
    for block in read_blocks(path, encoding):
        text += block
        if len(text) >= size:
            return text.split("\n")[:-1] or [text]
    return text.removesuffix("\n").split("\n") if text else []


def _read_bytes(path: FilePath) -> Iterator[bytes]:
    """Yield the content, then one empty block."""
    piped = path == STANDARD_INPUT
    with nullcontext(sys.stdin.buffer) if piped else open_binary(path) as stream:
        # `read1` does not wait for a full block, so a filter answers line by line.
        read = getattr(stream, "read1" if piped else "read")
        try:
            while data := read(_BLOCK_BYTES):
                yield data
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            raise OSError(f"{os.fspath(path)} cannot be read to its end: {error}") from error
    yield b""


def _not_text(path: FilePath, line: int, encoding: str) -> ValueError:
    return ValueError(
        f"{name_of(path)}, line {line}: not {encoding} text. Name its encoding with encoding= "
        "(--encoding on the command line), such as cp949 or utf-16."
    )
