"""Where examples come from: a table, a folder of splits, a folder per class, or the Hugging Face Hub."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import datasets
from datasets import Dataset

from hierdoc.errors import HierdocError, first_line
from hierdoc.evaluation.examples import Columns, example, on_disk
from hierdoc.files import files_under, visible_entries
from hierdoc.readers.corpus import corpus_files, named_texts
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

Splits = dict[str, Callable[[], Dataset]]


def find_splits(source: Path, columns: Columns | None = None, config: str | None = None) -> Splits:
    """`train`, and `dev` and `test` where the source has them. Each is loaded when it is called."""
    columns = columns or Columns()
    if source.is_file():
        return {"train": partial(_from_tables, [source], columns)}
    if not source.exists():
        return _from_hub(source, columns, config)
    entries = visible_entries(source)
    tables: dict[str, list[Path]] = {}
    for path in filter(is_table, entries):
        if split := split_of(path):
            tables.setdefault(split, []).append(path)
    if tables:
        return {split: partial(_from_tables, paths, columns) for split, paths in tables.items()}
    folders = [path for path in entries if path.is_dir()]
    if not folders:
        raise HierdocError(f"{source}: holds neither a table named train (such as train.csv) nor a folder per class")
    if all(path.name.lower() in _SPLITS for path in folders):
        return {_SPLITS[path.name.lower()]: partial(_from_class_folders, path, columns) for path in folders}
    return {"train": partial(_from_class_folders, source, columns)}


def split_of(path: Path) -> str | None:
    return _SPLITS.get(re.split(r"[-._]", path.name.lower())[0])


def unlabelled_texts(source: Path, text_column: str = "text", *, whole: bool = False) -> Iterator[str]:
    """The texts of a table or a document, or of all that a folder holds except its dev and test splits.

    A document gives its prose; with `whole` also its headings and tables, which is how a word list is read.
    """
    paths = corpus_files(source)
    if source.is_dir():
        paths = [path for path in paths if split_of(Path(path.relative_to(source).parts[0])) not in ("dev", "test")]
    return (text for _, text in named_texts(paths, text_column, whole=whole))


def _from_tables(paths: Sequence[Path], columns: Columns) -> Dataset:
    def rows(path: Path) -> Iterator[dict[str, Any]]:
        table = read_table(path, [columns.text, "term", columns.label])
        by_segment = {"segments", "sentences"} & set(table.columns) and not table.has(columns.label)
        labels = [None] * len(table.rows) if by_segment else table.column(columns.label)
        groups = table.column(columns.group) if columns.group else [None] * len(table.rows)
        for row, line, text, label, group in zip(
            table.rows, table.lines, table.texts(columns.text), labels, groups, strict=True
        ):
            # In a CSV file, a column of this name is a count or a remark.
            extras = {key: value for key, value in row.items() if isinstance(value, list)}
            yield example(text, label, f"{path}, row {line}", columns, extras | {"group": group})

    return on_disk(row for path in paths for row in rows(path))


def _from_class_folders(source: Path, columns: Columns) -> Dataset:
    """A file's group is its subfolder within the class's folder, or else the first word of its name."""
    files = [(path, folder) for folder in visible_entries(source) if folder.is_dir() for path in files_under(folder)]
    if not files:
        raise HierdocError(f"{source}: the class folders hold no files")
    faults: list[str] = []

    def rows() -> Iterator[dict[str, Any]]:
        for path, folder in files:
            first, *deeper = path.relative_to(folder).parts
            group = first if deeper else re.split(r"[-_ .]", first)[0]
            try:
                yield example(
                    "\n\n".join(text for _, text in named_texts([path], columns.text)),
                    folder.name,
                    str(path),
                    columns,
                    {"group": group},
                )
            except (HierdocError, OSError) as error:
                faults.append(str(error))

    examples = on_disk(rows())
    if faults:
        others = f" (and {len(faults) - 1} more: {'; '.join(faults[1:4])})" if faults[1:] else ""
        raise HierdocError(faults[0] + others)
    return examples


def _from_hub(source: Path, columns: Columns, config: str | None) -> Splits:
    name = source.as_posix()
    if len(source.parts) != 2 or source.is_absolute() or source.parent.exists() or is_table(source):
        raise HierdocError(f"{source}: no such file or folder")
    try:
        loaded = datasets.load_dataset(name, config)
    except Exception as error:  # The library passes on the errors of its several clients.
        raise HierdocError(f"{name}: neither a path nor a data set on Hugging Face ({first_line(error)})") from error

    def rows(split: Dataset) -> Iterator[dict[str, Any]]:
        for needed in filter(None, (columns.text, columns.label, columns.group)):
            if needed not in split.column_names:
                raise HierdocError(f"{name}: no column '{needed}'; it has: {', '.join(split.column_names)}")
        feature = split.features[columns.label]
        classes = getattr(feature, "feature", feature)
        for number, row in enumerate(split, 1):
            label = row[columns.label]
            if isinstance(classes, datasets.ClassLabel):
                label = None if label == -1 else classes.int2str(label)
            extras = {"group": row.get(columns.group)}
            yield example(row[columns.text], label, f"{name}, row {number}", columns, extras)

    # Benchmarks hide their test labels behind -1.
    public = {key: split for key, split in loaded.items() if key != "test" or split[0].get(columns.label) != -1}
    return {
        _SPLITS[key]: partial(lambda own: on_disk(rows(own)), split) for key, split in public.items() if key in _SPLITS
    }
