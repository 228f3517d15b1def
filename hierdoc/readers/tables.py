"""Tables of texts: CSV, TSV, JSON Lines and Parquet, as people and spreadsheets save them."""

import csv
import io
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from hierdoc.errors import HierdocError, first_line, suggest
from hierdoc.files import MAX_FILE_BYTES, check_input, plain_suffix, read_text

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet")
SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods")

_SEPARATORS = ",\t;|"
_LINES_BEFORE_HEADER = 30

Row = dict[str, Any]


@dataclass
class Table:
    path: Path
    columns: list[str]
    rows: list[Row]
    lines: Sequence[int]
    """Each row's number as an editor or a spreadsheet shows it."""

    def has(self, name: str) -> bool:
        return _plain(name) in map(_plain, self.columns)

    def column(self, name: str) -> list[Any]:
        """A column's values, whatever the letter case of its header. FinSim's files call the text `term`."""
        name = "term" if name == "text" and not self.has(name) and self.has("term") else name
        matches = [name] if name in self.columns else [c for c in self.columns if _plain(c) == _plain(name)]
        if not matches:
            raise HierdocError(f"{self.path}: no column '{name}'; {suggest(name, self.columns)}")
        if len(matches) > 1:
            raise HierdocError(f"{self.path}: {len(matches)} columns are named '{name}'; rename all but one")
        return [row.get(matches[0]) for row in self.rows]

    def texts(self, name: str) -> list[str]:
        values = self.column(name)
        for line, value in zip(self.lines, values, strict=True):
            if isinstance(value, list | dict | bytes):
                raise HierdocError(f"{self.path}, row {line}: '{name}' holds {type(value).__name__}, not text")
        return ["" if value is None else str(value) for value in values]

    def is_numeric(self, name: str) -> bool:
        """Whether the column is meant to hold numbers, going by its first values."""
        filled = list(islice((value for value in self.column(name) if value not in (None, "")), 50))
        return 2 * sum(math.isfinite(parse_number(value)) for value in filled) >= len(filled) > 0

    def numbers(self, name: str) -> list[float]:
        values = self.column(name)
        numbers = list(map(parse_number, values))
        for line, value, number in zip(self.lines, values, numbers, strict=True):
            if not math.isfinite(number):
                raise HierdocError(f"{self.path}, row {line}: '{value}' under {name} is not a number")
        return numbers


def parse_number(value: Any) -> float:
    """A score, or NaN. Empty is zero; scores have no thousands, so a comma is a decimal comma."""
    try:
        return float(str("" if value is None else value).strip().replace(",", ".").replace("−", "-") or 0)
    except ValueError:
        return math.nan


def is_table(path: Path) -> bool:
    return plain_suffix(path) in TABLE_SUFFIXES + SPREADSHEET_SUFFIXES


def read_table(path: Path, expected: Sequence[str]) -> Table:
    """`expected` names the columns that the caller needs; they tell the header from a title above it."""
    check_input(path)
    suffix = plain_suffix(path)
    if suffix in SPREADSHEET_SUFFIXES:
        raise HierdocError(f"{path}: workbooks are not read; save the sheet as CSV")
    if suffix == ".parquet":
        table = _read_parquet(path)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        table = _read_json(path)
    else:
        table = _read_separated(path, expected)
    if not table.rows:
        raise HierdocError(f"{path}: the table has no rows")
    return table


def _plain(name: str) -> str:
    return name.strip().lower()


def _read_parquet(path: Path) -> Table:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(path).read()
    except (pyarrow.ArrowException, OSError) as error:
        raise HierdocError(f"{path}: not a readable Parquet file: {first_line(error)}") from error
    return Table(path, table.column_names, table.to_pylist(), range(1, len(table) + 1))


def _read_json(path: Path) -> Table:
    content = read_text(path)
    array = content.lstrip().startswith("[")
    numbered: list[tuple[int, Any]] = []
    for line, text in enumerate([content] if array else io.StringIO(content, newline=None), 1):
        try:
            if text.strip():
                numbered += enumerate(json.loads(text), 1) if array else [(line, json.loads(text))]
        except json.JSONDecodeError as error:
            raise HierdocError(f"{path}, line {error.lineno if array else line}: not JSON: {error.msg}") from error
    for line, row in numbered:
        if not isinstance(row, dict):
            raise HierdocError(f'{path}, row {line}: expected an object such as {{"text": "…"}}')
    columns = list(dict.fromkeys(key for _, row in numbered for key in row))
    return Table(path, columns, [row for _, row in numbered], [line for line, _ in numbered])


def _read_separated(path: Path, expected: Sequence[str]) -> Table:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = list(io.StringIO(read_text(path), newline=""))
    top, separator, header = _find_header(path, lines, expected)
    columns = [name.strip() for name in header]
    if repeated := next((name for name in columns if name and columns.count(name) > 1), None):
        raise HierdocError(f"{path}: two columns are named '{repeated}'; rename one")
    table = Table(path, [], [], numbers := [])
    for line, cells in enumerate(_records(path, lines, top + 1, separator, len(columns)), top + 2):
        if not any(cell.strip() for cell in cells) or cells == header:
            continue
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise HierdocError(
                f"{path}, row {line}: {len(cells)} cells under {len(columns)} columns;"
                f" put a text that contains {separator!r} in double quotes"
            )
        named = enumerate(zip(columns, cells, strict=False), 1)
        table.rows.append({name or f"column {place}": cell for place, (name, cell) in named if name or cell})
        numbers.append(line)
    used = {key for row in table.rows for key in row}
    names = (name or f"column {place}" for place, name in enumerate(columns, 1))
    table.columns = [name for name in names if name in used or name in columns]
    return table


def _find_header(path: Path, lines: list[str], expected: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line, and the separator, that give the most of the expected columns."""
    wanted = {_plain(name) for name in expected}
    separators = sorted(_SEPARATORS, key=lambda mark: (mark == "\t") != (plain_suffix(path) == ".tsv"))
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
        for number, line in islice(enumerate(lines), _LINES_BEFORE_HEADER)
        if line.strip()
        for separator in separators
    ]
    if not readings:
        raise HierdocError(f"{path}: no header in the first {_LINES_BEFORE_HEADER} lines")
    return max(readings, key=lambda r: (len(wanted.intersection(map(_plain, r[2]))), -r[0], len(r[2])))


def _records(path: Path, lines: list[str], first: int, separator: str, width: int) -> list[list[str]]:
    body = lines[first:]
    spaced = f"{separator} " in lines[first - 1]
    reader = csv.reader(body, delimiter=separator, skipinitialspace=spaced, strict=True)
    try:
        records = list(reader)
    except csv.Error as error:
        if separator != "\t":
            raise HierdocError(f"{path}, line {first + reader.line_num}: misplaced quotes ({error})") from error
        records = None
    # Tab-separated files often quote nothing, and there a quotation mark must not swallow the next rows.
    if separator == "\t" and (records is None or len(records) < len(body)):
        unquoted = list(csv.reader(body, delimiter="\t", quoting=csv.QUOTE_NONE))
        if records is None or (width > 1 and all(len(cells) in (0, width) for cells in unquoted)):
            return unquoted
    return records or []
