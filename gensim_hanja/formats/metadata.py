"""Turn a tree of values into JSON and named arrays, and back."""

import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from gensim_hanja.formats import unpickling

_SCALARS = {str, int, float, bool, type(None)}
_FRONTS = ("HanjaFastText", "HanjaKeyedVectors")
_TAG = "$"


def split(state: Any) -> tuple[Any, dict[str, np.ndarray]]:
    """`state` in JSON's types, and its arrays, each named after its place in the tree."""
    arrays: dict[str, np.ndarray] = {}
    names: dict[int, str] = {}

    def named(array: np.ndarray, name: str) -> str:
        if id(array) not in names:
            names[id(array)] = name if name not in arrays else f"{name}#{len(arrays)}"
            arrays[names[id(array)]] = array
        return names[id(array)]

    def pickled(value: Any, name: str) -> dict[str, str]:
        return {_TAG: "pickle", "name": named(np.frombuffer(unpickling.dumps(value), "u1"), name)}

    def plain(value: Any, name: str, parents: tuple[int, ...]) -> Any:
        kind, inner = type(value), (*parents, id(value))
        if kind in _SCALARS or kind is np.str_:
            return value
        if id(value) in parents:  # Only a pickle can hold what contains itself.
            return pickled(value, name)
        if kind in (np.ndarray, np.memmap) and value.dtype.kind in "biufcSU":
            return {_TAG: "array", "name": named(value, name)}
        if kind is list:
            if set(map(type, value)) <= _SCALARS:
                return value
            return [plain(item, f"{name}/{at}", inner) for at, item in enumerate(value)]
        if kind is tuple:
            return {_TAG: "tuple", "items": plain(list(value), name, inner)}
        if kind is dict and set(map(type, value)) <= {str} and _TAG not in value:
            return {key: plain(item, f"{name}/{key}", inner) for key, item in value.items()}
        if kind is dict:
            keys, values = plain(list(value), name, inner), plain(list(value.values()), name, inner)
            return {_TAG: "dict", "keys": keys, "values": values}
        if front := front_of(value):
            subclass = None if front == kind.__qualname__ else [kind.__module__, kind.__qualname__]
            state = plain(value.to_state(), name, inner)
            return {_TAG: "object", "kind": front, "subclass": subclass, "state": state}
        return pickled(value, name)

    return plain(state, "", ()), arrays


def join(text: bytes, arrays: Mapping[str, np.ndarray]) -> Any:
    """The tree that `split` took apart, from its JSON."""

    def restore(node: dict[str, Any]) -> Any:
        match node.get(_TAG):
            case "array":
                return arrays[node["name"]]
            case "tuple":
                return tuple(node["items"])
            case "dict":
                return dict(zip(node["keys"], node["values"], strict=True))
            case "object":
                cls = getattr(import_module("gensim_hanja"), _FRONTS[_FRONTS.index(node["kind"])])
                if node["subclass"]:
                    cls = unpickling.imported_subclass(*node["subclass"])
                return cls.from_state(node["state"])
            case "pickle":
                return unpickling.loads(arrays[node["name"]].tobytes())
        return node

    return json.loads(text.decode("utf-8", "surrogatepass"), object_hook=restore)


def front_of(value: object) -> str | None:
    """The name of our model or vectors class, if `value` is an instance of one."""
    ours = (cls for cls in type(value).__mro__ if cls.__module__.startswith("gensim_hanja."))
    return next((cls.__name__ for cls in ours if cls.__name__ in _FRONTS), None)
