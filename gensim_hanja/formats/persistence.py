"""`save` and `load` for the model and its vectors."""

import copy
import lzma
import os
import pickle
import re
import zlib
from collections.abc import Iterable
from typing import Any, BinaryIO

from gensim.models import FastText
from gensim.models.fasttext import FastTextKeyedVectors
from gensim.utils import SaveLoad

from gensim_hanja._core.files import FilePath, open_binary
from gensim_hanja.formats import container
from gensim_hanja.formats.facebook import FACEBOOK_MAGIC
from gensim_hanja.formats.unpickling import ModelUnpickler, RefusedError

PATH_TYPES = (str, os.PathLike)
WORD2VEC_HEADER = re.compile(rb"(\xef\xbb\xbf)?\d+ \d+ ?\r?\n")


class Persistent(SaveLoad):
    """Replaces gensim's pickle and side files with one versioned file."""

    def save(
        self,
        fname_or_handle: FilePath | BinaryIO,
        separately: object = None,
        sep_limit: object = None,
        ignore: Iterable[str] = frozenset(),
        pickle_protocol: int = 4,
    ) -> None:
        """Save to one file, which replaces an earlier one only once it is whole.

        An open file receives a plain pickle, as in gensim. `separately` and `sep_limit` have
        no effect. The attributes named in `ignore` are saved as None.
        """
        self.add_lifecycle_event("saving")
        saved = self
        if ignored := set(ignore) & set(vars(self)):
            saved = copy.copy(self)
            saved.__dict__.update(dict.fromkeys(ignored))
        if isinstance(fname_or_handle, PATH_TYPES):
            container.write(saved, fname_or_handle)
        else:
            container.checked_pickler(saved)
            pickle.dump(saved, fname_or_handle, protocol=max(pickle_protocol, 4))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "format_version": container.FORMAT_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        container.check_version(state.pop("format_version"))
        self.__dict__.update(state)

    # Inside another gensim object, skip the steps that assume a full n-gram table.
    def _save_specials(self, *_: object) -> list[object]:
        return []

    def _load_specials(self, *_: object) -> None:
        pass


def load(
    path: FilePath, mmap: str | None, kinds: tuple[type, ...] = (FastText, FastTextKeyedVectors)
) -> Any:
    """Open one of our files or a stock gensim one, running no code from it."""
    if mmap not in (None, "r", "c", "r+"):
        raise ValueError(f"mmap must be None, 'r', 'c' or 'r+', not {mmap!r}")
    name = os.fspath(path)
    try:
        with open_binary(name) as stream:
            head = stream.read(32)
        if head and head[: len(container.SIGNATURE)] == container.SIGNATURE[: len(head)]:
            loaded = container.read(name, mmap)
        elif head.startswith(b"\x80"):
            loaded = _load_pickle(name, mmap)
        else:
            raise ValueError(_describe_foreign(name, head))
    except RefusedError as error:
        raise ValueError(_describe_refusal(name, error.name)) from None
    except (EOFError, pickle.UnpicklingError, zlib.error, lzma.LZMAError) as error:
        raise ValueError(f"{name} is truncated or damaged: {error}") from error
    if not isinstance(loaded, kinds):
        task = loaded.get("kind") if isinstance(loaded, dict) else None
        kind = task or type(loaded).__name__
        loader = f"; open it with {kind}.load" if task or isinstance(loaded, SaveLoad) else ""
        raise ValueError(f"{name} holds a {kind}, not a FastText model{loader}")
    return loaded


def _load_pickle(name: str, mmap: str | None) -> Any:
    with open_binary(name) as stream:
        loaded = ModelUnpickler(stream, encoding="latin1").load()
    if isinstance(loaded, SaveLoad):
        _refuse_side_pickles(loaded)
        try:
            loaded._load_specials(name, mmap, *SaveLoad._adapt_by_suffix(name))
        except FileNotFoundError as error:
            raise FileNotFoundError(
                f"gensim saved part of {name} as {error.filename}, which is missing"
            ) from error
    return loaded


def _refuse_side_pickles(loaded: object) -> None:
    """gensim would open a sparse matrix's side file with the unrestricted unpickler."""
    if getattr(loaded, "__scipys", None):
        raise RefusedError("scipy.sparse")
    for attribute in getattr(loaded, "__recursive_saveloads", []):
        _refuse_side_pickles(getattr(loaded, attribute))


def _describe_foreign(name: str, head: bytes) -> str:
    if head.startswith(FACEBOOK_MAGIC):
        return f"{name} is a Facebook fastText file; open it with HanjaFastText.from_facebook"
    if WORD2VEC_HEADER.match(head):
        return f"{name} is a word2vec file; open it with KeyedVectors.load_word2vec_format"
    return f"{name} is not a gensim-hanja or gensim model" + ("" if head else ": it is empty")


def _describe_refusal(name: str, refused: str) -> str:
    if refused.endswith((".Word2Vec", ".Doc2Vec")):
        return f"{name} holds a {refused}; open it with {refused.rpartition('.')[2]}.load"
    return (
        f"{name} names {refused}, which is no part of a model, so it was not opened. If that is "
        "your subclass, import it first. A stock gensim file that you trust opens with "
        "HanjaFastText.from_gensim(FastText.load(path))."
    )
