"""Unpickle the parts of a model, and refuse everything else by name."""

import io
import pickle
import sys
from functools import reduce
from typing import Any

import numpy as np

_ADMITTED = {
    "_codecs": {"encode"},
    "builtins": {"bytearray", "complex", "frozenset", "hash", "int", "range", "set"},
    "collections": {"Counter", "OrderedDict", "defaultdict"},
    "datetime": {"date", "datetime", "timedelta", "timezone"},
    "gensim.models.fasttext": {"FastTextTrainables", "FastTextVocab"},
    "gensim.models.keyedvectors": {"CompatVocab", "Vocab"},
    "gensim.utils": {"call_on_class_only"},
    "gensim_hanja.keyedvectors": {"HanjaKeyedVectors"},
    "gensim_hanja.model": {"HanjaFastText"},
    "numpy": {"dtype"},
    "numpy.random": {"__RandomState_ctor"},
    "numpy.random._mt19937": {"MT19937"},
    "numpy.random._pickle": {"__bit_generator_ctor", "__randomstate_ctor"},
    "numpy.random.bit_generator": {"SeedSequence", "__pyx_unpickle_SeedSequence"},
}
_OLD_NAMES = {"__builtin__": "builtins", "long": "int"}  # Python 2's, in old stock files.


class RefusedError(ValueError):
    """A pickle names something that is no part of a model."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


def _empty_array(*_: object) -> np.ndarray:
    return np.empty(0, np.int8)


def _array_from_buffer(buffer: bytes, dtype: np.dtype, shape: tuple, order: Any) -> np.ndarray:
    return np.frombuffer(buffer, dtype).reshape(shape, order=order)


def _scalar(dtype: np.dtype, data: bytes) -> Any:
    return np.frombuffer(data, dtype)[0]


# NumPy's own constructors could make object arrays, and so pointers, out of raw bytes.
_NUMPY_STAND_INS = {
    "ndarray": None,
    "memmap": None,
    "_reconstruct": _empty_array,
    "_frombuffer": _array_from_buffer,
    "scalar": _scalar,
}


class ModelUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        module, name = _OLD_NAMES.get(module, module), _OLD_NAMES.get(name, name)
        if module.partition(".")[0] == "numpy" and name in _NUMPY_STAND_INS:
            return _NUMPY_STAND_INS[name]
        if name in _ADMITTED.get(module, ()):
            return super().find_class(module, name)
        return imported_subclass(module, name)


def imported_subclass(module: str, name: str) -> Any:
    """gensim's class or a user's subclass, found without importing or running the user's code."""
    from gensim.models import FastText, KeyedVectors  # Files without vectors never need gensim.

    found = reduce(_member, name.split("."), sys.modules.get(module))
    if isinstance(found, type) and issubclass(found, FastText | KeyedVectors):
        return found
    raise RefusedError(f"{module}.{name}")


def loads(data: bytes) -> Any:
    return ModelUnpickler(io.BytesIO(data)).load()


def dumps(value: object) -> bytes:
    """Pickle a value, and prove that `loads` will accept it."""
    advice = "Delete that attribute, or name it in ignore=."
    try:
        loads(data := pickle.dumps(value, protocol=4))
    except RefusedError as error:
        raise TypeError(
            f"the model holds a {error.name}, which load would refuse to open. {advice}"
        ) from None
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise TypeError(f"the model holds what cannot be saved: {error}. {advice}") from error
    return data


def _member(namespace: object, name: str) -> Any:
    return getattr(namespace, "__dict__", {}).get(name)
