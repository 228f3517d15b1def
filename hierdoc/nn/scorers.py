"""Scorers: from a segment's vector to its class scores."""

from typing import Annotated

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

Dropout = Annotated[float, Field(ge=0, lt=1)]


class Scorer(nn.Module):
    """The interface of a scorer. A subclass takes `(dimension, classes, *, options)` and implements `forward`."""

    def forward(self, vectors: Tensor) -> Tensor:
        """`[segments, dimension]` to `[segments, classes]`, row by row."""
        raise NotImplementedError

    def gate(self, vectors: Tensor) -> Tensor:
        """A positive weight for each segment, `[segments, 1]`.

        It needs a head of its own: a gate computed from the scores would not be monotone.
        """
        return torch.ones_like(vectors[:, :1])


class LinearScorer(Scorer):
    def __init__(self, dimension: int, classes: int, *, dropout: Dropout = 0.0) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.linear = nn.Linear(dimension, classes)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(self.dropout(vectors))


class MlpScorer(Scorer):
    """`layers` hidden layers of `hidden` rectified units, with dropout before each rectifier."""

    def __init__(
        self,
        dimension: int,
        classes: int,
        *,
        hidden: PositiveInt = 256,
        layers: PositiveInt = 1,
        dropout: Dropout = 0.1,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.layers = nn.Sequential()
        for inputs in [dimension] + [hidden] * (layers - 1):
            self.layers.extend([nn.Linear(inputs, hidden, bias=bias), nn.Dropout(dropout), nn.ReLU()])
        self.layers.append(nn.Linear(hidden, classes, bias=bias))

    def forward(self, vectors: Tensor) -> Tensor:
        return self.layers(vectors)
