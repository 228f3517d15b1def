"""Running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from hierdoc.document import Kind
from hierdoc.readers.layout.lines import Sheet
from hierdoc.readers.layout.paragraphs import Paragraph
from hierdoc.readers.wording import ITEM_LABEL, PAGE_NUMBER, ends_sentence, guess_kind

_EDGE = 0.15
_MARGIN = 0.07
_NUMBER_AT_END = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_DIGITS = re.compile(r"[\d\s]+")


def mark_furniture(sheets: Sequence[Sheet], pages: Sequence[list[Paragraph]]) -> dict[int, str]:
    """Mark what repeats near the pages' edges, digits aside. Returns the printed number of each page that has one."""
    repeats: dict[str, list[Paragraph]] = defaultdict(list)
    printed: dict[int, str] = {}
    for sheet, page in zip(sheets, pages, strict=True):
        for paragraph, outermost in _near_edge(sheet, page):
            text = paragraph.text
            if outermost and (number := PAGE_NUMBER.fullmatch(text)):
                paragraph.kind = Kind.FURNITURE
                printed[paragraph.lines[0].page] = number[1]
            elif any(map(str.isalpha, text)):
                repeats[text if ITEM_LABEL.match(text) else _DIGITS.sub("", text)].append(paragraph)
    numbers: dict[int, set[int]] = defaultdict(set)
    for copies in repeats.values():
        if len({paragraph.lines[0].page for paragraph in copies}) >= (3 if len(sheets) > 5 else 2):
            for paragraph in copies:
                paragraph.kind = Kind.FURNITURE
                numbers[paragraph.lines[0].page].update(map(int, _NUMBER_AT_END.findall(paragraph.text)))
    for page_number, label in printed.items():
        if label.isdecimal():
            numbers[page_number].add(int(label))
    labels = {page_number: label for page_number, label in printed.items() if not label.isdecimal()}
    # A number is the page's own if it counts on from a page nearby.
    for page_number, found in numbers.items():
        for value in sorted(found):
            if any(value + step in numbers.get(page_number + step, ()) for step in (-2, -1, 1, 2)):
                labels[page_number] = str(value)
    return labels


def _near_edge(sheet: Sheet, page: list[Paragraph]) -> Iterator[tuple[Paragraph, bool]]:
    """Paragraphs that could be furniture, and whether each is the first or last on its page."""
    if not page:
        return
    height = sheet.bottom - sheet.top
    highest, lowest = min(p.bottom for p in page), max(p.top for p in page)
    for paragraph in page:
        distance = min(paragraph.bottom - sheet.top, sheet.bottom - paragraph.top) / height
        # A page printed from HTML can end, footer and all, halfway down the paper.
        outermost = paragraph.top < highest or paragraph.bottom > lowest
        if len(paragraph.lines) > 3 or not (outermost or distance < _EDGE):
            continue
        text = paragraph.text
        in_margin = distance < _MARGIN and len(text.split()) > 2
        # A sentence may well repeat at the top of many pages, and so may a sentence's last word.
        last_word = " " not in text and ends_sentence(text)
        if in_margin or not (last_word or guess_kind(text) in (Kind.PROSE, Kind.LIST_ITEM)):
            yield paragraph, outermost or distance < _MARGIN
