"""The summary that `hierdoc highlight` prints."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from typer import style

from hierdoc.errors import printable
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.selection import Highlight
from hierdoc.outputs.colours import class_colours
from hierdoc.outputs.notes import counted, coverage_notes

_SHOWN_PER_CLASS = 5
_WIDEST = 120


def summary_lines(explanation: Explanation, marks: Sequence[Highlight], *, every_mark: bool) -> Iterator[str]:
    """Alerts are always listed in full; other classes only with `every_mark`."""
    document, policy, summary = explanation.document, explanation.policy, explanation.summary()
    colours = class_colours(explanation)
    order = policy.display_order(explanation.classes)

    def badge(name: str) -> str:
        red, green, blue = bytes.fromhex(colours[name])
        return style(f" {printable(name)} ", fg="black", bg=(red, green, blue))

    size = [counted(len(document.pages), "page")] if document.pages else []
    size += [counted(summary["sentences"], "sentence"), f"{len(marks)} highlighted"]
    yield style(printable(document.name), bold=True) + ": " + ", ".join(size)
    yield "  ".join(f"{badge(name)} {summary['counts'][name]:,}" for name in order)
    if "tone" in summary:
        yield f"Tone {summary['tone']:+.3f} (from -1 to +1)"
    else:
        yield f"Document: {printable(summary['label'])} ({summary['probabilities'][summary['label']]:.0%})"
    for name in order:
        own = [mark for mark in marks if mark.label == name]
        shown = own if every_mark or name in policy.alerts else own[:_SHOWN_PER_CLASS]
        if shown:
            yield f"\n{badge(name)}" + (f" the top {len(shown)} of {len(own)} marks" if shown != own else "")
            yield from (_mark_line(explanation, mark) for mark in shown)
    for note in coverage_notes(explanation):
        yield "\n" + _wrap(note, "")


def _mark_line(explanation: Explanation, mark: Highlight) -> str:
    page = mark.sentence.page
    printed = explanation.document.page_label(page)
    remarks = [f"{mark.probability:.0%}"]
    remarks += [f"printed page {printed}"] if printed and printed != str(page) else []
    remarks += [f"{len(mark.similar)} more like it"] if mark.similar else []
    text = f"{mark.lead_in} {mark.sentence.text}" if mark.lead_in else mark.sentence.text
    return _wrap(f"{text} [{', '.join(remarks)}]", f"  p. {page:<4}" if page else "  - ")


def _wrap(text: str, label: str) -> str:
    width = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
    return textwrap.fill(
        printable(text),
        max(width, 40),
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    )
