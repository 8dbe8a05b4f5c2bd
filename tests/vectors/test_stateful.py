"""Random sequences of training, edits, compression, saving and queries, against a dictionary."""

import copy
import pickle

import numpy as np
import pytest
from corpora import SENTENCES, train_on

from gensim_hanja import HanjaFastText, HanjaKeyedVectors
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.vectors import growth

UNKNOWN = ["학교형", "經濟人", "zzz"]


class Walk:
    """`expected` holds each word's vector; only training may change one unasked."""

    def __init__(self, model, generator, folder):
        self.model, self.generator, self.path = model, generator, folder / "saved"
        self.remember()

    def remember(self):
        wv = self.model.wv
        self.expected = {word: np.array(wv[word]) for word in [*wv.index_to_key, *UNKNOWN]}

    def new_word(self):
        return "학교" + "".join(map(chr, self.generator.integers(0xAC00, 0xD000, 2)))

    def known_word(self):
        return str(self.generator.choice(self.model.wv.index_to_key))

    def train(self):
        """Whatever has been cached, a model trains as its saved copy does."""
        twin = pickle.loads(pickle.dumps(self.model))
        for model in (self.model, twin):
            train_on(model, SENTENCES[:60])
        np.testing.assert_allclose(self.model.wv.vectors, twin.wv.vectors, atol=2e-3, rtol=2e-3)
        self.remember()

    def update(self):
        word = self.new_word()
        self.model.build_vocab([[word, self.known_word()]] * 300, update=True)
        self.expected[word] = np.array(self.model.wv[word])

    def edit(self):
        word = self.new_word() if self.generator.random() < 0.5 else self.known_word()
        self.model.wv[word] = self.expected[word] = self.expected["학교"][::-1].copy()

    def assign(self):
        wv = self.model.wv
        wv.vectors = -wv.vectors
        self.expected |= {word: -self.expected[word] for word in wv.index_to_key}

    def normalise(self):
        self.model.wv.unit_normalize_all()
        self.expected |= {w: unit_rows(self.expected[w]) for w in self.model.wv.index_to_key}

    def sort(self):
        self.model.wv.sort_by_descending_frequency()

    def recompose(self):
        if self.generator.random() < 0.5:
            assert len(self.model.wv.vectors_vocab) == len(self.model.wv)
        self.model.wv.adjust_vectors()

    def reload(self):
        self.model.save(self.path)
        self.model = HanjaFastText.load(self.path, self.generator.choice([None, "c"]))

    def map(self):
        self.model.wv.save(self.path)
        self.check(HanjaKeyedVectors.load(self.path, mmap="r"))

    def compress(self):
        small, words = self.model.wv.compress(), self.model.wv.index_to_key
        products = unit_rows(small[words]) * unit_rows(np.array([self.expected[w] for w in words]))
        assert products.sum(axis=1).min() > 0.99

    def check(self, wv):
        assert set(wv.index_to_key) == self.expected.keys() - set(UNKNOWN)
        expected = list(self.expected.values())
        np.testing.assert_allclose(wv[self.expected], expected, atol=2e-4, rtol=1e-3)
        word, units = self.known_word(), {w: unit_rows(wv[w]) for w in wv.index_to_key}
        best = sorted((units[word] @ unit for w, unit in units.items() if w != word), reverse=True)
        np.testing.assert_allclose([c for _, c in wv.most_similar(word)], best[:10], atol=1e-5)


STEPS = "train update edit assign normalise sort recompose reload map compress"


@pytest.fixture(scope="module")
def with_defaults():
    models = [HanjaFastText(SENTENCES * 28, workers=1), HanjaFastText(SENTENCES, hs=1, workers=1)]
    with pytest.MonkeyPatch.context() as patch:  # With the float16 rows of a large model.
        patch.setattr(growth, "_LARGE_MATRIX", 0)
        return [*models, HanjaFastText(SENTENCES * 28, workers=1)]


@pytest.mark.parametrize("seed", range(12))
def test_a_random_walk(seed, with_defaults, tmp_path):
    generator = np.random.default_rng(seed)
    walk = Walk(copy.deepcopy(with_defaults[seed % 3]), generator, tmp_path)
    for step in generator.choice(STEPS.split(), 20):
        print(step)
        getattr(walk, step)()
        walk.check(walk.model.wv)
