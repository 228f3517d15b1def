"""The one result type: a model's evidence on a document."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

import numpy as np

from hierdoc.document import Document, Segment
from hierdoc.inference.policy import HighlightPolicy
from hierdoc.inference.selection import Highlight, select


@dataclass(frozen=True, repr=False, eq=False)
class Explanation:
    """`contributions.sum(0) + bias` equals `logits`. Arrays have a column for each of `classes`."""

    document: Document
    classes: list[str]
    policy: HighlightPolicy
    segments: list[Segment]
    """At the model's own level; the rows of `scores` and `contributions`."""
    scores: np.ndarray
    contributions: np.ndarray
    bias: np.ndarray
    logits: np.ndarray
    probabilities: np.ndarray
    sentences: list[Segment]
    """The rows of `sentence_probabilities`: each sentence scored as a text of its own."""
    sentence_probabilities: np.ndarray
    readable: np.ndarray
    """False for sentences in a language that the model cannot read. They get no label."""
    language_problem: str | None

    @cached_property
    def sentence_labels(self) -> list[str | None]:
        best = self.sentence_probabilities.argmax(1)
        return [self.classes[index] if ok else None for index, ok in zip(best, self.readable, strict=True)]

    def summary(self) -> dict[str, Any]:
        """Sentence counts, and then the tone or the document's own label."""
        found = Counter(self.sentence_labels)
        counts = {name: found[name] for name in self.classes}
        total = sum(counts.values())
        summary: dict[str, Any] = {"sentences": total, "counts": counts}
        if self.policy.tone:
            weight = sum(weight * counts[name] for name, weight in self.policy.tone.items())
            return summary | {"tone": weight / total if total else 0.0}
        return summary | self.verdict()

    def verdict(self) -> dict[str, Any]:
        return {
            "label": self.classes[self.probabilities.argmax()],
            "probabilities": self.by_class(self.probabilities),
        }

    def highlights(self, top: int | None = None, classes: Sequence[str] = ()) -> list[Highlight]:
        """The sentences worth reading, alerts first, one for each matter."""
        return select(self, top, classes)

    def lead_in(self, sentence: Segment) -> str | None:
        """The words that introduce the list in which this sentence stands."""
        span = self.document.block_at(sentence.start).lead_in
        return self.document.text[slice(*span)] if span else None

    def by_class(self, values: np.ndarray) -> dict[str, float]:
        return dict(zip(self.classes, values.tolist(), strict=True))

    def __repr__(self) -> str:
        return f"<hierdoc.Explanation of {self.document.name}: {self.summary()}>"

    def _repr_html_(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in self.summary()["counts"].items())
        rows = "".join(
            f"<tr><td>{escape(mark.label)}</td><td>{mark.probability:.0%}</td>"
            f"<td>{mark.sentence.page or ''}</td><td style='text-align:left'>{escape(mark.sentence.text)}</td></tr>"
            for mark in self.highlights()
        )
        # The classes keep a notebook from typesetting the text between two dollar signs as a formula.
        return (
            f"<div class='tex2jax_ignore mathjax_ignore'><p>{escape(self.document.name)}: {escape(counts)}</p>"
            f"<table><tr><th>Class</th><th>Probability</th><th>Page</th><th>Sentence</th></tr>{rows}</table></div>"
        )
