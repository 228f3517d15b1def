"""The changes between two reports, ranked by what the model makes of them."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from hierdoc.comparing.alignment import align
from hierdoc.comparing.edits import Edit, all_clear, edits_between, only_figures_changed, warning_signs
from hierdoc.document import Document, Segment
from hierdoc.errors import HierdocError
from hierdoc.inference.grouping import Grouper, stems
from hierdoc.inference.language import check_language
from hierdoc.inference.predictor import Predictor
from hierdoc.segmenters.sentence import sentences

_ALERT_WEIGHT, _ALL_CLEAR_WEIGHT = 2.5, 3.0
_REMOVED_SHARE, _REPEAT_SHARE = 0.35, 0.5
_GROUPED = 400


class Judged(NamedTuple):
    sentence: Segment
    label: str
    probabilities: np.ndarray


@dataclass
class Change:
    old: Judged | None
    new: Judged | None
    importance: float
    reasons: list[str] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)

    @property
    def kind(self) -> str:
        return "reworded" if self.old and self.new else "added" if self.new else "removed"

    @property
    def shown(self) -> Judged:
        judged = self.new or self.old
        assert judged
        return judged


def compare(model: Predictor, old: Document, new: Document) -> list[Change]:
    """The sentences that were added, removed or reworded, most important first. Only those are scored."""
    before, after = _sentences(model, old), _sentences(model, new)
    old_texts, new_texts = [s.text for s in before], [s.text for s in after]
    added, removed, reworded = align(old_texts, new_texts)
    was = _judge(model, before, removed + [number for number, _ in reworded])
    now = _judge(model, after, added + [number for _, number in reworded])
    ranker = _Ranker(model, old_texts, new_texts)
    changes = [ranker.added(now[number]) for number in added]
    changes += [ranker.reworded(was[one], now[other]) for one, other in reworded]
    changes += [ranker.removed(was[number]) for number in removed]
    changes.sort(key=lambda change: -change.importance)
    # A report says the same thing in several places. Once is news.
    texts = [change.shown.sentence.text for change in changes]
    for group in Grouper(texts + new_texts).group(range(min(len(texts), _GROUPED)), {}):
        for number in group.members[1:]:
            changes[number].importance *= _REPEAT_SHARE
    return sorted(changes, key=lambda change: -change.importance)


def _sentences(model: Predictor, document: Document) -> list[Segment]:
    found = [document.segment(*span) for span in sentences(document)]
    if problem := check_language(document, found, model.policy.language)[1]:
        raise HierdocError(f"{document.name}: {problem}")
    return found


def _judge(model: Predictor, found: list[Segment], numbers: list[int]) -> dict[int, Judged]:
    rows = zip(numbers, model.predict_proba([found[number].text for number in numbers]), strict=True)
    return {number: Judged(found[number], model.classes[row.argmax()], row) for number, row in rows}


class _Ranker:
    def __init__(self, model: Predictor, old: list[str], new: list[str]) -> None:
        policy, shares = model.policy, model.policy.class_shares(model.classes)
        # Classes count as they do when highlights are chosen, with the differences evened out somewhat.
        weights = {name: math.sqrt(share / max(shares.values())) for name, share in shares.items()}
        self._weights = np.array([_ALERT_WEIGHT if c in policy.alerts else weights.get(c, 0.0) for c in model.classes])
        counts = [Counter(stem for text in texts for stem in stems(text)) for texts in (old, new)]
        growth = max(len(new) / max(len(old), 1), 1)
        self._rise = {stem: math.log((count / growth + 2) / (counts[0][stem] + 2)) for stem, count in counts[1].items()}
        self._still_clear = set(map(all_clear, new))

    def _news(self, text: str) -> float:
        """From 1, to 2.5 for a subject that the new report is full of and the old one hardly named."""
        return 1 + min(max([0, *(self._rise.get(stem, 0) for stem in stems(text))]), 3) / 2

    def added(self, new: Judged) -> Change:
        return Change(None, new, (0.1 + float(self._weights @ new.probabilities)) * self._news(new.sentence.text))

    def removed(self, old: Judged) -> Change:
        change = Change(old, None, _REMOVED_SHARE * (0.1 + float(self._weights @ old.probabilities)))
        return self._with_lost_all_clear(change, old)

    def reworded(self, old: Judged, new: Judged) -> Change:
        before, after = old.sentence.text, new.sentence.text
        edits = edits_between(before, after)
        signs = dict(warning_signs(before, after, edits))
        importance = sum(signs.values())
        if not only_figures_changed(before, after):
            shift = new.probabilities - old.probabilities
            moved = float(self._weights @ (shift.clip(0) + _REMOVED_SHARE * (-shift).clip(0)))
            news = self._news(" ".join(edit.text for edit in edits if edit.kind == "added"))
            importance += 0.02 + moved * news + 0.4 * (news - 1) * float(self._weights @ new.probabilities)
        return self._with_lost_all_clear(Change(old, new, importance, list(signs), edits), old)

    def _with_lost_all_clear(self, change: Change, old: Judged) -> Change:
        if (matter := all_clear(old.sentence.text)) and matter not in self._still_clear:
            change.importance += _ALL_CLEAR_WEIGHT
            change.reasons.append(f"an all-clear on {matter} is gone")
        return change
