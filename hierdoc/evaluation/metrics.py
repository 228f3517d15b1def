"""Figures for predictions against gold labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from datasets import Dataset
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from hierdoc.errors import HierdocError
from hierdoc.evaluation.data import unify_labels
from hierdoc.inference.model import Model


def measure(gold: np.ndarray, probabilities: np.ndarray, classes: Sequence[str]) -> dict[str, Any]:
    """Macro-F1 averages over the classes that occur in the gold labels or in the predictions."""
    predicted, numbers = probabilities.argmax(1), np.arange(len(classes))
    precision, recall, f1, support = precision_recall_fscore_support(gold, predicted, labels=numbers, zero_division=0)
    return {
        "examples": len(gold),
        "accuracy": float(np.mean(gold == predicted)),
        "macro_f1": float(f1[np.union1d(gold, predicted)].mean()),
        "loss": float(-np.log(probabilities[np.arange(len(gold)), gold].clip(1e-12)).mean()),
        "classes": {
            name: {"precision": precision[c], "recall": recall[c], "f1": f1[c], "support": int(support[c])}
            for c, name in enumerate(classes)
        },
        "confusion": confusion_matrix(gold, predicted, labels=numbers).tolist(),
    }


def class_numbers(labels: Sequence[str], classes: Sequence[str], origin: str) -> np.ndarray:
    numbers = {name: number for number, name in enumerate(classes)}
    unified = unify_labels(labels, classes)
    if unknown := sorted(set(unified) - set(classes)):
        raise HierdocError(f"{origin}: the label '{unknown[0]}' is not among the classes ({', '.join(classes)})")
    return np.array([numbers[name] for name in unified], dtype=np.int64)


def evaluate(model: Model, examples: Dataset, origin: str) -> dict[str, Any]:
    gold = class_numbers(examples["label"][:], model.classes, origin)
    return measure(gold, model.predict_proba(examples["text"]), model.classes)
