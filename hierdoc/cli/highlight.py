import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hierdoc.cli.options import JsonOption, ModelOption
from hierdoc.errors import HierdocError, PasswordError, printable

if TYPE_CHECKING:
    from hierdoc.document import Document


def highlight(
    file: Annotated[Path, typer.Argument(help="A PDF, text or Markdown file.")],
    model: ModelOption = None,
    top: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Mark this many. [default: up to about 60]")
    ] = None,
    classes: Annotated[list[str] | None, typer.Option("--class", metavar="C", help="Mark only this class.")] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="A .pdf, .csv or .json file. [default: FILE.highlighted.pdf]"),
    ] = None,
    centrality: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="W", help="Blend LexRank into the ranking, from 0 to 1.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Mark the sentences that matter in a report."""
    from hierdoc.files import check_output
    from hierdoc.inference.selection import class_named
    from hierdoc.loading import load
    from hierdoc.outputs import records, tables, terminal

    for output in outputs or []:
        tables.check_format(output, (".pdf", *tables.TABLE_FORMATS))
    loaded = load(model)
    wanted = [class_named(name, loaded.classes) for name in classes or []]
    document, password = _read_asking_for_password(file)
    outputs = outputs or ([file.with_name(f"{file.stem}.highlighted.pdf")] if document.pages else [])
    for output in outputs:
        check_output(output, [file])
        if output.suffix.lower() == ".pdf" and not document.pages:
            raise HierdocError(f"{output}: only a PDF can be marked as a PDF; for {file.name} write .csv or .json")

    explanation = loaded.explain(document)
    marks = explanation.highlights(top, wanted, centrality)
    messages = []
    for output in outputs:
        if output.suffix.lower() == ".pdf":
            from hierdoc.outputs.pdf import highlight_marks, write_pdf

            output, notes = write_pdf(document, highlight_marks(explanation, marks), output, password)
            messages += notes
        elif output.suffix.lower() == ".json":
            tables.write_json(records.highlight_report(explanation, marks), output)
        else:
            rows = [tables.flatten(row, loaded.classes) for row in records.sentence_records(explanation, marks)]
            tables.write_table(rows, output, ["text", "page"])
        messages.append(f"Wrote {output}")

    if as_json:
        typer.echo(tables.to_json(records.highlight_report(explanation, marks)))
    else:
        every_mark = top is not None or bool(wanted) or not outputs
        typer.echo("\n".join(terminal.summary_lines(explanation, marks, every_mark=every_mark)) + "\n" * bool(messages))
    for message in messages:
        typer.echo(printable(message), err=as_json)


def _read_asking_for_password(file: Path) -> tuple["Document", str | None]:
    from hierdoc.readers import read

    try:
        return read(file), None
    except PasswordError:
        if not sys.stdin or not sys.stdin.isatty():
            raise
    password = typer.prompt(f"Password for {printable(file.name)}", hide_input=True, err=True)
    return read(file, password=password), password
