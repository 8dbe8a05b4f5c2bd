"""The tokenizers that need nothing installed: lemmas, words of prose, and whitespace."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from gensim_hanja.hanja.lemmas import (
    Parts,
    UserWords,
    checked_words,
    part_bits,
    part_names,
    text_reader,
)
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.tokenizers.base import LineTokenizer


class LemmaTokenizer(LineTokenizer):
    """The lemmas of `lemmatize`. A Hanja gloss stays on its word, so that senses stay apart.

    Parameters
    ----------
    pos, user_words, unspaced
        As in `lemmatize`, but words that are run together are divided by default.
    stopwords : iterable of str
        Lemmas to leave out.

    Examples
    --------
    >>> LemmaTokenizer(stopwords=["너무"])("배송이너무 늦어요ㅠㅠ")
    ['배송', '늦다']
    """

    def __init__(
        self,
        pos: Parts = None,
        *,
        user_words: UserWords = None,
        unspaced: bool = True,
        stopwords: Iterable[str] = (),
    ) -> None:
        super().__init__(stopwords=stopwords)
        self.pos = None if pos is None else part_names(pos)
        self.user_words, self.unspaced = checked_words(user_words), bool(unspaced)

    def settings(self) -> dict[str, Any]:
        return {
            "pos": self.pos and list(self.pos),
            "user_words": dict(self.user_words),
            "unspaced": self.unspaced,
            "stopwords": sorted(self.stopwords),
        }

    def _tokens(self, lines: list[str]) -> list[list[str]]:
        read = text_reader(self.user_words, self.unspaced, glosses=True).lemmas
        parts = part_bits(self.pos)
        return [read(str.__str__(line), parts) for line in lines]


class PlainTokenizer(LineTokenizer):
    """The words that `KoreanCorpus` finds by default, less any `stopwords`."""

    def _tokens(self, lines: list[str]) -> list[list[str]]:
        return list(map(split_prose, lines))


class WhitespaceTokenizer(LineTokenizer):
    """Whatever stands between spaces, less any `stopwords`: for text that is already tokenized."""

    def _tokens(self, lines: list[str]) -> list[list[str]]:
        return [unicodedata.normalize("NFC", s).replace("\ufeff", " ").split() for s in lines]
