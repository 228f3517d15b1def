"""A frozen encoder's vectors, computed once."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from hierdoc.nn.encoders import Encoder
from hierdoc.training.console import progress_bar

_TEXTS_AT_ONCE = 512


class FrozenVectors(Encoder):
    """Stands in for a frozen encoder while the scorer trains."""

    def __init__(self, encoder: Encoder, documents: Iterable[Sequence[str]]) -> None:
        super().__init__()
        self.dimension = encoder.dimension
        distinct = sorted({text for texts in documents for text in texts}, key=lambda text: (len(text), text))
        self._rows = {text: row for row, text in enumerate(distinct)}
        self._vectors = torch.empty(len(distinct), encoder.dimension)
        with torch.no_grad(), progress_bar() as progress:
            for start in progress.track(range(0, len(distinct), _TEXTS_AT_ONCE), description="Encoding"):
                chunk = slice(start, start + _TEXTS_AT_ONCE)
                self._vectors[chunk] = encoder.eval()(distinct[chunk]).cpu()

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self._vectors[[self._rows[text] for text in texts]]
