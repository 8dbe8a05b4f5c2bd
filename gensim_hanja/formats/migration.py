"""Format 1, which was the pickled objects themselves. Only this module knows their old names."""

import io
import json
import pickle
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, BinaryIO

import numpy as np

from gensim_hanja._core.extras import require
from gensim_hanja._core.packed import PackedRows
from gensim_hanja.formats.header import Body, truncated
from gensim_hanja.formats.metadata import front_of
from gensim_hanja.formats.unpickling import ModelUnpickler


class _Attributes:
    """Stands in for a class that is gone."""


# Classes of modules that are gone, each with the module and name of its heir, or None.
_GONE: dict[str, dict[str, tuple[str, str] | None]] = {
    "gensim_hanja.compression": {
        "CompressedVectors": ("gensim_hanja.keyedvectors", "HanjaKeyedVectors"),
        "QuantisedRows": None,
    },
    "gensim_hanja.keyindex": {"KeyIndex": ("gensim_hanja._core.keyindex", "KeyIndex")},
    "gensim_hanja.training.families": {"Families": None},
}
_KEPT = {
    "gensim_hanja.subwords.features": {"Extractor"},
    "gensim_hanja.subwords.table": {"NgramTable"},
    "gensim_hanja.subwords.transform": {"Transform"},
}


class _Loader:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        def find(name: str) -> type:
            if name not in _GONE[module.__name__]:
                raise AttributeError(name)
            heir = _GONE[module.__name__][name]
            return getattr(import_module(heir[0]), heir[1]) if heir else _Attributes

        vars(module)["__getattr__"] = find


def find_spec(name: str) -> ModuleSpec | None:
    """A module that is gone, for `pickle.load` of what format 1 pickled."""
    return ModuleSpec(name, _Loader()) if name in _GONE else None  # type: ignore[arg-type]


class Unpickler(ModelUnpickler):
    """Also admits the parts of format 1."""

    def find_class(self, module: str, name: str) -> Any:
        if name in _GONE.get(module, ()) or name in _KEPT.get(module, ()):
            return getattr(import_module(module), name)
        return super().find_class(module, name)


class _PayloadUnpickler(Unpickler):
    def __init__(self, payload: bytes, body: Body) -> None:
        super().__init__(io.BytesIO(payload))
        self._body = body
        self._arrays: dict[int, np.ndarray] = {}

    def persistent_load(self, placement: tuple[int, str, tuple[int, ...]]) -> np.ndarray:
        offset, dtype, shape = placement
        if offset not in self._arrays:  # They lie in the order in which the pickle names them.
            self._arrays[offset] = self._body.take_array(dtype, shape)
            self._body.align()
        return self._arrays[offset]


def read_payload(payload: bytes, body: Body) -> tuple[str, dict[str, Any]]:
    """The kind and state of a model, vectors, a vectors' checkpoint or a task."""
    saved = _PayloadUnpickler(payload, body).load()
    if isinstance(saved, dict):
        return saved.pop("kind"), saved
    state = {"object": saved}
    if point := vars(saved).pop("resume_point", None):
        state |= {"run": point.pop("run") | {"from_scratch": True}, "progress": point}
    return front_of(saved) or "", state


def read_headless(head: bytes, stream: BinaryIO, name: str) -> tuple[str, dict[str, Any]] | None:
    """Segmenters and their stages were safetensors files, and networks' checkpoints torch's."""
    if head[8:10] == b'{"':
        safetensors = require("safetensors", "torch")
        try:
            weights = require("safetensors.numpy", "torch").load(head + stream.read())
        except safetensors.SafetensorError as error:
            raise truncated(name) from error
        if "description.json" in weights:
            state = json.loads(weights.pop("description.json").tobytes())
            return state.pop("kind"), state | {"weights": weights}
    elif head.startswith(b"PK") and b"/data.pkl" in head:
        torch = require("torch", "torch")
        try:
            state = torch.load(io.BytesIO(head + stream.read()), "cpu", weights_only=True)
        except (RuntimeError, LookupError, OSError, pickle.UnpicklingError) as error:
            raise truncated(name) from error
        if isinstance(state, dict) and "fingerprint" in state:
            run = {"data or settings": state["fingerprint"]}
            return "training checkpoint", state | {"run": run}
    return None


def current_state(old: dict[str, Any]) -> dict[str, Any]:
    """What `to_state` gives today, from the attributes that a model or vectors were pickled as."""
    return _model_state(dict(old)) if "wv" in old else _vectors_state(dict(old))


def _vectors_state(old: dict[str, Any]) -> dict[str, Any]:
    rule, table, transform = old.pop("extractor"), old.pop("table"), old.pop("transform")
    is_compressed, size, keys = "word_codes" in old, old.pop("vector_size"), old.pop("index_to_key")
    if is_compressed:
        old["vectors"], old["vectors_ngrams"] = _repacked(old, "word"), _repacked(old, "ngram")
    attributes = {
        name: np.concatenate([values, np.zeros(len(keys) - len(values), values.dtype)])
        for name, values in old.pop("expandos").items()
    }
    store = {
        "size": size,
        "keys": keys,
        "key_attributes": attributes,
        "tokenizer": None,
        "extractor": {
            "lengths": rule.lengths,
            "bucket": rule.bucket,
            "glosses": rule.glosses,
            "lexicon": rule.reader,
        },
        "table": table.to_state(),
        "own_rows": old.pop("vectors_vocab"),
        "ngram_rows": old.pop("vectors_ngrams"),
        "own_locks": old.pop("vectors_vocab_lockf"),
        "ngram_locks": old.pop("vectors_ngrams_lockf"),
        "transform": transform and vars(transform),
        "vectors": old.pop("vectors", None),
        "follows_rows": True,
        "supplied": np.array(sorted(old.pop("supplied")), np.int64),
        "is_warm": False,
    }
    for name in ("key_to_index", "norms", "_senses", "format_version"):
        old.pop(name, None)
    return {"store": store, "encoder": None, "attributes": old}


def _repacked(old: dict[str, Any], name: str) -> dict[str, Any]:
    """Each bit of a row's levels lay in a plane of its own."""
    rows = old.pop(f"{name}_codes")
    planes = np.unpackbits(rows.planes, axis=1, count=rows.size * rows.bits)
    levels = sum(plane << bit for bit, plane in enumerate(np.hsplit(planes, rows.bits)))
    return PackedRows.of_levels(np.asarray(levels), rows.steps, rows.bits).to_state()


def _model_state(old: dict[str, Any]) -> dict[str, Any]:
    wv, blend, families = old.pop("wv"), old.pop("blend"), old.pop("families")
    outputs = {name: old.pop(name, None) for name in ("syn1", "syn1neg", "position_weights")}
    counts = wv.expandos.get("count")
    outputs["tree"] = {"counts": counts.copy()} if old["hs"] and counts is not None else None
    if blend or families:
        _restore_trained_rows(wv.store, blend, families, outputs["syn1neg"])
    if old.pop("adapts_sample") and old["sample"] == 1e-4:
        old["sample"] = "auto"
    random = old.pop("random")
    for name in ("callbacks", "hashfxn", "load", "load_fasttext_format", "format_version"):
        old.pop(name, None)
    return {"wv": wv, "outputs": outputs, "random": random, "attributes": old}


def _restore_trained_rows(store: Any, blend: Any, families: Any, outputs: Any) -> None:
    """Post-processing was added to the words' own rows."""
    shown, vectors = store.vectors, store.composed()
    change = np.zeros_like(vectors)
    if families and len(families.words):
        lengths, offsets = families.lengths[:, None], families.offsets[families.inflections]
        directions = (vectors[families.words] - families.mean) / lengths
        centres = np.zeros((families.families.max() + 1, store.size), np.float32)
        np.add.at(centres, families.families, directions - offsets)
        centres /= np.bincount(families.families)[:, None]
        undoing = families.strength / (families.strength - 1)
        change[families.words] = (centres[families.families] + offsets - directions) * lengths
        change *= undoing
    if blend and outputs is not None:
        change[: blend["words"]] -= (outputs[: blend["words"]] - blend["mean"]) * blend["scale"]
    store.own = store.own + change / store.terms.own_weights[:, None]
    store.show(shown)
