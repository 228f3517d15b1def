"""Clauses: sentences cut at semicolons and before the words that turn them."""

import re
from collections.abc import Iterator

from hierdoc.document import Document, Span
from hierdoc.segmenters.sentence import sentences

_TURN = re.compile(
    r"(?<=;)\s+|(?<=,)\s+(?=(?:which|while|yet|so|though|and (?:we|our|it|the)|(?:\w+ly )?offset by)\b)"
    r"|(?<=\S)\s+(?=(?:but(?! not limited)|although|whereas|because(?! of))\b)"
)
_FEWEST_WORDS = 2


def clauses(document: Document) -> Iterator[Span]:
    text = document.text
    for start, end in sentences(document):
        for turn in _TURN.finditer(text, start, end):
            sides = text[start : turn.start()], text[turn.end() : min(turn.end() + 80, end)]
            if all(len(side.split()) >= _FEWEST_WORDS for side in sides):
                yield start, turn.start()
                start = turn.end()
        yield start, end
