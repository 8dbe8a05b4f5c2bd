import copy
import pickle
import random
import unicodedata

import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors
from segment.toy_language import NOUNS, TINY, raw, sentences

from gensim_hanja.neural.training import Trainer
from gensim_hanja.segment import Segmenter
from gensim_hanja.segment.decoding import BATCH_CELLS, label_scores
from gensim_hanja.segment.settings import VARIANTS
from gensim_hanja.segment.vocabulary import padded_codes

TRAIN, TEST = sentences(200, 1), sentences(50, 3)


def same_weights(one, other):
    pairs = zip(one.network.parameters(), other.network.parameters(), strict=True)
    return all(torch.equal(*pair) for pair in pairs)


def keyed_vectors(keys, values):
    vectors = KeyedVectors(values.shape[1])
    vectors.add_vectors(keys, values)
    return vectors


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_learns(variant):
    assert Segmenter.train(TRAIN, variant=variant, **TINY).score(TEST).f1 > 0.95


def test_the_papers_recipe_learns():
    sizes = {**TINY, "learning_rate": 1.0, "epochs": 5}
    assert Segmenter.train(TRAIN, preset="paper", **sizes).score(TEST).f1 > 0.9


@pytest.mark.parametrize("word_vectors", ["word2vec", "hanja", "random"])
def test_unlabelled_text_adds_candidates(word_vectors):
    unlabeled = raw(300, 4, [*NOUNS, "学会"])
    segmenter = Segmenter.train(TRAIN, unlabeled=iter(unlabeled), word_vectors=word_vectors, **TINY)
    assert "学会" in set(segmenter.vocabulary.words.entries) - segmenter.training_words
    assert "国際連合軍" not in segmenter.vocabulary.words.entries
    assert segmenter.score(TEST).f1 > 0.95


def test_ready_vectors_of_unmatched_words_stay_as_given():
    values = np.random.default_rng(0).normal(size=(2, 8)).astype(np.float32)
    vectors = keyed_vectors(["大阪", "日本"], values)
    settings = {**TINY, "epochs": 1, "initialisation": "published"}
    segmenter = Segmenter.train(TRAIN, vectors=vectors, **settings)
    rows = [segmenter.vocabulary.words.entries.index(word) + 1 for word in ("大阪", "日本")]
    untouched, tuned = segmenter.network.words.weight.detach().numpy()[rows]
    np.testing.assert_array_equal(untouched, values[0])
    assert not np.array_equal(tuned, values[1])


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    arguments = {"train": TRAIN[:60], "dev": TEST, "unlabeled": raw(100, 4), **TINY, "epochs": 3}
    epochs_run, train_epoch = [], Trainer._train_epoch

    def fail_once(trainer, epoch):
        epochs_run.append((trainer.name, epoch))
        if len(epochs_run) == 5:
            raise KeyboardInterrupt
        return train_epoch(trainer, epoch)

    monkeypatch.setattr(Trainer, "_train_epoch", fail_once)
    with pytest.raises(KeyboardInterrupt):
        Segmenter.train(**arguments, checkpoints=tmp_path)
    resumed = Segmenter.train(**arguments, checkpoints=tmp_path)
    assert epochs_run[4:] == [("WCON", 1), ("WCON", 1), ("WCON", 2)]
    next(tmp_path.glob("wcon-*")).unlink()
    assert same_weights(resumed, Segmenter.train(**arguments, checkpoints=tmp_path))


def test_other_data_does_not_resume(tmp_path):
    settings = {**TINY, "epochs": 1}
    Segmenter.train(TRAIN[:40], checkpoints=tmp_path, **settings)
    shared = Segmenter.train(TRAIN[40:80], checkpoints=tmp_path, **settings)
    assert same_weights(shared, Segmenter.train(TRAIN[40:80], **settings))


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"train": raw(5, 1)}, ValueError, "spaces between the words"),
        ({"train": []}, ValueError, "no sentences"),
        ({"train": [["a", "b" * 999]]}, ValueError, "not segmented"),
        ({"unlabeled": [["日本", "は"]]}, TypeError, "path or strings"),
        ({"unlabeled": [" "]}, ValueError, "empty"),
        ({"unlabeled": ["日本"]}, ValueError, "min_count=2"),
        ({"preset": "big"}, ValueError, "paper"),
        ({"device": "abacus"}, ValueError, "abacus"),
    ],
)
def test_bad_training_input(arguments, error, message):
    with pytest.raises(error, match=message):
        Segmenter.train(**{"train": TRAIN[:5], **arguments}, **TINY)


def test_a_corpus_on_one_line_is_trained_on():
    one_line = [[word for words in sentences(600, 1) for word in words]]
    settings = {**TINY, "batch_size": 1, "epochs": 3}
    assert Segmenter.train(one_line, **settings).score(TEST).f1 > 0.9


def test_only_whitespace_is_lost(wcon):
    rng = random.Random(0)
    alphabet = [*"日本人は 그건ㅋ3.a\t\u3000\0\ud800𠀀🎉\u0301\u200d", "\u1100\u1161"]
    texts = ["".join(rng.choices(alphabet, k=rng.randint(0, 20))) for _ in range(200)]
    for text, words in zip(texts, wcon.segment_many(texts), strict=True):
        assert "".join(words) == "".join(text.split())
        assert all(words) and wcon.segment(text) == words


def test_empty_lines_keep_their_places(wcon):
    assert wcon.segment_many(["", "日本は", " \t"]) == [[], ["日本", "は"], []]


def test_typed_spaces_end_words(wcon):
    assert wcon.segment("日 本は")[0] == "日"


def test_decomposed_text_is_cut_at_the_same_places(wcon):
    text = "学生が先生だ。"
    decomposed = [unicodedata.normalize("NFD", word) for word in wcon.segment(text)]
    assert wcon.segment(unicodedata.normalize("NFD", text)) == decomposed


def test_long_text_has_no_errors_at_window_edges(wcon):
    words = ["日本人", "は", "学校", "に", "行く", "。"] * 300
    assert wcon.segment("".join(words)) == words


def test_windows_cover_every_character_once_in_bounded_batches():
    def own_codes(texts):
        assert padded_codes(texts).size <= BATCH_CELLS
        return np.repeat(padded_codes(texts)[..., None], 4, 2)

    texts = ["".join(map(chr, range(100, 100 + n))) for n in (0, 1, 383, 384, 385, 768, 5000)]
    for text, scores in zip(texts, label_scores(texts, own_codes), strict=True):
        assert scores[:, 0].tolist() == list(map(ord, text))


def test_segment_many_refuses_one_string(wcon):
    with pytest.raises(TypeError, match="list of strings"):
        wcon.segment_many("日本")


def test_oov_recall_counts_words_outside_training(wcon):
    scores = wcon.score([["大阪", "は", "本", "だ", "。"]])
    assert scores.n_oov_words == 1
    assert scores.oov_recall == ("大阪" in wcon.segment("大阪は本だ。"))
    assert wcon.score(TRAIN).oov_recall is None


def test_added_words_are_carried_into_the_models_space(wcon, tmp_path):
    segmenter = copy.deepcopy(wcon)
    known = list(segmenter.vocabulary.words.entries)
    values = np.random.default_rng(0).normal(size=(len(known), 5)).astype(np.float32)
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    mapping = np.random.default_rng(1).normal(size=(5, 8)).astype(np.float32)
    segmenter.network.words.weight.data[1:] = torch.from_numpy(values @ mapping + 1)
    vectors = keyed_vectors([*known, "大阪", "長すぎる言葉"], np.vstack([values, values[:2]]))
    assert segmenter.add_words(vectors) == 1
    segmenter.save(tmp_path / "more")
    loaded = Segmenter.load(tmp_path / "more")
    row = loaded.encode(["大阪"]).words[0, 0, 2]
    found = loaded.network.words.weight[row].detach()
    np.testing.assert_allclose(found, values[0] @ mapping + 1, atol=1e-4)
    with pytest.raises(ValueError, match="only 0 of"):
        segmenter.add_words(keyed_vectors(["京都"], values[:1]))


def test_save_load_and_pickle(wcon, wcon_path):
    for loaded in (Segmenter.load(wcon_path), pickle.loads(pickle.dumps(wcon))):
        assert same_weights(loaded, wcon)
        assert (loaded.settings, loaded.history) == (wcon.settings, wcon.history)
        assert loaded.score(TEST) == wcon.score(TEST)


@pytest.mark.parametrize("kind", ["truncated", "empty", "pickle"])
def test_load_refuses_other_files(wcon_path, tmp_path, kind):
    content = {"truncated": wcon_path.read_bytes()[:-9], "empty": b"", "pickle": pickle.dumps({})}
    (tmp_path / "file").write_bytes(content[kind])
    with pytest.raises(ValueError, match=r"truncated|not a saved Segmenter"):
        Segmenter.load(tmp_path / "file")
