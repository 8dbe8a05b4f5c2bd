import copy

import pytest
from corpora import SENTENCES, SMALL, make_sentences

from gensim_hanja import HanjaFastText
from gensim_hanja.vectors import growth


@pytest.fixture(scope="session")
def trained_once():
    """By whether the corpus is large enough to be post-processed."""
    return {
        False: HanjaFastText(SENTENCES, **SMALL),
        True: HanjaFastText(make_sentences(12_000), **SMALL),
    }


@pytest.fixture(params=[False, True], ids=["raw", "postprocessed"])
def model(request, trained_once):
    assert (trained_once[request.param].wv.store.transform is not None) == request.param
    return copy.deepcopy(trained_once[request.param])


@pytest.fixture
def narrow_rows(monkeypatch):
    """New models get the float16 rows of large ones."""
    monkeypatch.setattr(growth, "_LARGE_MATRIX", 0)
