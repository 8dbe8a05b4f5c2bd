import pytest

from gensim_hanja.hanja.inflection import split_word
from gensim_hanja.hanja.reader import WordReader

PROSE = {"것이", "것은", "있는", "하는"}


def split(word, vocabulary=PROSE):
    return split_word(word, WordReader.default(), vocabulary)


@pytest.mark.parametrize(
    "forms",
    [
        "학교 학교는 학교에서는 학교였다 학교로부터",
        "학생 학생들 학생들에게",
        "먹다 먹었다 먹는다 먹으면 먹어서 먹겠다",
        "나오다 나왔다 나온다 나올 나와서",
        "부르다 불러 불렀다 부른",
        "춥다 추운 추워서 추웠다",
        "공부하다 공부했다 공부하였으며 공부합니다 공부하여",
        "있다 있었다 있는 있어",
        "BTS BTS는 BTS에게",
        "學校 學校는 學校에서",
    ],
)
def test_a_words_forms_have_one_stem_and_their_own_inflections(forms):
    splits = [split(word) for word in forms.split()]
    assert len({stem for stem, _ in splits}) == 1
    assert len(set(splits)) == len(splits)


@pytest.mark.parametrize(
    "forms",
    [
        "먹었다 갔다 공부하였다 추웠다 몰랐다",
        "먹은 나온 추운 만든",
        "먹습니다 갑니다 만듭니다",
        "먹어서 가서 공부하여서 추워서",
        "먹으면 나오면 추우면 만들면",
    ],
)
def test_one_ending_is_the_same_after_any_stem(forms):
    assert len({split(word)[1] for word in forms.split()}) == 1


@pytest.mark.parametrize(
    "word", ["사과", "국가", "하와이", "고양이", "캐나다", "", "hello", "\ud800", "너무좋아요"]
)
def test_what_only_looks_inflected_stays(word):
    assert split(word) == (word, "")


@pytest.mark.parametrize("pair", ["전하는 전하를", "전한다 전한의", "불러 불어", "詐欺를 士氣를"])
def test_look_alikes_in_prose_stay_apart(pair):
    assert len({split(word, PROSE | set(pair.split()))[0] for word in pair.split()}) == 2


def test_a_corpus_of_nouns_or_morphemes_has_no_forms_to_pool():
    text = (
        "라면 라 가면 가 보고 볼 보다 가다 보 가지 가게 살 산 사고 사자 나 나이 나라 이 이가 은 는"
    )
    vocabulary = set(text.split())
    assert len({split(word, vocabulary)[0] for word in vocabulary}) == len(vocabulary)


def test_other_forms_vouch_for_a_doubtful_one():
    assert split("보고", {"보고", "봤다"}) == ("보-", "-고")
    assert split("뷁쉙이", {"뷁쉙의", "뷁쉙을"}) == ("뷁쉙", "이")
    assert split("뷁쉙이", {"뷁쉙이의"}) == ("뷁쉙이", "")
