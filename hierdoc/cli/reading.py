"""Opening the documents and the model of a command."""

import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hierdoc.errors import HierdocError, PasswordError, printable

if TYPE_CHECKING:
    from hierdoc.document import Document
    from hierdoc.inference.predictor import Predictor

Opened = tuple["Document", str | None]

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def open_inputs(
    model: str | None, files: Sequence[Path], sections: Sequence[str], pages: str | None, libraries: Sequence[str] = ()
) -> tuple["Predictor", list[Opened]]:
    """While other processes read a PDF's pages, this one loads the model and imports these libraries."""
    # Reading makes many objects and no garbage, and OpenBLAS's idle threads would spin on the readers' cores.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    def load_model() -> "Predictor":
        from hierdoc.loading import load

        for name in libraries:
            import_module(name)
        return load(model)

    if all(file.suffix.lower() == ".pdf" for file in files):
        from concurrent.futures import ThreadPoolExecutor

        # Imported first, or the thread's imports would hold the readers' start up.
        for name in ("hierdoc.readers.pdf", "hierdoc.sections"):
            import_module(name)
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(load_model)
            opened = [_open_document(file, sections, pages) for file in files]
        loaded = loading.result()
    else:
        opened, loaded = [_open_document(file, sections, pages) for file in files], load_model()
    gc.freeze()
    return loaded, opened


def _open_document(file: Path, sections: Sequence[str], pages: str | None) -> Opened:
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
