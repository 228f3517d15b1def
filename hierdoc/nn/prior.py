"""Class names, or a few seed words, as a prior: a lexicon that works before it has seen a label."""

import torch
from torch import Tensor, nn

from hierdoc.errors import HierdocError
from hierdoc.nn.encoders import Encoder

_SAMPLE = 4000
# Most words say nothing about any class, and their small scores would add up to noise.
_DEAD_ZONE = 0.6
_TRUST_RATE = 10.0


class SeedPrior(nn.Module):
    """Scores a vector by how far it lies towards each class's seeds.

    Labels adjust how much that is trusted, so class names that mean nothing ("0", "1") do no harm.
    """

    directions: Tensor

    def __init__(self, dimension: int, classes: int, strength: float) -> None:
        super().__init__()
        self._strength = strength
        self.register_buffer("directions", torch.zeros(dimension, classes))
        self.trust = nn.Parameter(torch.zeros(()))

    @torch.no_grad()
    def aim(self, encoder: Encoder, seeds: list[list[str]], entries: list[str]) -> None:
        """Point from the middle of all the seeds towards each class's own, in units of the entries' spread."""
        if encoder.contextual:
            raise HierdocError("prior: needs an encoder that is not contextual")
        centres = torch.stack([encoder.eval()([seed.lower() for seed in own]).mean(0) for own in seeds])
        directions = (centres - centres.mean(0)).T
        spread = (encoder(entries[:: len(entries) // _SAMPLE + 1]) @ directions).std(0, correction=0)
        self.directions.copy_(directions / spread.clamp(min=1e-6))

    def forward(self, vectors: Tensor) -> Tensor:
        evidence = nn.functional.softshrink(vectors @ self.directions, _DEAD_ZONE)
        return self._strength * (1 + _TRUST_RATE * self.trust) * evidence
