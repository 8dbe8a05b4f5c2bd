"""Morphemes or lemmas from Kiwi."""

import ctypes
import multiprocessing
import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any

from gensim_hanja._core.extras import require
from gensim_hanja.hanja.lemmas import Parts
from gensim_hanja.tokenizers.morphemes import Morpheme, MorphemeAdapter

_IMPORTED_IN = os.getpid()


class KiwiTokenizer(MorphemeAdapter):
    """Kiwi's morphemes.

    Parameters
    ----------
    kiwi : kiwipiepy.Kiwi, optional
        Your own, for user words or other options.
    lemmas : bool
        Join the morphemes into lemmas, by the rule of `lemmatize`.
    pos : str or iterable of str, optional
        Keep only these parts of speech, named as in `lemmatize`.
    stopwords : iterable of str
        Tokens to leave out.
    keep_punctuation : bool
    """

    def __init__(
        self,
        kiwi: Any = None,
        *,
        lemmas: bool = False,
        pos: Parts = None,
        stopwords: Iterable[str] = (),
        keep_punctuation: bool = False,
    ):
        super().__init__(
            lemmas=lemmas, pos=pos, stopwords=stopwords, keep_punctuation=keep_punctuation
        )
        require("kiwipiepy", "kiwi")
        self.kiwi = kiwi

    def settings(self) -> dict[str, Any] | None:
        return super().settings() if self.kiwi is None else None

    def _split(self, lines: list[str]) -> list[list[str]]:
        kiwi = _default_kiwi() if self.kiwi is None else self.kiwi
        composed = [unicodedata.normalize("NFC", line) for line in lines]
        # An ending such as ㄴ다 is then spelt with the jamo that a keyboard types.
        analyse = partial(kiwi.tokenize, compatible_jamo=True)
        # Kiwi hands a list to its threads, which a forked child does not inherit.
        is_child = os.getpid() != _IMPORTED_IN or multiprocessing.parent_process()
        if is_child:
            _kept(kiwi)
        analyses = map(analyse, composed) if is_child else analyse(composed)
        return [
            self._selected(kiwi_morphemes((t.form, t.tag, t.start, t.len) for t in tokens))
            for tokens in analyses
        ]


def kiwi_morphemes(tokens: Iterable[tuple[str, str, int, int]]) -> Iterator[Morpheme]:
    """From each token's form, tag, start and length."""
    listed = list(tokens)
    for at, (form, tag, start, length) in enumerate(listed, 1):
        ends_word = at == len(listed) or listed[at][2] > start + length
        yield Morpheme(form, tag.partition("-")[0], ends_word)


@cache
def _default_kiwi() -> Any:
    return _kept(require("kiwipiepy", "kiwi").Kiwi())


def _kept(kiwi: Any) -> Any:
    """Never free it: that waits for its threads, for ever in a forked child."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(kiwi))
    return kiwi
