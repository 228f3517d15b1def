"""HTML, as EDGAR's filings have written it from 1999 to inline XBRL."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from hierdoc.document import Document, Kind
from hierdoc.errors import HierdocError
from hierdoc.files import read_text
from hierdoc.readers.flowing import Flow

MAX_NESTING = 2000

_BLOCKS = frozenset(
    """
    address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table td th tr ul
    """.split()
)
_HIDDEN = frozenset("script style title template noscript svg select textarea ix:header ix:hidden".split())
_EMPHASIS = frozenset("b strong i em u".split())
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EMPHASISING = re.compile(r"weight\s*:\s*(bold|[6-9]00)|italic|underline", re.IGNORECASE)
_INLINE = re.compile(r"display\s*:\s*inline", re.IGNORECASE)
_PAGE_BREAK = re.compile(r"break-(before|after)\s*:\s*(always|page)", re.IGNORECASE)
_PADDED = re.compile(r"padding-left\s*:\s*([4-9]|\d\d)", re.IGNORECASE)
_FACTS = {"dei:entitycentralindexkey": "cik", "dei:documenttype": "form", "dei:documentperiodenddate": "period"}


class _Context(NamedTuple):
    """What an element's text inherits."""

    hidden: bool = False
    emphasised: bool = False
    preformatted: bool = False
    kind: Kind | None = None
    level: float = 0
    fact: str | None = None
    block: bool = False


def read(path: Path) -> Document:
    return parse(read_text(path), path)


def parse(markup: str, path: Path) -> Document:
    handler = _Handler(path)
    parser = etree.HTMLParser(target=handler, encoding="utf-8", huge_tree=True, no_network=True)
    # In XHTML, <title/> and <script/> close themselves; an HTML parser would hide all the text after them.
    etree.fromstring(re.sub(r"(?i)<(title|script|style|textarea)\b[^<>]*/>", "", markup).encode() or b" ", parser)
    builder = handler.flow.build()
    if not builder.length:
        raise HierdocError(f"{path}: the page has no text (a page that needs JavaScript must be saved as PDF)")
    return builder.finish(path, facts={name: " ".join(text.split()) for name, text in handler.facts.items()})


class _Handler:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self, path: Path) -> None:
        self.flow, self.facts, self._path = Flow(), dict[str, str](), path
        self._open = [_Context()]
        self._rows: list[list[int]] = []
        self._line_breaks = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_NESTING:
            raise HierdocError(f"{self._path}: elements are nested deeper than the limit of {MAX_NESTING:,}")
        outer, style = self._open[-1], attributes.get("style", "")
        hidden = outer.hidden or tag in _HIDDEN or "hidden" in attributes or bool(style and _HIDING.search(style))
        block = not hidden and tag in _BLOCKS and not (style and _INLINE.search(style) and tag in ("div", "p"))
        kind, level = outer.kind, outer.level
        if block:
            self._end_paragraph()
            if tag == "hr" or (style and _PAGE_BREAK.search(style)):
                self.flow.break_page()
            if tag == "tr":
                self._rows.append([])
            elif tag in ("td", "th") and self._rows:
                self._rows[-1].append(len(self.flow.items))
            elif tag == "li":
                kind, level = Kind.LIST_ITEM, level + 1
            elif tag == "nav":
                kind = Kind.FURNITURE
            elif tag[0] == "h" and tag[1].isdigit():
                kind, level = Kind.HEADING, int(tag[1])
        elif tag == "br" and not hidden:
            self._line_breaks += 1
            self._end_paragraph() if self._line_breaks > 1 else self.flow.write(" ")
        elif style and not hidden and _PADDED.search(style):
            self.flow.write(" ")
        fact = _FACTS.get(attributes.get("name", "").lower())
        emphasised = outer.emphasised or tag in _EMPHASIS or bool(style and _EMPHASISING.search(style))
        fact = outer.fact or (fact if fact not in self.facts else None)
        self._open.append(_Context(hidden, emphasised, outer.preformatted or tag == "pre", kind, level, fact, block))

    def end(self, tag: str) -> None:
        if self._open[-1].block:
            self._end_paragraph()
            if tag == "tr":
                self.flow.end_row(self._rows.pop())
        self._open.pop()

    def data(self, text: str) -> None:
        context = self._open[-1]
        if context.fact:
            self.facts[context.fact] = self.facts.get(context.fact, "") + text
        if context.hidden:
            return
        for number, part in enumerate(re.split(r"\n\s*\n", text) if context.preformatted else [text]):
            if number:
                self._end_paragraph()
            self.flow.write(part, context.emphasised)
        self._line_breaks *= not text.strip()

    def comment(self, text: str) -> None:
        if text.strip().upper() == "PAGEBREAK":
            self._end_paragraph()
            self.flow.break_page()

    def close(self) -> None:
        self._end_paragraph()

    def _end_paragraph(self) -> None:
        self.flow.end_paragraph(self._open[-1].kind, self._open[-1].level)
