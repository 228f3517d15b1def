"""A recipe's data as train, dev and test, checked before any long computation."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from datasets import Dataset, concatenate_datasets

from hierdoc.errors import HierdocError, suggest, warn
from hierdoc.evaluation.data import find_splits, unlabelled_texts
from hierdoc.evaluation.examples import Columns, class_key, class_names, column, is_labelled, on_disk, targets_of
from hierdoc.evaluation.partition import hold_out, text_hashes
from hierdoc.readers.tables import read_table
from hierdoc.recipe.spec import Recipe
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.sentence import sentences

_SAMPLE = 200
_HASH_DIGITS = 16


@dataclass(frozen=True)
class Splits:
    classes: list[str]
    multi_label: bool
    train: Dataset
    dev: Dataset
    """May be empty; so may the others."""
    test: Dataset
    extra: Dataset
    """More training examples, which never go into dev or test."""
    unlabelled: Dataset

    @property
    def learned_from(self) -> Dataset:
        return join(self.train, self.extra)

    @property
    def short_texts(self) -> bool:
        """Whether the labelled texts are sentences rather than documents."""
        rows = np.unique(np.linspace(0, len(self.train) - 1, min(_SAMPLE, len(self.train)), dtype=int))
        counts = [len(segment_texts(sentences, text)) for text in column(self.train.select(rows), "text")]
        return not counts or sum(count == 1 for count in counts) >= 0.7 * len(counts)


def join(*parts: Dataset) -> Dataset:
    filled = [part for part in parts if len(part)]
    return concatenate_datasets(filled) if len(filled) > 1 else next(iter(filled), parts[0])


def load_splits(recipe: Recipe) -> Splits:
    """The splits as the source gives them, with a test split cut off if asked. `with_dev` cuts dev."""
    data, validation = recipe.data, recipe.cross_validation
    if not data.path and not (recipe.prior and recipe.prior.seeds):
        raise HierdocError("data.path is missing: give --data FILE, or data.path=FILE")
    if data.split != "stratified" and not data.split_column and data.path and recipe.locate(data.path).is_file():
        raise HierdocError(f"data.split={data.split} needs data.split_column, the column to split by")
    columns = Columns(data.text_column, data.label_column, None, data.label_separator)
    grouped = replace(columns, group=(validation and validation.column) or data.split_column)
    found = find_splits(recipe.locate(data.path), grouped, data.config) if data.path else {"train": lambda: on_disk([])}
    if "train" not in found:
        raise HierdocError(f"{data.path}: has no train split, only {' and '.join(found) or 'others'}")
    train, dev, test = (found[name]() if name in found else on_disk([]) for name in ("train", "dev", "test"))
    extra = join(on_disk([]), *(find_splits(recipe.locate(path), columns)["train"]() for path in data.extra))
    return make_splits(recipe, train, dev, test, extra)


def make_splits(recipe: Recipe, train: Dataset, dev: Dataset, test: Dataset, extra: Dataset) -> Splits:
    learned = join(train, extra)
    classes = class_names(_labels(learned, recipe) if len(learned) else recipe.named_classes()["prior.seeds"])
    _check_classes(recipe, classes)
    if recipe.terms:
        _check_terms(join(learned, dev))
    if recipe.data.definitions:
        extra = join(extra, _definitions(recipe, recipe.data.definitions, classes))
    extra = join(extra, *(_hashed_labels(recipe, written) for written in recipe.data.hashed_labels))
    targets_of(extra, classes)
    counts = {len(labels) for part in (learned, dev, test) for labels in column(part, "labels") if labels is not None}
    splits = Splits(classes, bool(counts - {1}), train, dev, test, extra, _unlabelled(recipe, train, extra, dev, test))
    for part in (dev, test):
        targets_of(part, classes)
    if recipe.data.test_share and not len(test):
        train, test = _cut(recipe, splits, recipe.data.test_share, seed=0)
        splits = replace(splits, train=train, test=test)
    if shared := len(set(text_hashes(splits.learned_from)) & set(text_hashes(splits.test))):
        warn(f"{shared} of the test texts are also in train, so the test figures flatter the model")
    return splits


def with_dev(recipe: Recipe, splits: Splits) -> Splits:
    """`data.dev_share=0` trains with no dev split at all, even if the source has one."""
    if not recipe.data.dev_share or not len(splits.train):
        return replace(splits, dev=on_disk([]))
    if not len(splits.dev):
        train, dev = _cut(recipe, splits, recipe.data.dev_share, recipe.training.seed)
        splits = replace(splits, train=train, dev=dev)
    targets = targets_of(splits.dev, splits.classes)
    present = targets[is_labelled(targets)].sum(0)
    if (absent := [name for name, count in zip(splits.classes, present, strict=True) if not count]) and present.any():
        warn(f"dev has no example of {', '.join(absent)}, so early stopping and calibration do not see it")
    return splits


def _cut(recipe: Recipe, splits: Splits, share: float, seed: int) -> tuple[Dataset, Dataset]:
    targets, where = np.nan_to_num(targets_of(splits.train, splits.classes)), recipe.data.path or "the data"
    held = hold_out(splits.train, targets, recipe.data.split, share, seed)
    if not held.any() or held.all():
        column_name = recipe.data.label_column if recipe.data.split == "stratified" else recipe.data.split_column
        raise HierdocError(
            f"{where}: too few examples to hold some out; check the column '{column_name}', or set data.dev_share=0"
        )
    for lost in np.flatnonzero(targets[held].any(0) & ~targets[~held].any(0))[:1]:
        raise HierdocError(f"{where}: split by {recipe.data.split}, train has no example of '{splits.classes[lost]}'")
    return splits.train.select(np.flatnonzero(~held)), splits.train.select(np.flatnonzero(held))


def _labels(examples: Dataset, recipe: Recipe) -> Iterator[str]:
    yield from (name for labels in column(examples, "labels") for name in labels or [])
    if recipe.training.segment_weight:
        yield from (name for own in column(examples, "segments") for segment in own or [] for name in segment["labels"])


def _check_classes(recipe: Recipe, classes: list[str]) -> None:
    if len(classes) < 2:
        found = f"every label is '{classes[0]}'" if classes else "there are no labels"
        raise HierdocError(f"{recipe.data.path or 'the data'}: {found}; training needs two classes or more")
    for key, names in recipe.named_classes().items():
        if unknown := [name for name in names if name not in classes]:
            raise HierdocError(f"{key}: the data has no class '{unknown[0]}'; {suggest(unknown[0], classes)}")
    if recipe.calibration.shares and (missing := sorted(set(classes) - set(recipe.calibration.shares))):
        raise HierdocError(f"calibration.shares: give a share for '{missing[0]}' too")


def _check_terms(examples: Dataset) -> None:
    seen: dict[str, tuple[list[str], str]] = {}
    for term, labels, place in zip(*(column(examples, name) for name in ("text", "labels", "place")), strict=True):
        earlier, where = seen.setdefault(class_key(term), (labels or [], place))
        if set(map(class_key, earlier)) != set(map(class_key, labels or [])):
            raise HierdocError(
                f"{place}: '{term}' is labelled {', '.join(labels)}, but {', '.join(earlier)} in {where}"
            )


def _definitions(recipe: Recipe, written: str, classes: list[str]) -> Dataset:
    """Each class's name and its definition, as examples of it. Classes that the data lacks are passed over."""
    table, known = read_table(recipe.locate(written), ["label", "definition"]), set(map(class_key, classes))
    rows = [
        pair
        for pair in zip(table.texts("label"), table.texts("definition"), strict=True)
        if class_key(pair[0]) in known
    ]
    if not rows:
        raise HierdocError(f"{table.path}: defines none of the classes ({', '.join(classes)})")
    return on_disk(
        {"text": text, "labels": [label]} for label, meaning in rows for text in (label, meaning) if text.strip()
    )


def _hashed_labels(recipe: Recipe, written: str) -> Dataset:
    """Labels that name their texts by hash, so that they can be shared where the texts cannot."""
    table = read_table(recipe.locate(written), ["hash", "label"])
    labels = dict(zip(table.texts("hash"), table.texts("label"), strict=True))
    rows = []
    for text in _unlabelled_texts(recipe):
        if label := labels.pop(hashlib.sha256(text.encode()).hexdigest()[:_HASH_DIGITS], None):
            rows.append({"text": text, "labels": [label], "place": str(table.path)})
    if labels:
        raise HierdocError(f"{table.path}: {len(labels):,} of its hashes match no text of data.unlabelled")
    return on_disk(rows)


def _unlabelled_texts(recipe: Recipe) -> Iterator[str]:
    for path in recipe.data.unlabelled:
        yield from unlabelled_texts(recipe.locate(path), recipe.data.text_column)


def _unlabelled(recipe: Recipe, *labelled: Dataset) -> Dataset:
    """Cut into the units that a teacher labels, without repeats, and without any labelled text."""
    distillation, seen = recipe.distillation, {hash(text) for part in labelled for text in column(part, "text")}

    def units() -> Iterator[str]:
        for text in _unlabelled_texts(recipe):
            by_sentence = distillation and distillation.unit == "sentence" and hash(text) not in seen
            for unit in segment_texts(sentences, text) if by_sentence else [text]:
                if hash(unit) not in seen:
                    seen.add(hash(unit))
                    yield unit

    return on_disk({"text": text} for text in islice(units(), distillation.max_texts if distillation else None))
