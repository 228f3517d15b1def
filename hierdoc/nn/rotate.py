"""RotatE (Sun et al., 2019): a relation is a rotation in complex space, and score(h, r, t) = -‖h ∘ r - t‖."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, logsigmoid


class RotatE(nn.Module):
    """`dimension` counts real numbers, so there are half as many complex ones."""

    def __init__(self, entities: int, relations: int, dimension: int) -> None:
        super().__init__()
        self.entities = nn.Parameter(torch.randn(entities, dimension) / math.sqrt(dimension))
        self.phases = nn.Parameter((2 * torch.rand(relations, dimension // 2) - 1) * math.pi)

    def rotate(self, vectors: Tensor, relations: Tensor, sign: int = 1) -> Tensor:
        """A vector holds its real parts and then its imaginary ones."""
        (real, imaginary), phases = vectors.chunk(2, dim=-1), embedding(relations, self.phases)
        cos, sin = phases.cos(), sign * phases.sin()
        return torch.cat([real * cos - imaginary * sin, real * sin + imaginary * cos], dim=-1)

    def score(self, triples: Tensor) -> Tensor:
        heads, relations, tails = triples.T
        return -(self.rotate(embedding(heads, self.entities), relations) - embedding(tails, self.entities)).norm(dim=1)

    def forward(self, triples: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
        """The triples' scores, and `[2, triples, candidates]`: theirs with each candidate as the tail, and as the head.

        A rotation keeps lengths, so ‖h ∘ r - t‖ = ‖t ∘ r⁻¹ - h‖, and each side is one matrix product.
        """
        (heads, tails), relations = embedding(triples[:, ::2].T, self.entities), triples[:, 1]
        queries = torch.stack([self.rotate(heads, relations), self.rotate(tails, relations, -1)])
        others = embedding(candidates, self.entities)
        squares = queries.square().sum(2, keepdim=True) + others.square().sum(1) - 2 * queries @ others.T
        return -(queries[0] - tails).norm(dim=1), -squares.clamp(min=1e-9).sqrt()


class SelfAdversarial:
    """The training objective. Negatives are shared by a batch, and weighted by how plausible the model finds them."""

    def __init__(
        self,
        sample: Callable[[int, np.random.Generator], np.ndarray],
        entities: int,
        *,
        steps: int,
        batch: int = 256,
        negatives: int = 64,
        margin: float = 3.0,
        temperature: float = 1.0,
    ) -> None:
        self._sample, self._entities, self._steps, self._batch = sample, entities, steps, batch
        self._negatives, self._margin, self._temperature = negatives, margin, temperature

    def plan(self, random: np.random.Generator) -> list[np.ndarray]:
        return np.split(self._sample(self._steps * self._batch, random), self._steps)

    def loss(self, model: nn.Module, rows: np.ndarray) -> Tensor:
        device = next(model.parameters()).device
        triples = torch.from_numpy(rows).long().to(device)
        candidates = torch.randperm(self._entities, device=device)[: self._negatives]
        true, false = model(triples, candidates)
        itself = torch.stack([triples[:, 2], triples[:, 0]])[..., None] == candidates
        weights = (self._temperature * false.detach()).masked_fill(itself, -1e9).softmax(2)
        return -logsigmoid(self._margin + true).sum() - (weights * logsigmoid(-false - self._margin)).sum() / 2

    def penalty(self) -> int:
        return 0

    def judge(self) -> None:
        return None
