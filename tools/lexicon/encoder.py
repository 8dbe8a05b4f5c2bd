"""Learn features of a context, by picking the word that stood in it from among others."""

from dataclasses import replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from gensim_hanja.hanja._surroundings import TOPIC_WEIGHTS
from gensim_hanja.hanja.context import ContextModel

_SHAPE, _HIDDEN, _LOCAL = 16, 192, 96
_GROUPS, _RIVALS = 4, 128  # A batch is some groups, whose words are each other's rivals.
_COMMON = 400  # The occurrences of a commoner word are thinned out.
_RATE, _OUTPUT_RATE, _TOPIC_RATE, _WORD_RATE = 6e-3, 15.0, 15.0, 3.0
_INPUT_NORM = 4
_WORD_STEP = 0.022  # Of a unit vector's components, when they are rounded.


class _Network(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.shapes = nn.Parameter(0.3 * torch.randn(5, 512, _SHAPE))
        self.hidden = nn.Linear(5 * _SHAPE + 3 * dimensions, _HIDDEN)
        self.local = nn.Linear(_HIDDEN, _LOCAL, bias=False)
        self.to_output = nn.Linear(dimensions, _LOCAL + dimensions)
        self.to_output.weight.data[_LOCAL:] = 2 * torch.eye(dimensions)

    def forward(self, shapes: torch.Tensor, near: torch.Tensor) -> torch.Tensor:
        """The inputs are in the order of `Describer._encode_local`."""
        near = _INPUT_NORM * near
        parts = self.shapes[torch.arange(5), shapes], near[:, :2], near[:, 2:, : near.shape[2] // 2]
        with torch.autocast("cpu", torch.bfloat16):
            inputs = torch.cat([part.flatten(1) for part in parts], 1)
            return self.local(self.hidden(inputs).relu()).float()


def train_encoder(model: ContextModel, surroundings: np.ndarray, words: np.ndarray) -> ContextModel:
    """The model with a new network and tuned word vectors, after one pass over the occurrences."""
    torch.manual_seed(0)
    generator = np.random.default_rng(0)
    chances = (_COMMON / np.bincount(words)[words]) ** 0.5
    order = generator.permutation(np.flatnonzero(generator.random(len(words)) < chances))
    batches = order[: len(order) - len(order) % (_GROUPS * _RIVALS)].reshape(-1, _GROUPS * _RIVALS)

    start = functional.normalize(torch.tensor(model.word_vectors, dtype=torch.float32))
    vectors, word_weights = start.clone(), torch.tensor(model.word_weights)
    network = _Network(start.shape[1])
    outputs = torch.zeros(len(start), _LOCAL + start.shape[1])
    output_rates = _OUTPUT_RATE * torch.where(
        torch.arange(len(outputs[0])) < _LOCAL, 1, _TOPIC_RATE
    )
    nearness = torch.tensor(2 * TOPIC_WEIGHTS) / 20
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.01, fused=True)
    for step, batch in enumerate(batches):
        pace = min(1, (step + 1) / 50) * (1 - step / len(batches))
        optimiser.param_groups[0]["lr"] = _RATE * pace
        around = surroundings[batch]
        content, shapes, wanted = (
            torch.tensor(column.astype(np.int64))
            for column in (around["content"], around["shapes"], words[batch])
        )
        near_words, content = content[:, :, :2].transpose(1, 2).flatten(1), content.flatten(1)
        weights = word_weights[content] * nearness
        # The tables are too large for autograd, so their rows get their steps below.
        near, own = vectors[near_words].requires_grad_(), outputs[wanted].requires_grad_()
        topic = functional.embedding_bag(content, vectors, mode="sum", per_sample_weights=weights)
        topic.requires_grad_()
        targets = network.to_output(_INPUT_NORM * start[wanted]) + own
        loss = _loss(network(shapes, near), targets[:, :_LOCAL])
        loss += _loss(2 * functional.normalize(topic, eps=0.05), targets[:, _LOCAL:])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

        rate = -_WORD_RATE * pace
        outputs.index_add_(0, wanted, own.grad * output_rates, alpha=-pace)
        steps = near.grad * word_weights[near_words][..., None]
        vectors.index_add_(0, near_words.flatten(), steps.flatten(0, 1), alpha=rate / 2)
        rows, slots = content.nonzero().T
        steps = topic.grad[rows] * weights[rows, slots, None]
        vectors.index_add_(0, content[rows, slots], steps, alpha=2 * rate)
    return _rounded(model, network, vectors.numpy())


def _loss(contexts: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
    scores = contexts.view(_GROUPS, _RIVALS, -1) @ words.view(_GROUPS, _RIVALS, -1).mT
    return functional.cross_entropy(scores.flatten(0, 1), torch.arange(_RIVALS).repeat(_GROUPS))


def _rounded(model: ContextModel, network: _Network, vectors: np.ndarray) -> ContextModel:
    def integers(array: np.ndarray, step: float) -> np.ndarray:
        return np.clip(np.rint(array / step), -127, 127).astype(np.int8)

    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    hidden, local = arrays["hidden.weight"], arrays["local.weight"]
    input_step, unit_step = _INPUT_NORM * _WORD_STEP, 1 / 128
    hidden_step, local_step = np.abs(hidden).max() / 127, np.abs(local).max() / 127
    scales = model.scale_of._replace(
        word=_WORD_STEP,
        hidden=input_step * hidden_step / unit_step,
        local=unit_step * local_step / 4,  # About the size of the other features.
    )
    n_features = vectors.shape[1] + _LOCAL + 2 * model.neighbour_dimensions
    return replace(
        model,
        word_vectors=integers(vectors, _WORD_STEP),
        shape_vectors=integers(arrays["shapes"], input_step),
        hidden_weights=integers(hidden, hidden_step),
        hidden_biases=np.rint(arrays["hidden.bias"] / (input_step * hidden_step)).astype(np.int32),
        local_weights=integers(local, local_step),
        sense_vectors=np.zeros((len(model.sense_vectors), n_features), np.int8),
        scales=np.array(scales, np.float32),
    )
