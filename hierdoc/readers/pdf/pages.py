"""All the pages of a PDF. PDFium uses one core, so a long file is shared among processes."""

import gc
import pickle
import sys
from contextlib import ExitStack
from pathlib import Path

import pypdfium2

from hierdoc.errors import HierdocError
from hierdoc.processes import start_process, usable_cores
from hierdoc.readers.pdf.lines import PageText, read_page
from hierdoc.readers.pdf.opening import open_pdf

# Starting a process takes as long as reading some 25 pages.
_PAGES_PER_PROCESS = 30
_MOST_PROCESSES = 6


def read_pages(pdf: pypdfium2.PdfDocument, path: Path, password: str | None) -> list[PageText]:
    numbers = range(1, len(pdf) + 1)
    count = min(usable_cores(), len(numbers) // _PAGES_PER_PROCESS, _MOST_PROCESSES)
    if count < 2:
        return _read(pdf, path, numbers)
    pages: dict[int, PageText] = {}
    shares = [numbers[first::count] for first in range(count)]
    with ExitStack() as stack:
        replies = []
        for share in shares:
            process = stack.enter_context(start_process(serve))
            stack.callback(process.kill)
            assert process.stdin and process.stdout
            pickle.dump((path, password, share), process.stdin)
            process.stdin.close()
            replies.append(process.stdout)
        for share, reply in zip(shares, replies, strict=True):
            try:
                result = pickle.load(reply)
            except (EOFError, pickle.UnpicklingError) as error:
                raise HierdocError(f"{path}: its reader crashed; the PDF is damaged, or memory ran out") from error
            if isinstance(result, HierdocError):
                raise result
            pages.update(zip(share, result, strict=True))
    return [pages[number] for number in numbers]


def _read(pdf: pypdfium2.PdfDocument, path: Path, numbers: range) -> list[PageText]:
    pages = []
    for number in numbers:
        try:
            pages.append(read_page(pdf, number))
        except pypdfium2.PdfiumError as error:
            raise HierdocError(f"{path}: page {number} is damaged and cannot be read") from error
    return pages


def serve() -> None:
    gc.disable()
    path, password, numbers = pickle.load(sys.stdin.buffer)
    result: list[PageText] | HierdocError
    try:
        with open_pdf(path, password) as pdf:
            result = _read(pdf, path, numbers)
    except HierdocError as error:
        result = error
    sys.stdout.buffer.write(pickle.dumps(result))
    sys.stdout.buffer.flush()
