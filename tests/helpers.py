import csv
import json
from itertools import product
from pathlib import Path

import pikepdf
from reportlab.pdfgen.canvas import Canvas

import hierdoc
from hierdoc.recipe.loading import load_recipe
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.sentence import sentences
from hierdoc.training.checkpoint import Checkpoints
from hierdoc.training.splits import load_splits, with_dev
from hierdoc.training.tuning import search_and_fit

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


def fit_model(recipe, checkpoint_beside=None, **overrides):
    """A model in memory. In the overrides, `__` stands for the dot."""
    recipe = load_recipe(str(recipe), {key.replace("__", "."): value for key, value in overrides.items()})
    checkpoints = checkpoint_beside and Checkpoints(checkpoint_beside)
    return search_and_fit(recipe, with_dev(recipe, load_splits(recipe)), checkpoints).model


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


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


def install_plugin(site, code, name, monkeypatch):
    """A package whose function `name` is a segmenter, as pip would lay it out, for this process and its children."""
    (site / f"{name}-1.dist-info").mkdir(parents=True)
    (site / f"{name}_plugin.py").write_text(code)
    (site / f"{name}-1.dist-info/METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    (site / f"{name}-1.dist-info/entry_points.txt").write_text(f"[hierdoc.segmenters]\n{name} = {name}_plugin:{name}\n")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
