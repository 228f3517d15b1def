"""All the figures of a model on labelled examples, and the same as text."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from datasets import Dataset

from hierdoc.errors import HierdocError
from hierdoc.evaluation.evidence import faithfulness, rationale_figures, segment_figures
from hierdoc.evaluation.examples import column, is_labelled, targets_of
from hierdoc.evaluation.metrics import measure
from hierdoc.inference.predictor import Predictor


def evaluate(model: Predictor, examples: Dataset) -> dict[str, Any]:
    targets = targets_of(examples, model.classes)
    rows = np.flatnonzero(is_labelled(targets))
    for row in [] if model.multi_label else rows[targets[rows].sum(1) != 1][:1]:
        raise HierdocError(f"{examples[int(row)]['place']}: this model takes exactly one label a text")
    evidence = {
        "segments": segment_figures(model, examples),
        "rationales": rationale_figures(model, examples),
        "faithfulness": faithfulness(model, examples),
    }
    if not len(rows):
        return evidence["segments"] or {}
    logits = model.logits(column(examples.select(rows), "text"))
    # A word list's "neutral" is hierdoc's addition. Data without that class forces a choice among the others.
    if (added := model.added_class) and not targets[rows, model.classes.index(added)].any():
        logits[:, model.classes.index(added)] = -np.inf
    figures = measure(targets[rows], model.probabilities(logits), model.classes, model.thresholds)
    return figures | {name: part for name, part in evidence.items() if part}


def with_interval(figures: Mapping[str, Any], name: str) -> str:
    low, high = figures["intervals"][name]
    return f"{figures[name]:.3f} ({low:.3f} to {high:.3f})"


def headline(figures: Mapping[str, Any]) -> str:
    return f"accuracy {with_interval(figures, 'accuracy')}, macro-F1 {with_interval(figures, 'macro_f1')}"


def describe(figures: Mapping[str, Any]) -> Iterator[str]:
    """Lines that read well both in a terminal and as Markdown."""
    yield f"{figures['examples']:,} examples, with 95% bootstrap intervals: {headline(figures)}."
    rank = (
        f", mean rank {with_interval(figures, 'mean_rank')}"
        if len(figures["classes"]) > 3 and "mean_rank" in figures
        else ""
    )
    yield f"Log loss {figures['loss']:.3f}, calibration error {figures['calibration_error']:.3f}{rank}.\n"
    rows = [["Class", "Precision", "Recall", "F1", "Examples"]]
    for name, own in figures["classes"].items():
        cells = (with_interval(own, figure) for figure in ("precision", "recall", "f1"))
        rows.append([name.replace("|", "\\|").replace("<", "\\<"), *cells, f"{own['support']:,}"])
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        yield "| " + " | ".join(map(str.ljust, row, widths)) + " |"
    if segments := figures.get("segments"):
        ranked = ", ".join(f"{name} {value:.3f}" for name, value in segments["average_precision"].items())
        labelled = f"{headline(segments)}; " if segments["examples"] else ""
        yield f"\nGold segments: {labelled}average precision: {ranked or 'no class in common'}."
    if rationales := figures.get("rationales"):
        yield (
            f"\nRationales: average precision {rationales['average_precision']:.3f}"
            f" ({rationales['share']:.0%} of the sentences overlap one)."
        )
    if removal := figures.get("faithfulness"):
        yield (
            f"\nFaithfulness: without its top {removal['removed_share']:.0%} of segments, the prediction's probability"
            f" falls by {removal['top']:.3f}; without as many random ones, by {removal['random']:.3f}."
        )
