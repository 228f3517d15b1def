"""Examples in batches of about the same number of tokens."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from datasets import Dataset

from hierdoc.evaluation.examples import is_labelled, segment_examples, targets_of
from hierdoc.nn.encoders import Encoder
from hierdoc.training.splits import join

_CHARACTERS_AT_ONCE = 200_000
# Sorting by length within pools of this many batches keeps padding low and the order random.
_BATCHES_PER_POOL = 30

Splitter = Callable[[Sequence[str]], list[list[str]]]


@dataclass
class Material:
    """Texts with what to learn from each: a row of targets (NaN if unlabelled), a weight, a teacher's logits."""

    texts: Dataset
    split: Splitter
    targets: np.ndarray
    weights: np.ndarray
    teacher: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        examples: Dataset,
        classes: list[str],
        split: Splitter,
        segment_weight: float,
        unlabelled: Dataset | None = None,
    ) -> "Material":
        """A labelled segment is an example of its own, since that is how a highlight is scored."""
        parts = [(examples.select(np.flatnonzero(is_labelled(targets_of(examples, classes)))), 1.0)]
        parts += [(segment_examples(examples), segment_weight)] if segment_weight else []
        parts += [(unlabelled, 1.0)] if unlabelled is not None else []
        rows = join(*(part for part, _ in parts))
        weights = np.concatenate([np.full(len(part), weight, np.float32) for part, weight in parts])
        return cls(rows.select_columns("text"), split, targets_of(rows, classes), weights)

    def __len__(self) -> int:
        return len(self.targets)

    def load(self, rows: np.ndarray) -> list[list[str]]:
        return self.split(self.texts[rows.tolist()]["text"])

    def documents(self) -> Iterator[list[str]]:
        start, step = 0, 1
        while start < len(self):
            texts = self.texts[start : start + step]["text"]
            yield from self.split(texts)
            start += step
            step = min(max(_CHARACTERS_AT_ONCE * step // max(sum(map(len, texts)), 1), 1), 4 * step)


class Batcher:
    def __init__(self, material: Material, encoder: Encoder, budget: int) -> None:
        self.material, self._budget = material, budget
        self._costs = np.array([max(encoder.count_tokens(texts), 1) for texts in material.documents()], dtype=int)
        # Only an encoder that pads gains from batches of one length; the others learn better from mixed ones.
        self._pools = _BATCHES_PER_POOL if encoder.pads else 0

    def plan(self, random: np.random.Generator | None = None) -> list[np.ndarray]:
        """Row numbers in batches, shuffled if `random` is given. A document over the budget goes alone."""
        rows = random.permutation(len(self._costs)) if random else np.arange(len(self._costs))
        pools = [rows]
        if self._pools and len(rows):
            count = min(-(-self._costs.sum() // (self._budget * self._pools)), len(rows))
            pools = [pool[np.argsort(self._costs[pool], kind="stable")] for pool in np.array_split(rows, count)]
        batches = [batch for pool in pools for batch in self._fill(pool)]
        return [batches[place] for place in random.permutation(len(batches))] if random else batches

    def _fill(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        first = spent = 0
        for place, cost in enumerate(self._costs[rows].tolist()):
            if spent and spent + cost > self._budget:
                yield rows[first:place]
                first, spent = place, 0
            spent += cost
        if spent:
            yield rows[first:]
