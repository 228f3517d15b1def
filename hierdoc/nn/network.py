"""The trainable model: encoder, scorer, aggregator and bias."""

from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import Any

import array_api_compat.torch as xp
import numpy as np
import torch
from torch import Tensor, nn

from hierdoc import registry
from hierdoc.aggregators import document_scores
from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.nn.prior import SeedPrior

_SMALLEST_GATE = 1e-6

Documents = Sequence[Sequence[str]]


class Head(nn.Module):
    """From vectors to scores and gates: the scorer, the seed prior if any, and the calibration temperature."""

    temperature: Tensor

    def __init__(self, recipe: Mapping[str, Any], dimension: int, classes: int) -> None:
        super().__init__()
        self.scorer = registry.configure("scorer", recipe["scorer"])(dimension, classes)
        # A gate computed from the scores would not be monotone, so it has a head of its own.
        gated = getattr(registry.lookup("aggregator", recipe["aggregator"]["type"]), "gated", False)
        self.gate = nn.Linear(dimension, 1) if gated else None
        self.register_buffer("temperature", torch.ones(()))
        self.prior = SeedPrior(dimension, classes, recipe["prior"]["strength"]) if recipe.get("prior") else None

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        scores = self.scorer(vectors) + (self.prior(vectors) if self.prior else 0)
        gates = self.gate(vectors).sigmoid() + _SMALLEST_GATE if self.gate else torch.ones_like(vectors[:, :1])
        return scores / self.temperature, gates


class Network(nn.Module):
    bias: Tensor

    def __init__(self, recipe: Mapping[str, Any], classes: int, source: Corpus | Path) -> None:
        """A new network that learns its vocabulary from a corpus, or the shell of one saved in a folder."""
        super().__init__()
        build = registry.configure("encoder", recipe["encoder"])
        self.encoder: Encoder = build(source if isinstance(source, Path) else None)
        if isinstance(source, Corpus):
            self.encoder.prepare(source)
            # Whether the encoder found its vectors in a cache must not change the scorer's first weights.
            torch.manual_seed(source.seed)
        self.contextual = self.encoder.contextual
        self.head = Head(recipe, self.encoder.dimension, classes)
        self.aggregator = registry.configure("aggregator", recipe["aggregator"])
        self.bias = nn.Parameter(torch.zeros(classes))
        self.entries: Container[str] | None = None
        """For a lexicon: what its table will hold. Anything else scores zero, in training as in use."""

    def forward(self, documents: Documents) -> Tensor:
        """Logits `[documents, classes]`, from the texts of each document's segments."""
        return self.aggregate(*self.score_segments(documents), list(map(len, documents))) + self.bias

    def aggregate(self, scores: Tensor, gates: Tensor, counts: Sequence[int]) -> Tensor:
        return document_scores(self.aggregator, scores, gates, counts, xp)

    def score_segments(self, documents: Documents) -> tuple[Tensor, Tensor]:
        if self.contextual:
            return self._score([document for document in documents if document])
        rows: dict[str, int] = {}
        entries, texts = self.entries, (text for document in documents for text in document)
        positions = [rows.setdefault(text, len(rows)) if entries is None or text in entries else -1 for text in texts]
        scores, gates = self._score(list(rows))
        index = torch.tensor(positions, dtype=torch.long)
        return nn.functional.pad(scores, (0, 0, 0, 1))[index], nn.functional.pad(gates, (0, 0, 0, 1), value=1)[index]

    def _score(self, items: Sequence[Any]) -> tuple[Tensor, Tensor]:
        vectors = self.encoder(items) if items else torch.zeros(0, self.encoder.dimension)
        # Mixed precision pays in the encoder; the head is small, and its rounding would show in the scores.
        with torch.autocast(self.bias.device.type, enabled=False):
            return self.head(vectors.to(self.bias))

    def penalty(self, examples: int) -> Tensor | int:
        parts = (module for part in self.children() for module in part.modules())
        return sum(module.penalty(examples) for module in parts if hasattr(module, "penalty"))  # type: ignore[operator]

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return self.encoder.eval()(texts).cpu().numpy()

    @torch.no_grad()
    def score(self, texts: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
        """The back end of a `Model`."""
        scores, gates = self.eval().score_segments(texts if self.contextual else [texts])
        return scores.cpu().numpy(), gates.cpu().numpy()
