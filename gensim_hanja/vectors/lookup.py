"""From any spelling of a word, known or not, to its vector."""

from collections.abc import Callable, Iterable
from itertools import compress
from typing import Any

import numpy as np

from gensim_hanja._core.rows import TINY, Floats, row_ranges
from gensim_hanja._core.script import HANJA_RUN
from gensim_hanja._core.threads import in_parts
from gensim_hanja.subwords.compose import Composer
from gensim_hanja.subwords.features import nfc
from gensim_hanja.text import tokenizer_names
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.vectors._keys import UNSETTLED, find_all_as_spelt, find_as_spelt
from gensim_hanja.vectors.store import RowStore

type Key = str | int | np.integer
KEY_TYPES = (str, int, np.integer)
_LONGEST_FORM = 100


def resolve(store: RowStore, word: Any) -> tuple[int, Any]:
    """The index of the key that a word stands for, or -1 and the spelling to compose."""
    index = store.vocabulary.find(word)
    if index < 0 and store.tokenizer and isinstance(word, str):
        word = store.derived(word_normaliser)(word)
        index = store.vocabulary.find(word)
    return index, word


def spelling_of(store: RowStore, word: str) -> str:
    index, spelling = resolve(store, word)
    return str(store.vocabulary.keys[index]) if index >= 0 else nfc(spelling)


def vector_of(store: RowStore, word: Key, norm: bool) -> Floats:
    index = find_as_spelt(store.vocabulary, word)
    if index == UNSETTLED or (index < 0 and store.tokenizer):
        index, word = resolve(store, word)
    if index < 0:
        vector = store.derived(composer).vector(word)
        return vector / _lengths(vector[None]) if norm else vector
    vector = store.vectors[index]
    if norm:
        vector = vector / store.derived(norms)[index]
    vector.setflags(False)
    return vector


def vectors_of(store: RowStore, words: Iterable[Key], raw: bool = False) -> Floats:
    """One row a word; if `raw`, as training sees it, without the post-processing."""
    words = list(words)
    indices = np.asarray(find_all_as_spelt(store.vocabulary, words))
    for at in np.flatnonzero(indices < 0 if store.tokenizer else indices == UNSETTLED).tolist():
        indices[at], words[at] = resolve(store, words[at])
    is_known = indices >= 0
    known = _input_vectors(store, indices[is_known]) if raw else store.vectors[indices[is_known]]
    if is_known.all():
        return np.asarray(known)
    unknown = composed(store, list(compress(words, (~is_known).tolist())), raw)
    if not len(known):
        return unknown
    result = np.empty((len(words), store.size), np.float32)
    result[is_known], result[~is_known] = known, unknown
    return result


def mean_vector(
    store: RowStore, items: Any, weights: Any, pre_normalize: bool, ignore_missing: bool
) -> Floats:
    """The weighted mean of words and ready vectors. Only words are normalised."""
    if not len(items):
        raise ValueError("cannot compute mean with no input")
    weights = np.ones(len(items)) if weights is None else np.asarray(weights)
    if len(weights) != len(items):
        raise ValueError(f"got {len(items)} keys, but {len(weights)} weights")
    rows, words = np.zeros((len(items), store.size), np.float32), {}
    weights = weights.astype(np.float32)
    for at, item in enumerate(items):
        if isinstance(item, np.ndarray):
            rows[at] = item
        elif store.extractor.bucket or resolve(store, item)[0] >= 0:
            words[at] = item
        elif ignore_missing:
            weights[at] = 0
        else:
            raise KeyError(f"Key '{item}' not present in vocabulary")
    if words:
        found = vectors_of(store, words.values())
        rows[list(words)] = found / _lengths(found)[:, None] if pre_normalize else found
    return weights @ rows / (np.abs(weights).sum() or np.float32(1))


def tokenize(store: RowStore, text: str) -> list[str]:
    return store.derived(_tokenizer)(nfc(text)) if store.tokenizer else split_prose(text)


def composer(store: RowStore) -> Composer:
    return Composer(store.extractor, store.table, store.ngrams, store.transform)


def norms(store: RowStore) -> Floats:
    vectors = store.vectors
    lengths = np.empty(len(vectors), np.float32)
    for part in row_ranges(vectors):
        lengths[part] = _lengths(vectors[part])
    return lengths


def unpacked(store: RowStore) -> Floats:
    """All of a compressed store's vectors, for those who ask for the matrix itself."""
    return read_only(store.vectors[:])


def unpacked_ngrams(store: RowStore) -> Floats:
    return read_only(store.ngrams[:])


def read_only(matrix: Floats) -> Floats:
    matrix.flags.writeable = False
    return matrix


def composed(store: RowStore, words: list[Any], raw: bool = False) -> Floats:
    """From n-grams alone."""
    compose, vectors = store.derived(composer), np.empty((len(words), store.size), np.float32)
    in_parts(lambda part: compose.compose_into(words[part], vectors[part], raw), len(words), 512, 8)
    return vectors


def _lengths(rows: Floats) -> Floats:
    """A zero vector gets a tiny one, so that its cosines are 0."""
    return np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), TINY)


def _input_vectors(store: RowStore, indices: np.ndarray) -> Floats:
    vectors = np.asarray(store.vectors[indices])
    vectors = store.transform.undo(vectors) if store.transform else vectors
    if not store.follows_rows:
        trained = [i < len(store.own) and i not in store.supplied for i in indices.tolist()]
        vectors[trained] = store.composed(indices[trained])
    return vectors


def _tokenizer(store: RowStore) -> Callable[[str], list[str]]:
    return tokenizer_names.restore(store.tokenizer) or split_prose


def gives_lemmas(tokenizer: dict[str, Any] | None) -> bool:
    return bool(
        tokenizer and (tokenizer["kind"] == "lemmas" or tokenizer["settings"].get("lemmas"))
    )


def word_normaliser(store: RowStore) -> Callable[[str], str]:
    """Where the keys are lemmas, a word's lemma. Kiwi's and KoNLPy's follow the same rule."""
    if not gives_lemmas(store.tokenizer):
        return str.__str__
    own = {"user_words": store.tokenizer["settings"].get("user_words"), "unspaced": False}
    lemmas_of: Any = tokenizer_names.restore({"kind": "lemmas", "settings": own})
    reading = store.extractor.reading

    def lemma_of(word: str) -> str:
        lemmas = lemmas_of(word) if len(word) <= _LONGEST_FORM else []
        if len(lemmas) != 1:
            return word
        # 士氣 is not the key 사기, whose Hanja are 詐欺.
        is_other_word = HANJA_RUN.search(word) and reading(nfc(word)) != reading(lemmas[0])
        return word if is_other_word else lemmas[0]

    return lemma_of
