"""Scorers: from a segment's vector to its class scores.

A scorer is a module built as `Scorer(dimension, classes, *, options)`, which maps `[segments, dimension]` to
`[segments, classes]` row by row. Any module in a network may add to the loss through `penalty(examples)`.
"""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from hierdoc.errors import HierdocError

Dropout = Annotated[float, Field(ge=0, lt=1)]


class IdentityScorer(nn.Identity):
    """For an encoder whose vectors are class scores already."""

    def __init__(self, dimension: int, classes: int) -> None:
        super().__init__()
        if dimension != classes:
            raise HierdocError("scorer: identity needs an encoder that gives a score for each class, such as direct")


class LinearScorer(nn.Module):
    """`l2` is a Gaussian prior on the weights: it counts for less the more examples there are."""

    def __init__(
        self, dimension: int, classes: int, *, dropout: Dropout = 0.0, l2: NonNegativeFloat = 0.0, bias: bool = True
    ) -> None:
        super().__init__()
        self.dropout, self._l2 = nn.Dropout(dropout), l2
        self.linear = nn.Linear(dimension, classes, bias=bias)
        if l2:
            for weight in self.linear.parameters():
                nn.init.zeros_(weight)

    def forward(self, vectors: Tensor) -> Tensor:
        return self.linear(self.dropout(vectors))

    def penalty(self, examples: int) -> Tensor:
        return self._l2 * self.linear.weight.square().sum() / examples


class MlpScorer(nn.Module):
    """`layers` hidden layers of `hidden` rectified units, with dropout before each rectifier.

    Without biases this is equation 9 of Blumenthal and Graf (2019), and a zero vector scores zero.
    """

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
