"""How much each level and n-gram adds to a word, or to its similarity with another."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from gensim_hanja._core.rows import unit_rows
from gensim_hanja.subwords.compose import shares_of
from gensim_hanja.subwords.features import Subwords
from gensim_hanja.subwords.table import levels_of
from gensim_hanja.vectors import lookup
from gensim_hanja.vectors.store import RowStore


class Contribution(NamedTuple):
    level: str
    """"word" for a known word's own row, else "char", "jamo" or "hanja"."""
    ngram: str
    share: float
    seen: bool
    """Whether training saw it. If not, it adds nothing."""


def explain(store: RowStore, word: str, other: str | None = None) -> list[Contribution]:
    """Split the cosine of `word` with `other`, or with itself, among the parts of `word`."""
    vector, target = lookup.vectors_of(store, [word, word if other is None else other])
    direction = unit_rows(target) / (np.linalg.norm(vector) or 1)
    is_known, spelling = lookup.resolve(store, word)[0] >= 0, lookup.spelling_of(store, word)
    ngrams = store.extractor.ngrams([spelling], spell=True)
    rows, levels = store.table.rows_of(ngrams.keys), levels_of(ngrams.keys)
    seen = rows >= 0
    parts = np.array(store.ngrams[rows[seen]], np.float32)
    if store.transform:
        store.transform.apply(parts)
    weights, _ = shares_of(store.table, ngrams, is_known)
    shares = np.zeros(len(rows))
    shares[seen] = parts @ direction * weights[seen]

    totals: defaultdict[tuple[str, str, bool], float] = defaultdict(float)
    if is_known:
        totals["word", spelling, True] = float(vector @ direction - shares.sum())
    for level, text, found, share in zip(levels, ngrams.spellings, seen, shares, strict=True):
        totals[Subwords._fields[level], text, bool(found)] += float(share)
    return [
        Contribution(level, text, share, found) for (level, text, found), share in totals.items()
    ]
