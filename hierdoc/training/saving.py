"""Writing a trained network as a model folder."""

from pathlib import Path
from typing import Any

import numpy as np

from hierdoc.errors import HierdocError
from hierdoc.evaluation.metrics import measure
from hierdoc.files import atomic, check_writable
from hierdoc.inference.model import Model
from hierdoc.inference.saved import ENCODER_GRAPH, MANIFEST, MODEL_CARD, Manifest
from hierdoc.loading import load
from hierdoc.nn.network import Network
from hierdoc.nn.storage import save_network
from hierdoc.recipe.spec import Recipe
from hierdoc.training.card import model_card
from hierdoc.training.quantize import quantize_graph
from hierdoc.training.splits import Splits

_AGREEMENT_SAMPLE = 2000


def check_destination(folder: Path) -> None:
    """A new model replaces an empty folder or an earlier model, and never anything else."""
    check_writable(folder)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise HierdocError(f"{folder}: is a file, and a model is saved as a folder")
    own = {MANIFEST, *Manifest.read(folder).files} if (folder / MANIFEST).exists() else set()
    if other := sorted(path.name for path in folder.iterdir() if path.name not in own):
        raise HierdocError(f"{folder}: holds {other[0]}, which is not part of a model; choose another folder")


def manifest_of(network: Network, recipe: Recipe, classes: list[str]) -> Manifest:
    return Manifest(classes, network.bias.tolist(), recipe.model_dump(mode="json"))


def save_model(network: Network, recipe: Recipe, splits: Splits, folder: Path) -> dict[str, Any]:
    """Save and export, and return the figures of the model as saved."""
    manifest = manifest_of(network, recipe, splits.classes)
    with atomic(folder) as scratch:
        scratch.mkdir()
        save_network(network, scratch, manifest)
        if manifest.runtime == "onnx" and recipe.export.precision == "int8":
            quantize_graph(scratch / ENCODER_GRAPH)
        manifest.files = sorted([MODEL_CARD, *(path.name for path in scratch.iterdir())])
        manifest.write(scratch)
        figures = _measure_saved(load(scratch), Model(manifest, network), splits)
        card = model_card(folder.resolve().name, manifest, splits, figures)
        (scratch / MODEL_CARD).write_text(card, encoding="utf-8")
        check_destination(folder)
    return figures


def _measure_saved(saved: Model, trained: Model, splits: Splits) -> dict[str, Any]:
    figures = {}
    for name, examples in {"dev": splits.dev, "test": splits.test}.items():
        if examples is not None:
            probabilities = saved.predict_proba(examples["text"])
            figures[name] = measure(np.array(examples["target"][:]), probabilities, splits.classes)
            original = trained.logits(examples["text"][:_AGREEMENT_SAMPLE]).argmax(1)
            figures[name]["agreement"] = float(np.mean(original == probabilities[:_AGREEMENT_SAMPLE].argmax(1)))
    return figures
