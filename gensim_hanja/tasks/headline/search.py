"""Beam search, for many texts at once."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from gensim_hanja.tasks.pieces import END, START

#: Takes tensors with a row a text, tensors with a row a text and a column a beam, and each beam's
#: last token. Gives the next token's log probabilities, and the beams' new tensors.
Step = Callable[[Sequence[Tensor], Sequence[Tensor], Tensor], tuple[Tensor, Sequence[Tensor]]]


def beam_search(
    step: Step,
    context: Sequence[Tensor],
    state: Sequence[Tensor],
    beam_size: int,
    max_tokens: int,
    length_penalty: float,
) -> list[list[int]]:
    """The best tokens for each text: at least one, none special, and no three in a row twice.

    `state` starts with one beam. A sequence scores its log probability, END included, over its
    length to the power `length_penalty`.
    """
    n_texts, device = len(context[0]), context[0].device
    results: list[list[int]] = [[] for _ in range(n_texts)]
    texts = torch.arange(n_texts, device=device)
    best = torch.full((n_texts,), -torch.inf, device=device)
    prefixes = torch.full((n_texts, 1, 1), START, device=device)
    totals = torch.zeros(n_texts, 1, device=device)
    for length in range(1, max_tokens + 2):
        log_probabilities, state = step(context, state, prefixes[..., -1])
        candidates = log_probabilities + totals[..., None]
        divisor = length**length_penalty
        if length > 1:
            ended, beams = (candidates[..., END] / divisor).max(1)
            for row in (ended > best).nonzero().flatten().tolist():
                results[int(texts[row])] = prefixes[row, beams[row], 1:].tolist()
            best = torch.maximum(best, ended)

        candidates[..., : END + 1] = -torch.inf
        candidates.scatter_(2, _repeating(prefixes), -torch.inf)
        n_tokens = candidates.shape[2]
        totals, chosen = candidates.flatten(1).topk(min(beam_size, candidates[0].numel()))
        going = (totals[:, 0] / divisor > best).nonzero().flatten()
        if not len(going):
            break
        origins = going[:, None], chosen[going] // n_tokens
        prefixes = torch.cat([prefixes[origins], chosen[going, :, None] % n_tokens], 2)
        state = [tensor[origins] for tensor in state]
        if len(going) < len(texts):
            context = [tensor[going] for tensor in context]
        texts, best, totals = texts[going], best[going], totals[going]
    return results


def _repeating(prefixes: Tensor) -> Tensor:
    """The tokens that have followed each beam's last two before, padded with 0."""
    is_same = (prefixes[..., 1:-1] == prefixes[..., -1:]) & (
        prefixes[..., :-2] == prefixes[..., -2:-1]
    )
    return prefixes[..., 2:] * is_same
