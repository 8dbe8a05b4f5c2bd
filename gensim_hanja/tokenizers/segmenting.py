"""Tokenizers around this package's own models."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gensim_hanja import segment
from gensim_hanja._core.files import FilePath
from gensim_hanja.tokenizers.base import Adapter

if TYPE_CHECKING:
    from gensim_hanja.segment import Segmenter


class SpacingTokenizer(Adapter):
    """Eojeol, after `restore_spacing` with these `keep_spaces` and `protected`."""

    def __init__(
        self,
        *,
        keep_spaces: bool = True,
        protected: Iterable[str] = (),
        stopwords: Iterable[str] = (),
        keep_punctuation: bool = False,
    ):
        super().__init__(keep_punctuation=keep_punctuation, stopwords=stopwords)
        self.keep_spaces = keep_spaces
        self.protected = protected if isinstance(protected, str) else tuple(protected)

    def settings(self) -> dict[str, Any]:
        return self._with_shared_settings(keep_spaces=self.keep_spaces, protected=self.protected)

    def _split(self, lines: list[str]) -> list[list[str]]:
        from gensim_hanja.segment.spacing import restore_spacing  # Loads ONNX Runtime.

        spaced = restore_spacing(lines, keep_spaces=self.keep_spaces, protected=self.protected)
        return [line.split() for line in spaced]


class SegmenterTokenizer(Adapter):
    """The words of a trained `Segmenter`, or of one saved at a path."""

    def __init__(
        self,
        segmenter: "Segmenter | FilePath",
        *,
        stopwords: Iterable[str] = (),
        keep_punctuation: bool = False,
    ):
        super().__init__(keep_punctuation=keep_punctuation, stopwords=stopwords)
        if isinstance(segmenter, str | os.PathLike):
            segmenter = segment.Segmenter.load(segmenter)
        self.segmenter = segmenter

    def settings(self) -> dict[str, Any]:
        return self._with_shared_settings(segmenter=self.segmenter.to_state())

    def _split(self, lines: list[str]) -> list[list[str]]:
        return self.segmenter.segment_many(lines)
