import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from corpora import SENTENCES, SMALL

from gensim_hanja import HanjaFastText, TextIndex
from gensim_hanja.search.terms import TERMS, passages_of
from gensim_hanja.vectors.encoder import TrainedEncoder
from gensim_hanja.vectors.encoder.alphabet import ngram_keys

FAQ = [
    "배송은 얼마나 걸리나요?",
    "비밀번호를 잊어버렸어요",
    None,
    "환불은 어떻게 받나요?",
    "",
    "회원 탈퇴는 어디서 하나요?",
    "iPhone 15 케이스 AX-2041 재고 문의",
    "學校 團體 注文",
]


def random_texts(count, seed=0, most_words=60):
    rng = random.Random(seed)
    words = [word for sentence in SENTENCES[:200] for word in sentence] + ["끝났다."] * 90
    return [" ".join(rng.choices(words, k=rng.randint(0, most_words))) for _ in range(count)]


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("택배 언제 와요", 0),
        ("암호가 기억이 안 나요", 1),
        ("비밀번호를잊어버림", 1),
        ("환블 받고 싶어요", 3),
        ("ax2041", 6),
        ("학교 단체 주문", 7),
    ],
)
def test_a_question_finds_its_answer(query, answer):
    hits = TextIndex(FAQ).search(query)
    assert (hits[0].index, hits[0].text) == (answer, FAQ[answer])
    assert sorted(hit.index for hit in hits) == [0, 1, 3, 5, 6, 7]


def plain_scores(texts, query, share):
    """The score as docs/search.md gives it."""
    encoder = TrainedEncoder.default()

    def terms(text):
        return Counter(ngram_keys(encoder.alphabet.letters([text]), TERMS).values.tolist())

    passages = [[terms(piece) for piece in passages_of([text])[0]] for text in texts]
    wholes = [sum(pieces, Counter()) for pieces in passages]
    total, filled = sum(whole.total() for whole in wholes), sum(map(bool, wholes))
    weights = {}
    for term in terms(query):
        holders = sum(term in whole for whole in wholes)
        importance = encoder.importance(np.array([term], np.uint64))[0]
        weights[term] = np.log(1 + (filled - holders + 0.5) / (holders + 0.5)) * importance**0.5

    def bm25(counts, mean, most):
        brake = 1.2 * (0.25 + 0.75 * counts.total() / mean)
        held = {term: min(counts[term], most) for term in weights}
        return sum(weights[term] * 2.2 * n / (n + brake) for term, n in held.items())

    words, passage_mean = [], total / sum(bool(piece) for pieces in passages for piece in pieces)
    for whole, pieces in zip(wholes, passages, strict=True):
        score = bm25(whole, total / filled, np.inf)
        best = max(bm25(piece, passage_mean, 1) for piece in pieces) if len(pieces) > 1 else score
        words.append((score + best) / 2 / sum(weights.values()))
    return share * encoder.encode(texts) @ encoder.encode([query])[0] + (1 - share) * np.array(
        words
    )


@pytest.mark.parametrize("most_words", [6, 90])
def test_scores_follow_their_formula(most_words):
    texts = random_texts(60, most_words=most_words)
    index = TextIndex(texts)
    for query in filter(None, random_texts(4, 1, 6)):
        expected = plain_scores(texts, query, index._collection._meaning_share)
        hits = index.search(query, topn=1000)
        assert {hit.index for hit in hits} == {at for at, text in enumerate(texts) if text}
        found = [hit.score for hit in hits]
        assert found == sorted(found, reverse=True)
        np.testing.assert_allclose(found, expected[[hit.index for hit in hits]], atol=0.004)
        assert index.search(query, topn=3) == hits[:3]


def test_adding_gives_what_building_at_once_gives(monkeypatch):
    texts, queries = random_texts(400), random_texts(600, 1, 5)
    expected = TextIndex(texts).search(queries)
    monkeypatch.setattr("gensim_hanja.search.collection._SEGMENT_TEXTS", 32)
    index, rng, rest = TextIndex(), random.Random(0), iter(texts)
    while len(index) < len(texts):
        index.add(text for _, text in zip(range(rng.choice([0, 1, 1, 5, 70])), rest, strict=False))
    assert list(index) == texts and index[-1] == texts[-1]
    assert index.search(queries) == expected
    assert [index.search(query) for query in queries[:20]] == expected[:20]


def test_threads_add_and_search_at_once():
    index, texts = TextIndex(FAQ), [f"상품 {number}번" for number in range(40)]

    def add_and_find(text):
        index.add([text])
        return index.search(text, topn=1)[0].text

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add_and_find, texts)) == texts
    assert len(index) == len(FAQ) + len(texts)


def test_empty_texts_and_queries():
    index = TextIndex(FAQ)
    assert [len(hits) for hits in index.search(["", None, "...", "배송"], topn=2)] == [0, 0, 0, 2]
    assert index.search(None) == index.search([]) == index.search("배송", topn=0) == []
    for texts in ([], [None, ""]):
        assert TextIndex(texts).search("배송") == TextIndex(texts).duplicates() == []
    assert [hit.index for hit in TextIndex(["집", "", "집", "집"]).search("집", topn=2)] == [0, 2]


@pytest.mark.parametrize("mmap", [None, "r"])
def test_a_saved_index_needs_no_shipped_encoder(mmap, tmp_path, monkeypatch):
    index = TextIndex([*FAQ, "반쪽 \ud83d"])
    index.save(tmp_path / "faq.index")
    monkeypatch.delattr(TrainedEncoder, "default")
    for loaded in (TextIndex.load(tmp_path / "faq.index", mmap), pickle.loads(pickle.dumps(index))):
        assert loaded.search(FAQ) == index.search(FAQ) and list(loaded) == list(index)
        loaded.add(["영수증 발급"])
        assert loaded.search("영수증")[0].index == len(index)


def test_other_vectors_are_fixed_and_saved_with_the_index(tmp_path):
    model, texts = HanjaFastText(SENTENCES, **SMALL), random_texts(50, most_words=5)
    index = TextIndex(texts, wv=model.wv)
    hits = index.search(texts)
    assert hits != TextIndex(texts).search(texts)
    assert all(found[0].score > 0.95 for found in hits if found)
    model.train(SENTENCES, total_examples=len(SENTENCES), epochs=1)
    index.save(tmp_path / "own.index")
    assert index.search(texts) == TextIndex.load(tmp_path / "own.index").search(texts) == hits
    with pytest.raises(TypeError, match=r"pass model\.wv"):
        TextIndex(texts, wv=model)


def test_bad_input_is_named_and_changes_nothing(tmp_path):
    index = TextIndex(FAQ)
    with pytest.raises(TypeError, match="list of texts"):
        index.add("배송")
    with pytest.raises(ValueError, match=r"texts\[1\] has 10,000,001 characters"):
        index.add(["배송", "가" * 10_000_001])
    with pytest.raises(ValueError, match="topn"):
        index.search("배송", topn=-1)
    assert len(index) == len(FAQ)
    (tmp_path / "faq.txt").write_text("배송", "utf-8")
    with pytest.raises(ValueError, match="not a saved TextIndex"):
        TextIndex.load(tmp_path / "faq.txt")
