"""Facebook fastText's `.bin` files, by way of gensim's stock classes."""

import os
import shutil
import struct
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import singledispatch
from pathlib import Path
from typing import Any

from gensim.models import FastText, _fasttext_bin
from gensim.models.fasttext import (
    FastTextKeyedVectors,
    load_facebook_model,
    load_facebook_vectors,
    save_facebook_model,
)

from gensim_hanja._core.files import FilePath, is_compressed, is_url, open_binary, replacing

FACEBOOK_MAGIC = struct.pack("<i", 793712314)


def read(path: FilePath, encoding: str, *, trainable: bool) -> FastText | FastTextKeyedVectors:
    name = os.fspath(path)
    with open_binary(name) as stream:
        head = stream.read(8)
    # Files from before 2017 have no signature, and start with the vector size and the window.
    is_old = len(head) == 8 and all(0 < number < 10_000 for number in struct.unpack("<2i", head))
    if not head.startswith(FACEBOOK_MAGIC) and not is_old:
        raise ValueError(
            f"{name} is not a Facebook fastText .bin file. Open a saved model with load, "
            "and a word2vec or .vec file with KeyedVectors.load_word2vec_format."
        )
    try:
        _check_dictionary(name, is_old)
        with _as_plain_file(name) as plain:
            return (load_facebook_model if trainable else load_facebook_vectors)(plain, encoding)
    except (AssertionError, EOFError, struct.error) as error:
        raise ValueError(f"{name} is truncated, damaged or quantised: {error}") from error


def write(stock: FastText, path: FilePath) -> None:
    with replacing(path) as stream:
        save_facebook_model(stock, stream)


def export_through(kind: type, as_stock: Callable[[Any], FastText]) -> None:
    """Make gensim's own `save_facebook_model` convert a `kind` of model, or refuse it.

    That function has no hook for subclasses, and would write our rows as if they were its own.
    """
    stock_save = _fasttext_bin.save
    _fasttext_bin.save = save = singledispatch(stock_save)
    save.register(kind, lambda model, *rest: stock_save(as_stock(model), *rest))


@contextmanager
def _as_plain_file(name: str) -> Iterator[str]:
    """gensim reads the matrices from the file's descriptor, past any decompressor."""
    if not is_compressed(name) and not is_url(name):
        yield name
        return
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "model.bin"
        with open_binary(name) as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target)
        yield str(plain)


def _check_dictionary(name: str, is_old: bool) -> None:
    """gensim reads for ever if the file ends inside a word."""
    with open_binary(name) as stream:
        stream.read(56 if is_old else 64)
        (words,) = struct.unpack("<i", stream.read(4))
        stream.read(16 if is_old else 24)
        data, at = b"", 0
        for _ in range(words):
            while (end := data.find(b"\0", at)) < 0 or end + 10 > len(data):
                if not (more := stream.read(1 << 16)):
                    raise EOFError("it ends inside its word list")
                data, at = data[at:] + more, 0
            at = end + 10  # The terminator, a count and a type.
