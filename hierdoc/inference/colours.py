"""One colour for each class, the same in every output; and the colours of a sentence's words."""

from collections.abc import Sequence
from itertools import cycle, groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hierdoc.document import Segment

if TYPE_CHECKING:
    from hierdoc.inference.explanation import Explanation

_BY_NAME = {"red_flag": "ff7d7d", "negative": "ffc27a", "positive": "9fe3a8", "risk": "a9cdff", "neutral": "d9d9d9"}
_OTHERS = ["ffe97a", "d9b8ff", "8fe5e0", "ffb8dc", "cfe07f", "dcc3a1", "b7bdf5", *_BY_NAME.values()]
_FAINTEST = 0.3


class Piece(NamedTuple):
    text: str
    label: str | None


def class_colours(classes: Sequence[str]) -> dict[str, str]:
    """Light enough to read black text through, as six hexadecimal digits."""
    named = {name: _BY_NAME[name.lower()] for name in classes if name.lower() in _BY_NAME}
    spare = cycle(colour for colour in _OTHERS if colour not in named.values())
    return {name: named.get(name) or next(spare) for name in classes}


def coloured_words(explanation: "Explanation", sentence: Segment) -> list[Piece]:
    """The sentence in pieces, its strong words with the class they favour. Overlapping phrases add up."""
    scores = np.zeros((len(sentence.text), len(explanation.classes)))
    for number in explanation.within(sentence):
        word = explanation.segments[number]
        scores[word.start - sentence.start : word.end - sentence.start] += explanation.scores[number]
    strength = scores.max(1) - scores.mean(1)
    best = np.where(strength > _FAINTEST * strength.max(), scores.argmax(1), -1).tolist()
    runs = groupby(zip(sentence.text, best, strict=True), lambda pair: pair[1])
    return [Piece("".join(c for c, _ in run), explanation.classes[k] if k >= 0 else None) for k, run in runs]
