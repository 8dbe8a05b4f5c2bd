"""Facebook fastText's `.bin` files, by way of gensim's stock classes."""

import os
import struct

from gensim.models import FastText
from gensim.models.fasttext import (
    FastTextKeyedVectors,
    load_facebook_model,
    load_facebook_vectors,
    save_facebook_model,
)

from gensim_hanja._core.files import FilePath, open_binary, replacing

FACEBOOK_MAGIC = struct.pack("<i", 793712314)


def read_facebook(
    path: FilePath, encoding: str, *, trainable: bool
) -> FastText | FastTextKeyedVectors:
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
        return (load_facebook_model if trainable else load_facebook_vectors)(name, encoding)
    except (AssertionError, EOFError, struct.error) as error:
        raise ValueError(f"{name} is truncated, damaged or quantised: {error}") from error


def write_facebook(stock: FastText, path: FilePath) -> None:
    with replacing(path) as stream:
        save_facebook_model(stock, stream)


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
