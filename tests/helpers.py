import csv
from itertools import product
from pathlib import Path

import pikepdf
from reportlab.pdfgen.canvas import Canvas

import hierdoc
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.sentence import sentences

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"

_VERBS = {"up": ["rose", "grew", "climbed"], "down": ["fell", "shrank", "dropped"], "flat": ["held", "stayed"]}


def labelled_rows():
    subjects = ["Sales", "Profit", "Orders", "Margins", "Exports"]
    endings = ["this year", "in the second half", "again"]
    return [
        (f"{subject} {verb} {ending}.", label)
        for label, verbs in _VERBS.items()
        for subject, verb, ending in product(subjects, verbs, endings)
    ]


def write_csv(path, rows, header=("text", "label")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def sentences_of(path):
    return segment_texts(sentences, hierdoc.read(path))


def column(lines, left=72, top=700, font="Helvetica", size=10):
    """Lines for `draw_pdf`, one below the other. An empty one leaves a gap."""
    return [(left, top - 1.25 * size * row, text, font, size) for row, text in enumerate(lines) if text]


def draw_pdf(path, *pages):
    canvas = Canvas(str(path), pagesize=(612, 792))
    for page in pages:
        for x, y, text, font, size in page:
            canvas.setFont(font, size)
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return path


def highlights_in(path, password=""):
    """`(page number, note, quadrilaterals)` of every highlight annotation."""
    with pikepdf.open(path, password=password) as pdf:
        return [
            (number, str(note.get("/Contents", "")), [float(value) for value in note.QuadPoints])
            for number, page in enumerate(pdf.pages, 1)
            for note in page.get("/Annots", [])
            if note.Subtype == "/Highlight"
        ]
