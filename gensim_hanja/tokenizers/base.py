"""What the adapters share: one line or many, and the rule for punctuation."""

import re
from abc import ABC, abstractmethod

from gensim_hanja.hanja.notation import HANJA_RANGES
from gensim_hanja.text.corpus import split_prose

_SPLIT_GLOSS = re.compile(rf"(?<=[가-힣]) ?\( ?((?:[{HANJA_RANGES}] ?)+)\)")


class Adapter(ABC):
    """A tokenizer around something that splits lines.

    Parameters
    ----------
    keep_punctuation : bool
        Return the tokens just as they were split. By default they then pass through
        `KoreanCorpus`'s plain rule, which drops punctuation and keeps a Hanja gloss on its word.
    """

    def __init__(self, *, keep_punctuation: bool = False):
        self.keep_punctuation = keep_punctuation

    def __call__(self, text: str) -> list[str]:
        return self.tokenize_many([text])[0]

    def tokenize_many(self, lines: list[str]) -> list[list[str]]:
        """The tokens of each line, in order."""
        if isinstance(lines, str):
            raise TypeError("tokenize_many takes a list of lines; call the tokenizer for one")
        sentences = self._split(list(lines))
        if self.keep_punctuation:
            return sentences
        return [split_prose(_SPLIT_GLOSS.sub(_rejoined, " ".join(tokens))) for tokens in sentences]

    @abstractmethod
    def _split(self, lines: list[str]) -> list[list[str]]: ...


def _rejoined(gloss: re.Match[str]) -> str:
    return f"({gloss[1].replace(' ', '')})"
