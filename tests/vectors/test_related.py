import unicodedata

import numpy as np
import pytest
from click.testing import CliRunner
from gensim.models import KeyedVectors

from gensim_hanja import HanjaFastText, KoreanCorpus
from gensim_hanja._core.rows import unit_rows
from gensim_hanja.cli import commands
from gensim_hanja.formats.projector import write_projector
from gensim_hanja.hanja.lexicon import has_final_consonant
from gensim_hanja.vectors.alignment import Alignment
from gensim_hanja.vectors.related import RelatedWords

TOPICS = [
    ("학교 교실 학생 수업 시험 숙제", "배우다 배웠다 배우고 읽다 읽었다 읽고"),
    ("스토리 줄거리 내용 결말 반전 대사", "지루하다 지루했다 지루하고 슬프다 슬펐다 슬프고"),
    ("스토커 범인 경찰 형사 증거 감옥", "잡다 잡았다 잡고 쫓다 쫓았다 쫓고"),
    ("김치 국수 두부 양파 마늘 고추", "먹다 먹었다 먹고 맵다 매웠다 맵고"),
    ("바다 파도 모래 해변 갈매기 항구", "넓다 넓었다 넓고 깊다 깊었다 깊고"),
]


def texts(seed=0, swap=None):
    generator = np.random.default_rng(seed)
    for topic in generator.integers(len(TOPICS), size=4000):
        nouns, predicates = (words.split() for words in TOPICS[topic])
        chosen = [(swap or {}).get(noun, noun) for noun in generator.choice(nouns, 4).tolist()]
        tails = [("가", "를", "의", ""), ("이", "을", "의", "")]
        words = [n + tails[has_final_consonant(n[-1])][generator.integers(4)] for n in chosen]
        yield " ".join([*words, generator.choice(predicates)])


def trained(tokenizer=None, **options):
    corpus = KoreanCorpus.from_texts(list(texts(**options)), tokenizer)
    return HanjaFastText(corpus, vector_size=24, workers=1).wv


@pytest.fixture(scope="module")
def plain():
    return trained()


@pytest.fixture(scope="module", params=["forms", "lemmas", "compressed", "gensim"])
def wv(request, plain):
    if request.param == "lemmas":
        return trained("lemmas")
    return {"forms": plain, "compressed": plain.compress(), "gensim": plain.to_keyedvectors()}[
        request.param
    ]


def words(wv, word, **options):
    return [lemma for lemma, _ in RelatedWords(wv).related(word, **options)]


def by_hand(keys, vectors):
    wv = KeyedVectors(len(vectors[0]))
    wv.add_vectors(keys.split(), np.array(vectors, np.float32))
    return wv


def test_related_words_are_the_lemmas_of_the_topic(wv):
    assert set(words(wv, "학교", topn=5, pos="noun")) == set(TOPICS[0][0].split()[1:])
    assert words(wv, "지루했다", pos="adjective")[0] == "슬프다"
    assert set(words(wv, "스토리", topn=5, pos="noun")) == set(TOPICS[1][0].split()[1:])


def test_any_form_gives_the_same_list(wv):
    for form in (
        "학교를",
        "학교에서부터는",
        "學校",
        " 학교!",
        unicodedata.normalize("NFD", "학교"),
    ):
        assert words(wv, form) == words(wv, "학교")
    assert words(wv, "매워서") == words(wv, "맵다")


def test_a_longer_list_goes_on_from_a_shorter_one(wv):
    found = RelatedWords(wv).related("김치", topn=1000)
    lemmas, cosines = zip(*found, strict=True)
    assert len(set(lemmas)) == len(lemmas) > 25 and not any("김치" in lemma for lemma in lemmas)
    assert list(cosines) == sorted(cosines, reverse=True)
    for topn in (0, 3, 10, 15):
        assert RelatedWords(wv).related("김치", topn) == found[:topn]


def test_cosines_are_the_models_own():
    wv = by_hand("바다 파도 학교 감동 감동적", [[1, 0], [3, 1], [0, 1], [1, 1], [1, 1.1]])
    found = dict(RelatedWords(wv).related("바다"))
    assert found == pytest.approx({"파도": 0.3**0.5 * 3**0.5, "감동": 0.5**0.5, "학교": 0})


def test_morphemes_are_listed_as_lemmas():
    wv = by_hand("을 는 에 먹 마시 밥 었 좋", [[1, n / 10] for n in range(8)])
    assert sorted(words(wv, "먹었다")) == ["마시다", "밥", "좋다"]


def test_each_sense_has_its_own_words():
    senses = [["사기(詐欺)를", "범인", "경찰"], ["사기(士氣)가", "군대", "승리"]]
    wv = HanjaFastText(senses * 300, vector_size=8, workers=1).wv
    keys = [wv.spelling_of(word) for sense in senses for word in sense]
    wv.add_vectors(keys, np.eye(8)[[0, 0, 0, 1, 1, 1]], replace=True)
    assert set(words(wv, "사기(士氣)", topn=2)) == {"군대", "승리"}
    assert set(words(wv, "사기(詐欺)", topn=2)) == {"범인", "경찰"}


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("학교에 간다", {}, "one word"),
        ("", {}, "one word"),
        ("ЖЖЖ", {}, "knows neither"),
        ("학교", {"pos": "NNG"}, "noun, verb"),
        ("학교", {"topn": -1}, "negative"),
    ],
)
def test_bad_queries(plain, word, options, message):
    with pytest.raises(ValueError, match=message):
        words(plain, word, **options)


def test_swapped_words_differ_most(plain, tmp_path):
    other = trained("lemmas", seed=1, swap={"교실": "마늘", "마늘": "교실"})
    found = {d.word: d for d in Alignment(plain, other).differences(2)}
    assert found.keys() == {"교실", "마늘"}
    assert "학교" in found["교실"].related[0] or "수업" in found["교실"].related[0]
    assert not set(found["교실"].related[1]) & set(TOPICS[0][0].split())

    plain.save(tmp_path / "a")
    other.save(tmp_path / "b")
    arguments = ["compare", f"{tmp_path}/a", f"{tmp_path}/b", "--topn=2", "--format=jsonl"]
    assert all(word in CliRunner().invoke(commands, arguments).output for word in found)


def test_a_rotation_is_found_again():
    generator = np.random.default_rng(0)
    vectors = unit_rows(generator.normal(size=(200, 6)))
    turn = np.linalg.qr(generator.normal(size=(6, 6)))[0]
    keys = " ".join(f"w{n}" for n in range(200))
    alignment = Alignment(by_hand(keys, vectors), by_hand(keys, vectors @ turn))
    np.testing.assert_allclose(alignment.rotation, turn.T, atol=1e-4)
    with pytest.raises(ValueError, match="share only 0 words"):
        Alignment(by_hand(keys, vectors), by_hand("학교", vectors[:1]))


def test_the_projectors_files(wv, tmp_path):
    write_projector(wv, tmp_path / "out", limit=20)
    vectors = np.loadtxt(tmp_path / "out/vectors.tsv", delimiter="\t")
    header, *rows = (tmp_path / "out/metadata.tsv").read_text("utf-8").splitlines()
    assert header == "word\tcount\thanja"
    assert [row.split("\t")[0] for row in rows] == wv.index_to_key[:20]
    np.testing.assert_allclose(vectors, wv[wv.index_to_key[:20]], rtol=1e-5)
