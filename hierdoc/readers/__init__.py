"""Readers: from a file to a `Document`."""

import os
from importlib import import_module
from pathlib import Path

from hierdoc.document import Document
from hierdoc.errors import HierdocError
from hierdoc.files import check_input

_READERS = {
    ".pdf": "pdf",
    ".txt": "text",
    ".text": "text",
    "": "text",
    ".md": "markdown",
    ".markdown": "markdown",
}


def read(path: str | os.PathLike[str], *, password: str | None = None) -> Document:
    """Read a PDF, text or Markdown file. A PDF's password may also come from `HIERDOC_PDF_PASSWORD`."""
    path = Path(path)
    check_input(path)
    with path.open("rb") as file:
        kind = "pdf" if file.read(5) == b"%PDF-" else _READERS.get(path.suffix.lower())
    if kind is None:
        raise HierdocError(f"{path}: cannot read {path.suffix} files; give a PDF, .txt or .md file")
    reader = import_module(f"hierdoc.readers.{kind}")
    return reader.read(path, password) if kind == "pdf" else reader.read(path)
