"""Random input for the Cython entry points. FUZZ_ROUNDS lengthens it (docs/architecture.md)."""

import os

import numpy as np
import pytest

from gensim_hanja import HanjaFastText
from gensim_hanja._core.keyindex import KeyIndex
from gensim_hanja._core.packed import CLIPS, PackedRows
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.isa import AVAILABLE_ISAS
from gensim_hanja.subwords.features import nfc
from gensim_hanja.text.batches import all_tokens
from gensim_hanja.text.tokens import TextBatch, hash_tokens
from gensim_hanja.training import plan
from gensim_hanja.vectors import growth
from gensim_hanja.vectors.screening import Codes, shortlist

SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "25")))
RANGES = [
    (0, 0x80),
    (0x28, 0x2A),
    (0xAC00, 0xD7A4),
    (0x1100, 0x1200),
    (0x4E00, 0xA000),
    (0xD800, 0xE000),
    (0, 0x110000),
]


def random_text(generator, longest):
    ranges = generator.choice(RANGES, generator.integers(longest + 1))
    return "".join(chr(generator.integers(*bounds)) for bounds in ranges)


@pytest.mark.parametrize("seed", SEEDS)
def test_text(seed):
    generator = np.random.default_rng(seed)
    text = random_text(generator, 400)
    assert (
        list(filter(None, all_tokens(TextBatch(text, False))))
        == nfc(text).replace("\ufeff", " ").split()
    )
    batch = TextBatch(text, True, bool(seed % 2))
    tokens = list(filter(None, all_tokens(batch)))
    assert hash_tokens(tokens).tolist() == list(filter(None, batch.hashes.tolist()))
    for token, irregular in zip(text, hash_tokens(text) & 1, strict=True):
        assert irregular or nfc(f"가{token}e{token}") == f"가{nfc(token)}e{nfc(token)}"


@pytest.mark.parametrize("seed", SEEDS)
def test_key_index_is_a_dictionary(seed):
    generator, index, numbers = np.random.default_rng(seed), KeyIndex(), {}
    for size in generator.integers(0, 900, 4):
        keys = generator.integers(0, 2000, size).astype(np.uint64) << np.uint64(seed % 50)
        assert index.find(keys).tolist() == [numbers.get(key, -1) for key in keys]
        assert index.add(keys).tolist() == [numbers.setdefault(key, len(numbers)) for key in keys]
    index.__setstate__(
        (index.keys[:5], generator.integers(-9, 99, 8).astype(np.int32))
    )  # A bad file.
    assert index.find(keys).max(initial=0) < 5


@pytest.mark.parametrize("seed", SEEDS)
def test_training_and_lookup(seed, monkeypatch):
    generator = np.random.default_rng(seed)
    pick = lambda *values: values[generator.integers(len(values))]  # noqa: E731
    monkeypatch.setattr(plan, "_LARGE_EPOCH", pick(0, 10**6))
    monkeypatch.setattr(plan, "_WORDS_A_THREAD", 1)
    monkeypatch.setattr(growth, "_LARGE_MATRIX", (0, 10**9)[seed % 2])
    words = [random_text(generator, pick(2, 9, 300)) for _ in range(pick(1, 2, 40))]
    corpus = [[pick(*words) for _ in range(length)] for length in (1, 0, 2, 30, pick(3, 3000), 0)]
    hs = pick(0, 1)
    model = HanjaFastText(
        corpus,
        vector_size=pick(1, 3, 16, 17, 65),
        window=pick(1, 5, 40),
        sg=pick(0, 1),
        hs=hs,
        negative=pick(1 - hs, 5, 6, 20),
        min_n=pick(0, 1, 3),
        max_n=pick(0, 3, 20),
        max_jn=pick(0, 5),
        max_hn=pick(0, 4),
        bucket=pick(None, 1, 1000, 2**33),
        sample=pick(0, 0.01),
        workers=pick(1, 3),
        alpha=0.002,
        min_count=1,
        epochs=1,
        compute_loss=pick(False, True),
    )
    queries = [
        word
        for word in (*words, *(random_text(generator, 50) for _ in range(9)))
        if word in model.wv
    ]
    assert np.isfinite(model.wv[queries]).all()
    np.testing.assert_allclose(model.wv[queries], [model.wv[word] for word in queries], atol=1e-5)
    assert np.isfinite(model.wv.sentence_vectors([queries, []])).all()

    worker = plan.make_workers(model.wv.store, model._settings, 10**4, pick(*AVAILABLE_ISAS))[0]
    tokens = generator.integers(-4, len(model.wv) + 3, pick(0, 1, 500)).astype(np.int32)
    worker.fill_cache()
    assert (
        worker.train(tokens, 0.002, 0, seed)[0] <= ((tokens >= 0) & (tokens < len(model.wv))).sum()
    )


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("bits", CLIPS)
def test_packed_rows_multiply_as_unpacked_ones(bits, seed):
    generator = np.random.default_rng([bits, seed])
    count, size = generator.integers(1, [60, generator.choice([12, 330])])
    rows = PackedRows.of(generator.normal(size=(count, size)).astype(np.float32), bits)
    vector = unit_rows(generator.normal(size=size).astype(np.float32))
    for start, stop in ((0, count), sorted(generator.integers(count + 1, size=2))):
        for isa in AVAILABLE_ISAS:
            products = rows.dot(vector, start, stop, isa)
            np.testing.assert_allclose(products, rows[start:stop] @ vector, atol=2e-6)


@pytest.mark.parametrize("seed", SEEDS)
def test_short_lists_hold_the_nearest(seed):
    generator = np.random.default_rng(seed)
    words, size, count = generator.integers(1, [700, 70, 30])
    vectors = (generator.normal(size=(words, size)) ** 3).astype(np.float32)
    scales, query = 1 / np.linalg.norm(vectors, axis=1), unit_rows(vectors[0] + 1)
    start, end = sorted(generator.integers(words + 1, size=2))
    cosines, codes = vectors @ query * scales, Codes(vectors, scales)
    indices, estimates = codes.shortlist(query, count, start, end)
    assert (np.abs(estimates - cosines[indices]) <= codes.errors[indices]).all()
    assert set(start + np.argsort(-cosines[start:end])[:count]) <= set(indices)
    assert set(np.argsort(-cosines)[:count]) <= set(shortlist(vectors @ query, scales, count))
