"""`save` and `load` for the model and its vectors."""

import os
import pickle
import re
from collections.abc import Iterable
from typing import Any, BinaryIO, Self

from gensim.models import FastText
from gensim.models.fasttext import FastTextKeyedVectors
from gensim.utils import SaveLoad

from gensim_hanja._core.files import FilePath, open_binary
from gensim_hanja.formats import container, header, metadata, migration
from gensim_hanja.formats.facebook import FACEBOOK_MAGIC
from gensim_hanja.formats.unpickling import RefusedError

PATH_TYPES = (str, os.PathLike)
WORD2VEC_HEADER = re.compile(rb"(\xef\xbb\xbf)?\d+ \d+ ?\r?\n")


class Persistent(SaveLoad):
    """Replaces gensim's pickle and side files with one versioned file, made from `to_state`."""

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
        no effect. The attributes and output matrices named in `ignore` are saved as None.
        """
        self.add_lifecycle_event("saving")
        saved = self._without(set(ignore)) if ignore else self
        if isinstance(fname_or_handle, PATH_TYPES):
            container.write(fname_or_handle, metadata.front_of(self) or "", {"object": saved})
        else:
            metadata.split(saved)  # Refuses what `load` would.
            pickle.dump(saved, fname_or_handle, protocol=max(pickle_protocol, 4))

    def to_state(self) -> dict[str, Any]:
        """Everything that is saved, as plain values and arrays."""
        raise NotImplementedError

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        restored = cls.__new__(cls)
        restored._restore(state)
        return restored

    def _restore(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def _without(self, names: set[str]) -> Self:
        state = self.to_state()
        for part in (state["attributes"], state.get("outputs", {})):
            part.update(dict.fromkeys(part.keys() & names))
        if "wv" in state:  # A twin, since the outputs are restored into its store.
            state["wv"] = state["wv"].from_state(state["wv"].to_state())
        return self.from_state(state)

    def __getstate__(self) -> dict[str, Any]:
        return self.to_state() | {"format_version": header.FORMAT_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        header.check_version(state["format_version"], "the pickled model")
        is_current = state["format_version"] == header.FORMAT_VERSION
        self._restore(state if is_current else migration.current_state(state))

    def __copy__(self) -> Self:
        """Shares the row store itself, so that neither copy can change it unseen by the other."""
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    # Inside another gensim object, skip the steps that assume a full n-gram table.
    def _save_specials(self, *_: object) -> list[object]:
        return []

    def _load_specials(self, *_: object) -> None:
        pass


def load(
    path: FilePath, mmap: str | None, kinds: tuple[type, ...] = (FastText, FastTextKeyedVectors)
) -> Any:
    """Open one of our files or a stock gensim one, running no code from it."""
    name = os.fspath(path)
    try:
        if saved := container.read_any(name, mmap):
            if "object" not in saved.state:
                raise container.wrong_kind(name, saved, "FastText model")
            loaded = saved.state["object"]
        else:
            with container.reporting_damage(name):
                loaded = _load_pickle(name, mmap)
    except RefusedError as error:
        raise ValueError(_describe_refusal(name, error.name)) from None
    if not isinstance(loaded, kinds):
        kind = type(loaded).__name__
        loader = f"; open it with {kind}.load" if isinstance(loaded, SaveLoad) else ""
        raise ValueError(f"{name} holds a {kind}, not a FastText model{loader}")
    return loaded


def _load_pickle(name: str, mmap: str | None) -> Any:
    with open_binary(name) as stream:
        head = stream.read(32)
    # One of our files with a damaged signature must not be read as a pickle.
    if not head.startswith(b"\x80") or header.resembles(head):
        raise ValueError(_describe_foreign(name, head))
    with open_binary(name) as stream:
        loaded = migration.Unpickler(stream, encoding="latin1").load()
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
    return f"{name} is not a gensim-hanja or gensim model" + (
        ", or it is damaged" if head else ": it is empty"
    )


def _describe_refusal(name: str, refused: str) -> str:
    if refused.endswith((".Word2Vec", ".Doc2Vec")):
        return f"{name} holds a {refused}; open it with {refused.rpartition('.')[2]}.load"
    return (
        f"{name} names {refused}, which is no part of a model, so it was not opened. If that is "
        "your subclass, import it first. A stock gensim file that you trust opens with "
        "HanjaFastText.from_gensim(FastText.load(path))."
    )
