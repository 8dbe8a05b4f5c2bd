"""Move weights between gensim's stock FastText classes and a row store."""

import copy
from typing import Any

import numpy as np
from gensim.models import FastText
from gensim.models.fasttext import FastTextKeyedVectors

from gensim_hanja.subwords.features import CHAR, Extractor, nfc, plain_form
from gensim_hanja.subwords.table import NgramTable, levels_of
from gensim_hanja.vectors.store import RowStore
from gensim_hanja.vectors.views import exported_keys, plain_copy
from gensim_hanja.vectors.vocabulary import Vocabulary

# The added levels stay out of the divisor, and their many n-grams must not swamp what is there.
_ADDED_WEIGHTS, _DIVISOR_WEIGHTS = (1.0, 0.25, 0.5), (1.0, 0.0, 0.0)
_LARGEST_FACEBOOK_BUCKET = 2**31 - 1


def adopt(stock: FastTextKeyedVectors, extractor: Extractor, *, share: bool) -> RowStore:
    """The stock vectors' store. Jamo and Hanja rows are added when training begins."""
    take: Any = (lambda value: value) if share else copy.deepcopy
    store = RowStore(stock.vector_size, extractor, NgramTable(_ADDED_WEIGHTS, _DIVISOR_WEIGHTS))
    attributes = {name: values.copy() for name, values in stock.expandos.items()}
    store.vocabulary = Vocabulary(extractor, stock.index_to_key, attributes)
    store.vocabulary.append([])  # gensim's `add_vectors` leaves the attributes short.
    store.own = take(stock.vectors_vocab)
    store.own_locks = np.array(getattr(stock, "vectors_vocab_lockf", store.own_locks))
    store.ngram_locks = np.array(getattr(stock, "vectors_ngrams_lockf", store.ngram_locks))
    if extractor.bucket and stock.vectors_ngrams is not None:
        store.ngrams = take(stock.vectors_ngrams)
        store.table.rows = store.table.index.add(np.arange(extractor.bucket, dtype=np.uint64))
    store.show(take(stock.vectors), follows_rows=True)
    store.supplied.update(  # We cut glossed keys differently.
        index
        for key, index in store.vocabulary.index.items()
        if isinstance(key, str) and plain_form(key) != key and nfc(key) == key
    )
    return store


def as_stock_model(store: RowStore, **settings: Any) -> FastText:
    """A stock model with a full table and the same vectors, known and unknown."""
    store.check_changeable()
    rule, keys = store.extractor, store.table.index.keys
    if (levels_of(keys) != CHAR).any():
        raise ValueError(
            "a Facebook file cannot hold jamo or Hanja n-grams. Export word2vec format, "
            "or train with max_jn=0, max_hn=0 and a bucket such as 2_000_000."
        )
    if rule.bucket > _LARGEST_FACEBOOK_BUCKET:
        raise ValueError(
            "a Facebook file needs fastText's own hash. Export word2vec format, "
            "or train with a bucket such as 2_000_000."
        )
    low, high = (rule.min_n, rule.max_n) if rule.bucket else (0, 0)
    model = FastText(vector_size=store.size, bucket=rule.bucket, min_n=low, max_n=high, **settings)
    stock, plain = model.wv, plain_copy(store, exported_keys(store), with_attributes=True)
    stock.index_to_key, stock.key_to_index = plain.index_to_key, plain.key_to_index
    stock.expandos = {"count": plain.expandos.get("count", np.ones(len(plain), np.int64))}
    rows = np.asarray(store.ngrams[store.table.rows], np.float32)
    if store.transform:  # Composition is an average, so transforming each row comes to the same.
        store.transform.apply(rows)
    stock.vectors_ngrams = np.zeros((rule.bucket, store.size), np.float32)
    stock.vectors_ngrams[keys] = rows

    # Each word's own row makes up the difference to its vector.
    stock.vectors_vocab = np.zeros_like(plain.vectors)
    stock.recalc_char_ngram_buckets()
    stock.adjust_vectors()
    divisors = np.array([len(buckets) + 1 for buckets in stock.buckets_word], np.float32)
    stock.vectors_vocab = np.asarray((plain.vectors - stock.vectors) * divisors[:, None], "f")
    stock.vectors = plain.vectors
    model.syn1, model.syn1neg = np.zeros((2, *plain.vectors.shape), np.float32)
    return model
