"""Lines of text with their places on a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hierdoc.document import Kind
from hierdoc.readers.wording import ends_in_figures, ends_sentence, has_leader, is_figure, marker_length

LINE_END_HYPHENS = "\ufffe\xad-‐"
PADDING = "\uffff"
"""Follows each character above U+FFFF, so that positions in the text count UTF-16 units as PDFium's do."""


@dataclass(slots=True)
class Line:
    """Coordinates follow the text's own direction: x grows along it, and y from line to line."""

    text: str
    page: int
    first_character: int
    left: float
    right: float
    baseline: float
    size: float
    first_font: str = ""
    last_font: str = ""
    kind: Kind | None = None
    """Set if the line alone shows it: a table row, or a heading run into its paragraph."""
    cell: bool = False
    """It was cut from a longer line at a wide gap."""
    rest: "list[tuple[str, Line]] | None" = None
    """Pieces that the file holds apart but that go on along this line, each after its separator."""

    @property
    def whole_text(self) -> str:
        return self.text + "".join(space + piece.text for space, piece in self.rest) if self.rest else self.text


class Sheet(NamedTuple):
    """The lines of one page that run in one direction, and the page's edges in their coordinates."""

    lines: list[Line]
    top: float
    bottom: float


def is_table_row(cells: Sequence[str]) -> bool:
    """Whether a line, cut into `cells` at its wide gaps, is a row of figures or an entry in the contents."""
    last = cells[-1]
    if len(cells) > 1 and is_figure(last) and not (len(cells) == 2 and marker_length(f"{cells[0]} x")):
        return True
    if len(cells) > 2 and sum(map(is_figure, cells[1:])) >= 2 and not ends_sentence(last):
        return True
    return any(map(has_leader, cells)) or (not last[-1].isalpha() and ends_in_figures(last))
