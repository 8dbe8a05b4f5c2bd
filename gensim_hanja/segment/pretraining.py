"""Vectors for characters and words, learnt from unlabelled text."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from operator import add
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch
from scipy import sparse
from scipy.sparse.linalg import svds

import gensim_hanja
from gensim_hanja.segment.graphemes import graphemes
from gensim_hanja.segment.reading import Unlabeled
from gensim_hanja.segment.settings import Settings
from gensim_hanja.segment.vocabulary import Lexicon, padded_codes

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_LEAST_CHARACTER_COUNT = 4
_MOST_CHARACTER_KEYS = 200_000


class Vectors(NamedTuple):
    keys: list[str]
    values: np.ndarray

    @classmethod
    def from_keyed_vectors(cls, vectors: "KeyedVectors") -> "Vectors":
        """The keys that can occur in text, as the network reads them."""
        first_row: dict[str, int] = {}
        for row, key in enumerate(vectors.index_to_key):
            if isinstance(key, str) and key.split() == [key]:
                first_row.setdefault(graphemes(key)[1], row)
        return cls(list(first_row), np.asarray(vectors.vectors)[list(first_row.values())])

    def mapped_onto(self, target: "Vectors") -> "Vectors":
        """These vectors in the space of `target`, by least squares over the shared keys."""
        target_row = {key: row for row, key in enumerate(target.keys)}
        shared = [row for row, key in enumerate(self.keys) if key in target_row]
        norms = np.linalg.norm(self.values, axis=1, keepdims=True).clip(min=1e-9)
        inputs = np.hstack([self.values / norms, np.ones_like(norms)])
        if len(shared) < 2 * inputs.shape[1]:
            raise ValueError(
                f"only {len(shared)} of the vectors' words are known to the segmenter; "
                f"aligning vectors of this size needs {2 * inputs.shape[1]}"
            )
        outputs = target.values[[target_row[self.keys[row]] for row in shared]]
        return Vectors(self.keys, inputs @ np.linalg.lstsq(inputs[shared], outputs, rcond=None)[0])


def count_characters(texts: Iterable[str], bigrams: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(text)
        if bigrams:
            counts.update(map(add, text, text[1:]))
    return counts


def character_vectors(unlabeled: Unlabeled, settings: Settings) -> Vectors:
    """Factorise the positive PMI of characters and bigrams with their left and right neighbours.

    Unlike word2vec this tells left from right, which is what marks the edge of a word.
    """
    counts = count_characters(map(_unspaced, unlabeled), settings.bigrams)
    frequent = counts.most_common(_MOST_CHARACTER_KEYS)
    keys = sorted(key for key, count in frequent if count >= _LEAST_CHARACTER_COUNT)
    if len(keys) <= settings.character_size:
        return Vectors([], np.zeros((0, settings.character_size), np.float32))
    lexicon = Lexicon(keys, 2)
    blocks = (" ".join(map(_unspaced, block)) for block in unlabeled.blocks())
    pairs = sparse.coo_array(sum(_count_neighbours(text, lexicon) for text in blocks))
    # Flattening the neighbours' distribution tempers PMI's liking for rare ones.
    neighbour_share = pairs.sum(0) ** 0.75
    expected = pairs.sum(1)[pairs.row] * neighbour_share[pairs.col] / neighbour_share.sum()
    pairs.data = np.log(pairs.data / expected).clip(min=0).astype(np.float32)
    pairs.eliminate_zeros()
    start = np.random.default_rng(settings.seed).random(lexicon.n_rows, np.float32)
    left, strengths, _ = svds(pairs.tocsr(), settings.character_size, tol=1e-2, v0=start)
    return Vectors(keys, (left * np.sqrt(strengths))[1:].astype(np.float32))


def word_vectors(
    unlabeled: Unlabeled, segment_many: Callable[[list[str]], list[list[str]]], settings: Settings
) -> Vectors:
    """Segment the text, and train skip-gram vectors on the result."""
    from gensim.models import Word2Vec

    model_class = gensim_hanja.HanjaFastText if settings.word_vectors == "hanja" else Word2Vec
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "segmented.txt")
        counts: Counter[str] = Counter()
        with path.open("w", encoding="utf-8") as stream:
            for block in unlabeled.blocks():
                for words in segment_many(block):
                    counts.update(words)
                    print(*words, file=stream)
        if max(counts.values(), default=0) < settings.min_count:
            raise ValueError(
                f"no word of the unlabelled text reaches min_count={settings.min_count}; "
                "lower it or give more text"
            )
        model = model_class(
            corpus_file=os.fspath(path),
            sg=1,
            vector_size=settings.word_size,
            window=settings.window,
            min_count=settings.min_count,
            epochs=settings.vector_epochs,
            seed=settings.seed,
            workers=torch.get_num_threads(),
        )
    return Vectors.from_keyed_vectors(model.wv)


def _unspaced(line: str) -> str:
    return graphemes("".join(line.split()))[1]


def _count_neighbours(text: str, lexicon: Lexicon) -> sparse.csr_array:
    """Rows are entries; columns are entries just to their left, then those just to their right."""
    alone, ending, starting = lexicon.covering(padded_codes([text]))[:, 0].T
    n_rows = lexicon.n_rows
    counts = sparse.csr_array((n_rows, n_rows), dtype=np.float32)
    for left in (alone[:-1], ending[:-1]):
        for right in (alone[1:], starting[1:]):
            known = (left > 0) & (right > 0)
            ones = np.ones(known.sum(), np.float32)
            counts += sparse.csr_array((ones, (left[known], right[known])), counts.shape)
    return sparse.hstack([counts.T, counts], "csr")
