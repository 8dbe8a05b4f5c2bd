"""Join the full models and the dictionary's definitions into one small set of vectors."""

from collections import defaultdict
from collections.abc import Container, Mapping

import numpy as np

from gensim_hanja import HanjaFastText, HanjaKeyedVectors, lemmatize, tokenizers
from gensim_hanja._core.rows import Floats, unit_rows
from gensim_hanja.subwords.transform import Transform
from gensim_hanja.training.postprocessing import blend_outputs
from gensim_hanja.vectors.compression import compressed
from gensim_hanja.vectors.store import RowStore
from gensim_hanja.vectors.vocabulary import Vocabulary
from tools.sources import Sources

SIZE, SHIPPED_WORDS = 200, 120_000
SHARES = {"positions": 0.65, "topics": 0.35}  # Of a vector's squared length.
WHITENING, DEFINITIONS = 0.2, 0.6
_WITH_NUMBERS = 30_000  # A rarer number, such as 266명, is composed well enough.
_FITTED_WORDS = 50_000
_LENGTH = 3.0  # About what training gives, so that a warm start's steps are of the right size.
_NGRAM_BITS, _NGRAM_BYTES = 4, 12_500_000
_RARITY = 1e-4  # A defining word of this frequency counts half.
_SHARPNESS = 8  # How strongly a word prefers the definition that its use agrees with.


def joined(
    models: Mapping[str, HanjaFastText], shares: Mapping[str, float], whitening: float
) -> tuple[Floats, Floats]:
    """The words' vectors and the n-grams' rows, end to end, on their main directions."""
    words, ngrams = [], []
    for name, share in shares.items():
        store = models[name].wv.store
        vectors, rows = np.array(store.vectors), np.array(store.ngrams, np.float32)
        blend_outputs(vectors, models[name].syn1neg)
        transform = Transform.whitening(vectors[:_FITTED_WORDS], whitening)
        transform.apply(vectors)
        transform.apply(rows)
        scale = _LENGTH * share**0.5
        words.append(unit_rows(vectors) * scale)
        ngrams.append(rows * (scale / np.linalg.norm(vectors, axis=1).mean()))
    fitted = np.hstack([part[:_FITTED_WORDS] for part in words])
    axes = np.linalg.eigh(fitted.T @ fitted)[1][:, -SIZE:]
    # A random turn evens out the entries, which quantisation needs.
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(axes.shape[1],) * 2))[0]
    axes = (axes @ turn).astype(np.float32)
    return np.hstack(words) @ axes, np.hstack(ngrams) @ axes


def definitions(sources: Sources, vocabulary: Vocabulary) -> dict[int, list[list[int]]]:
    """The defining words of each key's senses, less any word that is its test synonym."""
    barred = {pair for a, b in sources.synonyms("test") for pair in ((a, b), (b, a))}
    found, index = defaultdict(list), vocabulary.index
    for entry in sources.dictionary():
        if entry.word in index and entry.part_of_speech not in ("조사", "어미", "접사"):
            for words in lemmatize(entry.definitions, ("noun", "verb", "adjective", "adverb")):
                kept = [w for w in words if w in index and (entry.word, w) not in barred]
                if defining := [index[word] for word in kept if word != entry.word]:
                    found[index[entry.word]].append(defining)
    return found


def with_definitions(
    vectors: Floats, counts: np.ndarray, defined: dict[int, list[list[int]]], weight: float
) -> Floats:
    """Add what the definitions say. Synonyms are defined alike even where they are used apart."""
    units, rarities = unit_rows(vectors), _RARITY / (_RARITY + counts / counts.sum())
    meanings = np.empty((len(defined), vectors.shape[1]), np.float32)
    for at, (word, senses) in enumerate(defined.items()):
        sums = unit_rows(np.array([rarities[words] @ units[words] for words in senses]))
        meanings[at] = np.exp(_SHARPNESS * sums @ units[word]) @ sums
    meanings = unit_rows(meanings)
    Transform.whitening(meanings, 0.5).apply(meanings)
    units[list(defined)] += weight * unit_rows(meanings)
    return _LENGTH * unit_rows(units)


def shipped(
    full: RowStore, vectors: Floats, ngrams: Floats, public: Container[str]
) -> HanjaKeyedVectors:
    """The most frequent words, and the n-grams that matter most to all of them."""
    store = RowStore(vectors.shape[1], full.extractor, full.table)
    store.vocabulary, store.ngrams = full.vocabulary, ngrams
    store.tokenizer = tokenizers.describe(tokenizers.from_name("lemmas"))
    store.show(vectors)
    small = compressed(store, ngram_bits=_NGRAM_BITS, ngram_bytes=_NGRAM_BYTES)
    kept = [
        at
        for at, key in enumerate(full.vocabulary.keys)
        if key in public and (at < _WITH_NUMBERS or not key[0].isdigit())
    ]
    small.reorder(np.array(kept[:SHIPPED_WORDS]))
    wv = HanjaKeyedVectors(store.size, max_n=0)
    wv.store, wv.lifecycle_events = small, None  # No trace of the machine that built it.
    return wv
