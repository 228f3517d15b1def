"""Opening a document for a command."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from hierdoc.errors import HierdocError, PasswordError, printable

if TYPE_CHECKING:
    from hierdoc.document import Document


def open_document(file: Path, sections: Sequence[str] | None, pages: str | None) -> tuple["Document", str | None]:
    """The document, and its password if the user had to be asked for one."""
    from hierdoc.readers import read
    from hierdoc.sections import narrow

    try:
        return narrow(read(file), sections or (), pages), None
    except PasswordError:
        if not sys.stdin or not sys.stdin.isatty():
            raise
    password = typer.prompt(f"Password for {printable(file.name)}", hide_input=True, err=True)
    return narrow(read(file, password=password), sections or (), pages), password


def check_outputs(outputs: Sequence[Path], document: "Document", inputs: Sequence[Path]) -> None:
    from hierdoc.files import check_output

    for output in outputs:
        check_output(output, inputs)
        if output.suffix.lower() == ".pdf" and not document.pages:
            raise HierdocError(f"{output}: only a PDF can be marked as a PDF; for {document.name} write .html")
