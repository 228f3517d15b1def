from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hierdoc.cli.options import ModelOption, PagesOption, SectionOption, TextColumn
from hierdoc.errors import HierdocError, printable


class Unit(StrEnum):
    DOCUMENT = "document"
    SECTION = "section"
    SENTENCE = "sentence"
    LABEL = "label"


def score(
    inputs: Annotated[list[str], typer.Argument(help="Documents, folders, globs, or tables of texts.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .csv, .jsonl, .json or .parquet file.")],
    model: ModelOption = None,
    by: Annotated[
        Unit, typer.Option(help="A row for each of these; label is a document's row in brief.")
    ] = Unit.DOCUMENT,
    sections: SectionOption = None,
    pages: PagesOption = None,
    text_column: TextColumn = None,
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores. [default: all]")] = None,
    timeout: Annotated[
        float, typer.Option(min=0.001, metavar="S", help="Give a file up after this many seconds.")
    ] = 600,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
) -> None:
    """Write a row of results for each document or text. After an interruption, the same command resumes."""
    from hierdoc.scoring import run
    from hierdoc.scoring.tasks import Options
    from hierdoc.scoring.worker import Job

    job = Job(model, Options(by.value, tuple(sections or ()), pages), timeout)
    count, errors = run.score(inputs, output, job, text_column or "text", jobs, scheduler)
    typer.echo(printable(f"Wrote {output}: {count - len(errors):,} scored"))
    if errors:
        message = f"{len(errors):,} of {count:,} not scored, and their rows say why. The first: {errors[0]}"
        if len(errors) == count:
            raise HierdocError(message)
        typer.echo(printable(message), err=True)
