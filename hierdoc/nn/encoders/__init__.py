"""Encoders: from the texts of segments to vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torch import Tensor, nn


class Encoder(nn.Module):
    """The interface of an encoder. A subclass sets `dimension` and implements `forward`.

    Its constructor takes `saved`, which is `None` for a new encoder and otherwise the folder that `save`
    filled, and then its options as keyword-only parameters. Weights are saved and restored for it.
    """

    dimension: int

    def __init__(self, saved: Path | None = None) -> None:
        super().__init__()

    def forward(self, texts: Sequence[str]) -> Tensor:
        """`[len(texts), dimension]`. Each row must depend on its own text alone."""
        raise NotImplementedError

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        """What each text costs of a batch's token budget."""
        return [len(text.split()) for text in texts]

    def save(self, folder: Path) -> None:
        """Write what the constructor needs, other than options and weights."""

    def export(self, folder: Path) -> dict[str, Any] | None:
        """Write the encoder as ONNX and return the settings to run it with, or `None` if it needs PyTorch."""
        return None

    @property
    def frozen(self) -> bool:
        return not any(parameter.requires_grad for parameter in self.parameters())
