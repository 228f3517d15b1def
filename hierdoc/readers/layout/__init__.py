"""From positioned lines to clean blocks in reading order."""

from collections import Counter
from collections.abc import Sequence

from hierdoc.document import Kind, Run
from hierdoc.readers.builder import DocumentBuilder
from hierdoc.readers.layout.cleaning import Cleaner
from hierdoc.readers.layout.flow import join_flow, mark_unbulleted_lists
from hierdoc.readers.layout.furniture import mark_furniture
from hierdoc.readers.layout.lines import Sheet
from hierdoc.readers.layout.order import reading_order
from hierdoc.readers.layout.paragraphs import build_paragraphs, usual_leadings
from hierdoc.readers.wording import marker_length


class Layout:
    def __init__(self, sheets: Sequence[Sheet], *, columns: bool = True) -> None:
        lines = [line for sheet in sheets for line in sheet.lines]
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        body_size = max(sizes, key=sizes.__getitem__, default=1.0)
        leadings = usual_leadings(lines)
        pages = [build_paragraphs(sheet.lines, leadings) for sheet in sheets]
        self.printed_numbers = mark_furniture(sheets, pages)
        ordered = [paragraph for page in pages for paragraph in (reading_order(page) if columns else page)]
        for paragraph in ordered:
            paragraph.classify(body_size)
        ordered = join_flow(ordered, body_size)
        mark_unbulleted_lists(ordered)

        self.builder = DocumentBuilder()
        self.runs: list[Run] = []
        cleaner = Cleaner(lines)
        for paragraph in ordered:
            text = cleaner.join(paragraph.lines, self.builder.length, self.runs)
            marker = marker_length(text) if paragraph.kind is Kind.LIST_ITEM else 0
            # The larger a heading's type, the higher it stands.
            level = round(10 * body_size / paragraph.lines[0].size) if columns else 0
            depth = level if paragraph.kind is Kind.HEADING else paragraph.depth
            self.builder.add(text, paragraph.kind, marker=marker, depth=depth)
