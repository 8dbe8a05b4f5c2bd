"""Morphemes from Kiwi."""

import unicodedata
from functools import cache
from typing import Any

from gensim_hanja._core.extras import require
from gensim_hanja.tokenizers.base import Adapter


class KiwiTokenizer(Adapter):
    """Kiwi's morphemes. Pass your own `kiwipiepy.Kiwi` for user words or other options."""

    def __init__(self, kiwi: Any = None, *, keep_punctuation: bool = False):
        super().__init__(keep_punctuation=keep_punctuation)
        require("kiwipiepy", "kiwi")
        self.kiwi = kiwi

    def _split(self, lines: list[str]) -> list[list[str]]:
        kiwi = _default_kiwi() if self.kiwi is None else self.kiwi
        composed = [unicodedata.normalize("NFC", line) for line in lines]
        # An ending such as ㄴ다 is then spelt with the jamo that a keyboard types.
        analyses = kiwi.tokenize(composed, compatible_jamo=True)
        # Kiwi's dictionary has names of several words.
        return [" ".join(token.form for token in tokens).split() for tokens in analyses]


@cache
def _default_kiwi() -> Any:
    return require("kiwipiepy", "kiwi").Kiwi()
