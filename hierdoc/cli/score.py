from pathlib import Path
from typing import Annotated, Any

import typer

from hierdoc.cli.options import ModelOption, TextColumn
from hierdoc.errors import HierdocError, printable


def score(
    inputs: Annotated[
        list[Path], typer.Argument(help="Documents, or tables of texts (CSV, TSV, JSON Lines, Parquet).")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv, .jsonl or .parquet file.")],
    model: ModelOption = None,
    text_column: TextColumn = None,
) -> None:
    """Write a row of results for each document or text."""
    from rich.console import Console
    from rich.progress import track

    from hierdoc.files import check_output
    from hierdoc.loading import load
    from hierdoc.outputs.tables import TABLE_FORMATS, check_format, flatten, write_table
    from hierdoc.readers.tables import is_table, read_table
    from hierdoc.scoring import score_file, score_texts

    check_format(output, TABLE_FORMATS)
    check_output(output, inputs)
    if missing := next((path for path in inputs if not path.exists()), None):
        raise HierdocError(f"{missing}: no such file")
    column = text_column or "text"
    tables = {path: read_table(path, [column]) for path in inputs if is_table(path)}
    texts = {path: table.texts(column) for path, table in tables.items()}
    loaded, console = load(model), Console(stderr=True)
    taken = {name.lower() for table in tables.values() for name in table.columns}

    def own_name(name: str) -> str:
        """An input's columns pass through, and are never overwritten."""
        return own_name(f"hierdoc_{name}") if name.lower() in taken else name

    rows: list[dict[str, Any]] = []
    for path in track(inputs, "Scoring", console=console, transient=True, disable=not console.is_terminal):
        origin = {own_name("file"): str(path)} if len(inputs) > 1 or path not in tables else {}
        given = tables[path].rows if path in tables else [{}]
        results = score_texts(loaded, texts[path]) if path in tables else [score_file(loaded, path)]
        for row, result in zip(given, results, strict=True):
            rows.append(origin | row | {own_name(key): value for key, value in flatten(result, loaded.classes).items()})
    write_table(rows, output)
    typer.echo(printable(f"Wrote {output} (rows: {len(rows):,})"))
    if errors := [row[own_name("error")] for row in rows if own_name("error") in row]:
        message = f"{len(errors)} of {len(rows)} not scored (see the column '{own_name('error')}'), first: {errors[0]}"
        if len(errors) == len(rows):
            raise HierdocError(message)
        typer.echo(printable(message), err=True)
