"""Optimisers, learning-rate schedules and clipping, for dense and sparse parameters alike."""

from collections.abc import Callable, Iterable

import torch
from torch import nn

#: Maps the epochs done so far, fractions included, to a factor of the learning rate.
Schedule = Callable[[float], float]


class RowAdagrad(torch.optim.Optimizer):
    """Adagrad for sparse tables, with one sum a row: a third of `SparseAdam`'s memory."""

    def __init__(self, tables: Iterable[torch.Tensor], learning_rate: float) -> None:
        super().__init__(tables, {"lr": learning_rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for table in (table for table in group["params"] if table.grad is not None):
                gradient = table.grad.coalesce()
                rows, values = gradient.indices()[0], gradient.values()
                if "sums" not in self.state[table]:
                    self.state[table]["sums"] = table.new_zeros(len(table))
                sums = self.state[table]["sums"]
                sums[rows] += values.norm(dim=1).square() / table.shape[1]
                steps = -group["lr"] / (sums[rows].sqrt() + 1e-10)
                table.index_add_(0, rows, values.mul_(steps[:, None]))


class _Adam(torch.optim.Adam):
    def _accelerator_graph_capture_health_check(self) -> None:
        """torch's own check starts CUDA even for weights on the CPU, and no step is captured."""


def adam(
    network: nn.Module,
    learning_rate: float,
    sparse_learning_rate: float | None = None,
    sparse_optimizer: Callable[..., torch.optim.Optimizer] = torch.optim.SparseAdam,
) -> list[torch.optim.Optimizer]:
    """Adam for a network; a sparse embedding table pays only for the rows that a batch used."""
    tables = [m for m in network.modules() if isinstance(m, nn.Embedding | nn.EmbeddingBag)]
    sparse = [table.weight for table in tables if table.sparse and table.weight.requires_grad]
    dense = [p for p in network.parameters() if p.requires_grad and all(p is not s for s in sparse)]
    optimizers: list[torch.optim.Optimizer] = [_Adam(dense, learning_rate, fused=True)]
    if sparse:
        optimizers.append(sparse_optimizer(sparse, sparse_learning_rate or learning_rate))
    return optimizers


def linear_decay(epochs: float, warmup: float = 0.02) -> Schedule:
    """Rise over the first `warmup` of the run, then fall to zero at its end."""
    return lambda done: min(0.1 + done / (warmup * epochs), 1 - done / epochs)


def clip_gradients(parameters: Iterable[nn.Parameter], max_norm: float) -> float:
    """Scale the gradients to at most `max_norm`, and return their norm before that.

    torch's own `clip_grad_norm_` does not take sparse gradients.
    """
    gradients = []
    for parameter in parameters:
        if parameter.grad is not None and parameter.grad.is_sparse:
            parameter.grad = parameter.grad.coalesce()
            gradients.append(parameter.grad.values())
        elif parameter.grad is not None:
            gradients.append(parameter.grad)
    norm = float(torch.stack([gradient.norm() for gradient in gradients]).norm())
    if norm > max_norm:
        for gradient in gradients:
            gradient.mul_(max_norm / norm)
    return norm
