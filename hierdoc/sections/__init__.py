"""A document's sections: the Items of a 10-K or 10-Q, a PDF's bookmarks, or its headings."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from hierdoc.document import Block, Document, Kind, Span
from hierdoc.errors import HierdocError, suggest
from hierdoc.sections.items import find_items
from hierdoc.segmenters.sentence import sentence_spans

_LONGEST_TITLE = 150
_FEWEST = 3
_AFTER_ITEMS = {
    "Signatures and annexes": re.compile(r"signatures?$", re.IGNORECASE),
    "Financial statements": re.compile(r"report of independent|index to .{0,15}financial statements", re.IGNORECASE),
}
_BEFORE_FIRST = "(start)"


class Section(NamedTuple):
    title: str
    start: int
    end: int


class _Mark(NamedTuple):
    start: int
    level: float
    title: str


def find_sections(document: Document) -> list[Section]:
    """The top-level sections, which together cover the text."""
    items = _items(document)
    # Some filers head only their last few Items, and those say little about the rest.
    if items and items[0].start > len(document.text) / 2 and _bookmarks(document):
        items = []
    options = (_top_level(marks) for marks in (items, _bookmarks(document), _headings(document)))
    marks = next((marks for marks in options if len(marks) >= _FEWEST), items or _top_level(_headings(document)))
    if not marks or marks[0].start > (document.blocks[0].start if document.blocks else 0):
        marks = [_Mark(0, 0, _BEFORE_FIRST), *marks]
    return _sections([mark._replace(level=0) for mark in marks], len(document.text))


def narrow(document: Document, sections: Sequence[str] = (), pages: str | None = None) -> Document:
    """The document with only the sentences that start in one of these sections, and on these pages."""
    for spans in filter(None, [[span for name in sections for span in _named(document, name)], _on(document, pages)]):
        document = replace(
            document, blocks=[part for block in document.blocks for part in _clip(document, block, spans)]
        )
    return replace(document, narrowed=True) if sections or pages else document


def _sections(marks: list[_Mark], end: int) -> list[Section]:
    """Each runs to the next mark that is not below it."""
    ends, waiting = [end] * len(marks), list[int]()
    for number, mark in enumerate(marks):
        while waiting and marks[waiting[-1]].level >= mark.level:
            ends[waiting.pop()] = mark.start
        waiting.append(number)
    return [Section(mark.title, mark.start, own) for mark, own in zip(marks, ends, strict=True) if own > mark.start]


def _top_level(marks: list[_Mark]) -> list[_Mark]:
    """The highest levels that together have several marks: a lone title is not the only section."""
    levels = sorted(mark.level for mark in marks)
    return [mark for mark in marks if mark.level <= levels[min(_FEWEST, len(levels)) - 1]]


def _items(document: Document) -> list[_Mark]:
    """What is bound in after the last Item is not part of it."""
    marks = [_Mark(item.start, 0, item.title) for item in find_items(document)]
    for title, pattern in _AFTER_ITEMS.items() if marks else ():
        headings = (block for block in document.blocks if block.kind is Kind.HEADING and block.start > marks[-1].start)
        if first := next((block for block in headings if pattern.match(document.text, block.start, block.end)), None):
            marks.append(_Mark(first.start, 0, title))
    return marks


def _bookmarks(document: Document) -> list[_Mark]:
    """A bookmark starts at its own title on its page, or else at the top of that page."""
    if not document.pages:
        return []
    on_page: dict[int, list[Block]] = {}
    for block in document.blocks:
        if block.kind is not Kind.FURNITURE:
            on_page.setdefault(document.pages.page_at(block.start), []).append(block)
    marks, numbers = [], sorted(on_page)
    for title, level, page in document.pages.bookmarks:
        if (place := bisect_left(numbers, page)) < len(numbers) and title.strip():
            blocks, wanted = on_page[numbers[place]], _plain(title)
            own = (
                b
                for b in blocks
                if b.kind is Kind.HEADING and _plain(document.text[b.start : b.end]).startswith(wanted)
            )
            marks.append(_Mark(next(own, blocks[0]).start, level, " ".join(title.split())))
    return sorted(marks, key=lambda mark: mark.start)


def _headings(document: Document) -> list[_Mark]:
    """Those that lead into prose: the lines of a cover or of a chart do not."""
    body = [block for block in document.blocks if block.kind is not Kind.FURNITURE]
    return [
        _Mark(block.start, block.level, document.text[block.start : block.end])
        for number, block in enumerate(body)
        if block.kind is Kind.HEADING and block.end - block.start <= _LONGEST_TITLE
        if any(other.kind is not Kind.HEADING for other in body[number + 1 : number + 4])
        if block.level or any(other.kind in (Kind.PROSE, Kind.LIST_ITEM) for other in body[number + 1 : number + 3])
    ]


def _plain(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.casefold())) + " "


def _named(document: Document, name: str) -> list[Span]:
    """By whole words, so that "Item 7" is not Item 7A."""
    for marks in (_items(document), _bookmarks(document), _headings(document)):
        sections = _sections(marks, len(document.text))
        if spans := [(own.start, own.end) for own in sections if f" {_plain(name)}" in f" {_plain(own.title)}"]:
            return spans
    titles = [section.title for section in find_sections(document)][:25]
    raise HierdocError(f"{document.name}: no section '{name}'; {suggest(name, titles)}")


def _on(document: Document, pages: str | None) -> list[Span]:
    if pages is None:
        return []
    if not document.pages:
        raise HierdocError(f"{document.name}: only a PDF has pages; use --section")
    wanted: set[int] = set()
    for part in pages.split(","):
        bounds = re.fullmatch(r"\s*(\d{1,6})\s*(?:([-–])\s*(\d{0,6}))?\s*", part)
        first = int(bounds[1]) if bounds else 0
        last = int(bounds[3] or len(document.pages)) if bounds and bounds[2] else first
        if not 1 <= first <= min(last, len(document.pages)):
            raise HierdocError(
                f"{document.name}: '{part}' is not a range such as 10-40 within its {len(document.pages)} pages"
            )
        wanted.update(range(first, min(last, len(document.pages)) + 1))
    spans: list[Span] = [(0, 0)]
    runs = document.pages.runs
    for run, end in zip(runs, [*(run.start for run in runs[1:]), len(document.text)], strict=True):
        if run.page in wanted:
            spans.append((spans.pop()[0] if spans[-1][1] == run.start else run.start, end))
    return spans


def _clip(document: Document, block: Block, spans: list[Span]) -> list[Block]:
    near = [(start, end) for start, end in spans if start < block.end and block.start < end]
    parts = sentence_spans(document.text, block.start, block.end) if near else []
    kept = [part for part in parts if any(start <= part[0] < end for start, end in near)]
    return [block._replace(start=kept[0][0], end=kept[-1][1])] if kept else []
