"""Figures for predictions against gold labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hierdoc.inference.explanation import chosen_classes

_RESAMPLES = 1000
_CALIBRATION_BINS = 10
_RANKS_COUNTED = 3


def measure(
    targets: np.ndarray,
    probabilities: np.ndarray,
    classes: Sequence[str],
    thresholds: Sequence[float] | None = None,
    *,
    intervals: bool = True,
) -> dict[str, Any]:
    """`targets` is `[examples, classes]`. With `thresholds` the task is multi-label, and accuracy is exact match.

    Macro-F1 averages over the classes that occur in the gold labels or the predictions.
    """
    gold, chosen = targets > 0, chosen_classes(probabilities, thresholds)
    outcomes = {"right": (gold == chosen).all(1), "hits": gold & chosen, "gold": gold, "chosen": chosen}
    if thresholds is None:
        truth = gold.argmax(1)
        likelihood = probabilities[np.arange(len(gold)), truth]
        confidence, correct = probabilities.max(1), outcomes["right"]
        places = (np.argsort(-probabilities, axis=1, kind="stable") == truth[:, None]).argmax(1) + 1
        outcomes["rank"] = places.clip(max=_RANKS_COUNTED + 1)
    else:
        likelihood = np.where(gold, probabilities, 1 - probabilities)
        confidence, correct = probabilities.ravel(), gold.ravel()

    overall = _figures({name: values.mean(0) for name, values in outcomes.items()})
    spread = _intervals(outcomes) if intervals else {}
    figures: dict[str, Any] = {"examples": len(gold)}
    figures |= {name: float(value) for name, value in overall.items() if value.ndim == 0}
    figures["loss"] = float(-np.log(likelihood.clip(1e-12)).mean())
    figures["calibration_error"] = _calibration_error(confidence, correct)
    figures["intervals"] = {name: bounds.tolist() for name, bounds in spread.items() if bounds.ndim == 1}
    figures["classes"] = {
        name: {
            **{figure: float(values[c]) for figure, values in overall.items() if values.ndim == 1},
            "support": int(gold[:, c].sum()),
            "intervals": {figure: bounds[:, c].tolist() for figure, bounds in spread.items() if bounds.ndim == 2},
        }
        for c, name in enumerate(classes)
    }
    if thresholds is None:
        figures["confusion"] = (gold.T.astype(int) @ chosen).tolist()
    return figures


def _figures(means: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """From the mean outcomes of one sample, or of many along a first axis."""
    hits, gold, chosen = means["hits"], means["gold"], means["chosen"]
    f1 = 2 * hits / (gold + chosen).clip(1e-12)
    figures = {"accuracy": means["right"], "macro_f1": f1.sum(-1) / (gold + chosen > 0).sum(-1).clip(1)}
    figures |= {"mean_rank": means["rank"]} if "rank" in means else {}
    return figures | {"precision": hits / chosen.clip(1e-12), "recall": hits / gold.clip(1e-12), "f1": f1}


def _intervals(outcomes: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """95% bootstrap intervals. Examples with the same outcome are drawn together, so size costs nothing."""
    table = np.column_stack(list(outcomes.values())).astype(np.int8)
    _, first, counts = np.unique(table, axis=0, return_index=True, return_counts=True)
    weights = np.random.default_rng(0).multinomial(len(table), counts / len(table), _RESAMPLES) / len(table)
    resampled = _figures({name: weights @ values[first] for name, values in outcomes.items()})
    return {name: np.percentile(values, [2.5, 97.5], axis=0) for name, values in resampled.items()}


def _calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins."""
    bins = (confidence * _CALIBRATION_BINS).astype(int).clip(0, _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(correct))


def best_thresholds(targets: np.ndarray, probabilities: np.ndarray) -> list[float]:
    """For each class, the threshold with the best F1; of equals, the one nearest to a half."""
    candidates = np.array(sorted(np.linspace(0.05, 0.95, 19).round(2), key=lambda value: abs(value - 0.5)))
    chosen, gold = probabilities >= candidates[:, None, None], targets > 0
    f1 = 2 * (chosen & gold).sum(1) / (chosen.sum(1) + gold.sum(0)).clip(1)
    return candidates[f1.argmax(0)].tolist()
