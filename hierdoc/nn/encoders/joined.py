"""Several encoders side by side."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from hierdoc import registry
from hierdoc.errors import HierdocError
from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.recipe.parts import EncoderSpec


def member_encoder(spec: EncoderSpec, saved: Path | None, name: str) -> Encoder:
    return registry.configure("encoder", spec)(saved / name if saved else None)


def save_member(member: Encoder, folder: Path, name: str) -> None:
    (folder / name).mkdir()
    member.save(folder / name)


class JoinedEncoder(Encoder):
    """The members' vectors, end to end, each times its weight."""

    def __init__(
        self, saved: Path | None = None, *, members: dict[str, EncoderSpec], weights: dict[str, float] | None = None
    ) -> None:
        super().__init__()
        self._members = [member_encoder(spec, saved, f"part{n}") for n, spec in enumerate(members.values())]
        self.members = nn.ModuleList(self._members)
        self._weights = [(weights or {}).get(name, 1.0) for name in members]
        if not members or set(weights or ()) - set(members) or any(member.contextual for member in self._members):
            raise HierdocError("encoder: joined needs members that are not contextual, and weights only for those")

    @property
    def dimension(self) -> int:  # type: ignore[override]
        return sum(member.dimension for member in self._members)

    def prepare(self, corpus: Corpus) -> None:
        for member in self._members:
            member.prepare(corpus)

    def forward(self, texts: Sequence[str]) -> Tensor:
        parts = [weight * member(texts) for member, weight in zip(self._members, self._weights, strict=True)]
        return torch.cat([part.to(parts[0]) for part in parts], dim=1)

    def count_tokens(self, texts: Sequence[str]) -> int:
        return max(member.count_tokens(texts) for member in self._members)

    def known_words(self) -> Iterable[str]:
        return (word for member in self._members for word in member.known_words())

    def save(self, folder: Path) -> None:
        for number, member in enumerate(self._members):
            save_member(member, folder, f"part{number}")
