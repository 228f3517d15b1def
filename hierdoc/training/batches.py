"""Examples in batches of about the same number of tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from datasets import Dataset

from hierdoc.nn.encoders import Encoder
from hierdoc.segmenters import Segmenter, segment_texts

_ROWS_AT_ONCE = 64
# Sorting by length within pools of this many batches keeps padding low and the order random.
_BATCHES_PER_POOL = 30


class Batch(NamedTuple):
    documents: list[list[str]]
    targets: torch.Tensor


class Batcher:
    def __init__(self, examples: Dataset, segmenter: Segmenter, encoder: Encoder, budget: int) -> None:
        self.examples = examples
        self.targets = np.array(examples["target"][:])
        self._segmenter = segmenter
        self._budget = budget
        self._costs = np.array([max(sum(encoder.count_tokens(texts)), 1) for texts in self.documents()])

    def documents(self) -> Iterator[list[str]]:
        for rows in self.examples.select_columns("text").iter(_ROWS_AT_ONCE):
            yield from (segment_texts(self._segmenter, text) for text in rows["text"])

    def plan(self, random: np.random.Generator | None = None) -> list[np.ndarray]:
        """Row numbers in batches, shuffled if `random` is given. A document over the budget goes alone."""
        rows = random.permutation(len(self._costs)) if random else np.arange(len(self._costs))
        pools = -(-self._costs.sum() // (self._budget * _BATCHES_PER_POOL))
        batches = [batch for pool in np.array_split(rows, min(pools, len(rows))) for batch in self._fill(pool)]
        return [batches[place] for place in random.permutation(len(batches))] if random else batches

    def load(self, rows: np.ndarray) -> Batch:
        texts = self.examples[rows.tolist()]["text"]
        return Batch([segment_texts(self._segmenter, text) for text in texts], torch.from_numpy(self.targets[rows]))

    def _fill(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        rows = rows[np.argsort(self._costs[rows], kind="stable")]
        first = spent = 0
        for place, cost in enumerate(self._costs[rows].tolist()):
            if spent and spent + cost > self._budget:
                yield rows[first:place]
                first, spent = place, 0
            spent += cost
        yield rows[first:]
