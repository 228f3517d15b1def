from pathlib import Path
from typing import Annotated

import typer

from hierdoc.cli.options import JsonOption, ModelOption, PagesOption, SectionOption
from hierdoc.cli.reading import check_outputs, open_document
from hierdoc.errors import printable


def highlight(
    file: Annotated[Path, typer.Argument(help="A PDF, HTML, Word, text or Markdown file.")],
    model: ModelOption = None,
    top: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Mark this many. [default: up to about 60]")
    ] = None,
    classes: Annotated[list[str] | None, typer.Option("--class", metavar="C", help="Mark only this class.")] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", help="A .pdf, .html, .csv or .json file. [default: FILE.highlighted.pdf or .html]"
        ),
    ] = None,
    sections: SectionOption = None,
    pages: PagesOption = None,
    centrality: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="W", help="Blend LexRank into the ranking, from 0 to 1.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Mark the sentences that matter in a report."""
    from hierdoc.inference.selection import class_named
    from hierdoc.loading import load
    from hierdoc.outputs import records, tables, terminal

    for output in outputs or []:
        tables.check_format(output, (".pdf", ".html", *tables.TABLE_FORMATS))
    loaded = load(model)
    wanted = [class_named(name, loaded.classes) for name in classes or []]
    document, password = open_document(file, sections, pages)
    stem = Path(file.stem).stem if file.suffix.lower() == ".gz" else file.stem
    outputs = outputs or [file.with_name(f"{stem}.highlighted.{'pdf' if document.pages else 'html'}")]
    check_outputs(outputs, document, [file, *loaded.source])

    explanation = loaded.explain(document)
    marks = explanation.highlights(top, wanted, centrality)
    messages = []
    for output in outputs:
        suffix = output.suffix.lower()
        if suffix == ".pdf":
            from hierdoc.outputs.pdf import highlight_marks, write_pdf

            output, notes = write_pdf(document, highlight_marks(explanation, marks), output, password)
            messages += notes
        elif suffix == ".html":
            from hierdoc.outputs.html import write_report

            write_report(loaded, explanation, marks, output)
        elif suffix == ".json":
            tables.write_json(records.highlight_report(explanation, marks), output)
        else:
            rows = [tables.flatten(row, loaded.classes) for row in records.sentence_records(explanation, marks)]
            tables.write_table(rows, output, ["text", "page"])
        messages.append(f"Wrote {output}")

    if as_json:
        typer.echo(tables.to_json(records.highlight_report(explanation, marks)))
    else:
        typer.echo(
            "\n".join(terminal.summary_lines(explanation, marks, every_mark=top is not None or bool(wanted))) + "\n"
        )
    for message in messages:
        typer.echo(printable(message), err=as_json)
