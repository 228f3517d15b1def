"""The objective of a classifier: hard labels of documents and segments, and a teacher's soft ones."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from hierdoc.evaluation.examples import is_labelled
from hierdoc.evaluation.metrics import measure
from hierdoc.nn.network import Network
from hierdoc.recipe.spec import Recipe
from hierdoc.training.batches import Batcher, Material


def label_loss(logits: Tensor, targets: Tensor, multi_label: bool, class_weights: Tensor | None = None) -> Tensor:
    """For each example. `targets` are probabilities."""
    if multi_label:
        return binary_cross_entropy_with_logits(logits, targets, pos_weight=class_weights, reduction="none").sum(1)
    return cross_entropy(logits, targets, class_weights, reduction="none")


class Classifying:
    def __init__(
        self, network: Network, recipe: Recipe, train: Material, dev: Material, classes: list[str], multi_label: bool
    ) -> None:
        self.network, self.multi_label = network, multi_label
        self.train, self.dev = (Batcher(own, network.encoder, recipe.training.batch_tokens) for own in (train, dev))
        self._classes, self._distillation = classes, recipe.distillation
        labelled = train.targets[is_labelled(train.targets)]
        counts, asked = labelled.sum(0).clip(1), recipe.training.class_weights or {}
        if asked == "balanced":
            weights = ((len(labelled) - counts).clip(1) if multi_label else 1) / counts
        else:
            weights = np.array([asked.get(name, 1.0) for name in classes])
        self.class_weights = torch.tensor(weights / (1 if multi_label else np.average(weights, weights=counts))).float()

    def plan(self, random: np.random.Generator) -> list[np.ndarray]:
        return self.train.plan(random)

    def loss(self, model: nn.Module, rows: np.ndarray) -> Tensor:
        """With a teacher, an unlabelled example learns from the teacher alone."""
        material = self.train.material
        logits = model(material.load(rows))
        targets, weights = (
            torch.from_numpy(values[rows]).to(logits) for values in (material.targets, material.weights)
        )
        losses = label_loss(logits, targets.nan_to_num(), self.multi_label, self.class_weights.to(logits))
        if self._distillation and material.teacher is not None:
            temperature = self._distillation.temperature
            soft = self.probabilities(torch.from_numpy(material.teacher[rows]).to(logits) / temperature)
            # The square keeps the gradient's size as the temperature changes (Hinton et al., 2015).
            imitation = temperature**2 * label_loss(logits / temperature, soft, self.multi_label)
            hard = self._distillation.hard_weight * ~targets[:, 0].isnan()
            losses = hard * losses + (1 - hard) * imitation
        return weights @ losses

    def penalty(self) -> Tensor | int:
        return self.network.penalty(len(self.train.material))

    def probabilities(self, logits: Tensor) -> Tensor:
        return logits.sigmoid() if self.multi_label else logits.softmax(1)

    @torch.no_grad()
    def on_dev(self) -> tuple[np.ndarray, np.ndarray]:
        """Targets and probabilities."""
        plan = self.dev.plan()
        logits = torch.cat([self.network.eval()(self.dev.material.load(rows)) for rows in plan])
        return self.dev.material.targets[np.concatenate(plan)], self.probabilities(logits).cpu().numpy()

    def judge(self) -> dict[str, Any] | None:
        thresholds = [0.5] * len(self._classes) if self.multi_label else None
        return measure(*self.on_dev(), self._classes, thresholds, intervals=False) if len(self.dev.material) else None
