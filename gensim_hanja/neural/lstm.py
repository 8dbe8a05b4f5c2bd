"""A bidirectional LSTM over padded batches."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Stacked bidirectional LSTM layers whose output does not depend on the padding.

    Each row is reversed within its own length. Packed sequences would do the same, but on a CPU
    they leave the oneDNN kernels and run several times slower.
    """

    def __init__(self, input_size: int, hidden_size: int, n_layers: int = 1, dropout: float = 0.0):
        super().__init__()
        sizes = [input_size] + [2 * hidden_size] * (n_layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden_size) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden_size) for size in sizes)
        self.dropout = nn.Dropout(dropout)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Map (time, batch, input_size) to (time, batch, 2 * hidden_size)."""
        n_steps, n_rows, _ = inputs.shape
        steps = torch.arange(n_steps, device=inputs.device)[:, None]
        mirrored = torch.where(steps < lengths, lengths - 1 - steps, steps)
        order = (mirrored * n_rows + torch.arange(n_rows, device=inputs.device)).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, order).view_as(values)

        for depth, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            if depth:
                inputs = self.dropout(inputs)
            inputs = torch.cat([ahead(inputs)[0], reverse(back(reverse(inputs))[0])], -1)
        return inputs
