"""A free score for each entry and class: the baseline of Blumenthal and Graf (2019), equations 4 and 7."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from pydantic import NonNegativeFloat
from torch import Tensor, nn

from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.nn.scorers import Dropout

_ENTRIES = "entries.json"


class DirectEncoder(Encoder):
    """Its vectors are class scores already, so it goes with the `identity` scorer. Unseen entries score zero."""

    def __init__(
        self,
        saved: Path | None = None,
        *,
        dropout: Dropout = 0.0,
        l1: NonNegativeFloat = 0.0,
        l2: NonNegativeFloat = 0.0,
    ) -> None:
        super().__init__()
        self.dropout, self._l1, self._l2 = nn.Dropout(dropout), l1, l2
        if saved:
            self._build(**json.loads((saved / _ENTRIES).read_bytes()))

    def _build(self, entries: list[str], classes: int) -> None:
        self.dimension = classes
        self._rows = {entry: row for row, entry in enumerate(entries, 1)}
        self.scores = nn.Parameter(torch.zeros(len(entries) + 1, classes))

    def prepare(self, corpus: Corpus) -> None:
        self._build(list(dict.fromkeys(corpus.segments())), len(corpus.classes))

    def forward(self, texts: Sequence[str]) -> Tensor:
        rows = torch.tensor([self._rows.get(text, 0) for text in texts], device=self.scores.device)
        return self.dropout(nn.functional.embedding(rows, self.scores, padding_idx=0))

    def penalty(self, examples: int) -> Tensor:
        return self._l1 * self.scores.abs().sum() + self._l2 * self.scores.square().sum() / examples

    def save(self, folder: Path) -> None:
        (folder / _ENTRIES).write_text(json.dumps({"entries": list(self._rows), "classes": self.dimension}))
