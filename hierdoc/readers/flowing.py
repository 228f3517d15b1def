"""From the paragraphs and table rows of HTML or Word to clean blocks."""

import re
from collections import Counter
from dataclasses import dataclass, field

from hierdoc.document import Kind
from hierdoc.readers import wording
from hierdoc.readers.builder import DocumentBuilder
from hierdoc.readers.layout.lines import is_table_row

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_DIGITS = re.compile(r"[\d\s]+")
_NEAR_BREAK = 4
_LOOK_AHEAD = 12


@dataclass
class Item:
    """A paragraph as the markup gives it."""

    text: str
    emphasis: int = 0
    """How many characters at its start are bold, italic or underlined."""
    kind: Kind | None = None
    """Set where the markup says so."""
    level: float = 0
    """Of a heading or a list item; deeper is higher."""
    cell: bool = False
    after_break: bool = False


@dataclass
class Flow:
    """Collects text, paragraph by paragraph, and table rows, which may nest."""

    items: list[Item] = field(default_factory=list)
    _pieces: list[str] = field(default_factory=list)
    _emphasised: list[str] = field(default_factory=list)
    _in_emphasis: bool = True
    _broken: bool = False

    def write(self, text: str, emphasised: bool = False) -> None:
        self._pieces.append(text)
        self._in_emphasis = self._in_emphasis and (emphasised or not text.strip())
        if self._in_emphasis:
            self._emphasised.append(text)

    def end_paragraph(self, kind: Kind | None = None, level: float = 0) -> None:
        if self._pieces and (text := _clean(self._pieces)):
            self.items.append(Item(text, len(_clean(self._emphasised)), kind, level, after_break=self._broken))
            self._broken = False
        self._pieces, self._emphasised, self._in_emphasis = [], [], True

    def break_page(self) -> None:
        self._broken = True

    def end_row(self, starts: list[int]) -> None:
        """`starts` holds the number of items that there were when each cell began."""
        cells = [self.items[a:b] for a, b in zip(starts, [*starts[1:], len(self.items)], strict=False) if a < b]
        if len(cells) < 2:
            return
        texts, first = [" ".join(item.text for item in cell) for cell in cells], cells[0][0]
        marker = len(cells[0]) == 1 and wording.marker_length(f"{texts[0]} x") > len(texts[0])
        if len(cells) == 2 and marker and not wording.is_figure(texts[1]):
            # Filings set a list item as a row of two cells.
            cells[1][0].text, cells[1][0].emphasis = f"{texts[0]} {cells[1][0].text}", 0
            cells[1][0].after_break = first.after_break
            self.items[starts[0] :] = cells[1]
        elif not any(map(_is_running_text, texts)) or is_table_row(texts):
            kind = (
                Kind.HEADING
                if len(cells) == 2 and re.match(r"(?i)item\s", texts[0]) and not is_table_row(texts)
                else Kind.TABLE
            )
            self.items[starts[0] :] = [Item(" ".join(texts), 0, kind, after_break=first.after_break)]
        else:
            for item in self.items[starts[0] :]:
                item.cell = True

    def build(self) -> DocumentBuilder:
        self.end_paragraph()
        _mark_furniture(self.items)
        builder = DocumentBuilder()
        for item in _join_broken(self.items):
            text = item.text
            if not item.kind and wording.SENTENCE_AFTER_WORD.match(text, item.emphasis) and item.emphasis:
                builder.add(text[: item.emphasis], Kind.HEADING)
                text, item.emphasis = text[item.emphasis :].lstrip(), 0
            kind = item.kind or wording.guess_kind(text, emphasised=item.emphasis == len(text), cell=item.cell)
            marker = wording.marker_length(text) if kind is Kind.LIST_ITEM else 0
            builder.add(text, kind, marker=marker, depth=item.level)
        return builder


def _clean(pieces: list[str]) -> str:
    return " ".join(_INVISIBLE.sub("", "".join(pieces)).translate(_LIGATURES).split())


def _is_running_text(text: str) -> bool:
    return text.count(" ") >= 5 and wording.guess_kind(text, cell=True) in (Kind.PROSE, Kind.LIST_ITEM)


def _mark_furniture(items: list[Item]) -> None:
    """Page numbers, and titles that repeat next to the page breaks. Word marks no breaks, but numbers show them."""
    numbers = [n for n, item in enumerate(items) if not item.cell and wording.PAGE_NUMBER.fullmatch(item.text)]
    breaks = [n for n, item in enumerate(items) if item.after_break] + [n + 1 for n in numbers]
    near = {n for at in breaks for n in range(max(at - 2, 0), min(at + _NEAR_BREAK, len(items)))}
    titles = {n: _DIGITS.sub("", items[n].text) for n in near if len(items[n].text) < 150}
    repeats, needed = Counter(titles.values()), max(3, len(set(breaks)) // 25)
    for number, title in titles.items():
        if repeats[title] >= needed and wording.guess_kind(items[number].text) is Kind.HEADING:
            items[number].kind = Kind.FURNITURE
    for number in numbers:
        items[number].kind = Kind.FURNITURE


def _join_broken(items: list[Item]) -> list[Item]:
    """A sentence that a page break cut in two becomes one again, and the furniture between follows it."""
    taken: set[int] = set()
    for number, item in enumerate(items):
        tail = number
        while number not in taken and item.kind in (None, Kind.LIST_ITEM) and _is_unfinished(item):
            ahead = range(tail + 1, min(tail + _LOOK_AHEAD, len(items)))
            following = next((n for n in ahead if items[n].kind is not Kind.FURNITURE), None)
            if following is None or not _continues(item, items[following], following > tail + 1):
                break
            item.text += ("" if item.text.endswith("-") else " ") + items[following].text
            taken.add(tail := following)
    return [item for number, item in enumerate(items) if number not in taken]


def _is_unfinished(item: Item) -> bool:
    stopped = wording.ends_sentence(item.text) and not wording.ends_in_abbreviation(item.text)
    return not (stopped or item.cell or item.text[-1] in ":;" or item.emphasis == len(item.text))


def _continues(item: Item, following: Item, past_furniture: bool) -> bool:
    if following.kind or following.cell or wording.marker_length(following.text) or item.text.count(" ") < 4:
        return False
    if following.text[0].islower():
        return not (item.kind or wording.marker_length(item.text)) or past_furniture or following.after_break
    at_break = past_furniture or following.after_break
    plain = following.emphasis < len(following.text) and not wording.ends_sentence(item.text)
    return at_break and plain and (wording.dangles(item.text) or wording.guess_kind(item.text) is Kind.PROSE)
