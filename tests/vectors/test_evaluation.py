import numpy as np
import pytest
from corpora import SENTENCES, TOPICS
from gensim.models import KeyedVectors
from scipy.stats import pearsonr, spearmanr

from gensim_hanja.evaluation import evaluate_analogies, evaluate_sentences, evaluate_similarity
from gensim_hanja.evaluation.datasets import read_analogies, read_pairs
from gensim_hanja.vectors.sentences import SentenceEncoder

PAIRS = [("학교", "학생", 9.0), ("학교", "은행", 1.5), ("사랑", "마음", 8.25)]
CSV = "word 1,word 2,kor_score\n학교,학생,9\n학교,은행,1.5\n사랑,마음,8.25\n"
BODY = CSV.split("\n", 1)[1]


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        BODY,
        "\ufeff" + CSV.replace("\n", " \r\n"),
        CSV.replace(",", "\t"),
        BODY.replace(",", "  "),
        CSV.replace(",", ";").replace(".", ","),
        CSV.replace("\n", "\n\n,,\n"),
        "단어 유사도 2024\n\n" + CSV,
        '"학교","학생","9"\n"학교","은행","1,5"\n사랑, 마음, 8.25,,',
        "# a, b, 1\n" + BODY,
        "# The pairs\n# Word 1\tWord 2\tHuman (mean)\n" + BODY.replace(",", "\t"),
        "0,1,2\n" + BODY,
        ",0,1,2\n0,학교,학생,9\n1,학교,은행,1.5\n2,사랑,마음,8.25\n",
        "단어 유사도\n" + BODY.replace(",", " "),
        "id,score,word2,word1\n1,9,학생,학교\n2,1.5,은행,학교\n3,8.25,마음,사랑\n",
    ],
)
def test_pair_files_as_people_save_them(text, tmp_path):
    (tmp_path / "pairs").write_bytes(text.encode())
    assert read_pairs(tmp_path / "pairs") == PAIRS


@pytest.mark.parametrize("header", ["", "word1,word2,score\n"])
def test_a_row_may_start_with_a_hash(header, tmp_path):
    (tmp_path / "pairs").write_text(f"{header}#맛집,식당,7\n# 주석\n{BODY}#,샵,9\n", "utf-8")
    assert read_pairs(tmp_path / "pairs") == [("#맛집", "식당", 7), *PAIRS, ("#", "샵", 9)]
    (tmp_path / "a").write_text("# 세 낱말 주석\n#가 나 다 라\n", "utf-8")
    assert read_analogies(tmp_path / "a") == {"all": [("#가", "나", "다", "라")]}


def test_bare_quotation_marks_are_text(tmp_path):
    rows = 'genre\tyear\tscore\tsentence1\tsentence2\nnews\t2012\t4.5\t"가자, 어서\t"좋다" 했다.\n'
    (tmp_path / "pairs").write_text(rows, "utf-8")
    assert read_pairs(tmp_path / "pairs") == [('"가자, 어서', '"좋다" 했다.', 4.5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV + "하늘,구름,높음\n", "line 5"),
        ("하늘,구름\n" + BODY + "하늘,\n", "line"),
        (CSV + "하늘,구름,7,5\n", "line 5"),
        ("1,학교,학생,9\n", "4 columns"),
        ("", "no row"),
        (CSV.replace(",9", ",n/a"), "line 2"),
        (CSV.replace(",9", ","), "line 2"),
        (BODY.replace(",9", ",NaN"), "line 1"),
    ],
)
def test_unclear_pair_files_are_refused(text, message, tmp_path):
    (tmp_path / "pairs").write_text(text, "utf-8")
    with pytest.raises(ValueError, match=message):
        read_pairs(tmp_path / "pairs")


def test_analogy_files(tmp_path):
    (tmp_path / "a").write_text(
        "\ufeff: sem1,,,\r\n가,나,다,라\r\n\r\n:syn1\n마\t바 사 아", "utf-8"
    )
    assert read_analogies(tmp_path / "a") == {
        "sem1": [tuple("가나다라")],
        "syn1": [tuple("마바사아")],
    }
    (tmp_path / "a").write_text(": sem1\n가 나 다\n", "utf-8")
    with pytest.raises(ValueError, match="line 2"):
        read_analogies(tmp_path / "a")


def test_similarity_is_scipys_with_an_interval_around_it(model):
    generator, wv = np.random.default_rng(0), model.wv
    words = generator.choice([*wv.index_to_key, "학교형", "zzz"], (80, 2)).tolist()
    cosines = np.array([wv.similarity(*pair) for pair in words])
    scores = cosines + generator.normal(0, 0.2, 80)
    result = evaluate_similarity(
        wv, [(*pair, score) for pair, score in zip(words, scores, strict=True)]
    )
    assert result.pearson == pytest.approx(pearsonr(cosines, scores)[0], abs=1e-4)
    assert result.spearman == pytest.approx(spearmanr(cosines, scores)[0], abs=1e-3)
    expected = pearsonr(cosines, scores).confidence_interval()
    assert result.pearson_interval == pytest.approx(expected, abs=0.06)
    assert result.coverage == np.mean([set(pair) <= set(wv.index_to_key) for pair in words])


def test_analogies_agree_with_gensims_search():
    generator, wv = np.random.default_rng(0), KeyedVectors(3)
    wv.add_vectors(list("abcdefghijkl"), generator.normal(size=(12, 3)))
    questions = [tuple(generator.choice(wv.index_to_key, 4, replace=False)) for _ in range(300)]
    scores = evaluate_analogies(
        wv, {"sem1": questions, "syn1": [("a", "b", "c", "z")]}, restrict_vocab=10
    )
    covered = [question for question in questions if not set(question) & set("kl")]
    right = [
        wv.most_similar([b, c], [a], 1, restrict_vocab=10)[0][0] == d for a, b, c, d in covered
    ]
    distances = [
        wv.distances(wv.get_mean_vector([b, c, a], [1, 1, -1]), [d])[0] for a, b, c, d in questions
    ]
    assert scores["semantic"] == pytest.approx(
        (np.mean(right), np.mean(distances), 300, len(covered)), abs=1e-5
    )
    assert scores["syntactic"] == (None, None, 1, 0)


def test_sentence_scores_work_for_any_vectors(model):
    pairs = [
        (" ".join(a[:4]), " ".join(b[4:]) + ".", float(a is b)) for a in TOPICS for b in TOPICS
    ]
    for wv in (model.wv, model.wv.to_keyedvectors()):
        assert evaluate_sentences(wv, pairs).pearson > 0.5


def test_sentence_vectors_do_not_depend_on_their_batch(model):
    sentences = [*SENTENCES[:20], [], ["zzz"], ["학교(學校)에서"], ["학교에서"]]
    vectors = model.wv.sentence_vectors(iter(sentences))
    assert (vectors.shape, vectors.dtype) == ((24, 20), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1] * 20 + [0, 1, 1, 1], atol=1e-5)
    np.testing.assert_allclose(
        vectors, [model.wv.sentence_vectors([s])[0] for s in sentences], atol=1e-5
    )
    np.testing.assert_allclose(vectors[-1], vectors[-2], atol=1e-6)
    assert model.wv.sentence_vectors([]).shape == (0, 20)
    raw, split, missing = model.wv.sentence_vectors(["학교에, 간다!", ["학교에", "간다"], None])
    assert (raw == split).all() and not missing.any()
    with pytest.raises(TypeError, match="list of texts"):
        model.wv.sentence_vectors("학교에 간다")


def test_a_rare_match_counts_for_more_than_a_common_one(model):
    query, rare, common = model.wv.sentence_vectors(
        [["뷁뚫", "학교의"], ["뷁뚫", "경제"], ["쀍퀭", "학교의"]]
    )
    assert query @ rare > query @ common


@pytest.mark.parametrize("prepared_from", [1, 10**9])
def test_sentence_vectors_are_the_same_prepared_or_not(model, prepared_from, monkeypatch):
    texts = [*SENTENCES[:20], ["처음보는말", "<학교>", "학교(學校)에", "학교에"], []]
    expected = model.wv.sentence_vectors(texts)
    monkeypatch.setattr("gensim_hanja.vectors.sentences._PREPARED_FROM", prepared_from)
    np.testing.assert_allclose(SentenceEncoder(model.wv).encode(texts), expected, atol=1e-5)


def test_sentence_vectors_follow_further_training(model):
    before = model.wv.sentence_vectors(SENTENCES[:1])
    model.train(SENTENCES, total_examples=len(SENTENCES), epochs=1)
    assert not np.allclose(before, model.wv.sentence_vectors(SENTENCES[:1]))


@pytest.mark.parametrize("word", ["학교에서", "학교형", "ㅋㅋㅋ학교"])
def test_explanations_add_up(model, word):
    assert sum(part.share for part in model.wv.explain(word)) == pytest.approx(1, abs=1e-4)
    parts = model.wv.explain(word, "학생")
    assert sum(part.share for part in parts) == pytest.approx(
        model.wv.similarity(word, "학생"), abs=1e-4
    )
    assert {part.ngram for part in parts if part.level == "hanja"} == set(
        model.wv.subwords(word).hanja
    )
    assert all(part.seen or part.share == 0 for part in parts)


def test_compressed_vectors_answer_alike_and_refuse_changes(model, tmp_path):
    wv = model.wv
    wv.compress().save(tmp_path / "small")
    small = type(wv).load(tmp_path / "small", mmap="r")
    assert small.index_to_key == wv.index_to_key
    for word in wv.index_to_key:
        assert small.get_vector(word, norm=True) @ wv.get_vector(word, norm=True) > 0.998
    assert small.get_vector("학교들에서", norm=True) @ wv.get_vector("학교들에서", norm=True) > 0.99
    assert (small.sentence_vectors(SENTENCES[:9]) * wv.sentence_vectors(SENTENCES[:9])).sum(
        axis=1
    ).min() > 0.95
    assert small.store.vectors.codes.nbytes < wv.vectors.nbytes / 4.5
    with pytest.raises(ValueError, match="queries only"):
        small["새말"] = np.ones(20)
