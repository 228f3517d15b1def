"""Aggregators: from the scores of a document's segments to their contributions to its logits.

Each is written once against the array API, and runs on NumPy when predicting and on PyTorch when training.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge, Gt

Array = Any

Aggregator = Callable[[Array, Array, Any], Array]
"""`(scores, gates, xp) -> contributions`.

Scores and contributions are `[documents, segments, classes]`; the documents of one call are equally long, so
there is no padding. Gates are positive weights, `[documents, segments, 1]`, and `xp` is the array namespace.
The gates are all 1 unless the function has a true attribute `gated`.
"""


def mean(scores: Array, gates: Array, xp: Any) -> Array:
    return scores / scores.shape[1]


def total(scores: Array, gates: Array, xp: Any) -> Array:
    return scores


def gated_mean(scores: Array, gates: Array, xp: Any) -> Array:
    """Each segment's weight is learned from that segment alone, by a head of its own."""
    return scores * gates / xp.sum(gates, axis=1, keepdims=True)


gated_mean.gated = True  # type: ignore[attr-defined]


def top_k_mean(scores: Array, gates: Array, xp: Any, *, k: Annotated[int, Ge(1)] = 3) -> Array:
    """The mean of each class's `k` highest scores. Segments that tie for the last place share it."""
    k = min(k, scores.shape[1])
    last = xp.sort(scores, axis=1)[:, -k, None]
    above, tied = xp.astype(scores > last, scores.dtype), xp.astype(scores == last, scores.dtype)
    left = (k - xp.sum(above, axis=1, keepdims=True)) / xp.sum(tied, axis=1, keepdims=True)
    return scores * (above + tied * left) / k


def maximum(scores: Array, gates: Array, xp: Any) -> Array:
    return top_k_mean(scores, gates, xp, k=1)


def log_mean_exp(scores: Array, gates: Array, xp: Any, *, sharpness: Annotated[float, Gt(0)] = 1.0) -> Array:
    """`log(mean(exp(r·s))) / r`: the mean for a small sharpness r, the maximum for a large one.

    The logit is split among the segments by their softmax weights.
    """
    highest = xp.max(scores, axis=1, keepdims=True)
    weights = xp.exp(sharpness * (scores - highest))
    mean_weight = xp.mean(weights, axis=1, keepdims=True)
    return (highest + xp.log(mean_weight) / sharpness) * weights / (mean_weight * scores.shape[1])


def document_scores(aggregator: Aggregator, scores: Array, gates: Array, counts: Sequence[int], xp: Any) -> Array:
    """Summed contributions, `[documents, classes]`, of documents whose segments lie end to end in `scores`."""
    totals = xp.zeros((len(counts), scores.shape[1]), dtype=scores.dtype, device=scores.device)
    for documents, rows in _equally_long(np.asarray(counts, dtype=np.int64)):
        totals[documents] = xp.sum(aggregator(scores[rows], gates[rows], xp), axis=1)
    return totals


def _equally_long(counts: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    starts = np.cumsum(counts) - counts
    order = np.argsort(counts, kind="stable")
    for documents in np.split(order, np.flatnonzero(np.diff(counts[order])) + 1):
        if len(documents) and (count := counts[documents[0]]):
            yield documents, starts[documents, None] + np.arange(count)
