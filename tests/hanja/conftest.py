import pytest

from gensim_hanja.hanja.reader import WordReader
from gensim_hanja.hanja.tagger import HanjaTagger


@pytest.fixture(scope="session")
def reader():
    return WordReader.default()


@pytest.fixture(scope="session")
def tagger():
    return HanjaTagger()
