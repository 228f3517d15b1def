"""Term classifiers, cross-validated. Name some of: finsim2 fibo.

all-mpnet-base-v2 stands in for FinBERT. A fold's test terms are never in its graph.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import DATA, DOCUMENTS, row, rows_of
from fitting import examples_of

from hierdoc.evaluation.examples import on_disk, targets_of
from hierdoc.evaluation.metrics import measure
from hierdoc.evaluation.partition import folds
from hierdoc.evaluation.report import with_interval
from hierdoc.outputs.tables import write_table
from hierdoc.readers.corpus import named_texts
from hierdoc.recipe.files import find_recipe
from hierdoc.recipe.loading import load_recipe
from hierdoc.terms.graph import Graph, scanned
from hierdoc.training.splits import make_splits, with_dev
from hierdoc.training.tuning import search_and_fit

FOLDER = Path(tempfile.mkdtemp())
GLOSSARY = {"data.glossary": str(DATA / "fibo/glossary.jsonl"), "data.definitions": str(DATA / "fibo/tagset.jsonl")}


def corpus(with_definitions):
    sources = [DATA / "fund_prospectuses", *DOCUMENTS.glob("finance/*prospectus.pdf")]
    texts = [text for source in sources for _, text in named_texts(source, whole=True)]
    texts += [f"{own['text']}: {own['definition']}" for own in rows_of("fibo/glossary.jsonl") if with_definitions]
    write_table([{"text": text} for text in texts], FOLDER / "corpus.jsonl")
    return FOLDER / "corpus.jsonl"


def report(title, recipe, rows, numbers):
    """The ensemble's figures and its members', pooled over the folds."""
    classes, pooled = sorted({own["label"] for own in rows}), {}
    for fold in range(5):
        train, test = examples_of([own for own, n in zip(rows, numbers, strict=True) if n != fold]), numbers == fold
        splits = replace(make_splits(recipe, train, on_disk([]), on_disk([]), on_disk([])), classes=classes)
        model = search_and_fit(recipe, with_dev(recipe, splits)).model
        members = model.member_probabilities([rows[n]["text"] for n in np.flatnonzero(test)])
        for name, probabilities in (members | {"vote": model.vote(list(members.values()))}).items():
            pooled.setdefault(name, np.zeros((len(rows), len(classes))))[test] = probabilities
    for name, probabilities in pooled.items():
        figures = measure(targets_of(examples_of(rows), classes), probabilities, classes)
        row(title, name, *(with_interval(figures, figure) for figure in ("accuracy", "mean_rank", "macro_f1")))


def run(rows, numbers, with_definitions):
    documents, paper = corpus(with_definitions), FOLDER / "m4.yaml"
    graph = Graph.build([own["text"] for own in rows], scanned(named_texts(documents)))
    print(f"The graph covers {graph.covered.mean():.0%} of the terms.")
    paper.write_text(
        find_recipe("finsim-m4").read_text().replace("ProsusAI/finbert", "sentence-transformers/all-mpnet-base-v2")
    )
    row("Recipe", "Member", "Accuracy", "Mean rank", "Macro-F1")
    report("terms", load_recipe("terms"), rows, numbers)
    if with_definitions:
        report("terms, with the glossary", load_recipe("terms", GLOSSARY), rows, numbers)
    report("finsim-m4", load_recipe(str(paper), {"data.corpus": str(documents)}), rows, numbers)


parts = sys.argv[1:] or ["finsim2", "fibo"]
if "finsim2" in parts:
    rows = rows_of("finsim2/terms.jsonl")
    run(rows, np.array([own["fold"] for own in rows]), with_definitions=True)
if "fibo" in parts:
    rows = rows_of("fibo/hypernyms.jsonl")
    examples = examples_of(rows)
    targets = targets_of(examples, sorted({own["label"] for own in rows}))
    run(rows, folds(examples, targets, "stratified", 5, seed=0), with_definitions=False)
