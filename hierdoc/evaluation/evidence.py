"""How good a model's evidence is: against gold segments and rationales, and by removing it."""

from typing import Any

import numpy as np
from datasets import Dataset
from sklearn.metrics import average_precision_score

from hierdoc.evaluation.examples import class_key, column, segment_examples, targets_of
from hierdoc.evaluation.metrics import measure
from hierdoc.inference.explanation import Explanation, margins
from hierdoc.inference.model import Model
from hierdoc.inference.predictor import Predictor

_REMOVED_SHARE = 0.2
_RANDOM_DRAWS = 5
_FAITHFULNESS_DOCUMENTS = 100


def segment_figures(model: Predictor, examples: Dataset) -> dict[str, Any] | None:
    """Each gold segment is scored as a text of its own. Those of a class that the model lacks count as no class."""
    segments = segment_examples(examples)
    if not len(segments):
        return None
    keys = [class_key(name) for name in model.classes]
    gold = np.array([[key in map(class_key, labels) for key in keys] for labels in column(segments, "labels")])
    logits = model.logits(column(segments, "text"))
    ranking, known = margins(logits, model.multi_label), gold.any(1) | model.multi_label
    figures = {"examples": 0}
    if known.any():
        figures = measure(gold[known], model.probabilities(logits[known]), model.classes, model.thresholds)
    precision = {
        name: float(average_precision_score(gold[:, c], ranking[:, c]))
        for c, name in enumerate(model.classes)
        if gold[:, c].any()
    }
    return figures | {"average_precision": precision}


def rationale_figures(model: Predictor, examples: Dataset) -> dict[str, Any] | None:
    """Average precision, per document, of the sentences that overlap a rationale, ranked for the gold class."""
    marked = examples.select([row for row, spans in enumerate(column(examples, "rationales")) if spans])
    precisions, shares = [], []
    explanations = model.explain_all(column(marked, "text"))
    for explanation, spans, target in zip(
        explanations, column(marked, "rationales"), targets_of(marked, model.classes), strict=True
    ):
        overlaps = [any(s.start < end and start < s.end for start, end in spans) for s in explanation.sentences]
        if any(overlaps):
            precisions.append(average_precision_score(overlaps, explanation.sentence_evidence[:, target.argmax()]))
            shares.append(np.mean(overlaps))
    if not precisions:
        return None
    return {
        "documents": len(precisions),
        "average_precision": float(np.mean(precisions)),
        "share": float(np.mean(shares)),
    }


def faithfulness(model: Predictor, examples: Dataset) -> dict[str, Any] | None:
    """How far the predicted class's probability falls without its top fifth of segments, and without a random fifth."""
    if not isinstance(model, Model) or model.contextual:
        return None
    random = np.random.default_rng(0)
    sample = examples.select(np.sort(random.permutation(len(examples))[:_FAITHFULNESS_DOCUMENTS]))
    explanations = model.explain_all(column(sample, "text"))
    drops = [_drops(model, explanation, random) for explanation in explanations if len(explanation.segments) > 1]
    if len(drops) < len(sample) / 4:
        return None
    top, by_chance = np.mean(drops, axis=0).tolist()
    return {"documents": len(drops), "removed_share": _REMOVED_SHARE, "top": top, "random": by_chance}


def _drops(model: Model, explanation: Explanation, random: np.random.Generator) -> tuple[float, float]:
    predicted, count = explanation.probabilities.argmax(), len(explanation.segments)

    def drop(order: np.ndarray) -> float:
        kept = order[max(round(_REMOVED_SHARE * count), 1) :]
        contributions = model.aggregator(explanation.scores[None, kept], explanation.gates[None, kept], np)[0]
        remaining = model.probabilities(contributions.sum(0) + model.bias)
        return float(explanation.probabilities[predicted] - remaining[predicted])

    keys = [
        -margins(values, model.multi_label)[:, predicted] for values in (explanation.scores, explanation.contributions)
    ]
    return drop(np.lexsort(keys)), float(np.mean([drop(random.permutation(count)) for _ in range(_RANDOM_DRAWS)]))
