"""A recipe, from its data to a saved model with its figures."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from datasets import Dataset

from hierdoc.evaluation.baseline import fit_tf_idf
from hierdoc.evaluation.examples import column, is_labelled, targets_of
from hierdoc.evaluation.metrics import measure
from hierdoc.evaluation.plots import draw_confusion
from hierdoc.evaluation.report import evaluate
from hierdoc.files import atomic
from hierdoc.inference.cascade import stages
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.saved import MODEL_CARD, SECOND, Manifest
from hierdoc.loading import load
from hierdoc.progress import console
from hierdoc.recipe.spec import Recipe
from hierdoc.terms.evidence import save_known_terms
from hierdoc.training.card import CONFUSION_PICTURE, model_card
from hierdoc.training.cascading import second_model
from hierdoc.training.checkpoint import Checkpoints
from hierdoc.training.loop import join_processes
from hierdoc.training.saving import check_destination, copy_model, write_manifest, write_model
from hierdoc.training.splits import Splits, join, load_splits, with_dev
from hierdoc.training.tuning import cross_validate, search_and_fit

_AGREEMENT_SAMPLE = 1000
_BASELINE_CHARACTERS = 30_000_000


def train(recipe: Recipe, output: Path) -> dict[str, Any] | None:
    """Train, calibrate and save. Returns the figures by split, which only the first process has."""
    processes = join_processes()
    check_destination(output)
    given, checkpoints = load_splits(recipe), Checkpoints(output)
    splits = with_dev(recipe, given)
    second = second_model(recipe, splits) if recipe.cascade else None
    console.print(
        f"{len(splits.learned_from):,} training and {len(splits.dev):,} dev examples: {', '.join(splits.classes)}"
    )
    figures = {"cross-validation": cross_validate(recipe, given, checkpoints)} if recipe.cross_validation else {}
    fitted = search_and_fit(recipe, splits, checkpoints)
    if not processes.is_main_process:
        return None
    console.print("Saving and measuring")
    with atomic(output) as scratch:
        write_model(fitted, splits, scratch)
        if second:
            copy_model(second, scratch / SECOND)
            write_manifest(Manifest.read(scratch), scratch)
        saved = load(scratch)
        if recipe.terms:
            known = join(splits.train, splits.dev)
            labels = [", ".join(own or []) for own in column(known, "labels")]
            save_known_terms(fitted.model, list(column(known, "text")), labels, scratch)
        # After a refit the model has learned from dev, and dev measures nothing.
        held_out = {"test": splits.test} if recipe.training.refit else {"dev": splits.dev, "test": splits.test}
        figures |= {name: _figures(saved, fitted.model, splits, rows) for name, rows in held_out.items() if len(rows)}
        if "confusion" in (last := next(reversed(figures.values()), {})):
            draw_confusion(last, scratch / CONFUSION_PICTURE)
        write_manifest(saved.manifest, scratch)
        card = model_card(output.resolve().name, saved.manifest, splits, figures)
        (scratch / MODEL_CARD).write_text(card, encoding="utf-8")
        check_destination(output)
    checkpoints.remove()
    return figures


def _figures(saved: Predictor, trained: Predictor, splits: Splits, examples: Dataset) -> dict[str, Any]:
    figures = evaluate(saved, examples)
    if saved.manifest.runtime == "onnx":
        sample = list(_within(column(examples, "text"), _AGREEMENT_SAMPLE, 200_000))
        pairs = zip(stages(saved)[""].predict(sample), trained.predict(sample), strict=True)
        figures["agreement"] = float(np.mean([one == other for one, other in pairs]))
    return figures | _baseline(splits, examples)


def _baseline(splits: Splits, examples: Dataset) -> dict[str, Any]:
    """TF-IDF on the same split. On a very large corpus it learns from a random part."""
    train = splits.learned_from.shuffle(seed=0, keep_in_memory=True)
    known, targets = targets_of(train, splits.classes), targets_of(examples, splits.classes)
    count = sum(1 for _ in _within(column(train, "text"), len(train), _BASELINE_CHARACTERS))
    if not (is_labelled(known).all() and is_labelled(targets).all() and known[:count].any(0).all()):
        return {}
    predict_proba = fit_tf_idf(islice(column(train, "text"), count), known[:count], splits.multi_label)
    thresholds = [0.5] * len(splits.classes) if splits.multi_label else None
    figures = measure(targets, predict_proba(column(examples, "text")), splits.classes, thresholds)
    return {"baseline": figures | {"trained_on": count}}


def _within(texts: Iterable[str], count: int, characters: int) -> Iterator[str]:
    for text in islice(texts, count):
        yield text
        if (characters := characters - len(text)) < 0:
            return
