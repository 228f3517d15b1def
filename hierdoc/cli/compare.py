from pathlib import Path
from typing import Annotated

import typer

from hierdoc.cli.options import JsonOption, ModelOption, PagesOption, SectionOption
from hierdoc.cli.reading import check_outputs, open_document
from hierdoc.errors import printable

_SHOWN = 15


def compare(
    old: Annotated[Path, typer.Argument(help="The earlier report.")],
    new: Annotated[Path, typer.Argument(help="The later report.")],
    model: ModelOption = None,
    top: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Show this many. [default: 15, and 60 in a PDF]")
    ] = None,
    outputs: Annotated[
        list[Path] | None, typer.Option("--output", "-o", help="A .html, .json or .csv file, or a .pdf: NEW, marked.")
    ] = None,
    sections: SectionOption = None,
    pages: PagesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what changed between two reports, the most important first."""
    from hierdoc.comparing import changes as comparing
    from hierdoc.inference.selection import MOST_MARKS
    from hierdoc.loading import load
    from hierdoc.outputs import changes as views
    from hierdoc.outputs import tables
    from hierdoc.outputs.notes import unread_notes

    for output in outputs or []:
        tables.check_format(output, (".pdf", ".html", *tables.TABLE_FORMATS))
    loaded = load(model)
    (before, _), (after, password) = (open_document(file, sections, pages) for file in (old, new))
    check_outputs(outputs or [], after, [old, new, *loaded.source])
    changes = comparing.compare(loaded, before, after)
    records = views.change_records(changes)
    notes = [f"{document.name}: {note}" for document in (before, after) for note in unread_notes(document)]
    notes.append("Only sentences are compared, not tables, headings or pictures.")
    report = {"old": str(old), "new": str(new), "classes": loaded.classes, "notes": notes, "changes": records}
    messages = list(notes)
    for output in outputs or []:
        suffix = output.suffix.lower()
        if suffix == ".pdf":
            from hierdoc.outputs.pdf import write_pdf

            marks = views.change_marks(changes, loaded.classes)[: MOST_MARKS if top is None else top]
            output, remarks = write_pdf(after, marks, output, password)
            messages += remarks
        elif suffix == ".html":
            from hierdoc.outputs.html import class_styles, render

            styles = {own["name"]: own for own in class_styles(loaded.classes, loaded.classes)}
            names = {"name": new.name, "old_name": old.name, "counts": views.count_by_kind(changes)}
            render("comparison.html", output, changes=records[:top], styles=styles, notes=notes, **names)
        elif suffix == ".json":
            tables.write_json(report, output)
        else:
            tables.write_table(records, output, ["kind", "text", "page", "label"])
        messages.append(f"Wrote {output}")
    typer.echo(
        tables.to_json(report)
        if as_json
        else "\n".join(views.change_lines(changes, _SHOWN if top is None else top)) + "\n"
    )
    for message in messages:
        typer.echo(printable(message), err=as_json)
