"""The corpus as `build_vocab` and `train` receive it."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import GeneratorType

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.batches import Batch, Sentences, file_batches, sentence_batches
from gensim_hanja.text.corpus import KoreanCorpus

EXPECTED_SHAPE = (
    "Pass a list such as [['학교에', '간다'], ...], an object whose __iter__ starts afresh, "
    "KoreanCorpus(path) or corpus_file=path."
)
_ONE_SHOT = (GeneratorType, map, filter, zip, itertools.chain, itertools.islice)


class Source:
    """Either an iterable of token lists or a file, checked before any work is done."""

    def __init__(
        self, sentences: Sentences | None, path: FilePath | None, encoding: str, passes: int = 1
    ) -> None:
        if (sentences is None) == (path is None):
            raise TypeError("give exactly one of corpus_iterable (sentences) and corpus_file")
        if path is not None:
            if not isinstance(path, str | os.PathLike) or not Path(path).expanduser().is_file():
                raise TypeError(f"corpus_file must be the path of a file, not {path!r:.200}")
        elif isinstance(sentences, str | os.PathLike) or not isinstance(sentences, Iterable):
            raise TypeError(f"{sentences!r:.80} is not a corpus. {EXPECTED_SHAPE}")
        elif passes > 1 and isinstance(sentences, _ONE_SHOT):
            raise TypeError(
                f"a generator or iterator can be read once, but {passes} passes are needed. "
                + EXPECTED_SHAPE
            )
        self.sentences, self.path, self.encoding = sentences, path, encoding

    @property
    def is_files(self) -> bool:
        """Whether every pass gives the same tokens; a user's iterable may shuffle or sample."""
        return self.path is not None or type(self.sentences) is KoreanCorpus

    def batches(self) -> Iterator[Batch]:
        if type(self.sentences) is KoreanCorpus:  # A subclass may have its own __iter__.
            return self.sentences.batches()
        if self.sentences is not None:
            return sentence_batches(self.sentences)
        assert self.path is not None
        return file_batches(Path(self.path), self.encoding, prose=False)
