"""Corpora from strings in memory, and from tables."""

import pickle

import numpy as np
import pandas as pd
import pytest

from gensim_hanja import KoreanCorpus
from gensim_hanja.text.batches import all_tokens

TEXTS = ["배송이 빨라요, 정말!", None, '"또" 살게요\n감사', "", "10"]
TOKENS = [["배송이", "빨라요", "정말"], ["또", "살게요", "감사"], ["10"]]
FRAME = pd.DataFrame({"id": range(5), "작성자": [*"가나다라마"], "한줄평": TEXTS, "별": 5})
WRITERS = {
    "a.csv": lambda path: FRAME.to_csv(path, index=False, encoding="utf-8-sig"),
    "indexed.csv.gz": FRAME.to_csv,
    "semicolons.txt": lambda path: FRAME.to_csv(path, sep=";", index=False),
    "ratings.txt.xz": lambda path: FRAME.to_csv(path, sep="\t", index=False),
    "a.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "a.json": lambda path: FRAME.to_json(path, orient="records", indent=1),
}


def assert_gives(corpus, sentences):
    for _ in range(2):
        assert list(corpus) == sentences
        tokens = [token for batch in corpus.batches() for token in all_tokens(batch)]
        assert tokens == [token for sentence in sentences for token in (*sentence, "")]


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        (text for text in TEXTS),
        np.array(TEXTS),
        np.array([text or "" for text in TEXTS]),
        np.ma.masked_array([text or "x" for text in TEXTS], [not text for text in TEXTS]),
        pd.Series(TEXTS, index=range(9, 4, -1)),
        pd.Series(TEXTS, dtype="string"),
        pd.Series(TEXTS, dtype="category"),
        [TEXTS[0], np.float32("nan"), pd.NaT, TEXTS[2], 10],
    ],
)
def test_any_collection_of_texts(texts):
    corpus = KoreanCorpus.from_texts(texts)
    assert_gives(corpus, TOKENS)
    assert_gives(pickle.loads(pickle.dumps(corpus)), TOKENS)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("학교에 간다", "collection of strings"),
        (FRAME, "one column of .*한줄평"),
        (TOKENS, r"texts\[0\].*token lists"),
        (["가", b"a"], r"texts\[1\]"),
    ],
)
def test_what_is_not_a_collection_of_texts(texts, message):
    with pytest.raises(TypeError, match=message):
        KoreanCorpus.from_texts(texts)


@pytest.mark.parametrize("texts", [["학교에 간다."], ["가" * 5000], pd.Series([None, "가"])])
def test_texts_given_as_paths_point_to_from_texts(texts):
    with pytest.raises((FileNotFoundError, TypeError), match="from_texts"):
        KoreanCorpus(texts)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("column", [None, "한줄평"])
def test_a_table_gives_its_prose_alone(name, column, tmp_path):
    WRITERS[name](tmp_path / name)
    assert_gives(KoreanCorpus(tmp_path / name, column=column), TOKENS)


def test_an_unclear_table_lists_its_columns(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,질문,답변\n1,언제 와요,내일 가요\n", "utf-8")
    for column in (None, "후기"):
        with pytest.raises(ValueError, match=r"column=.*--column.*\['id', '질문', '답변'\]"):
            KoreanCorpus(path, column=column)
    assert_gives(KoreanCorpus(path, column=3), [["내일", "가요"]])
    assert_gives(
        KoreanCorpus(path, str.split, column=["질문", "답변"]), [["언제", "와요"], ["내일", "가요"]]
    )


def test_files_and_tables_together(tmp_path):
    (tmp_path / "a.txt").write_text("내용, 연출 좋다", "utf-8")
    WRITERS["a.csv"](tmp_path / "a.csv")
    corpus = KoreanCorpus([tmp_path / "a.txt", tmp_path / "a.csv"])
    assert_gives(corpus, [["내용", "연출", "좋다"], *TOKENS])


def test_the_fingerprint_follows_content_and_settings(tmp_path):
    def fingerprints():
        corpora = [KoreanCorpus(path, column="a"), KoreanCorpus(path, column="b")]
        corpora += [KoreanCorpus(path, split, column="a") for split in (str.split, list)]
        corpora.append(KoreanCorpus.from_texts([path.read_text("utf-8")]))
        return {corpus.fingerprint() for corpus in corpora}

    path = tmp_path / "a.csv"
    path.write_text("a,b\n학교,학생\n", "utf-8")
    first = fingerprints()
    assert len(first) == 5
    assert fingerprints() == first
    path.write_text("a,b\n학원,학생\n", "utf-8")
    assert not fingerprints() & first
