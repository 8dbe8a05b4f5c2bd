"""Choose the vocabulary from token counts, by gensim's rules."""

import logging
from collections.abc import Mapping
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
    chances: np.ndarray
    """With which each kept word survives subsampling."""
    glosses: dict[str, str]
    min_count: int
    """Raised where `max_final_vocab` demands it."""

    def report(self) -> dict[str, int]:
        counts = np.array([self.counts[key] for key in self.kept], np.int64)
        return {
            "drop_unique": len(self.counts) - len(self.kept),
            "retain_total": int(counts.sum()),
            "downsample_unique": int((self.chances < 1).sum()),
            "downsample_total": int(self.chances @ counts),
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
    counts = folded.counts
    if max_words is not None and max_words < len(counts):
        min_count = max(min_count, sorted(counts.values(), reverse=True)[max_words] + 1)
    if trim_rule is None:
        kept = [key for key, count in counts.items() if count >= min_count]
    else:
        kept = [key for key in counts if keep_vocab_item(key, counts[key], min_count, trim_rule)]
    if sort:  # Among equals, gensim puts the last seen first.
        kept = sorted(kept, key=counts.__getitem__)[::-1]
    chances = keep_chances(np.array([counts[key] for key in kept], np.int64), sample)
    return Selection(counts, kept, chances, folded.glosses, min_count)


def add_words(wv: HanjaKeyedVectors, selection: Selection) -> None:
    """Append the new keys, and bring counts and subsampling up to date."""
    new = [key for key in selection.kept if key not in wv.key_to_index]
    wv.key_to_index.update(zip(new, range(len(wv), len(wv) + len(new)), strict=True))
    wv.index_to_key.extend(new)
    wv.extractor.glosses.update((k, selection.glosses[k]) for k in new if k in selection.glosses)
    wv.allocate_vecattrs()
    for name, dtype in (("count", np.int64), ("sample_int", np.uint32)):
        wv.expandos[name] = np.array(wv.expandos.get(name, np.zeros(len(wv))), dtype)
    wv.expandos["count"] += np.array(
        [selection.counts.get(k, 0) for k in wv.index_to_key], np.int64
    )
    kept = np.array([wv.key_to_index[key] for key in selection.kept], np.int64)
    wv.expandos["sample_int"][kept] = as_thresholds(selection.chances)
    wv.index_senses()
    logger.info("min_count=%i keeps %i words, %i new", selection.min_count, len(kept), len(new))
