"""One colour for each class, the same in every output."""

from itertools import cycle

from hierdoc.inference.explanation import Explanation

_BY_NAME = {
    "red_flag": "ff7d7d",
    "negative": "ffc27a",
    "positive": "9fe3a8",
    "risk": "a9cdff",
    "neutral": "d9d9d9",
}
_OTHERS = ["ffe97a", "d9b8ff", "8fe5e0", "ffb8dc", "cfe07f", "dcc3a1", "b7bdf5", *_BY_NAME.values()]


def class_colours(explanation: Explanation) -> dict[str, str]:
    """Light enough to read black text through, as six hexadecimal digits."""
    named = {name: _BY_NAME[name.lower()] for name in explanation.classes if name.lower() in _BY_NAME}
    spare = cycle(colour for colour in _OTHERS if colour not in named.values())
    return {name: named.get(name) or next(spare) for name in explanation.classes}
