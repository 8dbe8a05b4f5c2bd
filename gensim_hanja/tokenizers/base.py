"""What the tokenizers share: one line or many, stop words, and the rule for punctuation."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from gensim_hanja.hanja.notation import close_up_glosses
from gensim_hanja.subwords.features import plain_form
from gensim_hanja.text.corpus import split_prose


class LineTokenizer(ABC):
    """Called with a line, it gives the tokens, less any `stopwords`."""

    stopwords: frozenset[str] = frozenset()

    def __init__(self, *, stopwords: Iterable[str] = ()) -> None:
        if isinstance(stopwords, str):
            raise TypeError(f"stopwords must be a list of words, such as [{stopwords!r}]")
        self.stopwords = frozenset(unicodedata.normalize("NFC", w).strip() for w in stopwords)

    def __call__(self, text: str) -> list[str]:
        return self.tokenize_many([text])[0]

    def tokenize_many(self, lines: list[str]) -> list[list[str]]:
        """The tokens of each line, in order."""
        if isinstance(lines, str):
            raise TypeError("tokenize_many takes a list of lines; call the tokenizer for one")
        sentences = self._tokens(list(lines))
        if stopwords := self.stopwords:
            return [
                [t for t in tokens if t not in stopwords and plain_form(t) not in stopwords]
                for tokens in sentences
            ]
        return sentences

    def settings(self) -> dict[str, Any] | None:
        """The keywords that make it again, as plain data; None if it wraps a user's object."""
        return {"stopwords": sorted(self.stopwords)}

    @abstractmethod
    def _tokens(self, lines: list[str]) -> list[list[str]]: ...


class Adapter(LineTokenizer):
    """A tokenizer around something that splits lines.

    Parameters
    ----------
    keep_punctuation : bool
        Return the tokens just as they were split. By default they then pass through
        `KoreanCorpus`'s plain rule, which drops punctuation and keeps a Hanja gloss on its word.
    stopwords : iterable of str
        Tokens to leave out.
    """

    def __init__(self, *, keep_punctuation: bool = False, stopwords: Iterable[str] = ()):
        super().__init__(stopwords=stopwords)
        self.keep_punctuation = keep_punctuation

    def settings(self) -> dict[str, Any] | None:
        return self._with_shared_settings()

    def _with_shared_settings(self, **own: Any) -> dict[str, Any]:
        return {
            "stopwords": sorted(self.stopwords),
            "keep_punctuation": self.keep_punctuation,
        } | own

    def _tokens(self, lines: list[str]) -> list[list[str]]:
        sentences = self._split(lines)
        if self.keep_punctuation:
            return sentences
        return [split_prose(close_up_glosses(" ".join(tokens))) for tokens in sentences]

    @abstractmethod
    def _split(self, lines: list[str]) -> list[list[str]]: ...
