from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gensim.models import KeyedVectors

from gensim_hanja import HanjaKeyedVectors
from gensim_hanja.vectors import nearest


@pytest.fixture(params=[False, True], ids=["scanned", "coded"])
def wv(request, monkeypatch):
    monkeypatch.setattr(nearest, "_FULL_SCANS", 0 if request.param else 10**9)
    monkeypatch.setattr(nearest, "_SMALLEST_CODED", 0)
    monkeypatch.setattr(nearest, "_COSINES_AT_ONCE", 5000)
    generator = np.random.default_rng(0)
    # Tight clusters, so that many cosines differ by less than the codes can tell.
    vectors = generator.normal(size=(7, 37))[np.arange(1501) % 7]
    vectors = (vectors + 0.1 * generator.normal(size=vectors.shape)) * generator.random((1501, 1))
    vectors[9] = 0
    wv = HanjaKeyedVectors(37, max_n=0)
    wv.add_vectors([f"w{at}" for at in range(1501)], vectors)
    return wv


def assert_as_gensim(wv, found, *args, **options):
    expected = KeyedVectors.most_similar(wv, *args, **options)
    np.testing.assert_allclose([c for _, c in found], [c for _, c in expected], atol=1e-6)
    cosines = KeyedVectors.most_similar(wv, *args, topn=None)
    np.testing.assert_allclose([cosines[wv.get_index(w)] - c for w, c in found], 0, atol=1e-6)
    assert len(dict(found)) == len(found)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"topn": 1},
        {"topn": 900},
        {"topn": 5000},
        {"restrict_vocab": 4},
        {"clip_start": 21, "clip_end": 700},
        {"clip_start": 1499},
        {"clip_start": 30, "clip_end": 20},
    ],
)
@pytest.mark.parametrize(
    "query",
    [("w1",), (3,), (["w1", "w8"], ["w15"]), ([("w2", 0.5), np.ones(37, "f")], "w4"), (None, "w5")],
)
def test_most_similar_is_gensims(wv, query, options):
    assert_as_gensim(wv, wv.most_similar(*query, **options), *query, **options)


def test_many_queries_are_each_gensims(wv):
    queries = [*wv.index_to_key[:8], wv["w20"], [("w1", 1), ("w2", -1)]]
    for query, found in zip(queries, wv.most_similar_many(queries, 5, 1200), strict=True):
        assert_as_gensim(wv, found, query, topn=5, restrict_vocab=1200)
    assert wv.most_similar_many([]) == []
    with pytest.raises(TypeError, match="must be a list"):
        wv.most_similar_many("w1")


def test_changed_vectors_are_noticed(wv):
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(37, 37)))[0].astype("f")
    wv.most_similar("w1")
    wv.vectors[:] = wv.vectors @ rotation
    assert_as_gensim(wv, wv.most_similar("w1"), "w1")
    wv.vectors = wv.vectors @ rotation
    assert_as_gensim(wv, wv.most_similar("w1"), "w1")
    wv["w1400"] = wv["w1"]
    assert wv.most_similar("w1")[0][0] == "w1400"


def test_threads_get_the_same_answers(wv):
    words = wv.index_to_key[:200]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(wv.most_similar, words)) == list(map(wv.most_similar, words))


def test_a_long_list_gives_what_single_lookups_give(model):
    words = [f"학교{chr(0xAC00 + at)}" if at % 5 else "학교" for at in range(3000)]
    np.testing.assert_allclose(model.wv[words], [model.wv[word] for word in words], atol=1e-5)
    with pytest.raises(KeyError, match="None"):
        model.wv[[*words, None]]
