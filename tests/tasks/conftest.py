import pytest
from corpora import SENTENCES, SMALL, make_sentences
from gensim.models import FastText
from tasks.toy_tasks import TINY, releases, reviews

from gensim_hanja import HanjaFastText
from gensim_hanja.tasks import HeadlineGenerator, SentimentClassifier


@pytest.fixture(scope="session")
def every_kind():
    sentences = SENTENCES + [text.split() for text in reviews(200)[0] + releases(50)[0]]
    ours = HanjaFastText(sentences, **SMALL).wv
    postprocessed = HanjaFastText(make_sentences(12_000), **SMALL | {"epochs": 1}).wv
    assert ours.store.transform is None and postprocessed.store.transform is not None
    return {
        "ours": ours,
        "postprocessed": postprocessed,
        "compressed": ours.compress(),
        "stock": FastText(sentences, bucket=5000, min_n=1, **SMALL).wv,
        "plain": ours.to_keyedvectors(),
    }


@pytest.fixture(params=["ours", "postprocessed", "compressed", "stock", "plain"])
def any_wv(request, every_kind):
    return every_kind[request.param]


@pytest.fixture(scope="session")
def wv(every_kind):
    return every_kind["ours"]


@pytest.fixture(scope="session")
def classifiers(wv):
    return {
        preset: SentimentClassifier(wv, preset, epochs=5, **TINY).fit(*reviews(300))
        for preset in ("default", "paper")
    }


@pytest.fixture(scope="session")
def generators(wv):
    bodies, titles = releases(200)
    return {
        "default": HeadlineGenerator(wv, epochs=6, **TINY).fit(bodies, titles),
        "paper": HeadlineGenerator(wv, "paper", epochs=12, tokenizer="plain", **TINY).fit(
            bodies, [title.replace(",", "").split()[::2] for title in titles]
        ),
    }
