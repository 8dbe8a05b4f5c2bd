import pickle
import random
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest

from gensim_hanja.vectors.encoder import TrainedEncoder
from gensim_hanja.vectors.encoder._cutting import Shape
from gensim_hanja.vectors.encoder.alphabet import ngram_keys, shape_mask
from gensim_hanja.vectors.encoder.features import SHAPES

encoder = TrainedEncoder.default()


def keys(text, *shapes):
    mask = shape_mask(shapes) if shapes else SHAPES
    return ngram_keys(encoder.alphabet.letters([text]), mask).values


def test_equal_ngrams_and_no_others_share_a_key():
    rng = random.Random(0)
    spellings = {
        Shape.ONE: list,
        Shape.TWO: lambda w: [w[at : at + 2] for at in range(len(w) - 1)],
        Shape.THREE: lambda w: [w[at : at + 3] for at in range(len(w) - 2)],
        Shape.FIRST_TWO: lambda w: [w[:2]] * (len(w) >= 2),
        Shape.FIRST_FOUR: lambda w: [w[:4]] * (len(w) >= 4),
        Shape.LAST_TWO: lambda w: [w[-2:]] * (len(w) >= 2),
        Shape.WHOLE_ONE: lambda w: [w] * (len(w) == 1),
    }
    words = ["".join(rng.choices("가나다라", k=rng.randint(1, 6))) for _ in range(500)]
    pairs = set()
    for shape, spell in spellings.items():
        spelt = [(shape, ngram) for word in words for ngram in spell(word)]
        pairs |= set(zip(spelt, keys(" ".join(words), shape).tolist(), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({key for _, key in pairs})


def test_the_keys_in_saved_files_never_change():
    assert (
        int(np.bitwise_xor.reduce(keys("BTS는 3.5% 學校에 간다ㅋㅋㅋ 🎉 delivery")))
        == 0xB7359A5CC60B487A
    )


def test_a_vector_is_the_sum_of_its_rows():
    text = "배송이 늦고 배송비도 비싸요 뷁뚫"
    rows, counts = np.unique(encoder.features.rows(keys(text)), return_counts=True)
    expected = np.sqrt(counts[rows >= 0]) @ encoder.rows[rows[rows >= 0]]
    found = encoder.encode([text])[0]
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=1e-5)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("도서관에 간다", unicodedata.normalize("NFD", "도서관에 간다")),
        ("도서관에 간다", ["도서관에", "간다"]),
        ("도서관에 간다", "\ufeff“도서\u00ad관에”\u3000간다.\r\n"),
        ("iphone 15 1000원", "ｉＰｈｏｎｅ １５ 1,000원"),
        ("최고ㅋㅋ", "최고 ㅋㅋㅋㅋㅋㅋ"),
        ("\u91d1屬", "\uf90a屬"),
    ],
)
def test_spellings_of_one_text_have_one_vector(text, same):
    np.testing.assert_array_equal(*encoder.encode([text, same]))


@pytest.mark.parametrize(
    ("text", "near", "far"),
    [
        ("학교에 간다", "등교한다", "학비가 비싸다"),
        ("강아지가 아파요", "반려견이 병에 걸렸어요", "아파트가 비싸요"),
        ("勞動 組合", "노동 조합", "노래 조각"),
        ("배송이너무늦어요", "배송이 너무 늦어요", "방송이 너무 늘어요"),
    ],
)
def test_meaning_outweighs_looks(text, near, far):
    vector, close, distant = encoder.encode([text, near, far])
    assert vector @ close > vector @ distant


def test_every_text_keeps_its_row():
    texts = ["집", None, "", np.nan, pd.NA, " \n", "...", "𠀀", "👍", "\ud83d가", "가" * 99_999, 10]
    vectors = encoder.encode(pd.Series(texts * 130, index=range(130 * len(texts), 0, -1)))
    np.testing.assert_allclose(np.linalg.norm(vectors[:12], axis=1), [1] + [0] * 6 + [1] * 5, 1e-5)
    np.testing.assert_array_equal(vectors[-12:], [encoder.encode([text])[0] for text in texts])
    assert encoder.encode([]).shape == (0, encoder.vector_size)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("학교에 간다", "list of texts"),
        ([b"abc"], r"texts\[0\]"),
        ([1, 2, None], "only numbers"),
        (pd.DataFrame({"text": ["집"]}), "one column"),
    ],
)
def test_what_is_not_texts_is_named(texts, message):
    with pytest.raises((TypeError, ValueError), match=message):
        encoder.encode(texts)


def test_a_pickle_holds_the_encoder():
    copy = pickle.loads(pickle.dumps(encoder))
    assert copy is not encoder
    np.testing.assert_array_equal(copy.encode(["집에 간다"]), encoder.encode(["집에 간다"]))


def test_a_search_needs_no_gensim():
    script = """
import sys
from gensim_hanja import TextIndex
TextIndex(["집", "학교"]).search("집")
print({"gensim", "torch", "sklearn"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
