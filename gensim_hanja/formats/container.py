"""The one file of everything that is saved: metadata, then named arrays (docs/file-format.md)."""

import json
import lzma
import os
import pickle
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple, NoReturn

import numpy as np
from xxhash import xxh3_64

from gensim_hanja._core.files import FilePath, is_compressed, is_url, open_binary, replacing
from gensim_hanja._core.rows import row_ranges
from gensim_hanja.formats import header, metadata, migration
from gensim_hanja.formats.header import ALIGNMENT, HEADER_SIZE, SIGNATURE, Body, Header

_CHECKSUM_BYTES = 8
_LARGEST_ALWAYS_CHECKED = 1 << 22  # A mapped load would have to read a larger array whole.


class Saved(NamedTuple):
    kind: str
    """The class whose `load` opens the file."""
    state: dict[str, Any]


class Envelope:
    """What gensim's `load` unpickles; its next step turns this into the saved object."""

    def _load_specials(self, fname: str, mmap: str | None, *_: object) -> None:
        saved = read_any(fname, mmap)
        if saved is None or "object" not in saved.state:
            raise wrong_kind(fname, saved, "gensim model")
        found = saved.state["object"]
        self.__dict__, self.__class__ = found.__dict__, found.__class__

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"no {name!r}: open this file with HanjaFastText.load, not pickle")


def write(path: FilePath, kind: str, state: dict[str, Any]) -> None:
    """Save a tree of plain values, arrays and vectors; an earlier file stays until it is whole."""
    tree, arrays = metadata.split(state)
    listed = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    lines = (json.dumps(line, ensure_ascii=False, separators=",:") for line in (kind, listed, tree))  # type: ignore[arg-type]
    text = "\n".join(lines).encode("utf-8", "surrogatepass")
    start = _aligned(HEADER_SIZE + len(text))
    size = start + sum(_aligned(array.nbytes + _CHECKSUM_BYTES) for array in arrays.values())
    first = Header(header.FORMAT_VERSION, zlib.crc32(text), len(text), size)
    with replacing(path) as stream:
        stream.write((first.pack() + text).ljust(start, b"\0"))
        for array in arrays.values():
            checksum = xxh3_64()
            for part in _bytes_of(array):
                checksum.update(part)
                stream.write(part)
            rest = _aligned(array.nbytes + _CHECKSUM_BYTES) - array.nbytes
            stream.write(checksum.digest().ljust(rest, b"\0"))


def read(path: FilePath, kind: str, mmap: str | None = None) -> dict[str, Any]:
    """What `write` saved as this `kind`, in any released format. No code from the file runs."""
    saved = read_any(path, mmap)
    if saved is None or saved.kind != kind:
        raise wrong_kind(path, saved, kind)
    return saved.state


def read_any(path: FilePath, mmap: str | None = None) -> Saved | None:
    """None for a file that is not ours."""
    name = os.fspath(path)
    check_mmap(name, mmap)
    with reporting_damage(name), open_binary(name) as stream:
        head = stream.read(HEADER_SIZE)
        if not head or not SIGNATURE.startswith(head[: len(SIGNATURE)]):
            found = migration.read_headless(head, stream, name)
            return Saved(*found) if found else None
        if mmap and is_compressed(name):
            raise OSError(f"{name} is compressed and cannot be mapped; load it with mmap=None")
        first = Header.parse(head, name)
        if _size(stream, name) < first.size:
            raise header.truncated(name)
        body = Body(stream, name, mmap)
        text = body.take(first.length).tobytes()
        if zlib.crc32(text) != first.checksum:
            raise ValueError(f"{name} is damaged: the checksum of its metadata does not match")
        body.align()
        if first.version < header.FORMAT_VERSION:
            return Saved(*migration.read_payload(text, body))
        kind, listed, tree = text.split(b"\n")
        arrays = {entry[0]: _read_array(body, name, *entry) for entry in json.loads(listed)}
        return Saved(json.loads(kind), metadata.join(tree, arrays))


def check_mmap(name: str, mmap: str | None) -> None:
    if mmap not in (None, "r", "c"):
        raise ValueError(
            f"mmap must be None, 'r' or 'c', not {mmap!r}: a file cannot be changed in place. "
            "To change a mapped model, use 'c' and save it."
        )
    if mmap and is_url(name):
        raise OSError(f"{name} is not a local file and cannot be mapped; load it with mmap=None")


def wrong_kind(path: FilePath, saved: Saved | None, wanted: str) -> ValueError:
    name = os.fspath(path)
    if saved is None:
        return ValueError(f"{name} is not a saved {wanted}, or it is damaged")
    loader = f"; open it with {saved.kind}.load" if saved.kind.isidentifier() else ""
    return ValueError(f"{name} holds a {saved.kind}, not a {wanted}{loader}")


@contextmanager
def reporting_damage(name: str) -> Iterator[None]:
    """Give the errors of decompressors and unpicklers one type, and the file's name."""
    try:
        yield
    except (EOFError, pickle.UnpicklingError, struct.error, zlib.error, lzma.LZMAError) as error:
        raise ValueError(f"{name} is truncated or damaged: {error}") from error


def _read_array(body: Body, file: str, name: str, dtype: str, shape: list[int]) -> np.ndarray:
    array = body.take_array(dtype, tuple(shape))
    checksum = body.take(_CHECKSUM_BYTES).tobytes()
    body.align()
    is_skipped = isinstance(array, np.memmap) and array.nbytes > _LARGEST_ALWAYS_CHECKED
    if not is_skipped and xxh3_64(array.reshape(-1).view(np.uint8).data).digest() != checksum:
        raise ValueError(f"{file} is damaged: the checksum of its array {name} does not match")
    return array


def _bytes_of(array: np.ndarray) -> Iterator[memoryview]:
    for part in row_ranges(array) if array.ndim == 2 else [...]:
        yield np.ascontiguousarray(array[part]).reshape(-1).view(np.uint8).data


def _size(stream: BinaryIO, name: str) -> float:
    is_plain_file = not is_url(name) and not is_compressed(name) and stream.seekable()
    return os.fstat(stream.fileno()).st_size if is_plain_file else np.inf


def _aligned(size: int) -> int:
    return size + -size % ALIGNMENT
