"""Open whatever kind of model a file holds, and write it as another kind."""

import pickle

from gensim.models import FastText, KeyedVectors

from gensim_hanja._core.files import FilePath, check_writable, is_compressed, open_binary, replacing
from gensim_hanja.formats import persistence
from gensim_hanja.formats.facebook import FACEBOOK_MAGIC
from gensim_hanja.formats.projector import write_projector
from gensim_hanja.formats.word2vec import load_word2vec
from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.model import HanjaFastText


def open_model(path: FilePath) -> HanjaFastText | HanjaKeyedVectors:
    """A model or vectors with n-grams (ours, gensim's or Facebook's), mapped if possible."""
    if _head(path).startswith(FACEBOOK_MAGIC):
        return HanjaFastText.from_facebook(path)
    return _as_ours(persistence.load(path, None if is_compressed(path) else "r"))


def open_vectors(path: FilePath) -> HanjaKeyedVectors:
    opened = open_model(path)
    return opened.wv if isinstance(opened, HanjaFastText) else opened


def open_any_vectors(path: FilePath) -> KeyedVectors:
    """As `open_vectors`, and also plain `KeyedVectors` and word2vec files."""
    head = _head(path)
    if persistence.WORD2VEC_HEADER.match(head):
        return load_word2vec(path)
    if head.startswith(FACEBOOK_MAGIC):
        return HanjaKeyedVectors.from_facebook(path)
    loaded = persistence.load(path, None if is_compressed(path) else "r", (FastText, KeyedVectors))
    return getattr(loaded, "wv", loaded)


def export(
    source: FilePath, target: FilePath, kind: str, replace_spaces: str | None = None
) -> None:
    """`kind` is one of the formats of `gensim-hanja export`."""
    if kind == "projector":  # A folder.
        write_projector(open_vectors(source), target)
        return
    check_writable(target, [source])
    opened = open_model(source)
    wv = opened.wv if isinstance(opened, HanjaFastText) else opened
    if kind == "facebook":
        opened.save_facebook_format(target)
    elif kind == "keyedvectors":
        with replacing(target) as stream:  # One file, where gensim's save would add side files.
            pickle.dump(wv.to_keyedvectors(), stream, protocol=4)
    elif kind in ("vectors", "compressed"):
        (wv.compress() if kind == "compressed" else wv).save(target)
    else:
        wv.save_word2vec_format(
            target, binary=kind == "word2vec-binary", replace_spaces=replace_spaces
        )


def _as_ours(loaded: FastText | KeyedVectors) -> HanjaFastText | HanjaKeyedVectors:
    if isinstance(loaded, HanjaFastText | HanjaKeyedVectors):
        return loaded
    ours = HanjaFastText if isinstance(loaded, FastText) else HanjaKeyedVectors
    return ours._convert(loaded, share=True)


def _head(path: FilePath) -> bytes:
    with open_binary(path) as stream:
        return stream.read(32)
