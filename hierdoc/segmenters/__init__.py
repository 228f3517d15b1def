"""Segmenters: from a document to the spans that are scored one by one."""

from collections.abc import Callable, Iterable

from hierdoc.document import Document, Span

Segmenter = Callable[[Document], Iterable[Span]]
"""Gives `(start, end)` offsets into `Document.text`, in reading order."""


def segment_texts(segmenter: Segmenter, source: str | Document) -> list[str]:
    document = Document.from_text(source) if isinstance(source, str) else source
    return [document.text[start:end] for start, end in segmenter(document)]
