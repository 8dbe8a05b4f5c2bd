import bz2
import gzip
import lzma
import pickle
import tempfile
import unicodedata
from collections import Counter

import numpy as np
import pytest
from corpora import SENTENCES, SMALL, as_text
from gensim.models import FastText
from gensim.utils import RULE_DEFAULT, RULE_DISCARD, RULE_KEEP

from gensim_hanja import HanjaFastText, KoreanCorpus
from gensim_hanja.text import reading
from gensim_hanja.text.batches import all_tokens, file_batches
from gensim_hanja.text.corpus import split_prose
from gensim_hanja.text.tokens import hash_tokens

TEXT = as_text(SENTENCES)
VARIANTS = {
    "clean.txt": TEXT.encode(),
    "bom.txt": TEXT.encode("utf-8-sig"),
    "joined.txt": b"".join(line.encode("utf-8-sig") for line in TEXT.splitlines(True)),
    "crlf.txt": TEXT.replace("\n", "\r\n").encode(),
    "cr.txt": TEXT.replace("\n", "\r").encode(),
    "blank-lines.txt": TEXT.replace("\n", "\n \n\n").encode(),
    "wide-spaces.txt": TEXT.replace(" ", "\u3000").encode(),
    "no-break.txt": TEXT.replace(" ", "\u00a0").encode(),
    "no-final-newline.txt": TEXT.rstrip().encode(),
    "nfd.txt": unicodedata.normalize("NFD", TEXT).encode(),
    "a.gz": gzip.compress(TEXT.encode()),
    "a.bz2": bz2.compress(TEXT.encode()),
    "a.xz": lzma.compress(TEXT.encode()),
}
ROUTES = {
    "corpus_file": lambda path, **more: HanjaFastText(corpus_file=path, **SMALL, **more),
    "KoreanCorpus": lambda path, **more: HanjaFastText(KoreanCorpus(path, **more), **SMALL),
}


def assert_same(model, other):
    assert model.wv.index_to_key == other.wv.index_to_key
    assert (model.corpus_count, model.corpus_total_words) == (
        other.corpus_count,
        other.corpus_total_words,
    )
    np.testing.assert_array_equal(model.wv.vectors, other.wv.vectors)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("name", VARIANTS)
def test_files_as_people_save_them_give_the_same_model(
    name, route, tmp_path, trained_once, monkeypatch
):
    monkeypatch.setattr(reading, "_BLOCK_BYTES", 1001)
    (tmp_path / name).write_bytes(VARIANTS[name])
    assert_same(ROUTES[route](tmp_path / name), trained_once[False])


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-16-le"])
def test_other_encodings_need_naming(encoding, route, tmp_path, trained_once):
    path = tmp_path / "old.txt"
    path.write_text(TEXT, encoding)
    assert_same(ROUTES[route](path, encoding=encoding), trained_once[False])
    with pytest.raises(ValueError, match=r"old\.txt, line 1: .*encoding="):
        ROUTES[route](path)


def test_errors_name_the_line_or_the_cut_archive(tmp_path):
    (tmp_path / "bad.txt").write_bytes(TEXT.encode() + b"\xff\n")
    with pytest.raises(ValueError, match=f"line {len(SENTENCES) + 1}:"):
        HanjaFastText(corpus_file=tmp_path / "bad.txt")
    (tmp_path / "cut.xz").write_bytes(VARIANTS["a.xz"][:-40])
    with pytest.raises(OSError, match=r"cut\.xz cannot be read to its end"):
        HanjaFastText(corpus_file=tmp_path / "cut.xz")


def test_every_token_of_one_huge_line_is_trained(tmp_path):
    tokens = TEXT.split() * 100
    (tmp_path / "line.txt").write_text(" ".join(tokens), "utf-8")
    for corpus in ({"corpus_file": tmp_path / "line.txt"}, {"corpus_iterable": [tokens]}):
        model = HanjaFastText(**SMALL)
        model.build_vocab(**corpus)
        assert model.train(**corpus, total_words=len(tokens), epochs=1) == (
            len(tokens),
            len(tokens),
        )


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        (
            "그는 “학교(學校)에” 갔다. 3.1운동, BTS는!",
            ["그는", "학교(學校)에", "갔다", "3.1운동", "BTS는"],
        ),
        ("한국(韓國, Korea)은 사회(社會)형(型)", ["한국(韓國)", "Korea", "은", "사회(社會)형(型)"]),
        ("카터(Carter) (學校) 말(末", ["카터", "Carter", "學校", "말", "末"]),
        ("최고야ㅋㅋ🎉 cafe\u0301 정치ㆍ경제", ["최고야ㅋㅋ", "🎉", "café", "정치", "경제"]),
        (" \n", []),
        (
            "끝.다음 1,2위 3. 서울-부산 USB+선 #맛집 뉴_욕 ▶",
            ["끝", "다음", "1", "2위", "3", "서울", "부산", "USB", "선", "맛집", "뉴", "욕"],
        ),
        ("좋아요👍👍🏽❤\ufe0f🇰🇷🇯🇵", ["좋아요", "👍", "👍🏽", "❤", "🇰🇷", "🇯🇵"]),
        ("도서\u00ad관 학\ufe0f교\u200d에 葛\U000e0100城", ["도서관", "학교에", "葛城"]),
        (
            "학교（學校）에 학교 (學 校)에 갈(葛\U000e0100)",
            ["학교(學校)에", "학교(學校)에", "갈(葛)"],
        ),
        ("철학（哲學；지혜） 철학(哲學 : 앎)", ["철학(哲學)", "지혜", "철학(哲學)", "앎"]),
    ],
)
def test_the_prose_rule(text, tokens):
    assert split_prose(text) == tokens


@pytest.mark.parametrize(
    "token",
    [
        *("3.5%", "50%가", "1,000원", "12,345,678.9", "12:30에", "2024-03-01", "1/2", "K-POP"),
        *("K-팝", "COVID-19", "C++", "C#으로", "A+", "R&D", "A/S", "don't", "Node.js", "👍", "♥"),
        "👨\u200d👩\u200d👧",
    ],
)
def test_what_stays_one_token(token):
    assert split_prose(f"말 ({token}), {token}. 끝") == ["말", token, token, "끝"]


@pytest.mark.parametrize("seed", range(30))
def test_splitting_is_the_same_wherever_blocks_end(seed, tmp_path, monkeypatch):
    generator = np.random.default_rng(seed)
    pieces = [
        "학교",
        "(學)",
        "（學，",
        "000",
        "\u1112\u1161",
        *"가()學, \na1.-+%\u3000𠀀👍\u200d\u00ad",
    ]
    text = "".join(generator.choice(pieces, 600))
    (tmp_path / "t").write_text(text, "utf-8")
    monkeypatch.setattr(reading, "_BLOCK_BYTES", seed + 1)
    lines = unicodedata.normalize("NFC", text).split("\n")
    for is_prose, split in {False: str.split, True: split_prose}.items():
        expected = [token for line in lines if split(line) for token in (*split(line), "")]
        batches = list(file_batches(tmp_path / "t", "utf-8", prose=is_prose))
        assert [token for batch in batches for token in all_tokens(batch)] == expected
        hashes = np.concatenate([batch.hashes for batch in batches])
        np.testing.assert_array_equal(hashes[hashes > 0], hash_tokens(filter(None, expected)))


@pytest.mark.parametrize("route", [*ROUTES, "lists", "texts"])
def test_nfd_with_a_bom_and_crlf_gives_the_same_model_with_rare_words(route, tmp_path):
    text = TEXT + "".join(f"드문말{at} 학교(學校)에 金 BTS\n" for at in range(30))
    models = []
    for form, mark, end in (("NFC", "", "\n"), ("NFD", "\ufeff", "\r\n")):
        lines = unicodedata.normalize(form, text).splitlines()
        (tmp_path / form).write_bytes((mark + end.join(lines)).encode())
        corpus = {
            "corpus_file": {"corpus_file": tmp_path / form},
            "KoreanCorpus": {"sentences": KoreanCorpus(tmp_path / form)},
            "lists": {"sentences": list(map(str.split, lines))},
            "texts": {"sentences": KoreanCorpus.from_texts([mark + lines[0], *lines[1:]])},
        }[route]
        models.append(HanjaFastText(**corpus, workers=1, vector_size=8, epochs=2))
    assert_same(*models)


def test_some_tokens_may_be_phrases():
    model = HanjaFastText([["뉴 욕", "서울 시", "간다"], ["뉴 욕"], *SENTENCES[:1]] * 5, **SMALL)
    assert "뉴 욕" in model.wv.key_to_index


def test_a_tokenizer_runs_once_until_the_file_changes(tmp_path, trained_once):
    path, calls = tmp_path / "a.txt", []
    path.write_text(TEXT, "utf-8")
    corpus = KoreanCorpus([path], lambda line: calls.append(line) or line.split())
    assert_same(HanjaFastText(corpus, **SMALL), trained_once[False])
    assert len(calls) == len(SENTENCES)
    path.write_text("새 글", "utf-8")
    assert list(corpus) == list(pickle.loads(pickle.dumps(KoreanCorpus(path)))) == [["새", "글"]]


def test_training_goes_on_without_temporary_space(tmp_path, trained_once, monkeypatch):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert_same(ROUTES["corpus_file"](tmp_path / "a.txt"), trained_once[False])


class OnePass:
    def __init__(self):
        self.sentences = iter(SENTENCES)

    def __iter__(self):
        return self.sentences


@pytest.mark.parametrize(
    "corpus",
    [
        ["학교에 간다"],
        "corpus.txt",
        (s for s in SENTENCES),
        map(list, SENTENCES),
        OnePass(),
        [["학교", 1.5]],
        [None],
        [["학교에 간다"], ["집에 온다"]],
        [["학교에 간다"], ["좋다"], [], ["집에 온다"]] * 50,
        [["나는 학교에 간다", "너는 집에 온다"]],
    ],
)
def test_a_corpus_of_the_wrong_shape_shows_the_right_one(corpus):
    with pytest.raises((TypeError, ValueError), match=r"\[\['학교에', '간다'\], ...\]"):
        HanjaFastText(corpus, **SMALL)


@pytest.mark.parametrize("corpus", [[], [[]], [["학교"]]])
def test_an_empty_vocabulary_names_min_count(corpus):
    with pytest.raises(ValueError, match="min_count=5"):
        HanjaFastText(corpus)


def test_overlong_tokens_are_skipped_and_logged(tmp_path, caplog):
    sentences = [["학교", "가" * 1000, "나" * 1001, "다" * 900_000, "끝"]] * 2
    (tmp_path / "a.txt").write_text(as_text(sentences), "utf-8")
    for model in (HanjaFastText(sentences, **SMALL), ROUTES["corpus_file"](tmp_path / "a.txt")):
        assert set(model.wv.index_to_key) == {"학교", "가" * 1000, "끝"}
    assert caplog.text.count("skipped 4 tokens of over 1000 characters") == 2


def trim(word, count, min_count):
    return {"학교": RULE_DISCARD, "경제만": RULE_KEEP}.get(word, RULE_DEFAULT)


@pytest.mark.parametrize(
    "settings",
    [{}, {"max_final_vocab": 30}, {"sorted_vocab": 0}, {"sample": 10}, {"null_word": 1}, {"hs": 1}],
)
@pytest.mark.parametrize("rule", [None, trim])
def test_the_vocabulary_is_gensims(settings, rule):
    settings = {
        "vector_size": 4,
        "min_count": 24,
        "bucket": 10,
        "sample": 1e-3,
        "ns_exponent": 0.75,
    } | settings
    ours, stock = HanjaFastText(**settings), FastText(**settings)
    for update, corpus in ((False, SENTENCES), (True, [["새말"] * 30, *SENTENCES[:50]])):
        for model in (ours, stock):
            model.build_vocab(corpus, update=update, trim_rule=rule)
        assert sorted(ours.wv.index_to_key) == sorted(set(stock.wv.index_to_key))
        if not settings.get("null_word"):
            assert ours.wv.index_to_key == stock.wv.index_to_key
            np.testing.assert_array_equal(ours.wv.expandos["count"], stock.wv.expandos["count"])
            np.testing.assert_allclose(
                ours.wv.expandos["sample_int"], stock.wv.expandos["sample_int"], atol=2
            )
            np.testing.assert_allclose(ours.cum_table, stock.cum_table, atol=2)


def test_the_steps_of_build_vocab_work_alone():
    counts = Counter(TEXT.split())
    model, stock = HanjaFastText(min_count=24, sample=1e-3), FastText(min_count=24)
    assert model.scan_vocab(SENTENCES) == stock.scan_vocab(SENTENCES)
    assert model.raw_vocab == counts
    assert model.prepare_vocab(dry_run=True) == pytest.approx(
        stock.prepare_vocab(dry_run=True), abs=1
    )
    assert not len(model.wv)
    model.build_vocab_from_freq(counts)
    assert len(model.wv.vectors) == sum(count >= 24 for count in counts.values())


def test_max_vocab_size_forgets_the_rarest():
    model = HanjaFastText(max_vocab_size=200, **SMALL)
    model.build_vocab(SENTENCES * 30 + [[f"w{number}", "학교"] for number in range(60_000)])
    assert set(model.wv.index_to_key) == set(TEXT.split())
