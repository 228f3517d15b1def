"""The state of unfinished training, so that the same command can go on after a kill."""

import hashlib
import shutil
from pathlib import Path
from typing import Any

import torch

from hierdoc.evaluation.examples import column
from hierdoc.files import atomic
from hierdoc.recipe.spec import Recipe
from hierdoc.training.batches import Material

_AFTER_TRAINING = {"description", "calibration", "cascade", "export", "highlight", "card"}


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self.path = path

    def save(self, state: dict[str, Any]) -> None:
        with atomic(self.path) as scratch, scratch.open("wb") as file:
            torch.save(state, file)

    def load(self) -> dict[str, Any] | None:
        return torch.load(self.path, map_location="cpu", weights_only=True) if self.path.is_file() else None


class Checkpoints:
    """A folder beside the model's, with a file for each run of a search or a fold."""

    def __init__(self, output: Path) -> None:
        output = output.resolve()
        self._folder = output.with_name(f"{output.name}.hierdoc-checkpoints")

    def of(self, recipe: Recipe, *materials: Material) -> Checkpoint:
        """Named by a hash of the recipe and the data, so that nothing else is ever resumed from it."""
        digest = hashlib.sha256(recipe.model_dump_json(exclude=_AFTER_TRAINING).encode())
        for material in materials:
            digest.update(material.targets.tobytes())
            for text in column(material.texts, "text"):
                digest.update(text.encode() + b"\0")
        return Checkpoint(self._folder / digest.hexdigest()[:24])

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
