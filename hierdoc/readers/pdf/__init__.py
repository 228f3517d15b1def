"""PDF files."""

from pathlib import Path

from hierdoc.document import Document, Pages
from hierdoc.errors import HierdocError
from hierdoc.readers.layout import Layout
from hierdoc.readers.pdf.opening import open_pdf
from hierdoc.readers.pdf.pages import read_pages

MAX_PAGES = 20_000


def read(path: Path, password: str | None = None) -> Document:
    with open_pdf(path, password) as pdf:
        if len(pdf) > MAX_PAGES:
            raise HierdocError(f"{path}: {len(pdf):,} pages is more than the limit of {MAX_PAGES:,}")
        pages = read_pages(pdf, path, password)
        declared = [pdf.get_page_label(index) for index in range(len(pdf))]
        places = ((mark, mark.get_dest()) for mark in pdf.get_toc())
        targets = ((mark, place.get_index()) for mark, place in places if place)
        bookmarks = [(mark.get_title(), mark.level, index + 1) for mark, index in targets if index is not None]
    layout = Layout([sheet for page in pages for sheet in page.sheets])
    if not layout.runs:
        raise HierdocError(f"{path}: no page has any text. If it is a scan, add a text layer with OCR (ocrmypdf)")
    labels = [label or layout.printed_numbers.get(number) for number, label in enumerate(declared, 1)]
    without_text = [number for number, page in enumerate(pages, 1) if not page.has_text]
    return layout.builder.finish(
        path, Pages(labels, layout.runs, without_text, [page.turns for page in pages], bookmarks)
    )
