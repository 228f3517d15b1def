"""The state of an unfinished training run, so that the same command can go on after a kill."""

import hashlib
from pathlib import Path
from typing import Any

import torch

from hierdoc.files import atomic
from hierdoc.recipe.spec import Recipe
from hierdoc.training.splits import Splits

_AFTER_TRAINING = {"description", "calibration", "export", "highlight", "card"}


class Checkpoint:
    """One file beside the model's folder. It only ever resumes the recipe and the data that wrote it."""

    def __init__(self, output: Path, recipe: Recipe, splits: Splits) -> None:
        output = output.resolve()
        self.path = output.with_name(f"{output.name}.checkpoint")
        digest = hashlib.sha256(recipe.model_dump_json(exclude=_AFTER_TRAINING).encode())
        for examples in (splits.train, splits.dev):
            for rows in examples.iter(256):
                digest.update(repr(rows).encode())
        self._fingerprint = digest.hexdigest()

    def save(self, state: dict[str, Any]) -> None:
        with atomic(self.path) as scratch, scratch.open("wb") as file:
            torch.save({"fingerprint": self._fingerprint, **state}, file)

    def load(self) -> dict[str, Any] | None:
        if not self.path.is_file():
            return None
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        return state if state.get("fingerprint") == self._fingerprint else None

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
