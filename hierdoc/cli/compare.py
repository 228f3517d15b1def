from collections.abc import Sequence
from pathlib import Path

import click

from hierdoc.cli import options
from hierdoc.cli.reading import check_formats, check_outputs, open_inputs
from hierdoc.errors import printable

_SHOWN = 15


@click.command()
@click.argument("old", type=options.PATH)
@click.argument("new", type=options.PATH)
@options.model
@click.option("--top", type=click.IntRange(0), metavar="N", help="Show this many. [default: 15, and 60 in a PDF]")
@options.outputs("A .html, .json or .csv file, or a .pdf: NEW, marked.")
@options.sections
@options.pages
@options.as_json
def compare(
    old: Path,
    new: Path,
    model: str | None,
    top: int | None,
    outputs: Sequence[Path],
    sections: Sequence[str],
    pages: str | None,
    as_json: bool,
) -> None:
    """Show what changed between two reports, by importance."""
    check_formats(outputs)
    libraries = "hierdoc.comparing.changes", "pyarrow.compute"
    loaded, [(before, _), (after, password)] = open_inputs(model, [old, new], sections, pages, libraries)

    from hierdoc.comparing import changes as comparing
    from hierdoc.inference.selection import MOST_MARKS
    from hierdoc.outputs import changes as views
    from hierdoc.outputs import tables
    from hierdoc.outputs.notes import unread_notes

    check_outputs(outputs, after, [old, new, *loaded.source])
    changes = comparing.compare(loaded, before, after)
    records = views.change_records(changes)
    notes = [f"{document.name}: {note}" for document in (before, after) for note in unread_notes(document)]
    notes.append("Only sentences are compared, not tables, headings or pictures.")
    report = {"old": str(old), "new": str(new), "classes": loaded.classes, "notes": notes, "changes": records}
    messages = list(notes)
    for output in outputs:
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
    click.echo(
        tables.to_json(report)
        if as_json
        else "\n".join(views.change_lines(changes, _SHOWN if top is None else top)) + "\n"
    )
    for message in messages:
        click.echo(printable(message), err=as_json)
