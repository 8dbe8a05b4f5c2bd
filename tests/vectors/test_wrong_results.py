"""Uses that once gave a wrong answer without a word."""

import copy
import gzip
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from corpora import SENTENCES, SMALL, as_text, make_sentences, train_on
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_model, save_facebook_model
from gensim.test.utils import datapath

from gensim_hanja import HanjaFastText, HanjaKeyedVectors, KoreanCorpus
from gensim_hanja._core.rows import unit_rows

SENSES = SENTENCES + [["학교", "사기(詐欺)"]] * 6 + [["경제", "사기(士氣)"]] * 5


def cosines(wv, word):
    return unit_rows(np.array(wv[wv.index_to_key])) @ unit_rows(wv[word])


def assert_current(wv, word):
    expected = np.sort(np.delete(cosines(wv, word), wv.get_index(word)))[::-1][:5]
    np.testing.assert_allclose([c for _, c in wv.most_similar(word, topn=5)], expected, atol=1e-5)


def test_spellings_that_fold_together_add_up():
    texts = ["철학"] * 10 + ["철학(哲學)"] * 20 + ["철학(哲學, philosophy)", "철학(哲學; 지혜)"]
    assert HanjaFastText(KoreanCorpus.from_texts(texts)).wv.get_vecattr("철학", "count") == 32


def test_a_corpus_file_in_nfd_with_a_bom_and_crlf_gives_the_same_model(tmp_path):
    text = as_text([*SENTENCES, *[["드문말"]] * 3, *[["흔한말"]] * 9])
    (tmp_path / "clean").write_bytes(text.encode())
    messy = unicodedata.normalize("NFD", text).replace("\n", "\r\n")
    (tmp_path / "messy").write_bytes(messy.encode("utf-8-sig"))
    clean, other = (HanjaFastText(corpus_file=tmp_path / n, workers=1) for n in ("clean", "messy"))
    np.testing.assert_array_equal(clean.wv.vectors, other.wv.vectors)


def test_an_update_moves_no_unknown_word_and_tells_new_words_apart(model):
    unknown = ["학교장님", "교육청의", "뷁쉙이", "zzz"]
    before, promoted = model.wv[unknown], model.wv["학교장"]
    model.build_vocab([["학교장", "교육청", "뷁쉙", "qq", "ww"]] * 9, update=True)
    np.testing.assert_allclose(model.wv[unknown], before, atol=1e-5)
    assert unit_rows(model.wv["학교장"]) @ unit_rows(promoted) > 0.99
    assert abs(model.wv.similarity("qq", "ww")) < 0.8


@pytest.mark.parametrize("sample", [1e-4, 1e-3, 0])
@pytest.mark.parametrize("late", [False, True])
def test_sample_may_be_assigned(sample, late):
    given, assigned = HanjaFastText(SENTENCES, sample=sample, workers=1), HanjaFastText(workers=1)
    steps = [partial(setattr, assigned, "sample", sample), partial(assigned.build_vocab, SENTENCES)]
    for step in steps[::-1] if late else steps:
        step()
    train_on(assigned, SENTENCES, 5, total_words=assigned.corpus_total_words)
    np.testing.assert_array_equal(assigned.wv.vectors, given.wv.vectors)


def test_keep_raw_vocab_changes_nothing():
    corpus = SENTENCES + [[f"드문{at}"] for at in range(2000)]
    models = HanjaFastText(workers=1), HanjaFastText(workers=1)
    for keep, model in enumerate(models):
        model.build_vocab(corpus, keep_raw_vocab=keep)
        train_on(model, corpus)
    np.testing.assert_array_equal(*(model.wv.vectors for model in models))
    assert models[1].raw_vocab["드문7"] == 1


def test_assigned_vectors_reach_every_query_and_stay(model):
    wv, sentence = model.wv, [["학교에서", "경제"]]
    assert_current(wv, "학교")
    before = wv.sentence_vectors(sentence)
    wv.vectors = given = np.random.default_rng(0).normal(size=wv.vectors.shape).astype("f")
    assert_current(wv, "학교")
    np.testing.assert_array_equal(
        wv.sentence_vectors(sentence), copy.deepcopy(wv).sentence_vectors(sentence)
    )
    assert not np.allclose(wv.sentence_vectors(sentence), before)
    wv.adjust_vectors()
    np.testing.assert_allclose(wv.vectors, given, atol=1e-3)


def test_edited_rows_move_the_vectors_by_just_their_share(model):
    wv, before = model.wv, model.wv.vectors.copy()
    wv.vectors_vocab[3] += 5
    wv.adjust_vectors()
    assert np.flatnonzero(np.abs(wv.vectors - before).max(axis=1) > 1e-4).tolist() == [3]


def test_added_sense_keys_are_senses(model):
    model.wv.most_similar("사기")
    model.wv.add_vectors(["사기(詐欺)", "사기(士氣)"], np.eye(2, 20))
    model.wv.set_vecattr("사기(士氣)", "count", 7)
    assert model.wv.senses("사기") == ["사기(士氣)", "사기(詐欺)"]
    np.testing.assert_array_equal(model.wv["사기"], np.eye(2, 20)[1])


def test_score_after_an_update_stays_near_and_survives_saving():
    model = HanjaFastText(make_sentences(4000), hs=1, negative=0, **SMALL)
    before, mixed = model.score(SENTENCES[:30]), [["학교", "경제", "사랑"] * 3]
    model.build_vocab([["새말", "학교", "노래의"]] * 200, update=True)
    after = model.score(SENTENCES[:30])
    assert abs(after.sum() / before.sum() - 1) < 0.15
    assert model.score([["학교", "학생", "교육"] * 3]) > model.score(mixed)
    np.testing.assert_array_equal(copy.deepcopy(model).score(SENTENCES[:30]), after)


def test_the_tree_follows_counts_that_were_set_before_training():
    ours, stock = HanjaFastText(hs=1, **SMALL), Word2Vec(hs=1, **SMALL)
    for model in (ours, stock):
        model.build_vocab(SENTENCES)
        model.wv.set_vecattr("사랑", "count", 10**6)
    stock.create_binary_tree()
    train_on(ours, SENTENCES)
    for word in stock.wv.index_to_key:
        np.testing.assert_array_equal(*(m.wv.get_vecattr(word, "code") for m in (ours, stock)))


def test_a_query_from_a_callback_is_current():
    seen = []

    class Asking:
        def on_progress(self, model, words, share):
            seen.append(model.wv["학교"].tobytes())

    HanjaFastText(make_sentences(12_000), callbacks=[Asking()], **SMALL | {"epochs": 1})
    assert len(set(seen)) > 2


def test_unknown_words_from_many_threads_of_fresh_vectors(model):
    words = [f"학교{chr(0xAC00 + at)}" for at in range(400)]
    expected = copy.deepcopy(model.wv)[words]
    with ThreadPoolExecutor(8) as pool:
        np.testing.assert_allclose(list(pool.map(model.wv.get_vector, words)), expected, atol=1e-6)


@pytest.mark.parametrize("compress", [False, True])
def test_a_word_kept_only_as_senses_is_present_everywhere(compress, tmp_path):
    wv = HanjaFastText(SENSES).wv
    wv = wv.compress() if compress else wv
    assert "사기" not in wv.key_to_index
    wv.save_word2vec_format(tmp_path / "w", tmp_path / "counts")
    for plain in (
        KeyedVectors.load_word2vec_format(tmp_path / "w", tmp_path / "counts"),
        wv.to_keyedvectors(),
        wv.vectors_for_all(["사기", "없는말"], allow_inference=False, copy_vecattrs=True),
    ):
        np.testing.assert_allclose(plain["사기"], wv["사기"], atol=1e-6)
        assert plain.get_vecattr("사기", "count") == 6
    (tmp_path / "pairs").write_text("사기\t학교\t9\n학교\t은행\t1\n사랑\t마음\t8\n", "utf-8")
    assert wv.evaluate_word_pairs(tmp_path / "pairs")[2] == 0
    (tmp_path / "four").write_text(": a\n사기 학교의 경제 경제의\n", "utf-8")
    section = wv.evaluate_word_analogies(tmp_path / "four")[1][0]
    assert len(section["correct"] + section["incorrect"]) == 1


def test_keys_with_spaces_are_exported_with_a_replacement(model, tmp_path):
    model.wv.add_vectors(["뉴 욕"], np.ones((1, 20)))
    with pytest.raises(ValueError, match="replace_spaces"):
        model.wv.save_word2vec_format(tmp_path / "w")
    model.wv.save_word2vec_format(tmp_path / "w", replace_spaces="_")
    assert KeyedVectors.load_word2vec_format(tmp_path / "w")["뉴_욕"].tolist() == [1] * 20
    model.wv.add_vectors(["뉴_욕"], np.ones((1, 20)))
    with pytest.raises(ValueError, match="two keys would become '뉴_욕'"):
        model.wv.save_word2vec_format(tmp_path / "w", replace_spaces="_")


@pytest.mark.parametrize("mode", [{}, {"hs": 1}])
def test_sorting_leaves_each_word_all_that_is_its_own(mode):
    model = HanjaFastText(make_sentences(12_000), **SMALL | mode)
    model.build_vocab([["새말", "노래의"]] * 9000, update=True)
    words, small = [*model.wv.index_to_key, "학교형"], model.wv.compress()
    predicted = dict(model.predict_output_word(["학교"]))
    score = model.score(SENTENCES[:3]) if mode else None
    for wv in (model.wv, small):
        before = wv[words]
        wv.sort_by_descending_frequency()
        assert wv.index_to_key[:2] == ["노래의", "새말"]
        np.testing.assert_array_equal(wv[words], before)
        assert_current(wv, "학교")
    assert dict(model.predict_output_word(["학교"])) == pytest.approx(predicted, rel=1e-4)
    if mode:
        np.testing.assert_allclose(model.score(SENTENCES[:3]), score, rtol=1e-5)


def test_normalised_vectors_stay_so_until_training(model):
    twin = copy.deepcopy(model)
    model.wv.unit_normalize_all()
    for each in (model, twin):
        each.wv.vectors_vocab.sum()
        each.wv.adjust_vectors()
    np.testing.assert_allclose(np.linalg.norm(model.wv.vectors, axis=1), 1, atol=1e-4)
    for each in (model, twin):
        train_on(each, SENTENCES)
    np.testing.assert_array_equal(model.wv.vectors, twin.wv.vectors)


@pytest.mark.parametrize("binary", [False, True])
def test_intersected_vectors_are_taken_and_locked(model, binary, tmp_path):
    other = KeyedVectors(20)
    other.add_vectors(["학교", "없는말"], np.eye(2, 20))
    other.save_word2vec_format(tmp_path / "w", binary=binary)
    model.wv.intersect_word2vec_format(tmp_path / "w", binary=binary)
    free = model.wv["사랑"].copy()
    train_on(model, SENTENCES)
    np.testing.assert_allclose(model.wv["학교"], other["학교"], atol=1e-4)
    assert "없는말" not in model.wv.key_to_index
    assert not np.allclose(model.wv["사랑"], free, atol=1e-4)


def test_gensims_facebook_exporter_is_exact_or_refuses(model, tmp_path):
    path = tmp_path / "m.bin"
    exact = HanjaFastText(make_sentences(12_000), bucket=20, max_jn=0, max_hn=0, **SMALL)
    save_facebook_model(exact, str(path))
    with pytest.raises(ValueError, match="jamo or Hanja"):
        save_facebook_model(model, str(path))
    words = ["학교", "학교형"]
    np.testing.assert_allclose(load_facebook_model(str(path)).wv[words], exact.wv[words], atol=1e-4)


def test_a_compressed_facebook_file_is_the_same_as_a_plain_one(tmp_path):
    plain = Path(datapath("lee_fasttext_new.bin"))
    (tmp_path / "m.bin.gz").write_bytes(gzip.compress(plain.read_bytes()))
    found = [HanjaKeyedVectors.from_facebook(path) for path in (plain, tmp_path / "m.bin.gz")]
    np.testing.assert_array_equal(*(wv[["the", "unknownword"]] for wv in found))


@pytest.mark.parametrize("loader", [HanjaFastText.load, lambda path: FastText.load(str(path))])
def test_a_flipped_byte_never_gives_other_vectors(loader, tmp_path):
    model, path = HanjaFastText(SENTENCES, max_hn=0, **SMALL), tmp_path / "m"
    model.save(path)
    whole, words, refused = path.read_bytes(), [*model.wv.index_to_key, "학교형"], 0
    for place in [*range(40), *np.random.default_rng(0).integers(len(whole), size=200)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            loaded = loader(path)
        except Exception as error:
            assert loader != HanjaFastText.load or "damaged" in str(error), place
            refused += 1
        else:
            np.testing.assert_array_equal(loaded.wv[words], model.wv[words])
            np.testing.assert_array_equal(loaded.syn1neg, model.syn1neg)
    assert refused > 220


def test_a_model_loads_from_a_server_without_ranges(model, tmp_path):
    model.save(tmp_path / "m")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}/m"
        try:
            np.testing.assert_array_equal(HanjaFastText.load(url).wv.vectors, model.wv.vectors)
            with pytest.raises(OSError, match="cannot be mapped"):
                HanjaFastText.load(url, mmap="r")
            with pytest.raises(ValueError, match="can only be read"):
                model.save(url)
        finally:
            server.shutdown()
    with pytest.raises(ValueError, match="cannot be changed in place"):
        HanjaFastText.load(tmp_path / "m", mmap="r+")


def test_a_file_that_cannot_be_replaced_is_explained(model, tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    model.save(tmp_path / "m")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(PermissionError, match="has the file mapped"):
        model.save(tmp_path / "m")
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_rows_that_blow_up_short_of_nan_name_alpha():
    generator = np.random.default_rng(0)
    syllables = generator.zipf(1.3, (20_000, 3)).clip(max=600) + 0xAC00
    words = np.array(["".join(map(chr, row)) for row in syllables])
    corpus = words[generator.zipf(1.1, (12_000, 30)) % len(words)].tolist()
    settings = {"sg": 1, "workers": 1, "epochs": 1, "window": 10}
    assert np.abs(HanjaFastText(corpus, **settings).wv.vectors).max() < 5
    with pytest.raises(FloatingPointError, match=r"alpha=0\.25"):
        HanjaFastText(corpus, alpha=0.25, **settings)
