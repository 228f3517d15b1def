"""Opening a document for a command."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hierdoc.errors import HierdocError, PasswordError, printable

if TYPE_CHECKING:
    from hierdoc.document import Document


@contextmanager
def scoring_libraries_loading(*others: str) -> Iterator[None]:
    """Import them meanwhile: that takes as long as other processes need to read a hundred pages."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        # A failure shows when the library is imported again, where it is needed.
        pool.map(import_module, ["numpy", "onnxruntime", "tokenizers", "pikepdf", *others])
        yield


def open_document(file: Path, sections: Sequence[str], pages: str | None) -> tuple["Document", str | None]:
    """The document, and its password if the user had to be asked for one."""
    from hierdoc.readers import read
    from hierdoc.sections import narrow

    try:
        return narrow(read(file), sections, pages), None
    except PasswordError:
        if not sys.stdin or not sys.stdin.isatty():
            raise
    password = click.prompt(f"Password for {printable(file.name)}", hide_input=True, err=True)
    return narrow(read(file, password=password), sections, pages), password


def check_formats(outputs: Sequence[Path]) -> None:
    from hierdoc.outputs.tables import TABLE_FORMATS, check_format

    for output in outputs:
        check_format(output, (".pdf", ".html", *TABLE_FORMATS))


def check_outputs(outputs: Sequence[Path], document: "Document", inputs: Sequence[Path]) -> None:
    from hierdoc.files import check_output

    for output in outputs:
        check_output(output, inputs)
        if output.suffix.lower() == ".pdf" and not document.pages:
            raise HierdocError(f"{output}: only a PDF can be marked as a PDF; for {document.name} write .html")
