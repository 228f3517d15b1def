"""Aggregators: from the scores of a document's segments to their contributions to its logits.

Each is written once against the array API, and runs on NumPy when predicting and on PyTorch when training.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

Array = Any

Aggregator = Callable[[Array, Array, Any], Array]
"""`(scores, gates, xp) -> contributions`.

Scores and contributions are `[documents, segments, classes]`; the documents of one call are equally long, so
there is no padding. Gates are positive weights, `[documents, segments, 1]`, and `xp` is the array namespace.
"""


def mean(scores: Array, gates: Array, xp: Any) -> Array:
    """The mean score, weighted by the segments' gates. A scorer without a gate weighs them equally."""
    return scores * gates / xp.sum(gates, axis=1, keepdims=True)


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
