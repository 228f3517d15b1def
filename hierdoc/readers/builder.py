"""Assembling a `Document` from blocks, and giving list items their lead-ins."""

from pathlib import Path

from hierdoc.document import Block, Document, Kind, Pages, Span
from hierdoc.segmenters.sentence import sentence_spans

_BETWEEN_BLOCKS = "\n\n"


class DocumentBuilder:
    def __init__(self) -> None:
        self.length = 0
        """The offset at which the next block will start."""
        self._texts: list[str] = []
        self._blocks: list[Block] = []
        self._lead_ins: list[tuple[float, Span]] = []

    def add(self, text: str, kind: Kind, *, marker: int = 0, depth: float = 0) -> None:
        """`marker` is the length of a list item's bullet, and `depth` is how deep the item or heading lies."""
        if not text[marker:]:
            return
        lead_in = None
        if kind is Kind.LIST_ITEM:
            while self._lead_ins and self._lead_ins[-1][0] >= depth:
                self._lead_ins.pop()
            lead_in = self._lead_ins[-1][1] if self._lead_ins else None
        elif kind is not Kind.FURNITURE:
            self._lead_ins.clear()
        if kind in (Kind.PROSE, Kind.LIST_ITEM, Kind.HEADING) and text.rstrip("-–— ").endswith(":"):
            *_, (start, end) = sentence_spans(text, marker, len(text))
            level = depth if kind is Kind.LIST_ITEM else float("-inf")
            self._lead_ins.append((level, (self.length + start, self.length + end)))
        self._blocks.append(
            Block(self.length + marker, self.length + len(text), kind, lead_in, depth * (kind is Kind.HEADING))
        )
        self._texts.append(text)
        self.length += len(text) + len(_BETWEEN_BLOCKS)

    def finish(self, source: Path, pages: Pages | None = None, facts: dict[str, str] | None = None) -> Document:
        return Document(_BETWEEN_BLOCKS.join(self._texts), self._blocks, source, pages, facts or {})
