import copy

import numpy as np
import pytest
import torch
from torch import nn

from gensim_hanja.neural.batching import batches_by_length
from gensim_hanja.neural.devices import seeded
from gensim_hanja.neural.lstm import BiLSTM
from gensim_hanja.neural.optimization import RowAdagrad, adam, clip_gradients, linear_decay
from gensim_hanja.neural.training import Trainer


def new_trainer(**changes):
    """Learns the parity of the numbers below 8, through a sparse table and dropout."""
    with seeded(0):
        network = nn.Sequential(nn.Embedding(8, 6, sparse=True), nn.Dropout(0.1), nn.Linear(6, 2))
    arguments = {
        "optimizers": adam(network, 0.1),
        "batches": lambda rng: torch.from_numpy(rng.integers(8, size=(5, 16))).unbind(),
        "loss": lambda batch: nn.functional.cross_entropy(network(batch), batch % 2),
        "epochs": 6,
        "schedule": linear_decay(6),
    }
    return Trainer(network, **{**arguments, **changes})


def flat_weights(trainer):
    return nn.utils.parameters_to_vector(trainer.network.parameters()).tolist()


def test_loss_falls_and_the_callers_random_state_stays():
    trainer, state = new_trainer(), torch.get_rng_state()
    history = trainer.run()
    assert len(history) == 6 and history[-1].loss < history[0].loss / 3
    assert torch.equal(state, torch.get_rng_state())
    assert not trainer.network.training


def test_early_stopping_returns_to_the_best_epoch():
    scores, seen = iter([-3, -1, -2, -2, 9]), []
    trainer = new_trainer(patience=2)
    trainer.evaluate = lambda: seen.append(flat_weights(trainer)) or next(scores)
    assert [epoch.score for epoch in trainer.run()] == [-3, -1, -2, -2]
    assert flat_weights(trainer) == seen[1] != seen[3]


def test_resume_repeats_an_unbroken_run(tmp_path):
    unbroken, resumed = new_trainer(), new_trainer(checkpoint=tmp_path / "state")
    new_trainer(checkpoint=tmp_path / "state", epochs=2).run()
    assert resumed.run() == unbroken.run()
    assert flat_weights(resumed) == flat_weights(unbroken)


def test_a_foreign_checkpoint_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "state"
    new_trainer(checkpoint=path, epochs=1, fingerprint="one").run()
    with pytest.raises(ValueError, match="other data or settings"):
        new_trainer(checkpoint=path, fingerprint="two").run()
    for content in (path.read_bytes()[:500], b"", b"my notes"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="damaged"):
            new_trainer(checkpoint=path).run()
        assert path.read_bytes() == content


def test_divergence_is_an_error():
    trainer = new_trainer()
    trainer.loss = lambda batch: trainer.network(batch).sum() * float("nan")
    with pytest.raises(FloatingPointError, match="learning rate"):
        trainer.run()


def test_sparse_gradients_are_clipped_as_dense_ones_are():
    sparse = new_trainer().network.eval()
    dense = copy.deepcopy(sparse)
    dense[0].sparse = False
    for network in (sparse, dense):
        network(torch.tensor([1, 1, 2])).square().sum().backward()
    expected_norm = nn.utils.clip_grad_norm_(dense.parameters(), 0.1)
    assert clip_gradients(sparse.parameters(), 0.1) == pytest.approx(float(expected_norm))
    for found, expected in zip(sparse.parameters(), dense.parameters(), strict=True):
        torch.testing.assert_close(found.grad.to_dense(), expected.grad)


def test_batches_hold_everything_once_within_their_limits():
    rng = np.random.default_rng(0)
    lengths = np.append(rng.integers(0, 60, 2000), 500)
    batches = batches_by_length(lengths, 16, 300, rng)
    assert sorted(np.concatenate(batches)) == list(range(len(lengths)))
    cells = [len(batch) * lengths[batch].max() for batch in batches]
    assert max(map(len, batches)) == 16 and sorted(cells)[-2] <= 300
    assert sum(cells) < 1.02 * lengths.sum()


def test_bilstm_equals_torchs_on_packed_sequences():
    ours, theirs = BiLSTM(3, 4, 2), nn.LSTM(3, 4, 2, bidirectional=True)
    for depth in range(2):
        for suffix, lstm in (("", ours.forwards[depth]), ("_reverse", ours.backwards[depth])):
            for name, value in lstm.named_parameters():
                getattr(theirs, f"{name[:-1]}{depth}{suffix}").data.copy_(value)
    inputs, lengths = torch.randn(5, 3, 3), torch.tensor([5, 3, 1])
    packed = theirs(nn.utils.rnn.pack_padded_sequence(inputs, lengths))[0]
    found = nn.utils.rnn.pack_padded_sequence(ours(inputs, lengths), lengths)
    torch.testing.assert_close(found.data, packed.data)


def test_row_adagrad_follows_its_formula():
    table = torch.nn.Embedding.from_pretrained(torch.zeros(3, 2), freeze=False, sparse=True)
    optimizer = RowAdagrad(table.parameters(), 0.5)
    expected, sums = np.zeros((3, 2)), np.zeros(3)
    for rows, slope in (([0, 2, 0], [1.0, -3.0]), ([2], [2.0, 0.0])):
        (table(torch.tensor(rows)) * torch.tensor(slope)).sum().backward()
        optimizer.step()
        optimizer.zero_grad()
        for row in set(rows):
            gradient = rows.count(row) * np.array(slope)
            sums[row] += np.mean(gradient**2)
            expected[row] -= 0.5 * gradient / np.sqrt(sums[row])
    np.testing.assert_allclose(table.weight.detach(), expected, atol=1e-6)
