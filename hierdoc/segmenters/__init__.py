"""Segmenters: from a document to the spans that are scored one by one."""

from collections.abc import Callable, Iterable

from hierdoc.document import Document, Span
from hierdoc.errors import HierdocError

Segmenter = Callable[[Document], Iterable[Span]]
"""Gives `(start, end)` offsets into `Document.text`."""


def checked_spans(segmenter: Segmenter, document: Document) -> list[Span]:
    """A segmenter's spans in reading order. A plug-in may give empty ones, which are left out."""
    spans, size = sorted(segmenter(document)), len(document.text)
    for start, end in spans:
        if not 0 <= start <= end <= size:
            raise HierdocError(f"the segmenter gave the span ({start}, {end}) in a text of {size} characters")
    return [(start, end) for start, end in spans if start < end]


def segment_texts(segmenter: Segmenter, source: str | Document) -> list[str]:
    document = Document.from_text(source) if isinstance(source, str) else source
    return [document.text[start:end] for start, end in checked_spans(segmenter, document)]
