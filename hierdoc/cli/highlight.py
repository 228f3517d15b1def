from collections.abc import Sequence
from pathlib import Path

import click

from hierdoc.cli import options
from hierdoc.cli.reading import check_formats, check_outputs, open_inputs
from hierdoc.errors import printable


@click.command()
@click.argument("file", type=options.PATH)
@options.model
@click.option("--top", type=click.IntRange(0), metavar="N", help="Mark this many. [default: up to about 60]")
@click.option("--class", "classes", multiple=True, metavar="C", help="Mark only this class.")
@options.outputs("A .pdf, .html, .csv or .json file. [default: FILE.highlighted.pdf or .html]")
@options.sections
@options.pages
@click.option("--centrality", type=click.FloatRange(0, 1), metavar="W", help="Blend LexRank into the ranking.")
@options.as_json
def highlight(
    file: Path,
    model: str | None,
    top: int | None,
    classes: Sequence[str],
    outputs: Sequence[Path],
    sections: Sequence[str],
    pages: str | None,
    centrality: float | None,
    as_json: bool,
) -> None:
    """Mark the sentences that matter in a report.

    FILE is a PDF, HTML, Word, text or Markdown file.
    """
    check_formats(outputs)
    libraries = ["hierdoc.outputs.pdf"] if any(path.suffix.lower() == ".pdf" for path in outputs or [file]) else []
    loaded, [(document, password)] = open_inputs(model, [file], sections, pages, libraries)

    from hierdoc.inference.selection import class_named
    from hierdoc.outputs import records, tables, terminal

    wanted = [class_named(name, loaded.classes) for name in classes]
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
        click.echo(tables.to_json(records.highlight_report(explanation, marks)))
    else:
        click.echo(
            "\n".join(terminal.summary_lines(explanation, marks, every_mark=top is not None or bool(wanted))) + "\n"
        )
    for message in messages:
        click.echo(printable(message), err=as_json)
