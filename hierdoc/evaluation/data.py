"""Labelled texts from a table, a folder of splits, a folder per class, or the Hugging Face Hub."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import datasets
from datasets import Dataset

from hierdoc.errors import HierdocError, first_line
from hierdoc.readers import read
from hierdoc.readers.tables import is_table, read_table

_SPLITS = {
    "train": "train",
    "training": "train",
    "all": "train",
    "labelled": "train",
    "dev": "dev",
    "val": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
}

datasets.disable_progress_bars()

Splits = dict[str, Callable[[], Dataset]]


def find_splits(source: Path, text: str = "text", label: str = "label", config: str | None = None) -> Splits:
    """`train`, and `dev` and `test` where the source has them. Each loads the columns `text` and `label`."""
    if source.is_file():
        return {"train": partial(_from_tables, [source], text, label)}
    if not source.exists():
        return _from_hub(source, text, label, config)
    entries = _visible(source)
    tables: dict[str, list[Path]] = {}
    for path in filter(is_table, entries):
        if split := _SPLITS.get(re.split(r"[-._]", path.name.lower())[0]):
            tables.setdefault(split, []).append(path)
    if tables:
        return {split: partial(_from_tables, paths, text, label) for split, paths in tables.items()}
    folders = [path for path in entries if path.is_dir()]
    if not folders:
        raise HierdocError(f"{source}: holds neither a table named train (such as train.csv) nor a folder per class")
    if all(path.name.lower() in _SPLITS for path in folders):
        return {_SPLITS[path.name.lower()]: partial(_from_class_folders, path) for path in folders}
    return {"train": partial(_from_class_folders, source)}


def unify_labels(labels: Sequence[str], known: Sequence[str] = ()) -> list[str]:
    """One spelling for labels that differ only in case or spaces: the known one, or else the commonest."""
    spellings: dict[str, str] = {}
    for name in [*known, *(name for name, _ in Counter(labels).most_common())]:
        spellings.setdefault(class_key(name), name)
    return [spellings[class_key(name)] for name in labels]


def class_key(name: str) -> str:
    return "_".join(name.casefold().split())


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$", "__")))


def _label_text(value: Any) -> str:
    """A spreadsheet or a data frame turns the label 1 into 1.0."""
    text = "" if value is None or value != value else " ".join(str(value).split())
    return re.sub(r"^(-?\d+)\.0+$", r"\1", text)


def _examples(texts: Sequence[Any], labels: Sequence[Any], place: Callable[[int], str]) -> Dataset:
    names = [_label_text(label) for label in labels]
    for row, (text, label) in enumerate(zip(texts, labels, strict=True)):
        if isinstance(label, list | dict):
            raise HierdocError(f"{place(row)}: the label is a {type(label).__name__}; give one class a row")
        if not names[row]:
            raise HierdocError(f"{place(row)}: the label is empty")
        if not isinstance(text, str) or not text.strip():
            raise HierdocError(f"{place(row)}: the text is empty")
    return Dataset.from_dict({"text": list(texts), "label": names})


def _from_tables(paths: Sequence[Path], text: str, label: str) -> Dataset:
    def load(path: Path) -> Dataset:
        table = read_table(path, [text, label])
        return _examples(table.texts(text), table.column(label), lambda row: f"{path}, row {table.lines[row]}")

    return datasets.concatenate_datasets([load(path) for path in paths])


def _files_under(folder: Path) -> list[Path]:
    entries = (path for path in _visible(folder) if path.name.lower() not in ("thumbs.db", "desktop.ini"))
    return [file for path in entries for file in (_files_under(path) if path.is_dir() else [path])]


def _from_class_folders(source: Path) -> Dataset:
    files = {path: folder.name for folder in _visible(source) if folder.is_dir() for path in _files_under(folder)}
    if not files:
        raise HierdocError(f"{source}: the class folders hold no files")
    paths = list(files)
    texts = [read(path).prose_text() for path in paths]
    return _examples(texts, list(files.values()), lambda row: str(paths[row]))


def _from_hub(source: Path, text: str, label: str, config: str | None) -> Splits:
    name = source.as_posix()
    local = len(source.parts) != 2 or source.is_absolute() or source.parent.exists() or is_table(source)
    if local:
        raise HierdocError(f"{source}: no such file or folder")
    try:
        loaded = datasets.load_dataset(name, config)
    except Exception as error:  # The library passes on the errors of its several clients.
        raise HierdocError(f"{name}: neither a path nor a data set on Hugging Face ({first_line(error)})") from error

    def load(split: Dataset) -> Dataset:
        for column in (text, label):
            if column not in split.column_names:
                raise HierdocError(f"{name}: no column '{column}'; it has: {', '.join(split.column_names)}")
        labels = split[label][:]
        if isinstance(classes := split.features[label], datasets.ClassLabel):
            labels = [classes.int2str(number) if number >= 0 else None for number in labels]
        return _examples(split[text][:], labels, lambda row: f"{name}, row {row + 1}")

    # Benchmarks hide their test labels behind -1.
    public = {key: split for key, split in loaded.items() if key != "test" or split[0].get(label) != -1}
    return {_SPLITS[key]: partial(load, split) for key, split in public.items() if key in _SPLITS}
