"""What a model's classes mean to a reader: the `highlight` section of its recipe."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class HighlightPolicy:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    alerts: list[str] = field(default_factory=list)
    """Classes that come first, and whose every finding is marked."""
    shares: dict[str, float] = field(default_factory=dict)
    """How the other marks are divided among classes. Empty: equally among all but `neutral`."""
    threshold: float = 0.7
    """The probability that a sentence needs to be marked by default, unless it is an alert."""
    matters: dict[str, list[str]] = field(default_factory=dict)
    """Named topics and the words that signal them, for grouping alerts. The first match counts."""
    tone: dict[str, float] = field(default_factory=dict)
    """Class weights. If given, a document is summarised by its sentences' mean weight, not by a label."""
    language: Literal["en"] | None = None
    """Refuse documents, and pass over sentences, in any other language."""

    centrality: float = 0.0
    """How much LexRank counts in the ranking, from 0 to 1."""

    def class_shares(self, classes: list[str]) -> dict[str, float]:
        if self.shares:
            return self.shares
        return {name: 1.0 for name in classes if name.lower() != "neutral" and name not in self.alerts}

    def display_order(self, classes: list[str]) -> list[str]:
        return list(dict.fromkeys([*self.alerts, *self.class_shares(classes), *classes]))
