"""What the training loop needs to know about a task."""

from typing import Any, Protocol

import numpy as np
from torch import Tensor, nn


class Objective(Protocol):
    def plan(self, random: np.random.Generator) -> list[np.ndarray]:
        """One pass over the data, in batches. A batch has a row for each example."""

    def loss(self, model: nn.Module, rows: np.ndarray) -> Tensor:
        """Summed over the rows."""

    def penalty(self) -> Tensor | float:
        """Added to each batch's mean loss."""

    def judge(self) -> dict[str, Any] | None:
        """The figures on dev, if there is a dev split."""
