"""Plain text files, laid out like a page in a fixed-width font."""

import re
from pathlib import Path

from hierdoc.document import Document, Kind
from hierdoc.errors import HierdocError
from hierdoc.files import read_text
from hierdoc.readers import edgar
from hierdoc.readers.layout import Layout
from hierdoc.readers.layout.lines import Line, Sheet, is_table_row

_SIZE = 2.0  # A character is half as wide as its font's size.
_LEADING = 1.2 * _SIZE
_GAP = re.compile(r"\s{3,}|\t")
_MARKUP = re.compile(r"<(html|body|div|p|font)[\s>]", re.IGNORECASE)
_RULE = re.compile(r"[-=_*~ ]{3,}")


def read(path: Path) -> Document:
    text = read_text(path)
    if "\0" in text:
        raise HierdocError(f"{path}: holds binary data, not text")
    facts: dict[str, str] = {}
    if edgar.is_submission(text):
        text, facts = edgar.main_document(text, path)
        text = text if _MARKUP.search(text, 0, 5000) else edgar.without_tags(text)
    if _MARKUP.search(text, 0, 5000) and text.lstrip().startswith("<"):
        from hierdoc.readers import html

        return edgar.with_facts(html.parse(text, path), facts)
    sheets = [_sheet(page, number) for number, page in enumerate(text.split("\f"), 1)]
    return Layout(sheets, columns=False).builder.finish(path, facts=facts)


def _sheet(page: str, number: int) -> Sheet:
    rows = page.splitlines()
    lines = []
    for position, row in enumerate(rows):
        if (text := row.strip()) and not _RULE.fullmatch(text):
            left = len(row.expandtabs(4)) - len(row.expandtabs(4).lstrip())
            line = Line(text, number, 0, left, left + len(text), position * _LEADING, _SIZE)
            if is_table_row(_GAP.split(text)) or text.count("|") >= 3:
                line.kind = Kind.TABLE
            lines.append(line)
    return Sheet(lines, -6 * _LEADING, (len(rows) + 6) * _LEADING)
