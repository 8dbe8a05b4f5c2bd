"""Choose the vocabulary from token counts, by gensim's rules."""

import logging
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from gensim.utils import keep_vocab_item

from gensim_hanja.keyedvectors import HanjaKeyedVectors
from gensim_hanja.training.counting import TrimRule
from gensim_hanja.training.folding import fold_spellings
from gensim_hanja.training.sampling import as_thresholds, keep_chances

logger = logging.getLogger(__name__)


class Selection(NamedTuple):
    counts: dict[str, int]
    """Of every key that the corpus has, kept or not."""
    kept: list[str]
    kept_counts: np.ndarray
    chances: np.ndarray
    """With which each kept word survives subsampling."""
    glosses: dict[str, str]
    min_count: int
    """Raised where `max_final_vocab` demands it."""

    def report(self) -> dict[str, int]:
        return {
            "drop_unique": len(self.counts) - len(self.kept),
            "retain_total": int(self.kept_counts.sum()),
            "downsample_unique": int((self.chances < 1).sum()),
            "downsample_total": int(self.chances @ self.kept_counts),
            "num_retained_words": len(self.kept),
        }


def select_words(
    raw: Mapping[str, int],
    wv: HanjaKeyedVectors,
    *,
    min_count: int,
    max_words: int | None,
    sample: float,
    trim_rule: TrimRule | None,
    sort: bool,
) -> Selection:
    """Pick the keys for `wv`, which holds those that exist already."""
    folded = fold_spellings(raw, wv, min_count)
    keys = list(folded.counts)
    counts = np.fromiter(folded.counts.values(), np.int64, len(keys))
    if max_words is not None and max_words < len(counts):
        min_count = max(min_count, int(np.sort(counts)[::-1][max_words]) + 1)
    if trim_rule is None:
        chosen = np.flatnonzero(counts >= min_count)
    else:
        pairs = folded.counts.items()
        chosen = np.flatnonzero([keep_vocab_item(*pair, min_count, trim_rule) for pair in pairs])
    if sort:  # Among equals, gensim puts the last seen first.
        chosen = chosen[np.argsort(counts[chosen], kind="stable")[::-1]]
    kept, counts = [keys[at] for at in chosen.tolist()], counts[chosen]
    chances = keep_chances(counts, sample)
    return Selection(folded.counts, kept, counts, chances, folded.glosses, min_count)


def add_words(wv: HanjaKeyedVectors, selection: Selection) -> None:
    """Append the new keys, and bring counts and subsampling up to date."""
    old_counts = np.array([selection.counts.get(key, 0) for key in wv.index_to_key], np.int64)
    kept = np.array([wv.key_to_index.get(key, -1) for key in selection.kept], np.int64)
    is_new = kept < 0
    new = list(compress(selection.kept, is_new.tolist()))
    kept[is_new] = indices = range(len(wv), len(wv) + len(new))
    wv.key_to_index.update(zip(new, indices, strict=True))
    wv.index_to_key.extend(new)
    wv.extractor.glosses.update((k, selection.glosses[k]) for k in new if k in selection.glosses)
    wv.allocate_vecattrs()
    for name, dtype in (("count", np.int64), ("sample_int", np.uint32)):
        wv.expandos[name] = np.array(wv.expandos.get(name, np.zeros(len(wv))), dtype)
    wv.expandos["count"] += np.concatenate([old_counts, selection.kept_counts[is_new]])
    wv.expandos["sample_int"][kept] = as_thresholds(selection.chances)
    wv.index_senses()
    logger.info("min_count=%i keeps %i words, %i new", selection.min_count, len(kept), len(new))
