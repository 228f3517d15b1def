"""Calibration: one temperature and a bias per class, folded into the network."""

from collections.abc import Iterable

import torch
from torch import Tensor

from hierdoc.nn.network import Network
from hierdoc.training.batches import Batcher

# Gaussian priors, in units of one example's loss. They keep a small or separable dev set from overruling training.
_TEMPERATURE_PRIOR = 1.0
_BIAS_PRIOR = 4.0
_SHARE_ROUNDS = 500
# Counts are steps in the bias; a sharpened softmax is a smooth stand-in for them.
_SHARPNESS = 4.0


def calibrate(network: Network, dev: Batcher, class_weights: Tensor) -> None:
    """Fit both to the dev labels. The fit starts with the tilt of the class weights taken out."""
    documents = list(dev.documents())
    with torch.no_grad():
        parts = [network.score_segments([text for row in rows for text in documents[row]]) for rows in dev.plan()]
    order = [row for rows in dev.plan() for row in rows]
    scores, gates = (torch.cat(columns) for columns in zip(*parts, strict=True))
    counts, targets = [len(documents[row]) for row in order], torch.from_numpy(dev.targets[order])
    start = network.bias.detach() - class_weights.log()
    log_temperature = scores.new_zeros((), requires_grad=True)
    shift = torch.zeros_like(start, requires_grad=True)
    optimizer = torch.optim.LBFGS([log_temperature, shift], max_iter=100, line_search_fn="strong_wolfe")

    def objective() -> Tensor:
        optimizer.zero_grad()
        scale = (-log_temperature).exp()
        logits = network.aggregate(scores * scale, gates, counts) + start * scale + shift
        loss = torch.nn.functional.cross_entropy(logits, targets.to(logits.device), reduction="sum")
        loss = (loss + _TEMPERATURE_PRIOR * log_temperature**2 + _BIAS_PRIOR * shift.square().sum()) / len(targets)
        loss.backward()
        return loss

    optimizer.step(objective)
    with torch.no_grad():
        network.head.temperature *= log_temperature.exp()
        network.bias.copy_(start / log_temperature.exp() + shift)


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
