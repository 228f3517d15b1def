"""Opening a PDF, or saying why that failed."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock

import pypdfium2
import pypdfium2.raw as pdfium

from hierdoc.errors import HierdocError, PasswordError

PASSWORD_VARIABLE = "HIERDOC_PDF_PASSWORD"

# PDFium crashes if two threads call it at once.
_PDFIUM_LOCK = RLock()
_TAIL_BYTES = 65536


def passwords_to_try(password: str | None) -> list[str]:
    """A password in the environment must not lock out the files that need none."""
    given = password or os.environ.get(PASSWORD_VARIABLE)
    return ["", given] if given else [""]


@contextmanager
def open_pdf(path: Path, password: str | None) -> Iterator[pypdfium2.PdfDocument]:
    with _PDFIUM_LOCK, closing(_open(path, password)) as pdf:
        yield pdf


def _open(path: Path, password: str | None) -> pypdfium2.PdfDocument:
    with path.open("rb") as file:
        head = file.read(1024)
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        tail = file.read()
    if b"%PDF-" not in head:
        raise HierdocError(f"{path}: not a PDF file, despite its name")
    # PDFium would open what is left of some cut files, and the report would end early without a word.
    if b"%%EOF" not in tail or b"endobj" in tail.rpartition(b"%%EOF")[2]:
        raise HierdocError(f"{path}: the PDF is truncated (its end is missing); download or copy it again")
    attempts = passwords_to_try(password)
    for attempt in attempts:
        try:
            return pypdfium2.PdfDocument(path, password=attempt or None)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pdfium.FPDF_ERR_SECURITY:
                raise HierdocError(f"{path}: encrypted with a certificate or rights management") from error
            if error.err_code != pdfium.FPDF_ERR_PASSWORD:
                raise HierdocError(f"{path}: the PDF is damaged or has no pages") from error
    if len(attempts) > 1:
        raise PasswordError(f"{path}: the password is wrong")
    raise PasswordError(f"{path}: needs a password; run in a terminal to be asked, or set {PASSWORD_VARIABLE}")
