"""A bidirectional LSTM whose states are max-pooled."""

import torch
from torch import Tensor, nn


class PooledBiLstm(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        # Two one-way LSTMs on padded batches are several times faster than one on packed sequences.
        self.ahead, self.back = (nn.LSTM(inputs, hidden, batch_first=True) for _ in range(2))

    def forward(self, vectors: Tensor, mask: Tensor | None = None) -> Tensor:
        """`[segments, steps, inputs]` to `[segments, 2 × hidden]`. `mask` is false for the padding at the end."""
        if mask is None:
            return torch.cat([self.ahead(vectors)[0].amax(1), self.back(vectors.flip(1))[0].amax(1)], dim=1)
        # Padding follows the words in both directions, so it never reaches their states.
        steps_back = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.shape[1], device=mask.device)).clamp(min=0)
        backwards = vectors.gather(1, steps_back[..., None].expand_as(vectors))
        padding = -2.0 * ~mask[..., None]
        states = self.ahead(vectors)[0], self.back(backwards)[0]
        return torch.cat([(own.float() + padding).max(1).values for own in states], dim=1)
