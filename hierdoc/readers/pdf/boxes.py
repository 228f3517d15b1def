"""From offsets in a document's text to the quadrilaterals that cover those words on its pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing

from hierdoc.document import Document, Span
from hierdoc.readers.pdf.characters import Characters, Direction, turned_page
from hierdoc.readers.pdf.opening import open_pdf

Quad = tuple[float, ...]
"""x and y of the top left, top right, bottom left and bottom right corners, as the text is read."""

# A line's box is set by its font size, since the heights that fonts declare are often odd.
_ASCENT, _DESCENT = 0.85, 0.24


def locate(document: Document, spans: Sequence[Span], password: str | None = None) -> list[dict[int, list[Quad]]]:
    """For each span, the pages that it touches, and a quadrilateral for each of its lines there."""
    assert document.pages and document.source
    wanted: dict[int, dict[int, list[range]]] = defaultdict(lambda: defaultdict(list))
    for number, span in enumerate(spans):
        for page_number, positions in document.pages.characters(*span):
            wanted[page_number][number].append(positions)
    found: list[dict[int, list[Quad]]] = [{} for _ in spans]
    with open_pdf(document.source, password) as pdf:
        for page_number in sorted(wanted):
            turns = document.pages.turns[page_number - 1]
            with (
                closing(turned_page(pdf, page_number, turns)) as page,
                closing(Characters(page)) as characters,
            ):
                for number, ranges in wanted[page_number].items():
                    found[number][page_number] = list(_quads(characters, ranges))
    return found


def _quads(characters: Characters, ranges: list[range]) -> Iterator[Quad]:
    lines: list[tuple[Direction, list[float]]] = []
    for positions in ranges:
        visible = [position for position in positions if not characters.text[position].isspace()]
        if not visible:
            continue
        first, middle = characters.glyph(visible[0]), characters.glyph(visible[len(visible) // 2])
        start, end = first.start, characters.extent(visible[-1], first.direction)[1]
        body = max(first, middle, key=lambda glyph: glyph.size)
        top, bottom = body.baseline - _ASCENT * body.size, body.baseline + _DESCENT * body.size
        box = lines[-1][1] if lines and lines[-1][0] == first.direction else None
        if box and box[2] < (top + bottom) / 2 < box[3] and box[0] <= start < box[1] + 3 * body.size:
            box[1:] = max(box[1], end), min(box[2], top), max(box[3], bottom)
        else:
            lines.append((first.direction, [start, end, top, bottom]))
    for direction, (start, end, top, bottom) in lines:
        corners = (start, top), (end, top), (start, bottom), (end, bottom)
        yield tuple(round(value, 2) for corner in corners for value in direction.to_page(*corner))
