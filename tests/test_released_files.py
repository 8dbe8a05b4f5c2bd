"""The segmenter's and the tasks' files of each released format, and what they gave then."""

import json
from pathlib import Path

import numpy as np
import pytest

from gensim_hanja.segment import Segmenter
from gensim_hanja.tasks import HeadlineGenerator, SentimentClassifier

DATA = Path(__file__).with_name("data")
OUTPUTS = json.loads((DATA / "format-1.outputs.json").read_bytes())


def released(cls, name):
    return cls.load(DATA / f"format-1.{name}.xz"), OUTPUTS[name]


def test_segmenter():
    segmenter, words = released(Segmenter, "segmenter")
    assert segmenter.segment_many(words) == list(words.values())


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_classifier(preset):
    classifier, expected = released(SentimentClassifier, f"sentiment-{preset}")
    found = classifier.predict_proba(list(expected))
    np.testing.assert_allclose(found, list(expected.values()), atol=1e-4)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_generator(preset):
    generator, expected = released(HeadlineGenerator, f"headline-{preset}")
    assert generator.generate(expected["bodies"]) == expected["generated"]
    perplexity = generator.perplexity(expected["bodies"], expected["titles"])
    assert perplexity == pytest.approx(expected["perplexity"], rel=1e-3)
