"""Which words drove a sentence's score."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hierdoc.inference.cascade import stages
from hierdoc.inference.explanation import Explanation, margins
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.selection import Highlight

_WORD = re.compile(r"\S+")
# The work grows with the square of a sentence's length, so a long one is probed in stretches of several words.
_MOST_PROBES = 40


class WordWeights(NamedTuple):
    exact: bool
    spans: dict[int, list[tuple[int, int, float]]]
    """For each highlighted sentence: start and end within it, and the weight for the sentence's class."""


def word_weights(model: Predictor, explanation: Explanation, marks: Sequence[Highlight]) -> WordWeights:
    """A model of words has the weights. For any other they are estimated, by leaving each word out in turn."""
    if model.recipe.get("segmenter", {}).get("type") in ("word", "phrase", "treebank"):
        return WordWeights(True, {mark.number: _exact(explanation, mark) for mark in marks})
    if model.manifest.runtime == "lexrank":
        return WordWeights(False, {})
    probes = [(mark, start, end) for mark in marks for start, end in _stretches(mark.sentence.text)]
    # Of a cascade, the quick model answers: these are as many words as a whole report has.
    model = stages(model)[""]
    without = model.logits(f"{mark.sentence.text[:start]} {mark.sentence.text[end:]}" for mark, start, end in probes)
    whole = margins(model.logits(mark.sentence.text for mark in marks), model.multi_label)
    before = {mark.number: own for mark, own in zip(marks, whole, strict=True)}
    spans: dict[int, list[tuple[int, int, float]]] = {}
    for (mark, start, end), after in zip(probes, margins(without, model.multi_label), strict=True):
        column = explanation.classes.index(mark.label)
        spans.setdefault(mark.number, []).append((start, end, float(before[mark.number][column] - after[column])))
    return WordWeights(False, spans)


def _stretches(text: str) -> list[tuple[int, int]]:
    words = [word.span() for word in _WORD.finditer(text)]
    parts = np.array_split(np.arange(len(words)), min(len(words), _MOST_PROBES))
    return [(words[part[0]][0], words[part[-1]][1]) for part in parts]


def _exact(explanation: Explanation, mark: Highlight) -> list[tuple[int, int, float]]:
    """Each word's score against the sentence's next best class. A phrase's score is shared among its words."""
    column, numbers = explanation.classes.index(mark.label), explanation.within(mark.sentence)
    rival = next(c for c in np.argsort(-explanation.sentence_logits[mark.number]) if c != column)
    ends: dict[int, int] = {}
    for number in numbers:
        ends.setdefault(explanation.segments[number].start, explanation.segments[number].end)
    starts, weights = np.array(list(ends)), np.zeros(len(ends))
    for number in numbers:
        segment, scores = explanation.segments[number], explanation.scores[number]
        inside = (starts >= segment.start) & (starts < segment.end)
        weights[inside] += (scores[column] - scores[rival] * (explanation.thresholds is None)) / inside.sum()
    origin = mark.sentence.start
    return [
        (start - origin, end - origin, weight)
        for (start, end), weight in zip(ends.items(), weights.tolist(), strict=True)
    ]
