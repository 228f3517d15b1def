"""Rows as CSV, TSV, JSON, JSON Lines or Parquet."""

import csv
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hierdoc.errors import HierdocError, first_line
from hierdoc.files import atomic

TABLE_FORMATS = (".csv", ".tsv", ".json", ".jsonl", ".parquet")

_NESTED = {"probabilities": "p_", "counts": "count_"}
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


def write_table(rows: Sequence[Row], path: Path, first_columns: Sequence[str] = ()) -> None:
    columns = list(dict.fromkeys([*first_columns, *(key for row in rows for key in row)]))
    suffix = path.suffix.lower()
    if suffix == ".json":
        return write_json(rows, path)
    with atomic(path) as scratch:
        if suffix == ".parquet":
            _write_parquet({column: [row.get(column) for row in rows] for column in columns}, scratch, path)
        elif suffix == ".jsonl":
            with scratch.open("w", encoding="utf-8") as file:
                file.writelines(to_json(row) + "\n" for row in rows)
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


def _write_parquet(columns: dict[str, list[Any]], scratch: Path, path: Path) -> None:
    import pyarrow.parquet

    try:
        pyarrow.parquet.write_table(pyarrow.table(columns), scratch)
    except pyarrow.ArrowException as error:
        raise HierdocError(f"{path}: a column mixes types ({first_line(error)}); write .jsonl instead") from error
