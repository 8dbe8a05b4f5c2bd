"""The model file: a header, a pickle, then arrays that can be mapped (docs/file-format.md)."""

import io
import math
import os
import pickle
import struct
import zlib
from collections.abc import Callable
from typing import Any, BinaryIO, NoReturn

import numpy as np

from gensim_hanja._core.files import FilePath, is_compressed, open_binary, replacing
from gensim_hanja._core.rows import row_ranges
from gensim_hanja.formats.unpickling import ModelUnpickler, RefusedError

FORMAT_VERSION = 1

# The header is itself a pickle, of an `Envelope`, so that gensim's loaders open the file.
_FIELDS = struct.Struct("<IIQQ")  # Version, the pickle's checksum and size, the file's size.
_NAME = b"gensim-hanja"
SIGNATURE = b"\x80\x04C" + bytes([len(_NAME) + _FIELDS.size]) + _NAME
_ENVELOPE = b"0cgensim_hanja.formats.container\nEnvelope\n)\x81."
_HEADER_SIZE = len(SIGNATURE) + _FIELDS.size + len(_ENVELOPE)
_ALIGNMENT = 64
_SMALLEST_MAPPED = 1 << 22  # Smaller flat arrays, such as counts and locks, stay writable.

Placement = tuple[int, str, tuple[int, ...]]  # Offset, dtype and shape.


class Envelope:
    """What gensim's `load` unpickles; its next step turns this into the saved object."""

    def _load_specials(self, fname: str, mmap: str | None, *_: object) -> None:
        saved = read(fname, mmap)
        self.__dict__, self.__class__ = saved.__dict__, saved.__class__

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"no {name!r}: open this file with HanjaFastText.load, not pickle")


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise ValueError(
            f"the model has format version {version}, and this gensim-hanja reads up to "
            f"{FORMAT_VERSION}. Upgrade gensim-hanja."
        )


def write(saved: object, path: FilePath) -> None:
    pickler = checked_pickler(saved)
    payload = pickler.buffer.getvalue()
    start = _aligned(_HEADER_SIZE + len(payload))
    fields = _FIELDS.pack(FORMAT_VERSION, zlib.crc32(payload), len(payload), start + pickler.size)
    with replacing(path) as stream:
        stream.write((SIGNATURE + fields + _ENVELOPE + payload).ljust(start, b"\0"))
        for array in pickler.arrays.values():
            for part in row_ranges(array) if array.ndim == 2 else [...]:
                stream.write(np.ascontiguousarray(array[part]).reshape(-1).view(np.uint8).data)
            stream.write(bytes(_aligned(array.nbytes) - array.nbytes))


def checked_pickler(saved: object) -> "_Pickler":
    """Pickle all but the arrays, and prove that `read` will accept the result."""
    pickler = _Pickler()
    advice = "Delete that attribute, or name it in ignore=."
    try:
        pickler.dump(saved)
        _Unpickler(pickler.buffer.getvalue(), lambda placement: pickler.arrays[placement]).load()
    except RefusedError as error:
        raise TypeError(
            f"the model holds a {error.name}, which load would refuse to open. {advice}"
        ) from None
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise TypeError(f"the model holds what cannot be saved: {error}. {advice}") from error
    return pickler


def read(path: FilePath, mmap: str | None) -> Any:
    name = os.fspath(path)
    if mmap and is_compressed(path):
        raise OSError(f"{name} is compressed and cannot be mapped; load it with mmap=None")
    with open_binary(path) as stream:
        header = _read_exactly(stream, _HEADER_SIZE, name).tobytes()
        version, checksum, length, size = _FIELDS.unpack_from(header, len(SIGNATURE))
        check_version(version)
        if length > size:
            raise ValueError(f"{name} is damaged: its header is not valid")
        if not is_compressed(path) and stream.seekable():
            if stream.seek(0, os.SEEK_END) < size:
                raise _truncated(name)
            stream.seek(_HEADER_SIZE)
        start = _aligned(_HEADER_SIZE + length)
        payload = _read_exactly(stream, start - _HEADER_SIZE, name)[:length].tobytes()
        if zlib.crc32(payload) != checksum:
            raise ValueError(f"{name} is damaged: its checksum does not match")
        mapped = np.memmap(stream, mode=mmap) if mmap else None  # type: ignore[call-overload]

        def read_array(placement: Placement) -> np.ndarray:
            offset, dtype, shape = placement
            count = math.prod(shape) * np.dtype(dtype).itemsize
            if mapped is None:  # Arrays lie in the order in which the pickle names them.
                data = _read_exactly(stream, _aligned(count), name)[:count]
            else:
                data = mapped[start + offset : start + offset + count]
                if len(shape) < 2 and count < _SMALLEST_MAPPED:
                    data = np.array(data)
            return data.view(dtype).reshape(shape)

        return _Unpickler(payload, read_array).load()


class _Pickler(pickle.Pickler):
    def __init__(self) -> None:
        self.buffer = io.BytesIO()
        super().__init__(self.buffer, protocol=4)
        self.arrays: dict[Placement, np.ndarray] = {}
        self.size = 0
        self._placements: dict[int, Placement] = {}

    def persistent_id(self, value: object) -> Placement | None:
        if type(value) not in (np.ndarray, np.memmap):
            return None
        assert isinstance(value, np.ndarray)
        if value.dtype.kind not in "biufc" or not value.size:
            return None
        if id(value) not in self._placements:
            self._placements[id(value)] = placement = (self.size, value.dtype.str, value.shape)
            self.arrays[placement] = value
            self.size += _aligned(value.nbytes)
        return self._placements[id(value)]


class _Unpickler(ModelUnpickler):
    def __init__(self, payload: bytes, read_array: Callable[[Placement], np.ndarray]) -> None:
        super().__init__(io.BytesIO(payload))
        self._read_array = read_array
        self._arrays: dict[Placement, np.ndarray] = {}

    def persistent_load(self, placement: Placement) -> np.ndarray:
        if placement not in self._arrays:
            self._arrays[placement] = self._read_array(placement)
        return self._arrays[placement]


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT


def _read_exactly(stream: BinaryIO, count: int, name: str) -> np.ndarray:
    data = np.empty(count, np.uint8)
    for start in range(0, count, 1 << 24):  # In parts, as a decompressor makes a copy.
        part = data[start : start + (1 << 24)]
        if stream.readinto(part.data) != len(part):  # type: ignore[attr-defined]
            raise _truncated(name)
    return data


def _truncated(name: str) -> ValueError:
    return ValueError(f"{name} is truncated: it ends before the model does")
