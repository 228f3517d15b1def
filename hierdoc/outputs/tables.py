"""Rows as CSV, TSV, JSON, JSON Lines or Parquet."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from hierdoc.errors import HierdocError, first_line
from hierdoc.files import atomic

TABLE_FORMATS = (".csv", ".tsv", ".json", ".jsonl", ".parquet")

_ROWS_AT_ONCE = 2000
_NESTED = {"probabilities": "p_", "counts": "count_", "contribution": "contribution_"}
_NUMBER = re.compile(r"[-+]?(\d[\d,]*\.?\d*|\.\d+)([eE][-+]?\d+)?%?")

Row = Mapping[str, Any]


def check_format(path: Path, formats: Sequence[str]) -> None:
    if path.suffix.lower() not in formats:
        raise HierdocError(f"{path}: the extension picks the format; use one of {', '.join(formats)}")


def flatten(record: Row, classes: Sequence[str]) -> dict[str, Any]:
    """Values by class become a column for each class."""
    row = {}
    for key, value in record.items():
        if key in _NESTED:
            row.update({_NESTED[key] + name: (value or {}).get(name) for name in classes})
        else:
            row[key] = value
    return row


def to_json(value: Any) -> str:
    return json.dumps(value, default=str)


def write_json(value: Any, path: Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(to_json(value) + "\n", encoding="utf-8")


def write_table(rows: Iterable[Row], path: Path, first_columns: Sequence[str] = ()) -> None:
    """`rows` is gone through more than once, and never held whole."""
    names = dict.fromkeys(first_columns)
    for row in rows:
        names.update(dict.fromkeys(row))
    columns, suffix = list(names), path.suffix.lower()
    with atomic(path) as scratch:
        if suffix == ".parquet":
            _write_parquet(rows, columns, scratch, path)
        elif suffix in (".json", ".jsonl"):
            opening, between, closing = ("[\n", ",\n", "\n]\n") if suffix == ".json" else ("", "\n", "\n")
            with scratch.open("w", encoding="utf-8") as file:
                file.write(opening)
                file.writelines(
                    between * bool(number) + to_json({c: row.get(c) for c in columns})
                    for number, row in enumerate(rows)
                )
                file.write(closing)
        else:
            with scratch.open("w", encoding="utf-8", errors="replace", newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(map(spreadsheet_safe, columns))
                writer.writerows([spreadsheet_safe(row.get(column)) for column in columns] for row in rows)


def spreadsheet_safe(value: Any) -> Any:
    """A spreadsheet runs text that starts like a formula; after an apostrophe it stays text."""
    if isinstance(value, list | dict):
        return to_json(value)
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula and not _NUMBER.fullmatch(value.strip()) else value


def _write_parquet(rows: Iterable[Row], columns: list[str], scratch: Path, path: Path) -> None:
    import pyarrow.parquet

    def tables(schema: Any = None) -> Iterator[Any]:
        remaining = iter(rows)
        while batch := list(islice(remaining, _ROWS_AT_ONCE)):
            yield pyarrow.table({column: [row.get(column) for row in batch] for column in columns}, schema)

    try:
        empty = pyarrow.schema(dict.fromkeys(columns, pyarrow.null()))
        schema = pyarrow.unify_schemas([empty, *(table.schema for table in tables())], promote_options="permissive")
        with pyarrow.parquet.ParquetWriter(scratch, schema) as writer:
            for table in tables(schema):
                writer.write_table(table)
    except (pyarrow.ArrowException, OverflowError) as error:
        raise HierdocError(f"{path}: a column mixes types ({first_line(error)}); write .jsonl instead") from error
