import itertools
import math
import unicodedata

import numpy as np
import pytest
import torch
from tasks.toy_tasks import AWKWARD, TINY, releases

from gensim_hanja.tasks import HeadlineGenerator
from gensim_hanja.tasks.headline.paper import first_sentences
from gensim_hanja.tasks.headline.scores import headline_scores
from gensim_hanja.tasks.headline.search import beam_search
from gensim_hanja.tasks.pieces import END, START

BODIES, TITLES = releases(30, seed=1)


@pytest.fixture(params=["default", "paper"])
def generator(request, generators):
    return generators[request.param]


def test_the_default_copies_new_names_and_spaces_them(generators):
    assert np.mean(np.array(generators["default"].generate(BODIES)) == TITLES) > 0.85


def test_it_copies_characters_that_training_never_saw(generators):
    bodies, titles = releases(20, seed=2, syllables="뷁쀍똠펲𠀀")
    assert np.mean(np.array(generators["default"].generate(bodies)) == titles) > 0.7


def test_the_papers_model_writes_what_the_body_says(generators):
    expected = [" ".join(title.replace(",", "").split()[::2]) for title in TITLES]
    assert np.mean(np.array(generators["paper"].generate(BODIES)) == expected) > 0.85


def test_the_papers_model_takes_morphemes_from_kiwi():
    bodies, titles = ["학교에 간다. 집에 온다."] * 4, ["학교에서는 공부를"] * 4
    fitted = HeadlineGenerator(None, "paper", epochs=20, dropout=0, **TINY).fit(bodies, titles)
    assert fitted.generate(bodies[:1]) == ["학교 에서 는 공부 를"]
    assert fitted.score(bodies, titles) == 100


def test_a_body_gets_the_same_headline_in_any_company_and_form(generator):
    bodies = [BODIES[0], "", *AWKWARD[:5], " \n", BODIES[1] * 500, "ㅎㅎ가" * 5000]
    together = generator.generate(bodies)
    assert [at for at, headline in enumerate(together) if not headline] == [1, 7]
    assert together == [generator.generate([unicodedata.normalize("NFD", b)])[0] for b in bodies]
    assert generator.generate([]) == []


def test_saving_keeps_headlines_and_scores(generator, tmp_path):
    generator.save(tmp_path / "model.gz")
    opened = HeadlineGenerator.load(tmp_path / "model.gz")
    assert opened.generate(BODIES) == generator.generate(BODIES)
    assert opened.evaluate(BODIES, TITLES) == generator.evaluate(BODIES, TITLES)


@torch.no_grad()
def test_search_steps_give_the_probabilities_that_training_sees(generator, monkeypatch):
    network = generator.network_
    # Spaces are no part of the search.
    monkeypatch.setattr(torch.nn.functional, "binary_cross_entropy_with_logits", lambda *_, **__: 0)
    titles = ["회의 산림청 회의 개최", "교육부"]
    bodies, targets = network.encode([BODIES[0], BODIES[1] + " 회의 자리"], titles)
    total = count = 0
    for row, title in enumerate(targets):
        context, state = network.start(bodies[np.array([row])])
        tokens = [START, *title.reshape(len(title), -1)[:, 0].tolist(), END]
        for previous, wanted in itertools.pairwise(tokens):
            log_probabilities, state = network.step(context, state, torch.tensor([[previous]]))
            assert float(log_probabilities.exp().sum()) == pytest.approx(1, abs=1e-4)
            total, count = total + float(log_probabilities[0, 0, wanted]), count + 1
    found = generator.perplexity([BODIES[0], BODIES[1] + " 회의 자리"], titles)
    assert found == pytest.approx(math.exp(-total / count), rel=1e-3)


def trigram_search(tables, beam_size, max_tokens, length_penalty):
    """`tables[text, before last, last]` holds the next token's log probabilities."""

    def step(context, state, previous):
        return tables[context[0][:, None], state[0], previous], [previous]

    texts = torch.arange(len(tables))
    first = torch.full((len(tables), 1), START)
    return beam_search(step, [texts], [first], beam_size, max_tokens, length_penalty)


def test_a_wide_beam_finds_what_brute_force_finds():
    tables = 3 * torch.randn(40, 7, 7, 7, generator=torch.manual_seed(0))
    tables[:10, START, START, 4] = tables[:10, START, 4, 4] = tables[:10, 4, 4, 4] = 20  # A rut.
    tables = tables.log_softmax(-1)
    allowed = [
        list(tokens)
        for length in range(1, 5)
        for tokens in itertools.product(range(END + 1, 7), repeat=length)
        if length < 4 or tokens[:3] != tokens[1:]
    ]

    def best(table):
        def total(tokens):
            path = [START, START, *tokens, END]
            return sum(table[a][b][c] for a, b, c in zip(path, path[1:], path[2:], strict=False))

        return max(allowed, key=total)

    expected = [best(table) for table in tables.tolist()]
    assert trigram_search(tables, 81, 4, 0) == expected
    greedy, longer = trigram_search(tables, 1, 4, 0), trigram_search(tables, 81, 4, 2)
    assert greedy != expected and all(tokens in allowed for tokens in greedy + longer)
    assert [4, 4, 4, 4] not in longer
    assert sum(map(len, longer)) > sum(map(len, expected))


def test_scores_by_hand():
    scores = headline_scores(["가 나 다 라", "가 나 다 라"], ["가 나 다 라", "가 나 마 라"])
    assert scores["bleu1"] == pytest.approx(100 * 7 / 8)
    assert scores["bleu2"] == pytest.approx(100 * math.sqrt(7 / 8 * 4 / 6))
    assert scores["distinct"] == 50
    assert headline_scores(["가나 다"], ["가 나다"])["chrf"] == 100


def test_three_sentences_are_read_and_dates_end_none():
    text = "3. 25. 열렸다. 정말인가? 제목\n\n넷째다. 다섯째다."
    assert first_sentences(text) == "3. 25. 열렸다. 정말인가? 제목"


def test_empty_pairs_are_left_out_and_a_dev_set_is_scored(caplog):
    fitted = HeadlineGenerator(epochs=1, **TINY)
    fitted.fit([*BODIES, "", "본문"], [*TITLES, "제목", " "], dev=releases(200, 3))
    assert "left out 2 pairs" in caplog.text
    expected = fitted.perplexity(*releases(200, 3))
    assert math.exp(-fitted.history_[0].score) == pytest.approx(expected)


def test_bad_input_is_named(generator):
    with pytest.raises(ValueError, match="30 bodies but 29 titles"):
        HeadlineGenerator().fit(BODIES, TITLES[1:])
    with pytest.raises(ValueError, match="no pair has both"):
        HeadlineGenerator().fit(["본문"], [""])
    with pytest.raises(TypeError, match="dev must be a pair"):
        HeadlineGenerator().fit(BODIES, TITLES, dev=BODIES)
    with pytest.raises(TypeError, match="bodies must be a list"):
        generator.generate(BODIES[0])
    with pytest.raises(ValueError, match="beam_size must be"):
        generator.generate(BODIES, beam_size=10**6)
