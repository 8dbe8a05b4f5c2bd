"""Models and vectors of each released format open, answer as they did, and train on."""

import json
import lzma
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from corpora import SENTENCES, as_text, topic_gap, train_on
from gensim.models import FastText

from gensim_hanja import HanjaFastText, HanjaKeyedVectors, Span
from gensim_hanja.cli import commands

DATA = Path(__file__).with_name("data")
ANSWERS = json.loads((DATA / "format-1.answers.json").read_bytes())
VECTORS = ["vectors-alone", "compressed", "pickled-vectors", "pickled-compressed"]
MODELS = sorted(ANSWERS.keys() - VECTORS)


def unpacked(name, folder):
    (folder / name).write_bytes(lzma.decompress((DATA / f"format-1.{name}.xz").read_bytes()))
    return folder / name


def assert_answers(opened, name):
    wv, expected = getattr(opened, "wv", opened), ANSWERS[name]
    np.testing.assert_allclose(wv[expected["vectors"]], [*expected["vectors"].values()], atol=1e-5)
    assert [word for word, _ in wv.most_similar("학교", topn=5)] == expected["similar"]
    sentence = wv.sentence_vectors([["학교에", "간다"]])[0]
    np.testing.assert_allclose(sentence, expected["sentence"], atol=2e-3)
    if "predicted" in expected and name != "edited":  # Format 1 misread a supplied vector there.
        predicted = dict(opened.predict_output_word(["학교", "학생의"], topn=3))
        assert predicted == pytest.approx(dict(expected["predicted"]), abs=1e-4)
    if "score" in expected:
        np.testing.assert_allclose(opened.score(SENTENCES[:2]), expected["score"], rtol=1e-3)


@pytest.mark.parametrize("mmap", [None, "r"])
@pytest.mark.parametrize("name", ANSWERS)
def test_it_answers_alike_also_once_saved_again(name, mmap, tmp_path):
    cls = HanjaKeyedVectors if name in VECTORS else HanjaFastText
    opened = cls.load(unpacked(name, tmp_path), mmap)
    assert_answers(opened, name)
    opened.save(tmp_path / "again")
    assert_answers(cls.load(tmp_path / "again"), name)


@pytest.mark.parametrize("name", MODELS)
def test_it_trains_on(name):
    model = FastText.load(str(DATA / f"format-1.{name}.xz"))
    assert model.wv.vectors_vocab.shape == model.wv.vectors.shape
    model.wv.adjust_vectors()
    assert_answers(model, name)
    model.build_vocab([["또새말", "학교"]] * 10, update=True)
    model.sample, before = 0, topic_gap(model.wv)
    train_on(model, SENTENCES, epochs=4)
    assert topic_gap(model.wv) > min(2 * before, 0.2)


@pytest.mark.parametrize("name", ["pickle", "pickled-vectors", "pickled-compressed"])
def test_a_pickle_opens_where_nothing_is_imported_yet(name, tmp_path):
    code = (
        "import pickle, sys; found = pickle.load(open(sys.argv[1], 'rb'));"
        "print(getattr(found, 'wv', found)['학교형'][0])"
    )
    output = subprocess.check_output([sys.executable, "-c", code, unpacked(name, tmp_path)])
    assert float(output) == pytest.approx(ANSWERS[name]["vectors"]["학교형"][0], abs=1e-5)


def test_other_pickles_open(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prose.txt").write_text("학교에 간다.\n", "utf-8")
    found = pickle.loads(unpacked("pickled-others", tmp_path).read_bytes())
    assert found["tagger"].tag("사과") == [found["span"]] == [Span(0, 2, "沙果")]
    assert list(found["corpus"]) == [["학교에", "간다"]]


def test_a_checkpoint_resumes(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    unpacked("checkpoint", tmp_path).rename("m.checkpoint")
    Path("prose.txt").write_text(as_text(SENTENCES), "utf-8")
    line = "train prose.txt -o m --vector-size 8 --epochs 3 --from-scratch"
    result = CliRunner().invoke(commands, line.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert "resuming after epoch 1" in caplog.text + result.stderr
    assert HanjaFastText.load("m").wv.vector_size == 8
