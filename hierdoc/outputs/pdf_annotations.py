"""Highlight annotations: making ours, and telling them from a reader's own."""

import hashlib
from collections.abc import Iterator, Sequence
from decimal import Decimal

import pikepdf
from pikepdf import Array, Dictionary, Name, Object

from hierdoc.readers.pdf.boxes import Quad

_AUTHOR = "hierdoc"
_PRINT_FLAG = 4
# What a reader can change in a note or a form field. Viewers rewrite other keys whenever they save.
_EDITABLE = ("/Subtype", "/Contents", "/C", "/QuadPoints", "/Subj", "/T")
_PLACED = ("/Rect", "/V", "/AS", "/InkList", "/RC")


def add_highlight(
    pdf: pikepdf.Pdf, page: pikepdf.Page, quads: Sequence[Quad], label: str, colour: str, note: str
) -> None:
    points = [value for quad in quads for value in quad]
    if not points or _has_edited_mark_at(page, points):
        return
    box = [min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2])]
    rgb = [round(byte / 255, 2) for byte in bytes.fromhex(colour)]
    annotation = Dictionary(
        Type=Name.Annot,
        Subtype=Name.Highlight,
        Rect=box,
        QuadPoints=points,
        C=rgb,
        F=_PRINT_FLAG,
        T=_AUTHOR,
        Subj=label,
        Contents=note,
        P=page.obj,
        AP=Dictionary(N=_appearance(pdf, quads, box, rgb)),
    )
    # The name carries a digest of the mark, by which a later run sees whether a reader has edited it.
    annotation.NM = f"{_AUTHOR}-{_digest(annotation, _EDITABLE)}"
    # A new array, because pages can share one.
    page.obj.Annots = Array([*_annotations(page), pdf.make_indirect(annotation)])


def remove_untouched_marks(pdf: pikepdf.Pdf) -> None:
    """Remove an earlier run's marks, but for those that a reader has edited or replied to."""
    for page in pdf.pages:
        notes = _annotations(page)
        answered = {note.IRT.objgen for note in notes if isinstance(note.get(Name.IRT), Dictionary)}
        stale = [_is_untouched_mark(note) and note.objgen not in answered for note in notes]
        if any(stale):
            gone = {note.objgen for note, old in zip(notes, stale, strict=True) if old and note.is_indirect}
            kept = (note for note, old in zip(notes, stale, strict=True) if not old)
            page.obj.Annots = Array(note for note in kept if note.get(Name.Parent, note).objgen not in gone)


def fingerprint_of_notes(pdf: pikepdf.Pdf) -> str:
    """Changes when a reader adds, edits or deletes a note, a bookmark or a page, or fills in a field."""
    digest = hashlib.sha256(f"{len(pdf.pages)} {_bookmarks(pdf)}".encode())
    for number, note in all_annotations(pdf):
        if note.get(Name.Subtype) not in (Name.Link, Name.Popup):
            field = note.get(Name.Parent)
            value = _digest(field, ("/V",)) if isinstance(field, Dictionary) else ""
            digest.update(f"{number} {_digest(note, _EDITABLE + _PLACED)} {value}".encode())
    return digest.hexdigest()


def all_annotations(pdf: pikepdf.Pdf) -> Iterator[tuple[int, Object]]:
    for number, page in enumerate(pdf.pages, 1):
        yield from ((number, note) for note in _annotations(page))


def _annotations(page: pikepdf.Page) -> list[Object]:
    notes = page.obj.get(Name.Annots)
    return [note for note in notes if isinstance(note, Dictionary)] if isinstance(notes, Array) else []


def _bookmarks(pdf: pikepdf.Pdf) -> list[str]:
    titles: dict[tuple[int, int], str] = {}
    waiting = [pdf.Root.get(Name.Outlines)]
    while waiting:
        if isinstance(item := waiting.pop(), Dictionary) and item.objgen not in titles:
            titles[item.objgen] = _plain(item.get(Name.Title))
            waiting += [item.get(Name.First), item.get(Name.Next)]
    return [title for title in titles.values() if title]


def _is_ours(note: Object) -> bool:
    return _plain(note.get(Name.NM)).startswith(f"{_AUTHOR}-")


def _is_untouched_mark(note: Object) -> bool:
    return _is_ours(note) and str(note.NM) == f"{_AUTHOR}-{_digest(note, _EDITABLE)}"


def _has_edited_mark_at(page: pikepdf.Page, points: list[float]) -> bool:
    place = _plain(Array(points))
    return any(_is_ours(note) and _plain(note.get(Name.QuadPoints)) == place for note in _annotations(page))


def _digest(note: Object, keys: Sequence[str]) -> str:
    return hashlib.sha256("\0".join(_plain(note.get(key)) for key in keys).encode()).hexdigest()[:20]


def _plain(value: object) -> str:
    """A value in a form that survives saving, which may round numbers and change line ends."""
    if isinstance(value, Array):
        return " ".join(_plain(item) for item in value if not isinstance(item, Array) or not item.is_indirect)
    if isinstance(value, int | float | Decimal):
        return f"{float(value):.2f}"
    if isinstance(value, pikepdf.String | Name):
        return " ".join(str(value).split())
    return "" if value is None else "object"


def _appearance(pdf: pikepdf.Pdf, quads: Sequence[Quad], box: list[float], rgb: list[float]) -> Object:
    """Without its own drawing, a highlight is invisible in some viewers."""
    shapes = ("{0} {1} m {2} {3} l {6} {7} l {4} {5} l h".format(*(f"{v:.2f}" for v in quad)) for quad in quads)
    drawing = f"/Marker gs {rgb[0]} {rgb[1]} {rgb[2]} rg {' '.join(shapes)} f"
    resources = Dictionary(ExtGState=Dictionary(Marker=Dictionary(Type=Name.ExtGState, BM=Name.Multiply)))
    return pdf.make_stream(drawing.encode(), Type=Name.XObject, Subtype=Name.Form, BBox=box, Resources=resources)
