import copy
import pickle

import numpy as np
import pytest
import torch
from tasks.toy_tasks import AWKWARD

from gensim_hanja.tasks import HanjaEmbedding

SENTENCES = [["학교에서", "학교들은", "공부"], [], ["경제"]]


@pytest.mark.parametrize("freeze", [True, False])
def test_it_starts_as_the_vectors_with_zeros_for_padding(any_wv, freeze):
    embedding = HanjaEmbedding(any_wv, freeze)
    expected = np.zeros((3, 3, embedding.embedding_dim), np.float32)
    for row, words in enumerate(SENTENCES):
        for column, word in enumerate(words):
            if word in any_wv:
                expected[row, column] = any_wv[word]
    found = embedding(SENTENCES)
    assert found.requires_grad != freeze
    np.testing.assert_allclose(found.detach(), expected, atol=1e-6)
    assert torch.equal(embedding(["학교에서 학교들은, 공부!", " ", "경제"]), found)
    assert embedding([AWKWARD]).isfinite().all()


@pytest.mark.parametrize("kind", ["ours", "stock"])
def test_a_change_is_a_change_to_the_models_own_rows(every_kind, kind):
    wv = copy.deepcopy(every_kind[kind])
    embedding = HanjaEmbedding(every_kind[kind], freeze=False)
    changes = torch.randn(embedding.changes.weight.shape, generator=torch.manual_seed(0))
    embedding.changes.weight.data = changes
    rows = embedding.rows.numpy()
    is_word = rows < len(wv)
    wv.vectors_vocab[rows[is_word]] += changes.numpy()[is_word]
    wv.vectors_ngrams[rows[~is_word] - len(wv)] += changes.numpy()[~is_word]
    wv.adjust_vectors()
    words = ["학교에서", "학교들은", "공부", "경제학"]
    found = embedding([words, []]).detach()
    np.testing.assert_allclose(found[0], wv[words], atol=1e-5)
    assert not found[1].any()


@pytest.mark.parametrize("sparse", [False, True])
def test_fine_tuning_reaches_unseen_words_and_spares_the_vectors(wv, sparse):
    before, ngrams_before = wv[["학교들은", "xyz"]], wv.vectors_ngrams.copy()
    embedding = HanjaEmbedding(wv, freeze=False, sparse=sparse)
    optimizer = (torch.optim.SparseAdam if sparse else torch.optim.Adam)(embedding.parameters())
    embedding([["학교에서"]])[..., 0].sum().neg().backward()
    optimizer.step()
    moved = embedding([["학교들은", "xyz"]])[0].detach().numpy() - before
    assert moved[0, 0] > 1e-5 and not moved[1].any() and not moved[:, 1:].any()
    np.testing.assert_array_equal(wv.vectors_ngrams, ngrams_before)


def test_its_state_loads_with_the_vectors_alone(wv):
    tuned = HanjaEmbedding(wv, freeze=False, words=["학교에서", "경제"])
    assert 0 < len(tuned.rows) < len(HanjaEmbedding(wv, freeze=False).rows) / 5
    tuned.changes.weight.data += 1
    for fresh in (HanjaEmbedding(wv), HanjaEmbedding(wv, freeze=False)):
        assert not torch.equal(fresh(SENTENCES), tuned(SENTENCES))
        fresh.load_state_dict(tuned.state_dict())
        assert torch.equal(fresh(SENTENCES), tuned(SENTENCES))


def test_encoded_sentences_can_be_sliced_and_sent_to_a_process(wv):
    embedding = HanjaEmbedding(wv, freeze=False).double()
    batch = pickle.loads(pickle.dumps(embedding.encode(SENTENCES)))
    assert batch.lengths.tolist() == [3, 0, 1]
    assert embedding(batch).dtype == torch.float64
    assert torch.equal(embedding(batch[[2, 0]]), embedding([SENTENCES[2], SENTENCES[0]]))
    assert torch.equal(embedding(batch[1:]), embedding(SENTENCES[1:]))
    assert torch.equal(embedding(batch[-1]), embedding(SENTENCES[-1:]))
