"""Read any corpus as batches of token hashes: the one tokenisation that every pass uses."""

from collections.abc import Iterable, Iterator

import numpy as np

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.reading import read_blocks
from gensim_hanja.text.tokens import SentenceBatch, TextBatch

Batch = SentenceBatch | TextBatch
Sentences = Iterable[Iterable[str]]

_BATCH_TOKENS = 50_000


def sentence_batches(sentences: Sentences) -> Iterator[SentenceBatch]:
    iterator = _once(sentences)
    while len((batch := SentenceBatch(iterator, _BATCH_TOKENS)).hashes):
        yield batch


def file_batches(path: FilePath, encoding: str, *, prose: bool) -> Iterator[TextBatch]:
    rest, open_sentence = "", False
    for block in read_blocks(path, encoding):
        batch = TextBatch(rest + block, prose, False, open_sentence)
        rest, open_sentence = batch.rest, batch.open_sentence
        yield batch
    yield TextBatch(rest, prose, True, open_sentence)


def all_tokens(batch: Batch) -> list[str]:
    """A batch's tokens, with "" where a sentence ends."""
    return batch.tokens(np.arange(len(batch.hashes)))


def _once(sentences: Sentences) -> Iterator[Iterable[str]]:
    """Shield a corpus whose `__iter__` rewinds it and returns itself."""
    yield from sentences
