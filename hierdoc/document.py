"""Documents and their segments: plain data."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

Span = tuple[int, int]

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\S\n]*\S[^\n]*)*")


class Kind(StrEnum):
    PROSE = "prose"
    LIST_ITEM = "list_item"
    HEADING = "heading"
    TABLE = "table"
    FURNITURE = "furniture"


class Block(NamedTuple):
    """A stretch of `Document.text`. A list item starts after its bullet and points to its lead-in."""

    start: int
    end: int
    kind: Kind
    lead_in: Span | None = None
    level: float = 0
    """Of a heading: the higher, the deeper it is. 0 if unknown."""


class Run(NamedTuple):
    """`length` characters of `Document.text` from `start` that are consecutive characters of one page."""

    start: int
    length: int
    page: int
    first_character: int


class Segment(NamedTuple):
    text: str
    start: int
    end: int
    page: int | None = None


@dataclass(frozen=True)
class Pages:
    """How a PDF's text lies on its pages. Pages count from 1."""

    labels: list[str | None]
    runs: list[Run] = field(repr=False)
    without_text: list[int]
    turns: list[int] = field(repr=False)
    """Quarter turns applied to each page while reading; its characters are numbered in that position."""
    bookmarks: list[tuple[str, int, int]] = field(repr=False)
    """Title, depth and page."""

    def __len__(self) -> int:
        return len(self.labels)

    def page_at(self, offset: int) -> int:
        return self.runs[self._run_at(offset)].page

    def characters(self, start: int, end: int) -> Iterator[tuple[int, range]]:
        """The pages, and the characters on them, that a stretch of the text came from."""
        for index in range(self._run_at(start), self._run_at(end - 1) + 1):
            run = self.runs[index]
            first, last = max(start - run.start, 0), min(end - run.start, run.length)
            if first < last:
                yield run.page, range(run.first_character + first, run.first_character + last)

    def _run_at(self, offset: int) -> int:
        return max(bisect_right(self.runs, offset, key=lambda run: run.start) - 1, 0)


@dataclass(frozen=True)
class Document:
    text: str = field(repr=False)
    blocks: list[Block] = field(repr=False)
    source: Path | None = None
    pages: Pages | None = field(default=None, repr=False)
    facts: dict[str, str] = field(default_factory=dict, repr=False)
    """What the markup states about the filing: `cik`, `form`, `period`."""
    narrowed: bool = field(default=False, repr=False)
    """Whether `blocks` holds only chosen sections or pages of the text."""

    @classmethod
    def from_text(cls, text: str) -> "Document":
        """All of `text` as prose, in paragraphs at blank lines. Unlike `read`, this sets nothing aside."""
        paragraphs = _PARAGRAPH.finditer(text)
        return cls(text, [Block(p.start(), p.start() + len(p[0].rstrip()), Kind.PROSE) for p in paragraphs])

    @property
    def name(self) -> str:
        return str(self.source or "the text")

    def prose(self) -> list[Block]:
        """The blocks that hold sentences."""
        return [block for block in self.blocks if block.kind in (Kind.PROSE, Kind.LIST_ITEM)]

    def prose_text(self) -> str:
        return "\n\n".join(self.text[block.start : block.end] for block in self.prose())

    def segment(self, start: int, end: int) -> Segment:
        return Segment(self.text[start:end], start, end, self.pages.page_at(start) if self.pages else None)

    def block_at(self, offset: int) -> Block:
        return self.blocks[max(bisect_right(self.blocks, offset, key=lambda block: block.start) - 1, 0)]

    def page_label(self, page: int | None) -> str | None:
        return self.pages.labels[page - 1] if self.pages and page else None
