"""Labelled examples: checking rows, keeping them on disk, and turning labels into targets."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any
from uuid import uuid4

import datasets
import numpy as np
import pyarrow
from datasets import Dataset

from hierdoc.errors import HierdocError

datasets.disable_progress_bars()

_LABELS = pyarrow.list_(pyarrow.string())
_SCHEMA = pyarrow.schema(
    {
        "text": pyarrow.large_string(),
        "labels": _LABELS,
        "listed": pyarrow.bool_(),
        "segments": pyarrow.list_(pyarrow.struct({"text": pyarrow.string(), "labels": _LABELS})),
        "rationales": pyarrow.list_(pyarrow.list_(pyarrow.int64())),
        "group": pyarrow.string(),
        "place": pyarrow.string(),
    }
)
_ROWS_AT_ONCE = 32


@dataclass(frozen=True)
class Columns:
    text: str = "text"
    label: str = "label"
    group: str | None = None
    """The company, or the date, by which rows are split."""
    label_separator: str | None = None


def example(text: Any, label: Any, place: str, columns: Columns, extras: Mapping[str, Any] = {}) -> dict[str, Any]:
    """One checked row. `labels` is `None` for a document that is labelled only through its segments."""
    if not isinstance(text, str) or not text.strip():
        raise HierdocError(f"{place}: the text is empty")
    try:
        segments = [
            {"text": own["text"] if "text" in own else text[own["start"] : own["end"]], "labels": _names(own["label"])}
            for own in extras.get("segments") or extras.get("sentences") or []
        ]
        rationales = [[int(start), int(end)] for start, end in extras.get("rationales") or []]
    except (KeyError, TypeError, ValueError) as error:
        raise HierdocError(
            f"{place}: segments are objects with a label and a text (or start and end); rationales are [start, end]"
        ) from error
    if columns.label_separator and not isinstance(label, list):
        label = _label_text(label).split(columns.label_separator)
    listed = isinstance(label, list)
    if not listed and not _names(label) and not segments:
        raise HierdocError(f"{place}: the label is empty")
    group = _label_text(extras.get("group"))
    if columns.group and not group:
        raise HierdocError(f"{place}: '{columns.group}' is empty")
    labels = _names(label) if listed else _names(label) or None
    return {
        "text": text,
        "labels": labels,
        "listed": listed,
        "segments": segments,
        "rationales": rationales,
        "group": group,
        "place": place,
    }


def on_disk(rows: Iterable[Mapping[str, Any]]) -> Dataset:
    """The rows in a memory-mapped scratch file, so that memory does not grow with the corpus."""
    rows = iter(rows)
    path = f"{_scratch().name}/{uuid4().hex}.arrow"
    with pyarrow.ipc.new_stream(path, _SCHEMA) as writer:
        while batch := list(islice(rows, _ROWS_AT_ONCE)):
            try:
                writer.write_batch(pyarrow.RecordBatch.from_pylist(batch, _SCHEMA))
            except (pyarrow.ArrowException, UnicodeError) as error:
                raise HierdocError(f"{batch[0].get('place')} or a row soon after: not valid text") from error
    return Dataset.from_file(path)


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="hierdoc-", ignore_cleanup_errors=True)


def column(examples: Dataset, name: str) -> Iterator[Any]:
    for rows in examples.select_columns(name).iter(256):
        yield from rows[name]


def _label_text(value: Any) -> str:
    """A spreadsheet or a data frame turns the label 1 into 1.0."""
    text = "" if value is None or value != value else " ".join(str(value).split())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text)


def _names(label: Any) -> list[str]:
    return [name for name in map(_label_text, label if isinstance(label, list) else [label]) if name]


def class_key(name: str) -> str:
    """Labels that differ only in case or spaces are one class."""
    return "_".join(name.casefold().split())


def class_names(labels: Iterable[str]) -> list[str]:
    """The classes, each in its commonest spelling."""
    spellings: dict[str, str] = {}
    for name, _ in Counter(labels).most_common():
        spellings.setdefault(class_key(name), name)
    return sorted(spellings.values())


def targets_of(examples: Dataset, classes: Sequence[str]) -> np.ndarray:
    """`[examples, classes]` of ones and zeros. The row of an unlabelled example is NaN."""
    numbers = {class_key(name): number for number, name in enumerate(classes)}
    targets = np.zeros((len(examples), len(classes)), dtype=np.float32)
    for row, labels in enumerate(column(examples, "labels")):
        targets[row] = 0 if labels is not None else np.nan
        for name in labels or []:
            if class_key(name) not in numbers:
                place = examples[row]["place"]
                raise HierdocError(f"{place}: the label '{name}' is not among the classes ({', '.join(classes)})")
            targets[row, numbers[class_key(name)]] = 1
    return targets


def is_labelled(targets: np.ndarray) -> np.ndarray:
    return ~np.isnan(targets[:, 0])


def segment_examples(examples: Dataset) -> Dataset:
    """Every labelled segment as an example of its own."""
    segments = zip(column(examples, "segments"), column(examples, "place"), strict=True)
    return on_disk(
        {**segment, "place": place} for own, place in segments for segment in own or [] if segment["text"].strip()
    )
