"""How much each level and n-gram adds to a word, or to its similarity with another."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gensim_hanja._core.rows import unit_rows
from gensim_hanja.subwords.features import Subwords
from gensim_hanja.subwords.table import levels_of

if TYPE_CHECKING:
    from gensim_hanja.keyedvectors import HanjaKeyedVectors


class Contribution(NamedTuple):
    level: str
    """"word" for a known word's own row, else "char", "jamo" or "hanja"."""
    ngram: str
    share: float
    seen: bool
    """Whether training saw it. If not, it adds nothing."""


def explain(wv: "HanjaKeyedVectors", word: str, other: str | None = None) -> list[Contribution]:
    """Split the cosine of `word` with `other`, or with itself, among the parts of `word`."""
    vector = wv[word]
    direction = unit_rows(wv[word if other is None else other]) / (np.linalg.norm(vector) or 1)
    is_known, spelling = wv.has_index_for(word), wv.spelling_of(word)
    ngrams = wv.extractor.ngrams([spelling], spell=True)
    rows, levels = wv.table.rows_of(ngrams.keys), levels_of(ngrams.keys)
    seen = rows >= 0
    parts = np.array(wv.vectors_ngrams[rows[seen]], np.float32)
    if wv.transform:
        wv.transform.apply(parts)
    weights, _ = wv.table.shares(ngrams.keys, ngrams.starts, is_known)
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
