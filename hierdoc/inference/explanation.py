"""The one result type: a model's evidence on a document."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from hierdoc import registry
from hierdoc.document import Document, Segment
from hierdoc.errors import HierdocError
from hierdoc.inference.policy import HighlightPolicy
from hierdoc.inference.selection import Highlight, select
from hierdoc.segmenters import checked_spans


def chosen_classes(probabilities: np.ndarray, thresholds: Sequence[float] | None) -> np.ndarray:
    """For each row, its likeliest class; or with thresholds, every class that reaches its own."""
    if thresholds is None:
        return np.eye(probabilities.shape[1], dtype=bool)[probabilities.argmax(1)]
    return probabilities >= thresholds


def margins(values: np.ndarray, multi_label: bool = False) -> np.ndarray:
    """Each class's value less the best of the other classes'. Classes that do not compete keep their own."""
    if multi_label or values.shape[1] < 2:
        return values
    second, best = np.sort(values, axis=1)[:, -2:].T
    return values - np.where(values == best[:, None], second[:, None], best[:, None])


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """`contributions.sum(0) + bias` equals `logits`. Arrays have a column for each of `classes`."""

    document: Document
    classes: list[str]
    policy: HighlightPolicy
    thresholds: list[float] | None
    calibrated_sentences: bool
    segments: list[Segment]
    """At the model's own level; the rows of `scores`, `gates` and `contributions`."""
    scores: np.ndarray
    gates: np.ndarray
    contributions: np.ndarray
    bias: np.ndarray
    logits: np.ndarray
    probabilities: np.ndarray
    sentences: list[Segment]
    """The rows of `sentence_logits` and `sentence_probabilities`: each sentence scored as a text of its own."""
    sentence_logits: np.ndarray
    sentence_probabilities: np.ndarray
    readable: np.ndarray
    """False for sentences in a language that the model cannot read. They get no label."""
    language_problem: str | None

    @cached_property
    def sentence_classes(self) -> np.ndarray:
        """`[sentences, classes]`: whether each sentence has each class."""
        return chosen_classes(self.sentence_probabilities, self.thresholds) & self.readable[:, None]

    @cached_property
    def sentence_labels(self) -> list[str | None]:
        """Each sentence's likeliest class among those it has."""
        best = (self.sentence_probabilities * self.sentence_classes).argmax(1).tolist()
        return [
            self.classes[c] if any_class else None
            for c, any_class in zip(best, list(self.sentence_classes.any(axis=1).flat), strict=True)
        ]

    @cached_property
    def sentence_evidence(self) -> np.ndarray:
        """How strongly each sentence speaks for each class; highlights are ranked by it.

        That is its log-odds if the model learned from labelled sentences. Otherwise it is its contribution against
        the other classes; its own score settles ties, and stands in where segments are larger than sentences.
        """
        multi_label = self.thresholds is not None
        if self.calibrated_sentences:
            probabilities = self.sentence_probabilities.clip(1e-9, 1 - 1e-9)
            return np.log(probabilities / (1 - probabilities))
        own = margins(self.sentence_logits, multi_label)
        if len(self.segments) < len(self.sentences):
            return own
        return len(self.sentences) * margins(self.sum_over(self.sentences), multi_label) + 1e-3 * own

    def sum_over(self, parts: Sequence[Segment]) -> np.ndarray:
        """Contributions summed over larger parts of the text. A segment counts in the last part to start by it."""
        sums = np.zeros((len(parts), len(self.classes)))
        if parts:
            owners = np.searchsorted([part.start for part in parts], [s.start for s in self.segments], "right") - 1
            np.add.at(sums, owners.clip(0), self.contributions)
        return sums

    def contributions_by(self, level: str) -> tuple[list[Segment], np.ndarray]:
        """The parts of a level (a segmenter's name) and their contributions, which add up as the segments' do."""
        segmenter = registry.configure("segmenter", {"type": level})
        parts = [self.document.segment(*span) for span in checked_spans(segmenter, self.document)]
        if len(parts) > len(self.segments):
            raise HierdocError(f"'{level}' is finer than the model's own level; contributions only add up")
        return parts, self.sum_over(parts)

    def contributions_by_page(self) -> np.ndarray:
        """`[pages, classes]`. A segment counts on the page where it starts; outside PDF there is one page."""
        sums = np.zeros((len(self.document.pages) if self.document.pages else 1, len(self.classes)))
        np.add.at(sums, np.array([(segment.page or 1) - 1 for segment in self.segments], dtype=int), self.contributions)
        return sums

    def within(self, sentence: Segment) -> range:
        """The numbers of the model's segments that are parts of a sentence: its words, for a model of words."""
        first, last = (bisect_left(self.segments, at, key=lambda s: s.start) for at in (sentence.start, sentence.end))
        whole = last - first == 1 and self.segments[first].end >= sentence.end - 1 and " " in self.segments[first].text
        return range(first, first if whole or (last > first and self.segments[last - 1].end > sentence.end) else last)

    def count(self, sentences: slice = slice(None)) -> dict[str, Any]:
        """Of some of the sentences: their number, their number by class, and their tone if the model has one."""
        counts = dict(zip(self.classes, self.sentence_classes[sentences].sum(0).tolist(), strict=True))
        total = int(self.readable[sentences].sum())
        weight = sum(weight * counts[name] for name, weight in self.policy.tone.items())
        return {"sentences": total, "counts": counts} | ({"tone": weight / max(total, 1)} if self.policy.tone else {})

    def summary(self) -> dict[str, Any]:
        """Sentence counts, and then the tone or the document's own label."""
        return self.count() | (self.verdict() if not self.policy.tone and len(self.classes) > 1 else {})

    def verdict(self) -> dict[str, Any]:
        label: str | list[str] = self.classes[self.probabilities.argmax()]
        if self.thresholds is not None:
            label = [self.classes[c] for c in np.flatnonzero(self.probabilities >= self.thresholds)]
        return {"label": label, "probabilities": self.by_class(self.probabilities)}

    def highlights(
        self, top: int | None = None, classes: Sequence[str] = (), centrality: float | None = None
    ) -> list[Highlight]:
        """The sentences worth reading, alerts first, one for each matter. `centrality` is LexRank's weight."""
        return select(self, top, classes, self.policy.centrality if centrality is None else centrality)

    def lead_in(self, sentence: Segment) -> str | None:
        """The words that introduce the list in which this sentence stands."""
        span = self.document.block_at(sentence.start).lead_in
        return self.document.text[slice(*span)] if span else None

    def by_class(self, values: np.ndarray) -> dict[str, float]:
        return dict(zip(self.classes, values.tolist(), strict=True))

    def __repr__(self) -> str:
        return f"<hierdoc.Explanation of {self.document.name}: {self.summary()}>"

    def _repr_html_(self) -> str:
        from hierdoc.inference.notebook import as_html

        return as_html(self)
