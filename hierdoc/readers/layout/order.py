"""The order in which a person reads the paragraphs of a page."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from hierdoc.document import Kind
from hierdoc.readers.layout.paragraphs import Paragraph

_MAX_COLUMN_DEPTH = 8


def reading_order(page: list[Paragraph]) -> list[Paragraph]:
    """Down each column, left to right, between the paragraphs that span the columns. Furniture goes last."""
    body = _order([p for p in page if p.kind is not Kind.FURNITURE], _MAX_COLUMN_DEPTH)
    return body + [p for p in page if p.kind is Kind.FURNITURE]


def _order(paragraphs: list[Paragraph], depth: int) -> list[Paragraph]:
    paragraphs = sorted(paragraphs, key=lambda p: (p.lines[0].baseline, p.left))
    gutter = _gutter(paragraphs) if depth else None
    if gutter is None:
        return paragraphs
    ordered: list[Paragraph] = []
    left: list[Paragraph] = []
    right: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.right <= gutter:
            left.append(paragraph)
        elif paragraph.left >= gutter:
            right.append(paragraph)
        else:
            ordered += [*_order_strip(left, right, depth - 1), paragraph]
            left, right = [], []
    return ordered + _order_strip(left, right, depth - 1)


def _order_strip(left: list[Paragraph], right: list[Paragraph], depth: int) -> list[Paragraph]:
    if left and right and max(p.bottom for p in right) < left[0].top:
        left, right = right, left
    return _order(left, depth) + _order(right, depth)


def _gutter(paragraphs: list[Paragraph]) -> float | None:
    """The vertical line that best parts the text: the most lines wholly on its thinner side."""
    by_right = sorted(paragraphs, key=lambda p: p.right)
    by_left = sorted(paragraphs, key=lambda p: p.left)
    rights, lefts = [p.right for p in by_right], [p.left for p in by_left]
    ended = [0.0, *accumulate(map(_weight, by_right))]
    begun = [0.0, *accumulate(map(_weight, by_left))]

    def balance(x: float) -> float:
        return min(ended[bisect_right(rights, x)], begun[-1] - begun[bisect_left(lefts, x)])

    best = max(lefts, key=balance, default=None)
    return best if best is not None and balance(best) > 0 else None


def _weight(paragraph: Paragraph) -> float:
    return len(paragraph.lines) * (paragraph.right - paragraph.left)
