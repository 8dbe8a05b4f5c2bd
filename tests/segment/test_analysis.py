import io

import numpy as np
import pytest
from segment.toy_language import TINY, sentences

from gensim_hanja.evaluation.segmentation import word_spans
from gensim_hanja.segment import Segmenter, plotting
from gensim_hanja.segment.analysis import attention, attention_scores, gold_attention_accuracy

GOLD = sentences(40, 5)


def test_attention_lies_on_the_covering_words(wcon):
    found = attention(wcon, "彼は日本人")
    assert found.words == ["は", "日本", "日本人", "本", "人"]
    np.testing.assert_allclose(found.weights.sum(0), [0, 1, 1, 1, 1], atol=1e-6)
    assert (found.weights[:, 3] > 0).tolist() == [False, True, True, True, False]


def test_attention_scores_agree_with_each_sentences_weights(wcon):
    right = possible = total = 0
    for words in GOLD:
        found = attention(wcon, "".join(words))
        for span in word_spans(words):
            total += span[1] - span[0]
            if span in found.spans:
                possible += span[1] - span[0]
                heaviest = found.weights[:, slice(*span)].argmax(0)
                right += np.count_nonzero(heaviest == found.spans.index(span))
    scores = attention_scores(wcon, GOLD)
    assert (scores.accuracy, scores.ceiling) == pytest.approx((right / total, possible / total))
    assert scores.by_attention["impossible"].n_characters == total - possible > 0
    assert sum(group.n_characters for group in scores.by_candidate_count.values()) == total


@pytest.mark.parametrize(("probability", "on_gold"), [(1, 0.8), (0, 0.1)])
def test_gold_attention_sets_the_published_weights(wcon, monkeypatch, probability, on_gold):
    used, summarise = [], wcon.network.summarise

    def recording(states, words, reweigh):
        return summarise(states, words, lambda weights: used.append(reweigh(weights)) or used[-1])

    monkeypatch.setattr(wcon.network, "summarise", recording)
    assert 0 <= gold_attention_accuracy(wcon, [["日本人", "だ"]], probability) <= 1
    weights = used[0][1, 0].numpy()  # 本 has three candidates, and the gold one is in slot 4.
    assert weights[4] == pytest.approx(on_gold)
    assert sorted(weights[weights > 0]) == pytest.approx([0.1, 0.1, 0.8])


def test_variants_without_attention_say_so():
    segmenter = Segmenter.train(GOLD, variant="avg", **{**TINY, "epochs": 1})
    with pytest.raises(ValueError, match="AVG has no attention"):
        attention_scores(segmenter, GOLD)


def test_heat_map_shows_text_as_text():
    segmenter = Segmenter.train([["$^$", "a"]], **{**TINY, "epochs": 1})
    figure = plotting.attention_heat_map(segmenter, "a$^$")
    figure.savefig(io.BytesIO(), format="png")  # As mathematics, this label would not parse.
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["a", "$^$"]
    with pytest.raises(ValueError, match="at most 120"):
        plotting.attention_heat_map(segmenter, "a" * 500)
