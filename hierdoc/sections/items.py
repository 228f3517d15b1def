"""The Items of a 10-K or 10-Q: their headings, not their entries in the table of contents."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hierdoc.document import Document, Kind

_ITEM = re.compile(r"(?:part\s+i{1,3}v?\W{1,4})?items?\s*(\d{1,2})([a-c]?)(?![\w,]|\.\d)(?:\s?\(\w\))*[.:\s–—-]*", re.I)
_PAGE_NUMBER_AT_END = re.compile(r"[\s.]\d{1,3}$")
_CONTENTS_GAP, _CONTENTS_RUN = 700, 4
_LONGEST_TITLE = 150
_LAST_OF_10_Q = 6


class Item(NamedTuple):
    key: tuple[int, str]
    start: int
    title: str
    paged: bool


def find_items(document: Document) -> list[Item]:
    items = list(_without_contents(list(_candidates(document))))
    quarterly = all(item.key[0] <= _LAST_OF_10_Q for item in items)
    # A 10-Q counts its Items anew in Part II.
    restarts = (n for n in range(1, len(items)) if items[n].key < items[n - 1].key and items[n].key[0] <= 2)
    second = next(restarts, len(items)) if quarterly else len(items)
    return _rising(items[:second]) + [item._replace(title=f"Part II, {item.title}") for item in _rising(items[second:])]


def _candidates(document: Document) -> Iterator[Item]:
    for number, block in enumerate(document.blocks):
        text = document.text[block.start : min(block.end, block.start + 2 * _LONGEST_TITLE)]
        if block.kind is Kind.FURNITURE or not (item := _ITEM.match(text)):
            continue
        rest = text[item.end() :]
        if not rest and number + 1 < len(document.blocks):
            rest = document.text[slice(*document.blocks[number + 1][:2])][: 2 * _LONGEST_TITLE]
        if not rest[:1].islower():  # "Item 8 of this report" is a reference.
            title = f"Item {item[1]}{item[2].upper()}. {rest.split('. ')[0][:_LONGEST_TITLE]}".rstrip(". ")
            yield Item((int(item[1]), item[2].lower()), block.start, title, bool(_PAGE_NUMBER_AT_END.search(rest)))


def _without_contents(items: list[Item]) -> Iterator[Item]:
    """The contents are a run of Items in quick succession that mostly have page numbers, or come again."""
    runs: list[list[Item]] = []
    for item in items:
        if not runs or item.key <= runs[-1][-1].key or item.start - runs[-1][-1].start > _CONTENTS_GAP:
            runs.append([])
        runs[-1].append(item)
    to_come = Counter(item.key for item in items)
    for run in runs:
        to_come.subtract(item.key for item in run)
        repeated = len(run) >= min(_CONTENTS_RUN, len(to_come)) and 2 * sum(to_come[i.key] > 0 for i in run) > len(run)
        if not repeated and 2 * sum(item.paged for item in run) < len(run):
            yield from (item for item in run if not item.paged)


def _rising(items: list[Item]) -> list[Item]:
    """The longest chain with rising numbers, which leaves out stray references and "(continued)" headings."""
    chains: dict[tuple[int, str], list[Item]] = {}
    for item in items:
        chain = [*max((own for key, own in chains.items() if key < item.key), key=len, default=[]), item]
        if len(chain) > len(chains.get(item.key, [])):
            chains[item.key] = chain
    return max(chains.values(), key=len, default=[])
