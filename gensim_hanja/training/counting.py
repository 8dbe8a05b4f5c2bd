"""Count a corpus's tokens by their hashes, making strings only of those that may be kept."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from gensim.utils import keep_vocab_item

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja.subwords.features import nfc, plain_form
from gensim_hanja.text.batches import Batch
from gensim_hanja.text.tokens import SENTENCE_END_HASH, count_tokens, hash_tokens

logger = logging.getLogger(__name__)
TrimRule = Callable[[str, int, int], int]


class TokenCounter:
    """Counts of every token, and the spellings of irregular ones and those seen `floor` times."""

    def __init__(self, floor: int, max_types: int | None, trim_rule: TrimRule | None) -> None:
        self.words = self.sentences = 0
        self._floor = max(math.ceil(floor), 1)
        self._max_types, self._trim_rule = max_types, trim_rule
        self._index = KeyIndex()
        self._counts = np.zeros(0, np.int64)
        self._spellings: dict[int, str] = {}
        self._prune_below = 1

    def __len__(self) -> int:
        return len(self._index)

    def add_all(self, batches: Iterable[Batch]) -> None:
        with ThreadPoolExecutor(1) as pool:  # Count one batch while the next is read.
            counting = None
            for batch in batches:
                if counting:
                    counting.result()
                counting = pool.submit(self.add, batch)
        if counting:
            counting.result()
        logger.info(
            "collected %i word types from %i raw words and %i sentences",
            len(self), self.words, self.sentences,
        )  # fmt: skip

    def add(self, batch: Batch) -> None:
        positions = np.flatnonzero(batch.hashes != SENTENCE_END_HASH)
        hashes = batch.hashes[positions]
        self.words += len(hashes)
        self.sentences += len(batch.hashes) - len(hashes)
        ids = self._index.add(hashes)
        if len(self) >= len(self._counts):
            self._counts = np.pad(self._counts, (0, len(self) + 1))
        new = count_tokens(hashes, ids, self._counts, self._floor)
        self._spellings.update(zip(ids[new].tolist(), batch.tokens(positions[new]), strict=True))
        if self._max_types and len(self) > self._max_types:
            self._prune(self._max_types)

    def counts(self, also: Iterable[str] = ()) -> dict[str, int]:
        """The spelled tokens, those that they fold into and `also`, in order of appearance."""
        others = list(also)
        irregular = np.flatnonzero(self._index.keys & np.uint64(1)).tolist()
        others += [plain_form(nfc(self._spellings[token_id])) for token_id in irregular]
        found = self._index.find(hash_tokens(others)).tolist()
        spellings = dict(zip(found, others, strict=True)) | self._spellings
        ids = sorted(spellings.keys() - {-1})
        counts: defaultdict[str, int] = defaultdict(int)
        for token_id, count in zip(ids, self._counts[ids].tolist(), strict=True):
            counts[spellings[token_id]] += count  # Glosses with different notes are spelt alike.
        return counts

    def _prune(self, max_types: int) -> None:
        """Forget the rarest tokens, as gensim does for `max_vocab_size`."""
        counts = self._counts[: len(self)]
        excess = len(counts) - max_types
        self._prune_below = max(
            self._prune_below, int(np.partition(counts, excess - 1)[excess - 1]) + 1
        )
        keep = counts >= self._prune_below
        if self._trim_rule:
            for token_id, token in self._spellings.items():
                keep[token_id] = keep_vocab_item(
                    token, counts[token_id], self._prune_below, self._trim_rule
                )
        logger.info("pruned %i tokens with count < %i", (~keep).sum(), self._prune_below)
        new_ids = (np.cumsum(keep) - 1).tolist()
        self._spellings = {
            new_ids[old]: token for old, token in self._spellings.items() if keep[old]
        }
        self._counts = counts[keep]
        kept, self._index = self._index.keys[keep], KeyIndex()
        self._index.add(kept)
