"""The same PDF, with highlight annotations."""

import logging
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name

from hierdoc.document import Document, Span
from hierdoc.errors import HierdocError, first_line
from hierdoc.files import atomic
from hierdoc.inference.colours import class_colours
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.selection import Highlight
from hierdoc.outputs import pdf_annotations as annotations
from hierdoc.outputs.notes import page_ranges
from hierdoc.readers.pdf.boxes import locate
from hierdoc.readers.pdf.opening import passwords_to_try

logging.getLogger("pikepdf").setLevel(logging.CRITICAL)

_SEAL = Name("/HierdocNotes")


class Mark(NamedTuple):
    span: Span
    label: str
    colour: str
    note: str


class Written(NamedTuple):
    path: Path
    notes: list[str]


def highlight_marks(explanation: Explanation, highlights: Sequence[Highlight]) -> list[Mark]:
    colours, marks = class_colours(explanation.classes), []
    for highlight in highlights:
        note = [f"{highlight.label} ({highlight.probability:.0%})"]
        note += [f"Listed under: {highlight.lead_in}"] if highlight.lead_in else []
        if pages := sorted({explanation.sentences[number].page or 0 for number in highlight.similar}):
            note.append(f"{len(highlight.similar)} more like it, on p. {page_ranges(pages)}")
        span = highlight.sentence.start, highlight.sentence.end
        marks.append(Mark(span, highlight.label, colours[highlight.label], "\n".join(note)))
    return marks


def write_pdf(document: Document, marks: Sequence[Mark], path: Path, password: str | None = None) -> Written:
    """Write a marked copy of the document's file to `path`, or beside it if a reader has worked on that file."""
    assert document.source and document.pages
    located = locate(document, [mark.span for mark in marks], password)
    target = next(place for place in _places(path) if _may_replace(place, document.source, password))
    notes = [] if target == path else [f"{path} holds notes or changes of yours, so it was left as it is."]
    try:
        with _open(document.source, password) as pdf:
            if len(pdf.pages) != len(document.pages):
                raise HierdocError(f"{document.source}: its list of pages is damaged, so marks cannot be placed")
            annotations.remove_untouched_marks(pdf)
            for mark, pages in zip(marks, located, strict=True):
                for number, quads in pages.items():
                    annotations.add_highlight(pdf, pdf.pages[number - 1], quads, mark.label, mark.colour, mark.note)
            if _is_signed(pdf):
                notes.append("The original is digitally signed. The signature is not valid in the highlighted copy.")
            pdf.Root[_SEAL] = annotations.fingerprint_of_notes(pdf)
            with atomic(target) as scratch, scratch.open("wb") as file:
                pdf.save(
                    file,
                    encryption=pdf.is_encrypted,
                    fix_metadata_version=False,
                    stream_decode_level=None if pdf.is_encrypted else pikepdf.StreamDecodeLevel.none,
                )
    except (pikepdf.PdfError, pikepdf.PasswordError) as error:
        raise HierdocError(f"{document.source}: too damaged to copy: {first_line(error)}") from error
    return Written(target, notes)


def _open(path: Path, password: str | None) -> pikepdf.Pdf:
    try:
        return pikepdf.open(path)
    except pikepdf.PasswordError:
        return pikepdf.open(path, password=passwords_to_try(password)[-1])


def _places(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def _may_replace(path: Path, source: Path, password: str | None) -> bool:
    """Only an empty file or an earlier output, with nothing added or changed since, is ever replaced."""
    if not path.exists():
        return True
    if not path.is_file() or path.samefile(source):
        return False
    if not path.stat().st_size:
        return True
    try:
        with _open(path, password) as pdf:
            return pdf.Root.get(_SEAL) == annotations.fingerprint_of_notes(pdf)
    except (pikepdf.PdfError, pikepdf.PasswordError):
        return False


def _is_signed(pdf: pikepdf.Pdf) -> bool:
    fields = [note.get(Name.Parent, note) for _, note in annotations.all_annotations(pdf)]
    form = pdf.Root.get(Name.AcroForm)
    if isinstance(form, Dictionary) and isinstance(form.get(Name.Fields), Array):
        fields.extend(form.Fields.as_list())
    return Name.Perms in pdf.Root or any(
        isinstance(field, Dictionary) and field.get(Name.FT) == Name.Sig and Name.V in field for field in fields
    )
