"""Adapting a saved model to a few corrections: its scorer is refitted, and held near what it knew."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from hierdoc.errors import HierdocError
from hierdoc.evaluation.data import find_splits
from hierdoc.evaluation.examples import Columns, column, targets_of
from hierdoc.files import atomic
from hierdoc.inference.cascade import stages
from hierdoc.inference.model import Model
from hierdoc.inference.saved import ANCHORS, MODEL_CARD, SCORER_WEIGHTS
from hierdoc.loading import load
from hierdoc.nn.network import Head
from hierdoc.nn.storage import save_head
from hierdoc.recipe.spec import Training
from hierdoc.training.classifying import label_loss
from hierdoc.training.loop import run_training
from hierdoc.training.saving import check_destination, copy_model, write_manifest

# In units of one correction's loss: the anchors' mean squared drift, and the squared distance of the weights.
_ANCHOR_WEIGHT = 15.0
_NEARNESS = 0.3
# Fewer corrections than this count for more each, or a handful could move nothing.
_FEW_CORRECTIONS = 20
_SETTINGS = Training(epochs=1, min_steps=1500, learning_rate=0.03, weight_decay=0)


class _Adapting:
    """Anchors are vectors of the original training text. On them the scores should stay where they were.

    Scores are held, not probabilities: those of a learned sentence are near 0 or 1, and would let the scorer drift.
    """

    def __init__(
        self, head: Head, bias: Tensor, vectors: Tensor, targets: Tensor, anchors: Tensor, multi_label: bool
    ) -> None:
        self._head, self._shipped, self._bias, self._multi_label = head, deepcopy(head).eval(), bias, multi_label
        self._vectors, self._targets, self._anchors = vectors, targets, anchors
        with torch.no_grad():
            self._anchor_scores = self._shipped(anchors)[0]

    def plan(self, random: np.random.Generator) -> list[np.ndarray]:
        return [np.arange(len(self._vectors))]

    def loss(self, model: nn.Module, rows: np.ndarray) -> Tensor:
        device = self._head.temperature.device
        logits = model.eval()(self._vectors[rows].to(device))[0] + self._bias.to(device)
        return label_loss(logits, self._targets[rows].to(device), self._multi_label).sum()

    def penalty(self) -> Tensor | float:
        device = self._head.temperature.device
        drift = (self._head(self._anchors.to(device))[0] - self._anchor_scores.to(device)).square().sum(1).mean()
        pairs = zip(self._head.parameters(), self._shipped.parameters(), strict=True)
        distance = sum((now - then.detach().to(now)).square().sum() for now, then in pairs)
        return (_ANCHOR_WEIGHT * drift + _NEARNESS * distance) / max(len(self._vectors), _FEW_CORRECTIONS)

    def judge(self) -> None:
        return None


def adapt(source: str, data: Path, columns: Columns, output: Path) -> tuple[int, int, int]:
    """Returns the number of corrections, and how many the model got right before and after."""
    model = load(source)
    if not isinstance(model, Model) or ANCHORS not in model.manifest.files:
        raise HierdocError(
            f"{source}: only a single model of sentences or longer texts can be adapted; a lexicon can be edited"
        )
    folder = model.source[0].parent
    check_destination(output)
    if output.exists() and output.samefile(folder):
        raise HierdocError(f"{output}: is the model to adapt, and inputs are never changed; choose another folder")
    examples = find_splits(data, columns)["train"]()
    # A sentence that was corrected twice has its later label.
    rows = {text: row for row, text in enumerate(column(examples, "text"))}
    texts, targets = list(rows), np.nan_to_num(targets_of(examples, model.classes))[list(rows.values())]
    with atomic(output) as scratch:
        copy_model(model, scratch)
        for name, stage in stages(model).items():
            _refit(stage, texts, targets, scratch / name)
        write_manifest(replace(model.manifest), scratch)
        before, after = (
            int((own.chosen(own.predict_proba(texts)) == targets).all(1).sum()) for own in (model, load(scratch))
        )
        (scratch / MODEL_CARD).write_text(
            f"# {output.resolve().name}\n\nA hierdoc model, adapted from the one with the hash {model.fingerprint[:12]}"
            f" by {len(texts)} corrections. It agrees with {after} of them, where that model agreed with {before}."
            f" Only the scorer was refitted.\n\n{model.recipe.get('card', '')}",
            encoding="utf-8",
        )
    return len(texts), before, after


def _refit(model: Any, texts: list[str], targets: np.ndarray, folder: Path) -> None:
    """Replace the scorer in the copy of the model that `folder` holds."""
    anchors = load_file(folder / ANCHORS)["vectors"].float()
    head = Head(model.recipe, anchors.shape[1], len(model.classes))
    head.load_state_dict(load_file(folder / SCORER_WEIGHTS))
    vectors, bias = torch.from_numpy(model.backend.encode(texts)), torch.from_numpy(model.bias).float()
    run_training(head, _Adapting(head, bias, vectors, torch.from_numpy(targets), anchors, model.multi_label), _SETTINGS)
    save_head(head, anchors.shape[1], folder, export=model.manifest.runtime == "onnx")
