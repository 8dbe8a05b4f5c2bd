"""`KoreanCorpus`: raw prose, from files or from memory, as a re-iterable stream of token lists."""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import batched, chain, islice
from pathlib import Path
from typing import Any, Self

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.batches import Batch, sentence_batches, text_batches
from gensim_hanja.text.prose_sources import ProseFile, as_blocks, listed_texts
from gensim_hanja.text.replay import Replay
from gensim_hanja.text.tokenizer_names import Tokenizer, describe, resolve, tokenize_all
from gensim_hanja.text.tokens import TextBatch

_LINES_PER_CALL = 512


def split_prose(text: str) -> list[str]:
    """The words of a text, in NFC and without its punctuation.

    A word keeps its Hanja glosses, and the marks inside a number or a Latin name. Each emoji is a
    word of its own. Invisible characters, such as the soft hyphen, are dropped.

    >>> split_prose("학교(學校)에, 가자!")
    ['학교(學校)에', '가자']
    >>> split_prose("K-POP 앨범이 1,000원(3.5%) 올랐다👍")
    ['K-POP', '앨범이', '1,000원', '3.5%', '올랐다', '👍']
    """
    return list(filter(None, TextBatch(str.__str__(text), True).all_tokens()))


class KoreanCorpus:
    """Text files or tables, compressed or not, as a re-iterable corpus of token lists.

    Each line of a text file is a sentence, and so is each cell of a table's prose column.

    Parameters
    ----------
    paths : path or iterable of paths
    tokenizer : str or callable, optional
        A name, such as "lemmas", "nouns" or "whitespace", or a function from a line to its
        tokens; `split_prose` by default. It runs on the first pass only.
    encoding : str
    column : str or int, or a list of them, optional
        For CSV, TSV and JSON Lines: a column's name, or its number from 1. By default the column
        that clearly holds the prose; where none does, the error lists them.

    See Also
    --------
    from_texts : The same for strings in memory.
    """

    column: str | int | Sequence[str | int] | None = None
    _texts: Sequence[str] = ()
    _recording: tuple[object, Replay[Any]] | None = None

    def __init__(
        self,
        paths: FilePath | Iterable[FilePath],
        tokenizer: Tokenizer | str | None = None,
        encoding: str = "utf-8",
        *,
        column: str | int | Sequence[str | int] | None = None,
    ) -> None:
        self.paths, self.encoding, self.column = _checked_paths(paths), encoding, column
        self._files()  # An unclear table is refused before any work is done.
        self.tokenizer = resolve(tokenizer)

    @classmethod
    def from_texts(cls, texts: Iterable[Any], tokenizer: Tokenizer | str | None = None) -> Self:
        """A corpus with one sentence for each text.

        Parameters
        ----------
        texts : iterable of str
            A list, a pandas column, a NumPy array or a generator. Missing values are skipped.
        tokenizer : str or callable, optional

        Examples
        --------
        >>> list(KoreanCorpus.from_texts(["배송이 빨라요!", None, "또 살게요"]))
        [['배송이', '빨라요'], ['또', '살게요']]
        """
        corpus = cls.__new__(cls)
        corpus.paths, corpus.encoding, corpus._texts = [], "utf-8", listed_texts(texts)
        corpus.tokenizer = resolve(tokenizer)
        return corpus

    def __iter__(self) -> Iterator[list[str]]:
        if self.tokenizer is None:
            return filter(None, map(split_prose, self._lines()))
        return chain.from_iterable(self._recorded(partial(self._tokenised, self.tokenizer)))

    def batches(self) -> Iterator[Batch]:
        """The same tokens for training, with no Python objects where that is possible."""
        if self.tokenizer is not None:
            return sentence_batches(self)
        has_tables = any(file.is_table for file in self._files())
        return text_batches(
            self._recorded(self._blocks) if has_tables else self._blocks(), prose=True
        )

    def fingerprint(self) -> str:
        """A checksum of the content and of how it is split, which a resumed run must match."""
        settings: list[Any] = [self.encoding, self.column]
        if self.tokenizer is not None:
            # A user's own function can be told from another only by what it does.
            sample = list(islice(self._lines(), _LINES_PER_CALL))
            settings += [describe(self.tokenizer), tokenize_all(self.tokenizer, sample)]
        digest = hashlib.sha256(ascii(settings).encode())
        for path in self.paths:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        for block in as_blocks(self._texts):
            digest.update(block.encode("utf-8", "surrogatepass"))
        return digest.hexdigest()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_recording": None}

    def _files(self) -> list[ProseFile]:
        return [ProseFile(path, self.encoding, self.column) for path in self.paths]

    def _lines(self) -> Iterator[str]:
        lines = chain(self._texts, *(file.lines() for file in self._files()))
        return filter(str.strip, lines)

    def _blocks(self) -> Iterator[str]:
        return chain(as_blocks(self._texts), *(file.blocks() for file in self._files()))

    def _tokenised(self, tokenizer: Tokenizer) -> Iterator[list[list[str]]]:
        lines = map(partial(unicodedata.normalize, "NFC"), self._lines())
        for batch in batched(lines, _LINES_PER_CALL, strict=False):
            yield list(filter(None, tokenize_all(tokenizer, list(batch))))

    def _recorded[Item](self, produce: Callable[[], Iterator[Item]]) -> Replay[Item]:
        """Tokenizers and tables are slow, so they run again only after a change."""
        files = [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in self.paths]
        # A forked process must not share the recording's file position.
        source = (files, self.tokenizer, self.encoding, self.column, os.getpid())
        if self._recording is None or self._recording[0] != source:
            self._recording = source, Replay(produce)
        return self._recording[1]


def _checked_paths(given: FilePath | Iterable[FilePath]) -> list[Path]:
    advice = "For texts in memory, use KoreanCorpus.from_texts(texts)."
    paths = []
    for name in [given] if isinstance(given, str | os.PathLike) else given:
        if not isinstance(name, str | os.PathLike):
            raise TypeError(f"{name!r:.50} is not the path of a file. {advice}")
        path = Path(name).expanduser()
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists fails on a long text in 3.13)
            hint = "" if path.suffix[1:].isalnum() and path.suffix.isascii() else f". {advice}"
            raise FileNotFoundError(f"no such corpus file: {path!s:.200}{hint}")
        if not path.is_file():
            raise ValueError(f"{path} is not a regular file, which can be read more than once")
        paths.append(path)
    if not paths:
        raise ValueError("KoreanCorpus was given no files")
    return paths
