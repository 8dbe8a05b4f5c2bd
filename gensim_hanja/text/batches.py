"""Read any corpus as batches of token hashes: the one tokenisation that every pass uses."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from gensim_hanja._core.files import FilePath
from gensim_hanja.text.reading import read_blocks
from gensim_hanja.text.tokens import SentenceBatch, TextBatch

Batch = SentenceBatch | TextBatch
Sentences = Iterable[Iterable[str]]

_BATCH_TOKENS = 50_000
_CHECKED_TOKENS = 1000


def sentence_batches(sentences: Sentences) -> Iterator[SentenceBatch]:
    iterator = _once(sentences)
    batch = SentenceBatch(iterator, _BATCH_TOKENS)
    _refuse_unsplit(batch.tokens(np.arange(min(len(batch.hashes), _CHECKED_TOKENS))))
    while len(batch.hashes):
        yield batch
        batch = SentenceBatch(iterator, _BATCH_TOKENS)


def file_batches(path: FilePath, encoding: str, *, prose: bool) -> Iterator[TextBatch]:
    return text_batches(read_blocks(path, encoding), prose=prose)


def text_batches(blocks: Iterable[str], *, prose: bool) -> Iterator[TextBatch]:
    """`blocks` are one text, cut anywhere."""
    rest, open_sentence = "", False
    for block in blocks:
        batch = TextBatch(rest + block, prose, False, open_sentence)
        rest, open_sentence = batch.rest, batch.open_sentence
        yield batch
    yield TextBatch(rest, prose, True, open_sentence)


def all_tokens(batch: Batch) -> list[str]:
    """A batch's tokens, with "" where a sentence ends."""
    return batch.tokens(np.arange(len(batch.hashes)))


def _refuse_unsplit(tokens: list[str]) -> None:
    """Whole sentences given as tokens would each become a word. Real phrases are few, or recur."""
    words = list(filter(None, tokens))
    spaced = [word for word in words if len(word.split(None, 1)) > 1]
    if 2 * len(spaced) < len(words) or not spaced:
        return
    stand_alone = not any(first and second for first, second in pairwise(tokens))
    are_long = sum(word.count(" ") for word in spaced) >= 2 * len(words)
    if stand_alone or (are_long and len(set(spaced)) > 0.9 * len(spaced)):
        raise ValueError(
            f"the tokens are whole sentences, such as {spaced[0]!r:.50}. The corpus should look "
            "like [['학교에', '간다'], ...]; for raw texts, pass KoreanCorpus.from_texts(texts)."
        )


def _once(sentences: Sentences) -> Iterator[Iterable[str]]:
    """Shield a corpus whose `__iter__` rewinds it and returns itself."""
    yield from sentences
