"""A recipe's data as train, dev and test, checked before any long computation."""

from dataclasses import dataclass

import numpy as np
from datasets import Dataset, concatenate_datasets

from hierdoc.errors import HierdocError, suggest
from hierdoc.evaluation.data import find_splits, unify_labels
from hierdoc.evaluation.metrics import class_numbers
from hierdoc.readers.tables import is_table, read_table
from hierdoc.recipe.spec import Recipe


@dataclass
class Splits:
    """Each has the columns `text`, `label` and `target`, the label's position in `classes`."""

    classes: list[str]
    train: Dataset
    dev: Dataset
    test: Dataset | None


def load_splits(recipe: Recipe) -> Splits:
    data = recipe.data
    found = find_splits(recipe.locate(data.path), data.text_column, data.label_column, data.config)
    if "train" not in found:
        raise HierdocError(f"{data.path}: has no train split, only {' and '.join(found) or 'others'}")
    splits = {name: load() for name, load in found.items()}
    extra = [find_splits(recipe.locate(path), data.text_column, data.label_column)["train"]() for path in data.extra]
    classes = sorted(set(unify_labels([label for part in [splits["train"], *extra] for label in part["label"][:]])))
    _check_classes(recipe, classes)

    def with_targets(examples: Dataset, origin: str) -> Dataset:
        return examples.add_column("target", class_numbers(examples["label"][:], classes, origin))

    splits = {name: with_targets(examples, f"{data.path}, {name} split") for name, examples in splits.items()}
    if "dev" not in splits:
        splits["train"], splits["dev"] = _hold_out(splits["train"], recipe)
    train = concatenate_datasets([splits["train"], *(with_targets(part, "data.extra") for part in extra)])
    return Splits(classes, train, splits["dev"], splits.get("test"))


def load_unlabelled(recipe: Recipe, written: str) -> list[str]:
    """The text column of a table, or of every table in a folder."""
    source, column = recipe.locate(written), recipe.data.text_column
    paths = sorted(filter(is_table, source.iterdir())) if source.is_dir() else [source]
    texts = [text for path in paths for text in read_table(path, [column]).texts(column) if text.strip()]
    if not texts:
        raise HierdocError(f"{source}: holds no table of texts")
    return texts


def _check_classes(recipe: Recipe, classes: list[str]) -> None:
    if len(classes) < 2:
        raise HierdocError(f"{recipe.data.path}: every label is '{classes[0]}'; training needs two classes or more")
    for key, names in recipe.named_classes().items():
        if unknown := [name for name in names if name not in classes]:
            raise HierdocError(f"{key}: the data has no class '{unknown[0]}'; {suggest(unknown[0], classes)}")
    if recipe.calibration.shares and (missing := sorted(set(classes) - set(recipe.calibration.shares))):
        raise HierdocError(f"calibration.shares: give a share for '{missing[0]}' too")


def _hold_out(examples: Dataset, recipe: Recipe) -> tuple[Dataset, Dataset]:
    """A stratified dev split. Every class keeps a training example."""
    random = np.random.default_rng(recipe.training.seed)
    targets = np.array(examples["target"][:])
    held = np.zeros(len(targets), dtype=bool)
    for target in np.unique(targets):
        rows = random.permutation(np.flatnonzero(targets == target))
        held[rows[: min(max(round(recipe.data.dev_share * len(rows)), 1), len(rows) - 1)]] = True
    if not held.any():
        raise HierdocError(
            f"{recipe.data.path}: no two rows have the same label; is '{recipe.data.label_column}' the right column?"
        )
    return examples.select(np.flatnonzero(~held)), examples.select(np.flatnonzero(held))
