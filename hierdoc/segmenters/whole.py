"""The whole text as one segment."""

from collections.abc import Iterator

from hierdoc.document import Document, Span


def whole_text(document: Document) -> Iterator[Span]:
    if document.blocks:
        yield document.blocks[0].start, document.blocks[-1].end
