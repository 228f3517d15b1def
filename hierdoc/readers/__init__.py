"""Readers: from a file to a `Document`."""

import os
from importlib import import_module
from pathlib import Path

from hierdoc.document import Document
from hierdoc.errors import HierdocError
from hierdoc.files import check_input, plain_suffix

_READERS = {
    "pdf": (".pdf",),
    "html": (".html", ".htm", ".xhtml"),
    "docx": (".docx",),
    "markdown": (".md", ".markdown"),
    "text": (".txt", ".text", ""),
}


def read(path: str | os.PathLike[str], *, password: str | None = None) -> Document:
    """Read a PDF, HTML, Word, Markdown or text file, or an EDGAR submission; any but a PDF may be gzipped.

    A PDF's password may also come from `HIERDOC_PDF_PASSWORD`.
    """
    path = Path(path)
    check_input(path)
    with path.open("rb") as file:
        suffix = ".pdf" if file.read(5) == b"%PDF-" else plain_suffix(path)
    kind = next((kind for kind, suffixes in _READERS.items() if suffix in suffixes), None)
    if kind is None:
        raise HierdocError(f"{path}: cannot read {suffix} files; give a PDF, HTML, .docx, .txt or .md file")
    if kind == "pdf" and path.suffix.lower() == ".gz":
        raise HierdocError(f"{path}: a PDF is read and marked in place; unpack it first")
    reader = import_module(f"hierdoc.readers.{kind}")
    return reader.read(path, password) if kind == "pdf" else reader.read(path)
