"""Turn batches of tokens into jobs for the loop: runs of word indices, cut at sentence ends."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja.text.batches import Batch
from gensim_hanja.text.tokens import MAX_TOKEN_LENGTH, SENTENCE_END_HASH, hash_tokens
from gensim_hanja.vectors.vocabulary import Vocabulary

Job = NDArray[np.int32]
UNKNOWN, SENTENCE_END = -1, -2


class WordIndexer:
    """Finds each token's word index by its hash, and remembers how irregular tokens resolve."""

    def __init__(self, vocabulary: Vocabulary, key_of: Callable[[str], str] | None) -> None:
        self._key_of = key_of  # With it, any token may stand for a key.
        self.vocabulary, self.size = vocabulary, len(vocabulary)
        self._tokens = KeyIndex()
        self._words = np.array([UNKNOWN], np.int32)  # The last entry answers for -1.
        self._learn(np.array([SENTENCE_END_HASH], np.uint64), [SENTENCE_END])
        indices = {} if key_of else vocabulary.index | vocabulary.plain_spellings()
        words = [key for key in indices if isinstance(key, str)]
        self._learn(hash_tokens(words), [indices[word] for word in words])

    def __call__(self, batch: Batch) -> Job:
        ids = self._tokens.find(batch.hashes)
        may_resolve = bool(self._key_of) | (batch.hashes & np.uint64(1)).astype(bool)
        unseen = np.flatnonzero((ids < 0) & may_resolve)
        if len(unseen):
            hashes, first = np.unique(batch.hashes[unseen], return_index=True)
            self._learn(hashes, [self._resolve(token) for token in batch.tokens(unseen[first])])
            ids[unseen] = self._tokens.find(batch.hashes[unseen])
        return self._words[ids]

    def _resolve(self, token: str) -> int:
        if len(token) > MAX_TOKEN_LENGTH:
            return UNKNOWN
        return self.vocabulary.training_index(self._key_of(token) if self._key_of else token)

    def _learn(self, hashes: NDArray[np.uint64], words: list[int]) -> None:
        ids = self._tokens.add(hashes)
        if len(self._tokens) >= len(self._words):
            self._words = np.pad(self._words, (0, len(self._tokens)), constant_values=UNKNOWN)
        self._words[ids] = words


def cut_jobs(runs: Iterable[Job], size: int) -> Iterator[Job]:
    """Jobs of at most `size` entries. The cuts do not depend on how `runs` were cut."""
    pending = np.empty(0, np.int32)
    for run in runs:
        pending = np.concatenate([pending, run]) if len(pending) else run
        while len(pending) > size:
            ends = np.flatnonzero(pending[:size] == SENTENCE_END)
            cut = ends[-1] + 1 if len(ends) else size
            yield pending[:cut]
            pending = pending[cut:]
    if len(pending):
        yield pending
