"""The trainable model: encoder, scorer, aggregator and bias."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import array_api_compat.torch as xp
import numpy as np
import torch
from torch import Tensor, nn

from hierdoc import registry
from hierdoc.aggregators import document_scores
from hierdoc.nn.encoders import Encoder
from hierdoc.nn.scorers import Scorer


class Head(nn.Module):
    """A scorer with the calibration temperature folded in."""

    temperature: Tensor

    def __init__(self, scorer: Scorer) -> None:
        super().__init__()
        self.scorer = scorer
        self.register_buffer("temperature", torch.ones(()))

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        return self.scorer(vectors) / self.temperature, self.scorer.gate(vectors)


class Network(nn.Module):
    bias: Tensor

    def __init__(self, recipe: Mapping[str, Any], classes: int, saved: Path | None = None) -> None:
        super().__init__()
        self.encoder: Encoder = registry.configure("encoder", recipe["encoder"])(saved)
        self.head = Head(registry.configure("scorer", recipe["scorer"])(self.encoder.dimension, classes))
        self.aggregator = registry.configure("aggregator", recipe["aggregator"])
        self.bias = nn.Parameter(torch.zeros(classes))

    def forward(self, documents: Sequence[Sequence[str]]) -> Tensor:
        """Logits `[documents, classes]`, from the texts of each document's segments."""
        scores, gates = self.score_segments([text for document in documents for text in document])
        return self.aggregate(scores, gates, [len(document) for document in documents]) + self.bias

    def aggregate(self, scores: Tensor, gates: Tensor, counts: Sequence[int]) -> Tensor:
        return document_scores(self.aggregator, scores, gates, counts, xp)

    def score_segments(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        rows: dict[str, int] = {}
        positions = torch.tensor([rows.setdefault(text, len(rows)) for text in texts], dtype=torch.long)
        vectors = self.encoder(list(rows)) if rows else torch.zeros(0, self.encoder.dimension)
        # Mixed precision pays in the encoder; the head is small, and its rounding would show in the scores.
        with torch.autocast(self.bias.device.type, enabled=False):
            scores, gates = self.head(vectors.to(self.bias))
        return scores[positions], gates[positions]

    def score(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The back end of a `Model`."""
        with torch.no_grad():
            scores, gates = self.eval().score_segments(texts)
        return scores.cpu().numpy(), gates.cpu().numpy()

    def train(self, mode: bool = True) -> "Network":
        super().train(mode)
        if self.encoder.frozen:
            self.encoder.eval()
        return self
