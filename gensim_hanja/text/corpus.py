"""`KoreanCorpus`: raw prose files as a re-iterable stream of token lists."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.batches import Batch, all_tokens, file_batches, sentence_batches
from gensim_hanja.text.reading import read_lines
from gensim_hanja.text.replay import Replay
from gensim_hanja.text.tokenizer_names import Tokenizer, resolve, tokenize_all
from gensim_hanja.text.tokens import TextBatch

_LINES_PER_CALL = 512


def split_prose(text: str) -> list[str]:
    """Keep runs of letters and digits, each with its Hanja glosses, in NFC.

    >>> split_prose("학교(學校)에, 가자!")
    ['학교(學校)에', '가자']
    """
    return [_nfc(token) for token in all_tokens(TextBatch(str.__str__(text), True)) if token]


class KoreanCorpus:
    """Text files, compressed or not, as a re-iterable corpus with one sentence a line.

    Parameters
    ----------
    paths : path or iterable of paths
    tokenizer : callable, optional
        From a line to its tokens; `split_prose` by default. It runs on the first pass only.
    encoding : str
    """

    def __init__(
        self,
        paths: FilePath | Iterable[FilePath],
        tokenizer: Tokenizer | str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        self.paths = [Path(path).expanduser() for path in listed]
        if not self.paths:
            raise ValueError("KoreanCorpus was given no files")
        for path in self.paths:
            if not path.exists():
                raise FileNotFoundError(f"no such corpus file: {path}")
            if not path.is_file():
                raise ValueError(f"{path} is not a regular file, which can be read more than once")
        self.tokenizer = resolve(tokenizer)
        self.encoding = encoding
        self._tokenised: tuple[object, Replay[list[list[str]]]] | None = None

    def __iter__(self) -> Iterator[list[str]]:
        if self.tokenizer is not None:
            return chain.from_iterable(self._replay(self.tokenizer))
        return filter(None, map(split_prose, _lines(self.paths, self.encoding)))

    def batches(self) -> Iterator[Batch]:
        """The same tokens for training, with no Python objects where that is possible."""
        if self.tokenizer is not None:
            yield from sentence_batches(self)
            return
        for path in self.paths:
            yield from file_batches(path, self.encoding, prose=True)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_tokenised": None}

    def _replay(self, tokenizer: Tokenizer) -> Replay[list[list[str]]]:
        # A forked process must not share the recording's file position.
        files = [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in self.paths]
        source = (files, tokenizer, self.encoding, os.getpid())
        if self._tokenised is None or self._tokenised[0] != source:
            produce = partial(_tokenise, self.paths, self.encoding, tokenizer)
            self._tokenised = source, Replay(produce)
        return self._tokenised[1]


_nfc = partial(unicodedata.normalize, "NFC")


def _lines(paths: list[Path], encoding: str) -> Iterator[str]:
    return (line for path in paths for line in read_lines(path, encoding) if line.strip())


def _tokenise(paths: list[Path], encoding: str, tokenizer: Tokenizer) -> Iterator[list[list[str]]]:
    lines = map(_nfc, _lines(paths, encoding))
    while batch := list(islice(lines, _LINES_PER_CALL)):
        yield list(filter(None, tokenize_all(tokenizer, batch)))
