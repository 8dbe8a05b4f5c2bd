import pytest
from segment.toy_language import TINY, sentences

from gensim_hanja.segment import Segmenter


@pytest.fixture(scope="session")
def wcon():
    return Segmenter.train(sentences(200, 1), sentences(30, 2), **TINY)


@pytest.fixture(scope="session")
def wcon_path(wcon, tmp_path_factory):
    path = tmp_path_factory.mktemp("segmenter") / "toy.segmenter"
    wcon.save(path)
    return path
