"""Grid search on dev, and cross-validation, which is nested when the recipe also searches."""

from dataclasses import replace
from typing import Any

import numpy as np

from hierdoc.errors import HierdocError
from hierdoc.evaluation.examples import column, is_labelled, on_disk, segment_examples, targets_of
from hierdoc.evaluation.metrics import measure
from hierdoc.evaluation.partition import folds
from hierdoc.inference.ensemble import Ensemble
from hierdoc.inference.predictor import Predictor
from hierdoc.progress import console
from hierdoc.recipe.loading import member_recipes, search_grid, vary
from hierdoc.recipe.spec import Recipe
from hierdoc.training.checkpoint import Checkpoints
from hierdoc.training.fitting import Fitted, fit
from hierdoc.training.loop import brief, merit
from hierdoc.training.splits import Splits, with_dev


def search_and_fit(recipe: Recipe, splits: Splits, checkpoints: Checkpoints | None = None) -> Fitted:
    """Fit every setting under `search`, and keep the one that does best on dev; so for each member of an ensemble."""
    if recipe.members:
        members = {name: search_and_fit(own, splits, checkpoints) for name, own in member_recipes(recipe).items()}
        first = next(iter(members.values())).model.manifest
        thresholds = [0.5] * len(splits.classes) if splits.multi_label else None
        manifest = replace(first, recipe=recipe.model_dump(mode="json"), runtime="ensemble", thresholds=thresholds)
        return Fitted(Ensemble(manifest, {name: own.model for name, own in members.items()}), None, members)
    if recipe.segmenter["type"] == "sentence" and splits.short_texts:
        # All aggregators agree on a text of one segment.
        recipe = recipe.model_copy(update={"search": {k: v for k, v in recipe.search.items() if k != "aggregator"}})
    grid = search_grid(recipe)
    if not grid:
        return fit(recipe, splits, checkpoints)
    if not len(splits.dev):
        raise HierdocError("search: needs a dev split to choose on; set data.dev_share above 0")
    best: tuple[list[float], dict[str, Any], Fitted] | None = None
    for choice in grid:
        fitted = fit(vary(recipe, choice | {"training.refit": False}), splits, checkpoints)
        figures = _quick_figures(fitted.model, splits)
        console.print(f"{_describe(choice)}: dev {brief(figures)}")
        if best is None or merit(figures, recipe.training.monitor) > best[0]:
            best = merit(figures, recipe.training.monitor), choice, fitted
    assert best
    console.print(f"Chose {_describe(best[1])}")
    return fit(vary(recipe, best[1]), splits, checkpoints) if recipe.training.refit else best[2]


def cross_validate(recipe: Recipe, splits: Splits, checkpoints: Checkpoints | None = None) -> dict[str, Any]:
    """Figures over every training example, each predicted by a model that did not see its fold.

    Each fold takes its own dev split, and makes its own search, from its training part. By time, a fold is
    predicted from the folds before it, so the first is never predicted.
    """
    validation, examples = recipe.cross_validation, splits.train
    assert validation
    targets = targets_of(examples, splits.classes)
    if not len(targets) or not is_labelled(targets).all():
        raise HierdocError("cross_validation: needs a label on every document")
    if validation.column:
        numbers = np.unique(list(column(examples, "group")), return_inverse=True)[1]
    else:
        numbers = folds(examples, targets, recipe.data.split, validation.folds, recipe.training.seed)
    forward = recipe.data.split == "time" and not validation.column
    probabilities, thresholds, per_fold = np.full(targets.shape, np.nan), [], []
    for fold in np.unique(numbers)[int(forward) :]:
        held, known = np.flatnonzero(numbers == fold), np.flatnonzero(numbers < fold if forward else numbers != fold)
        inner = with_dev(recipe, replace(splits, train=examples.select(known), dev=on_disk([])))
        model = search_and_fit(recipe, inner, checkpoints).model
        probabilities[held] = model.predict_proba(column(examples.select(held), "text"))
        figures = measure(targets[held], probabilities[held], splits.classes, model.thresholds, intervals=False)
        console.print(f"Fold {fold + 1}: {brief(figures)}")
        per_fold.append(figures["accuracy"])
        thresholds.append(model.thresholds)
    rows = np.flatnonzero(is_labelled(probabilities))
    pooled = np.mean(thresholds, axis=0).tolist() if splits.multi_label else None  # type: ignore[arg-type]
    return measure(targets[rows], probabilities[rows], splits.classes, pooled) | {"folds": per_fold}


def _quick_figures(model: Predictor, splits: Splits) -> dict[str, Any]:
    examples = splits.dev if is_labelled(targets_of(splits.dev, splits.classes)).all() else segment_examples(splits.dev)
    probabilities = model.predict_proba(column(examples, "text"))
    return measure(
        targets_of(examples, splits.classes), probabilities, splits.classes, model.thresholds, intervals=False
    )


def _describe(choice: dict[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in choice.items())
