"""Move weights between gensim's stock FastText classes and ours."""

import copy
from typing import TYPE_CHECKING, Any

import numpy as np
from gensim.models import FastText
from gensim.models.fasttext import FastTextKeyedVectors

from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.rows import resized
from gensim_hanja.subwords.features import CHAR, nfc, plain_form
from gensim_hanja.subwords.table import NgramTable, levels_of

if TYPE_CHECKING:
    from gensim_hanja.vectors.weights import SubwordWeights

# The added levels stay out of the divisor, and their many n-grams must not swamp what is there.
_ADDED_WEIGHTS, _DIVISOR_WEIGHTS = (1.0, 0.25, 0.5), (1.0, 0.0, 0.0)
_LARGEST_FACEBOOK_BUCKET = 2**31 - 1


def adopt_vectors(wv: "SubwordWeights", stock: FastTextKeyedVectors, *, share: bool) -> None:
    """Fill empty `wv` from stock vectors. Jamo and Hanja rows are added when training begins."""
    take: Any = (lambda value: value) if share else copy.deepcopy
    wv.index_to_key, wv.key_to_index = list(stock.index_to_key), dict(stock.key_to_index)
    wv.expandos = {name: values.copy() for name, values in stock.expandos.items()}
    wv.next_index = stock.next_index
    wv.vectors, wv.vectors_vocab = take(stock.vectors), take(stock.vectors_vocab)
    for name in ("vectors_vocab_lockf", "vectors_ngrams_lockf", "lifecycle_events"):
        if hasattr(stock, name):
            setattr(wv, name, copy.copy(getattr(stock, name)))
    wv.table = NgramTable(_ADDED_WEIGHTS, _DIVISOR_WEIGHTS)
    if wv.bucket and stock.vectors_ngrams is not None:
        wv.vectors_ngrams = take(stock.vectors_ngrams)
        wv.table.index = KeyIndex()
        wv.table.rows = wv.table.index.add(np.arange(wv.bucket, dtype=np.uint64))
    # Added keys have no row of their own yet, and we cut glossed keys differently.
    wv.supplied = set(range(len(wv.vectors_vocab), len(wv)))
    wv.supplied.update(
        index
        for key, index in wv.key_to_index.items()
        if isinstance(key, str) and plain_form(key) != key and nfc(key) == key
    )
    if len(wv.vectors_vocab) < len(wv):
        wv.vectors_vocab = resized(wv.vectors_vocab, len(wv))


def as_stock_model(wv: "SubwordWeights", **settings: Any) -> FastText:
    """A stock model with a full table and the same vectors, known and unknown."""
    keys = wv.table.index.keys
    if (levels_of(keys) != CHAR).any():
        raise ValueError(
            "a Facebook file cannot hold jamo or Hanja n-grams. Export word2vec format, "
            "or train with max_jn=0, max_hn=0 and a bucket such as 2_000_000."
        )
    if wv.bucket > _LARGEST_FACEBOOK_BUCKET:
        raise ValueError(
            "a Facebook file needs fastText's own hash. Export word2vec format, "
            "or train with a bucket such as 2_000_000."
        )
    lengths = {"min_n": wv.min_n, "max_n": wv.max_n} if wv.bucket else {"min_n": 0, "max_n": 0}
    model = FastText(vector_size=wv.vector_size, bucket=wv.bucket, **lengths, **settings)
    stock = model.wv
    stock.index_to_key, stock.key_to_index = wv.index_to_key, wv.key_to_index
    stock.expandos = {"count": wv.expandos.get("count", np.ones(len(wv), np.int64))}
    rows = np.asarray(wv.vectors_ngrams[wv.table.rows], np.float32)
    if wv.transform:  # Composition is an average, so transforming each row comes to the same.
        wv.transform.apply(rows)
    stock.vectors_ngrams = np.zeros((wv.bucket, wv.vector_size), np.float32)
    stock.vectors_ngrams[keys] = rows

    # Each word's own row makes up the difference to its vector.
    stock.vectors_vocab = np.zeros((len(wv), wv.vector_size), np.float32)
    stock.recalc_char_ngram_buckets()
    stock.adjust_vectors()
    divisors = np.array([len(buckets) + 1 for buckets in stock.buckets_word], np.float32)
    stock.vectors_vocab = np.asarray((wv.vectors - stock.vectors) * divisors[:, None], np.float32)
    stock.vectors = wv.vectors
    model.syn1 = model.syn1neg = np.zeros_like(stock.vectors_vocab)
    return model
