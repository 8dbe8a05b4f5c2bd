import random
from functools import cache
from itertools import combinations

import pytest

from gensim_hanja import TextIndex


@pytest.mark.parametrize(
    "copy",
    [
        "배송이너무 늦게 와서 속 상해요!!",
        "배송이 너무 늦게 와서 속상헤요",
        "배송이 너무 늦게 와서 속상요",
        "배송이 너무 늦게 와서서 속상해요",
        "배송이 무너 늦게 와서 속상해요",
        "배뚫이 너무 늦게 와서 속상해요",
    ],
)
def test_a_copy_is_found(copy):
    texts = ["", "배송이 너무 늦게 와서 속상해요", None, "배송이 빨리 와서 좋아요", copy, ""]
    [(i, j, score)] = TextIndex(texts).duplicates()
    assert (i, j) == (1, 4) and 0.9 < score <= 1


@pytest.mark.parametrize(
    "texts",
    [
        ["2024년 1월 고용 동향을 발표합니다", "2024년 2월 고용 동향을 발표합니다"],
        ["2024년 1월 고용 동향을 발표합니다", "2024년 11월 고용 동향을 발표합니다"],
        ["주문한 상품이 오늘 왔어요", "주문한 상품이 오늘 안 왔어요"],
        ["이 영화는 정말 재미있어요", "이 영화는 정말 재미없어요"],
        ["남자 친구와 헤어졌어요", "여자 친구와 헤어졌어요"],
        ["좋아요", "싫어요"],
        ["👍", "👎"],
    ],
)
def test_texts_that_say_other_things_are_no_pair(texts):
    assert TextIndex(texts).duplicates() == []


def test_a_threshold_gives_the_pairs_of_a_plain_edit_distance():
    @cache
    def distance(a, b):
        if not (a and b):
            return len(a + b)
        ways = [distance(a[1:], b) + 1, distance(a, b[1:]) + 1]
        ways += [distance(a[2:], b[2:]) + 1] * (a[:2] == b[1::-1] and min(len(a), len(b)) > 1)
        return min(*ways, distance(a[1:], b[1:]) + (a[0] != b[0]))

    rng, texts = random.Random(0), []
    letters = "αβγδεζηθικλμνξοπρτυφχψω"
    for _ in range(8):
        text = rng.choices(letters, k=rng.randint(12, 25))
        for _ in range(5):
            texts.append("".join(text))
            at = rng.randrange(len(text))
            edits = [text[at + 1 : at + 2], text[at : at + 2][::-1], ["α", *text[at : at + 2]]]
            text[at : at + 2] = rng.choice(edits)
    pairs = combinations(enumerate(texts), 2)
    scores = {(i, j): 1 - distance(a, b) / max(len(a), len(b)) for (i, a), (j, b) in pairs}
    expected = {pair: score for pair, score in scores.items() if score >= 0.85 - 1e-9}
    found = {(i, j): score for i, j, score in TextIndex(texts).duplicates(0.85)}
    assert len(expected) > 30 and found == pytest.approx(expected)
    with pytest.raises(ValueError, match="threshold"):
        TextIndex(texts).duplicates(0.2)


def test_many_copies_of_one_text_give_few_pairs():
    assert TextIndex(["👍"] * 3).duplicates() == [(0, 1, 1), (0, 2, 1), (1, 2, 1)]
    pairs = TextIndex(["정말 감사합니다"] * 3000 + ["정말 감사함니다"]).duplicates()
    assert [(i, j) for i, j, _ in pairs] == [(0, j) for j in range(1, 3001)]
