"""The keys of a model, and which key each spelling of a word stands for."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gensim_hanja.subwords.features import Extractor, nfc, plain_form
from gensim_hanja.vectors._keys import UNSETTLED, find_as_spelt

ALWAYS_KEPT = 2**32 - 1  # As a `sample_int`.


class Vocabulary:
    """gensim's `index_to_key`, `key_to_index` and `expandos`, and the homographs among them."""

    def __init__(
        self,
        extractor: Extractor,
        keys: Iterable[Any] = (),
        attributes: dict[str, NDArray] | None = None,
    ) -> None:
        self.extractor, self.keys, self.attributes = extractor, list(keys), attributes or {}
        self.index: dict[Any, int] = dict(zip(self.keys, range(len(self.keys)), strict=True))
        self.index.pop(None, None)  # A place that waits for `add_vector`.

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def senses(self) -> dict[str, list[str]]:
        """For each homograph's plain spelling, its sense keys, most frequent first."""
        glossed = [key for key in self.index if isinstance(key, str) and "(" in key]
        counts = self.column("count", 0) if glossed else ()
        senses: dict[str, list[str]] = {}
        for key in sorted(glossed, key=lambda key: -counts[self.index[key]]):
            if plain_form(key) != key:
                senses.setdefault(plain_form(key), []).append(key)
        return senses

    def changed(self) -> None:
        vars(self).pop("senses", None)

    def column(self, name: str, default: int) -> NDArray:
        """An attribute of every key, also of those that were added without one."""
        values = self.attributes.get(name, np.empty(0, np.int64))[: len(self)]
        return np.pad(values, (0, len(self) - len(values)), constant_values=default)

    def append(self, keys: list[Any]) -> None:
        self.index.update(zip(keys, range(len(self), len(self) + len(keys)), strict=True))
        self.keys.extend(keys)
        for name, values in self.attributes.items():
            filler = np.zeros((len(self) - len(values), *values.shape[1:]), values.dtype)
            if name == "sample_int":
                filler[:] = ALWAYS_KEPT
            self.attributes[name] = np.concatenate([values, filler])
        self.changed()

    def reordered(self, order: NDArray[np.intp]) -> "Vocabulary":
        self.append([])
        attributes = {name: values[order] for name, values in self.attributes.items()}
        return Vocabulary(self.extractor, map(self.keys.__getitem__, order.tolist()), attributes)

    def find(self, key: Any) -> int:
        """The index of a key, of the key that another spelling stands for, or -1."""
        index = find_as_spelt(self, key)
        if index != UNSETTLED:
            return index
        if isinstance(key, str):
            return self._resolve(nfc(key))
        return int(key) if isinstance(key, int | np.integer) and 0 <= key < len(self) else -1

    def training_index(self, token: str) -> int:
        """As `find`, but a reading too rare for a key folds into the plain one."""
        index = self.find(token)
        return index if index >= 0 else self.index.get(plain_form(nfc(token)), -1)

    def plain_spellings(self) -> dict[str, int]:
        """The homographs that are kept only as sense keys, each with its usual sense's index."""
        return {word: self.find(word) for word in self.senses if word not in self.index}

    def _resolve(self, word: str) -> int:
        if word in self.index:
            return self.index[word]
        plain = plain_form(word)
        senses = self.senses.get(plain, ())
        if plain == word:
            return self.index[senses[0]] if senses else -1
        reading = self.extractor.reading(word)
        for key in senses:
            if self.extractor.reading(key) == reading:
                return self.index[key]
        if plain not in self.index:
            return -1
        usual = self.extractor.reading(plain)
        return self.index[plain] if reading in usual or usual in reading else -1
