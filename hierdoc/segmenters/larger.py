"""Paragraphs, and the whole text as one segment."""

from collections.abc import Iterator

from hierdoc.document import Document, Span


def paragraphs(document: Document) -> Iterator[Span]:
    return ((block.start, block.end) for block in document.prose())


def whole_text(document: Document) -> Iterator[Span]:
    if document.blocks:
        yield document.blocks[0].start, document.blocks[-1].end
