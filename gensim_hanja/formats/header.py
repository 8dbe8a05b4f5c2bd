"""The first bytes of a saved file, which all format versions share, and reading what follows."""

import math
import struct
from typing import BinaryIO, NamedTuple

import numpy as np

FORMAT_VERSION = 2
ALIGNMENT = 64

# The header is itself a pickle, of an `Envelope`, so that gensim's loaders open the file.
_FIELDS = struct.Struct("<IIQQ")
_NAME = b"gensim-hanja"
SIGNATURE = b"\x80\x04C" + bytes([len(_NAME) + _FIELDS.size]) + _NAME
_ENVELOPE = b"0cgensim_hanja.formats.container\nEnvelope\n)\x81."
HEADER_SIZE = len(SIGNATURE) + _FIELDS.size + len(_ENVELOPE)
_LONGEST_METADATA = 1 << 33
_SMALLEST_MAPPED = 1 << 22  # Smaller flat arrays, such as counts and locks, stay writable.


class Header(NamedTuple):
    version: int
    checksum: int
    """The CRC-32 of the metadata."""
    length: int
    """Of the metadata."""
    size: int
    """Of the file."""

    @classmethod
    def parse(cls, head: bytes, name: str) -> "Header":
        if len(head) < HEADER_SIZE:
            raise truncated(name)
        header = cls(*_FIELDS.unpack_from(head, len(SIGNATURE)))
        check_version(header.version, name)
        if header.pack() != head or not header.length < min(header.size, _LONGEST_METADATA):
            raise ValueError(f"{name} is damaged: its header is not valid")
        return header

    def pack(self) -> bytes:
        return SIGNATURE + _FIELDS.pack(*self) + _ENVELOPE


class Body:
    """The bytes after the header, taken in order from a stream or from its mapping."""

    def __init__(self, stream: BinaryIO, name: str, mmap: str | None) -> None:
        self._stream, self._name, self._position = stream, name, HEADER_SIZE
        self._mapped = np.memmap(stream, mode=mmap) if mmap else None  # type: ignore[call-overload]

    def take(self, count: int) -> np.ndarray:
        start, self._position = self._position, self._position + count
        if self._mapped is not None:
            return self._mapped[start : self._position]
        data = np.empty(count, np.uint8)
        for first in range(0, count, 1 << 24):  # In parts, as a decompressor makes a copy.
            part = data[first : first + (1 << 24)]
            if self._stream.readinto(part.data) != len(part):  # type: ignore[attr-defined]
                raise truncated(self._name)
        return data

    def take_array(self, dtype: str, shape: tuple[int, ...]) -> np.ndarray:
        data = self.take(math.prod(shape) * np.dtype(dtype).itemsize)
        if self._mapped is not None and len(shape) < 2 and len(data) < _SMALLEST_MAPPED:
            data = np.array(data)
        return data.view(dtype).reshape(shape)

    def align(self) -> None:
        self.take(-self._position % ALIGNMENT)


def check_version(version: int, name: str) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{name} has format version {version}, and this gensim-hanja reads up to "
            f"{FORMAT_VERSION}. Upgrade gensim-hanja; if it is the latest, the file is damaged."
        )


def resembles(head: bytes) -> bool:
    """Whether at most one byte differs from the signature."""
    return sum(ours != found for ours, found in zip(SIGNATURE, head, strict=False)) <= 1


def truncated(name: str) -> ValueError:
    return ValueError(f"{name} is truncated or damaged: it ends before its content does")
