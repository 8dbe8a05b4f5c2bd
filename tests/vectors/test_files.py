import copy
import errno
import io
import multiprocessing
import os
import pickle
import signal
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from corpora import SENTENCES, SMALL, topic_gap, train_on
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.test.utils import datapath
from gensim.utils import SaveLoad

from gensim_hanja import HanjaFastText, HanjaKeyedVectors
from gensim_hanja.formats import header

DATA = Path(__file__).parent.parent / "data"
WORDS = ["학교", "경제의", "학교형", "經濟", "zzz"]


class Subclass(HanjaFastText):
    pass


class Holder(SaveLoad):
    pass


def assert_same_vectors(wv, other):
    assert wv.index_to_key == other.index_to_key
    np.testing.assert_array_equal(wv[WORDS], other[WORDS])


@pytest.mark.parametrize("name", ["m", "m.gz", "m.xz"])
@pytest.mark.parametrize("loader", [HanjaFastText.load, lambda path: FastText.load(str(path))])
def test_a_saved_model_is_one_file_and_trains_on_alike(model, name, loader, tmp_path):
    model.save(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [name]
    loaded = loader(tmp_path / name)
    assert type(loaded) is HanjaFastText
    assert_same_vectors(loaded.wv, model.wv)
    for each in (model, loaded):
        train_on(each, SENTENCES)
    assert_same_vectors(loaded.wv, model.wv)


@pytest.mark.parametrize("cls", [HanjaKeyedVectors, KeyedVectors])
def test_vectors_are_mapped_ready(model, cls, tmp_path):
    model.wv.unit_normalize_all()
    model.wv.save(tmp_path / "kv")
    wv = cls.load(str(tmp_path / "kv"), mmap="r")
    assert isinstance(wv.vectors, np.memmap)
    assert isinstance(wv.vectors_ngrams, np.memmap)
    assert_same_vectors(wv, model.wv)
    assert wv.most_similar("학교형")[0][0] == model.wv.most_similar("학교형")[0][0]
    wv.save(tmp_path / "kv")  # Over the file that it is mapped from.
    assert_same_vectors(cls.load(str(tmp_path / "kv")), model.wv)


def test_pickles_handles_and_other_gensim_objects_hold_everything(model, tmp_path):
    handle, holder = io.BytesIO(), Holder()
    model.save(handle)
    (tmp_path / "p").write_bytes(handle.getvalue())
    holder.model = model
    holder.save(str(tmp_path / "h"))
    copies = [
        pickle.loads(handle.getvalue()),
        copy.deepcopy(model),
        HanjaFastText.load(tmp_path / "p"),
    ]
    for other in (*copies, Holder.load(str(tmp_path / "h")).model):
        assert_same_vectors(other.wv, model.wv)


def test_a_model_of_format_version_1_opens():
    model = HanjaFastText.load(DATA / "format-1.model.xz")
    expected = np.load(DATA / "format-1.vectors.npz")
    np.testing.assert_allclose(model.wv[expected["words"].tolist()], expected["vectors"], atol=1e-5)
    assert model.wv.senses("사기") == ["사기(詐欺)", "사기(士氣)"]
    train_on(model, SENTENCES)
    assert topic_gap(model.wv) > 0.3


def test_a_newer_format_asks_for_an_upgrade(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(header, "FORMAT_VERSION", 99)
        model.save(tmp_path / "m")
    with pytest.raises(ValueError, match=r"format version 99.*Upgrade"):
        HanjaFastText.load(tmp_path / "m")


@pytest.mark.parametrize("name", ["m", "m.gz"])
def test_truncation_and_damage_are_detected(trained_once, name, tmp_path):
    path = tmp_path / name
    trained_once[False].save(path)
    whole = path.read_bytes()
    for length in (3, 30, 200, 5000, len(whole) // 2, len(whole) - 70):
        path.write_bytes(whole[:length])
        with pytest.raises(ValueError, match="truncated"):
            HanjaFastText.load(path)
    path.write_bytes(whole[:300] + b"\xff" * 8 + whole[308:])
    with pytest.raises(ValueError, match="damaged"):
        HanjaFastText.load(path)


def test_foreign_files_name_the_right_loader(model, tmp_path):
    word2vec = Word2Vec(SENTENCES, vector_size=4, epochs=1)
    word2vec.save(str(tmp_path / "Word2Vec.load"))
    word2vec.wv.save(str(tmp_path / "with KeyedVectors.load"))
    model.wv.save(tmp_path / "HanjaKeyedVectors.load")
    model.wv.save_word2vec_format(tmp_path / "load_word2vec_format")
    (tmp_path / "from_facebook").write_bytes(Path(datapath("lee_fasttext_new.bin")).read_bytes())
    (tmp_path / "is empty").touch()
    (tmp_path / "not a gensim-hanja").write_text("학교에 간다", "utf-8")
    for path in list(tmp_path.iterdir()):
        with pytest.raises(ValueError, match=path.name):
            HanjaFastText.load(path.rename(tmp_path / "file"))
    model.save(tmp_path / "m")
    with pytest.raises(ValueError, match=r"HanjaFastText\.load\(path\)\.wv"):
        HanjaKeyedVectors.load(tmp_path / "m")


def test_load_runs_no_code_from_the_file(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "m").write_bytes(pickle.dumps(MakesAFolder()))
    with pytest.raises(ValueError, match=r"names \w+\.mkdir"):
        HanjaFastText.load(tmp_path / "m")
    assert not (tmp_path / "made").exists()


def test_whatever_save_accepts_load_opens(tmp_path):
    model = Subclass(SENTENCES, hashfxn=lambda word: 1, callbacks=[object()], hs=1, **SMALL)
    model.notes = {
        "alpha": np.float32(0.5),
        "tags": {"a"},
        "names": np.array(["가"]),
        "self": model,
    }
    model.wv.set_vecattr("학교", "kind", "noun")
    model.save(tmp_path / "m")
    loaded = HanjaFastText.load(tmp_path / "m")
    assert type(loaded) is Subclass
    assert (loaded.notes["alpha"], loaded.notes["names"][0]) == (0.5, "가")
    assert_same_vectors(loaded.notes["self"].wv, model.wv)
    assert loaded.wv.get_vecattr("학교", "kind") == "noun"
    np.testing.assert_array_equal(loaded.score(SENTENCES[:3]), model.score(SENTENCES[:3]))

    for extra, message in (
        (Holder(), "Holder, which load would refuse"),
        (lambda: 0, "cannot be saved"),
    ):
        model.notes = extra
        with pytest.raises(TypeError, match=message):
            model.save(tmp_path / "m")
    assert "tags" in HanjaFastText.load(tmp_path / "m").notes
    model.save(tmp_path / "m", ignore=["notes"])
    assert HanjaFastText.load(tmp_path / "m").notes is None


def test_a_full_disk_leaves_the_earlier_model(model, tmp_path):
    resource = pytest.importorskip("resource")
    model.save(tmp_path / "m")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        for save in (model.save, model.wv.save_word2vec_format):
            with pytest.raises(OSError, match=os.strerror(errno.EFBIG)):
                save(tmp_path / "m")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    assert_same_vectors(HanjaFastText.load(tmp_path / "m").wv, model.wv)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_fifty_kills_during_a_save_leave_a_whole_model(trained_once, tmp_path):
    models, path = list(trained_once.values()), tmp_path / "m"
    models[0].save(path)
    for delay in np.random.default_rng(0).uniform(0, 0.05, 50):
        if (child := os.fork()) == 0:
            try:
                while True:
                    for model in models:
                        model.save(path)
            finally:
                os._exit(1)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        found = HanjaFastText.load(path).wv[WORDS]
        assert any(np.array_equal(found, model.wv[WORDS]) for model in models)
    assert len(list(tmp_path.iterdir())) > 1  # Some kills did land inside a write.


def test_queries_from_many_threads_and_processes(model):
    words = [f"{word}{ending}" for word in model.wv.index_to_key for ending in ("", "들은", "형")]
    expected = model.wv[words]
    with ThreadPoolExecutor(8) as pool:
        for found in pool.map(lambda _: [model.wv[word] for word in words], range(8)):
            np.testing.assert_allclose(found, expected, atol=1e-5)
    for method in {"fork", "spawn"}.intersection(multiprocessing.get_all_start_methods()):
        with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
            np.testing.assert_array_equal(
                pool.submit(model.wv.__getitem__, words).result(), expected
            )
