"""Highlights learned from document labels alone. Name some of: spot rationales tos funds distilled."""

import sys
from itertools import product

import numpy as np
from common import DATA, row, rows_of
from fitting import fit
from sklearn.metrics import average_precision_score, f1_score
from sklearn.model_selection import KFold, StratifiedGroupKFold

from hierdoc.document import Document
from hierdoc.evaluation.baseline import fit_tf_idf
from hierdoc.inference.explanation import margins
from hierdoc.inference.lexrank import centrality, percentiles
from hierdoc.segmenters.sentence import sentences

RANDOM = np.random.default_rng(0)
IMDB_REVIEWS = 2000


def systems(rows, overrides=None, group=None):
    """Each system's name, its logits for a list of texts, and its scores for one document's sentences."""
    classes = sorted({own["label"] for own in rows})
    for name in ("sentence-frozen", "sentence-bilstm"):
        model = fit(name, overrides or {}, rows, group)
        title = f"{name} ({model.recipe['aggregator']['type']})"
        yield title, model.logits, lambda texts, model=model: margins(model.logits(texts))
    targets = np.array([[own["label"] == name for name in classes] for own in rows])
    tf_idf = fit_tf_idf([own["text"] for own in rows], targets)
    yield "TF-IDF", tf_idf, lambda texts: margins(tf_idf(texts))
    yield "LexRank", None, lambda texts: np.tile(percentiles(centrality(texts))[:, None], len(classes))
    yield "Random order", None, lambda texts: RANDOM.random((len(texts), len(classes)))


def thresholded_f1(documents, rank):
    """Three-class macro-F1. The two thresholds are chosen on nine folds of documents, and applied to the tenth."""
    scores = np.concatenate([rank([s["text"] for s in own["sentences"]])[:, 1] for own in documents])
    gold = np.array(
        [["negative", "neutral", "positive"].index(s["label"]) for own in documents for s in own["sentences"]]
    )
    owners = np.repeat(np.arange(len(documents)), [len(own["sentences"]) for own in documents])
    predicted = np.zeros_like(gold)
    for _, held in KFold(10, shuffle=True, random_state=0).split(documents):
        test = np.isin(owners, held)
        steps = np.quantile(scores[~test], np.linspace(0.05, 0.95, 19))
        pairs = [pair for pair in product(steps, steps) if pair[0] <= pair[1]]
        best = max(pairs, key=lambda pair: f1_score(gold[~test], np.digitize(scores[~test], pair), average="macro"))
        predicted[test] = np.digitize(scores[test], best)
    return f1_score(gold, predicted, average="macro")


def spot():
    row("SPOT", "IMDB", "Yelp")
    for name, _, rank in systems(rows_of("imdb/train.jsonl.gz")[:IMDB_REVIEWS]):
        row(name, *(thresholded_f1(rows_of(f"spot/{part}_sent.jsonl"), rank) for part in ("imdb", "yelp13")))


def rationales():
    dev = rows_of("movie_rationales/dev.jsonl")
    gold = np.array([own["label"] == "positive" for own in dev], dtype=int)
    row("Rationales", "Average precision", "Document accuracy")
    for name, classify, rank in systems(rows_of("movie_rationales/train.jsonl.gz")):
        precisions = []
        for own, target in zip(dev, gold, strict=True):
            spans = list(sentences(Document.from_text(own["text"])))
            marked = [any(a < end and start < b for start, end in own["rationales"]) for a, b in spans]
            if any(marked):
                precisions.append(
                    average_precision_score(marked, rank([own["text"][a:b] for a, b in spans])[:, target])
                )
        row(
            name,
            np.mean(precisions),
            np.mean(classify([own["text"] for own in dev]).argmax(1) == gold) if classify else "",
        )


def tos():
    documents = rows_of("unfair_tos/all.jsonl.gz")
    held = set(np.random.default_rng(0).permutation(len(documents))[:15].tolist())
    passages = [
        {
            "text": "\n\n".join(s["text"] for s in own["sentences"][at : at + 20]),
            "label": "unfair" if any(s["label"] == "unfair" for s in own["sentences"][at : at + 20]) else "fair",
            "id": own["id"],
        }
        for number, own in enumerate(documents)
        for at in range(0, len(own["sentences"]), 20)
        if number not in held
    ]
    test = [documents[number]["sentences"] for number in sorted(held)]
    row("Unfair terms", "Average precision")
    for name, _, rank in systems(passages, {"data.split": "group"}, "id"):
        scores = np.concatenate([rank([s["text"] for s in own])[:, 1] for own in test])
        row(name, average_precision_score([s["label"] == "unfair" for own in test for s in own], scores))


def funds():
    classes = ["Balanced Fund", "Equity Long Only", "Fixed Income Long Only"]
    rows = [own for own in rows_of("fund_prospectuses/labelled.jsonl.gz") if own["label"] in classes]
    gold = np.array([classes.index(own["label"]) for own in rows])
    train, test = next(
        StratifiedGroupKFold(3, shuffle=True, random_state=0).split(rows, gold, [r["filing"] for r in rows])
    )
    row(f"Funds ({len(test)} in test)", "Macro-F1")
    for name, classify, _ in systems([rows[n] for n in train], {"data.split": "group"}, "filing"):
        if classify:
            row(name, f1_score(gold[test], classify([rows[n]["text"] for n in test]).argmax(1), average="macro"))
        if name.startswith("sentence-frozen"):
            for number, label in enumerate(classes):
                explanation = classify.__self__.explain(rows[test[gold[test] == number][0]]["text"])
                row("", label, *(mark.sentence.text for mark in explanation.highlights(1, [label])))


def distilled():
    teacher = {"teacher": "distilbert/distilbert-base-uncased-finetuned-sst-2-english", "max_texts": 40_000}
    data = {"data.path": str(DATA / "sst2"), "data.unlabelled": str(DATA / "imdb"), "training.epochs": 3}
    model, test = fit("sentence-bilstm", data | {"distillation": teacher}), rows_of("sst2/test.jsonl")
    row(
        "Distilled BiLSTM, SST-2",
        np.mean(np.array(model.predict([r["text"] for r in test])) == [r["label"] for r in test]),
    )


if __name__ == "__main__":
    parts = {"spot": spot, "rationales": rationales, "tos": tos, "funds": funds, "distilled": distilled}
    for part in sys.argv[1:] or parts:
        parts[part]()
