"""Calibration: one temperature and a bias per class, folded into the network."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from hierdoc.nn.network import Network
from hierdoc.training.classifying import Classifying, label_loss

# Gaussian priors, in units of one example's loss. They keep a small or separable dev set from overruling training.
_TEMPERATURE_PRIOR = 1.0
_BIAS_PRIOR = 4.0
_SHARE_ROUNDS = 500
# Counts are steps in the bias; a sharpened softmax is a smooth stand-in for them.
_SHARPNESS = 4.0


class Correction(NamedTuple):
    temperature: Tensor
    shift: Tensor

    @torch.no_grad()
    def apply(self, network: Network) -> None:
        network.head.temperature *= self.temperature
        network.bias.copy_(network.bias / self.temperature + self.shift)


def fit_correction(task: Classifying, keep_class_weights: bool) -> Correction:
    """Fit both to the dev labels, starting from the network with its class weights' tilt taken out, unless kept."""
    network, dev = task.network, task.dev
    tilt = task.class_weights.log().to(network.bias) * (not keep_class_weights)
    if not (plan := dev.plan()):
        return Correction(tilt.new_ones(()), -tilt)
    counts: list[int] = []
    parts = []
    with torch.no_grad():
        for documents in map(dev.material.load, plan):
            parts.append(network.score_segments(documents))
            counts += map(len, documents)
    scores, gates = (torch.cat(columns) for columns in zip(*parts, strict=True))
    targets = torch.from_numpy(dev.material.targets[np.concatenate(plan)]).to(scores)
    log_temperature, shift = scores.new_zeros((), requires_grad=True), torch.zeros_like(tilt, requires_grad=True)
    optimizer = torch.optim.LBFGS([log_temperature, shift], max_iter=100, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimizer.zero_grad()
        scale = (-log_temperature).exp()
        logits = network.aggregate(scores * scale, gates, counts) + (network.bias.detach() - tilt) * scale + shift
        prior = _TEMPERATURE_PRIOR * log_temperature**2 + _BIAS_PRIOR * shift.square().sum()
        loss = (label_loss(logits, targets, task.multi_label).sum() + prior) / len(targets)
        loss.backward()
        return loss

    optimizer.step(objective)
    temperature = log_temperature.detach().exp()
    return Correction(temperature, shift.detach() - tilt / temperature)


@torch.no_grad()
def match_shares(network: Network, batches: Iterable[list[list[str]]], weights: Tensor | None, shares: Tensor) -> None:
    """Shift the bias until the labels of a (weighted) sample of real use come out in these shares.

    Labels are matched, not mean probabilities: the latter would undercount every rare class.
    """
    logits = torch.cat([network(documents) for documents in batches]).cpu()
    weights = torch.ones(len(logits)) if weights is None else weights
    shift = torch.zeros_like(shares)
    for _ in range(_SHARE_ROUNDS):
        found = weights / weights.sum() @ ((logits + shift) * _SHARPNESS).softmax(1)
        shift += (shares / shares.sum() / found.clamp(min=1e-6)).log() / _SHARPNESS
    network.bias += (shift - shift.mean()).to(network.bias)
