"""The loss of a linear-chain conditional random field."""

import torch
from torch import Tensor

# Not minus infinity, whose gradient through logsumexp is NaN.
IMPOSSIBLE = -1e4


def negative_log_likelihood(
    scores: Tensor, transitions: Tensor, labels: Tensor, lengths: Tensor
) -> Tensor:
    """Each sequence's loss. `scores` is (time, batch, n_labels) and `labels` (time, batch)."""
    is_real = torch.arange(len(scores), device=scores.device)[:, None] < lengths
    emitted = scores.gather(2, labels[..., None])[..., 0] * is_real
    moved = transitions[labels[:-1], labels[1:]] * is_real[1:]
    return _log_partition(scores, transitions, is_real) - emitted.sum(0) - moved.sum(0)


def _log_partition(scores: Tensor, transitions: Tensor, is_real: Tensor) -> Tensor:
    """Multiply the steps' matrices in pairs: log(time) large operations, not `time` small ones."""
    scores = scores.permute(2, 0, 1).contiguous()  # The long axes go last, where they vectorise.
    stay = IMPOSSIBLE * (1 - torch.eye(len(transitions), device=scores.device))[..., None, None]
    steps = torch.where(is_real[1:], transitions[..., None, None] + scores[:, 1:], stay)
    last = scores[:, 0]
    while steps.shape[2]:
        if steps.shape[2] % 2:
            last = (last[:, None] + steps[:, :, 0]).logsumexp(0)
            steps = steps[:, :, 1:]
        steps = (steps[:, :, None, 0::2] + steps[None, :, :, 1::2]).logsumexp(1)
    return last.logsumexp(0)
