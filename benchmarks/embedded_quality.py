"""The embedded model's quality. Name some of: test companies pairs phrasebank cascade marks.

Needs: pip install vaderSentiment
"""

import csv
import sys
from pathlib import Path

import numpy as np
from common import DOCUMENTS, row, rows_of
from sklearn.metrics import f1_score

import hierdoc
from hierdoc.inference.cascade import stages

MODEL = hierdoc.load()
FIRST, SECOND = stages(MODEL).values()
ROOT = Path(__file__).parents[1]


def written(path):
    with (ROOT / path).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def labels(model, rows):
    """Gold and predicted."""
    return np.array([own["label"] for own in rows]), np.array(model.predict([own["text"] for own in rows]))


def test():
    row("Sentences", "Model", "Macro-F1", *MODEL.classes)
    sets = {name: rows_of(f"filing_sentences/{name}.jsonl") for name in ("test", "dev")}
    for title, rows in (sets | {"written": written("benchmarks/written-dev.tsv")}).items():
        for name, model in {"cascade": MODEL, "first stage": FIRST, "second stage": SECOND}.items():
            scores = f1_score(*labels(model, rows), labels=MODEL.classes, average=None)
            row(title, name, scores.mean(), *scores)


def companies():
    """A company's macro-F1 is over the classes that it has."""
    rows = rows_of("filing_sentences/test.jsonl")
    (gold, predicted), names = labels(MODEL, rows), np.array([own["company"] for own in rows])
    row("Company", "Sentences", "Macro-F1", "Red flags", "Found", "False")
    for name, own in [*((name, names == name) for name in sorted(set(names))), ("All but PG&E", names != "PG")]:
        real, raised = gold[own] == "red_flag", predicted[own] == "red_flag"
        score = f1_score(gold[own], predicted[own], labels=np.unique(gold[own]), average="macro")
        row(name, own.sum(), score, real.sum(), (real & raised).sum(), (raised & ~real).sum())


def pairs():
    gold, predicted = labels(MODEL, written("tests/cases/minimal_pairs.tsv"))
    print(f"Minimal pairs: {(gold == predicted).sum()} of {len(gold)}")


def phrasebank():
    """A red flag counts as negative, and a risk as neutral. VADER has its authors' thresholds."""
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    rows, vader = rows_of("financial_phrasebank/all.jsonl"), SentimentIntensityAnalyzer()
    gold, predicted = labels(MODEL, rows)
    ours = [{"red_flag": "negative", "risk": "neutral"}.get(label, label) for label in predicted]
    valences = np.array([vader.polarity_scores(own["text"])["compound"] for own in rows])
    theirs = np.where(valences >= 0.05, "positive", np.where(valences <= -0.05, "negative", "neutral"))
    row("Financial PhraseBank", "Macro-F1", "Accuracy")
    for name, own in {"hierdoc": np.array(ours), "VADER": theirs}.items():
        row(name, f1_score(gold, own, average="macro"), np.mean(own == gold))


def cascade():
    """What the second stage would mark, were it to read everything, and how much of that reaches it.

    The first stage settles plain risks itself, and can mark them, so they are counted apart.
    """
    row("Text", "Sentences", "Passed on", "Marks but risks", "Risk marks", "All red flags")
    dev = "\n\n".join(own["text"] for own in rows_of("filing_sentences/dev.jsonl"))
    reports = ["calyxt-10k.pdf", "mgm-2019-10k.pdf", "mgm-2020-10k.pdf"]
    for name, source in ({"dev": dev} | {name: hierdoc.read(DOCUMENTS / "unseen" / name) for name in reports}).items():
        full = SECOND.explain(source)
        passed = MODEL.backend.passed_on(FIRST.explain(source).scores)
        marks = full.highlights()
        groups = [[mark.number for mark in marks if (mark.label == "risk") == risk] for risk in (False, True)]
        groups.append(np.flatnonzero(full.sentence_classes[:, MODEL.classes.index("red_flag")]))
        row(name, len(passed), f"{passed.mean():.0%}", *(f"{passed[own].sum()} of {len(own)}" for own in groups))


def marks():
    """The default highlights of the reports from companies outside the training data, to be read."""
    for path in sorted(DOCUMENTS.glob("unseen/*.pdf")):
        document = hierdoc.read(path)
        print(f"\n{path.name}, {len(document.pages)} pages")
        for number, mark in enumerate(MODEL.explain(document).highlights(), 1):
            row(number, mark.label, f"{mark.probability:.2f}", f"{mark.lead_in or ''} {mark.sentence.text}".strip())


parts = {part.__name__: part for part in (test, companies, pairs, phrasebank, cascade, marks)}
for part in sys.argv[1:] or parts:
    parts[part]()
