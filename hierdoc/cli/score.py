from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import click

from hierdoc.cli import options
from hierdoc.errors import HierdocError, printable


@click.command()
@click.argument("inputs", nargs=-1, required=True)
@click.option("--output", "-o", type=options.PATH, required=True, help="A .csv, .jsonl, .json or .parquet file.")
@options.model
@click.option(
    "--by",
    type=click.Choice(["document", "section", "sentence", "label"]),
    default="document",
    help="A row for each of these; label is a document's row in brief. [default: document]",
)
@options.sections
@options.pages
@options.text_column
@click.option("--jobs", "-j", type=click.IntRange(1), metavar="N", help="Cores. [default: all]")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=600,
    show_default=True,
    metavar="S",
    help="Give a file up after this many seconds.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def score(
    inputs: Sequence[str],
    output: Path,
    model: str | None,
    by: Literal["document", "section", "sentence", "label"],
    sections: Sequence[str],
    pages: str | None,
    text_column: str | None,
    jobs: int | None,
    timeout: float,
    scheduler: str | None,
) -> None:
    """Write a row of results for each document or text.

    INPUTS are documents, folders, globs, or tables of texts. After an interruption, the same command resumes.
    """
    from hierdoc.scoring import run
    from hierdoc.scoring.tasks import Options
    from hierdoc.scoring.worker import Job

    job = Job(model, Options(by, tuple(sections), pages), timeout)
    count, errors = run.score(inputs, output, job, text_column or "text", jobs, scheduler)
    click.echo(printable(f"Wrote {output}: {count - len(errors):,} scored"))
    if errors:
        message = f"{len(errors):,} of {count:,} not scored, and their rows say why. The first: {errors[0]}"
        if len(errors) == count:
            raise HierdocError(message)
        click.echo(printable(message), err=True)
