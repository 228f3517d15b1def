"""The summary that `hierdoc highlight` prints."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence

from click import style

from hierdoc.document import Segment
from hierdoc.errors import printable
from hierdoc.inference.colours import class_colours, coloured_words
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.selection import Highlight
from hierdoc.outputs.notes import counted, coverage_notes, weak_alert_notes

_SHOWN_PER_CLASS = 5
_WIDEST = 120
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")


def summary_lines(explanation: Explanation, marks: Sequence[Highlight], *, every_mark: bool) -> Iterator[str]:
    """Alerts are always listed in full; other classes only with `every_mark`."""
    document, policy, summary = explanation.document, explanation.policy, explanation.summary()
    colours = class_colours(explanation.classes)
    order = policy.display_order(explanation.classes)

    def badge(name: str) -> str:
        return _tinted(f" {name} ", colours[name])

    size = [counted(len(document.pages), "page")] if document.pages else []
    size += [counted(summary["sentences"], "sentence"), f"{len(marks)} highlighted"]
    yield style(printable(document.name), bold=True) + ": " + ", ".join(size)
    yield "  ".join(f"{badge(name)} {summary['counts'][name]:,}" for name in order)
    if "tone" in summary:
        yield f"Tone {summary['tone']:+.3f} (from -1 to +1)"
    elif "label" in summary:
        labels = summary["label"] if isinstance(summary["label"], list) else [summary["label"]]
        named = ", ".join(f"{printable(name)} ({summary['probabilities'][name]:.0%})" for name in labels)
        yield f"Document: {named or 'no label'}"
    for name in order:
        own = [mark for mark in marks if mark.label == name]
        shown = own if every_mark or name in policy.alerts else own[:_SHOWN_PER_CLASS]
        if shown:
            yield f"\n{badge(name)}" + (f" the top {len(shown)} of {len(own)} marks" if shown != own else "")
            yield from (_mark_line(explanation, mark) for mark in shown)
    for note in [*([] if every_mark else weak_alert_notes(explanation, marks)), *coverage_notes(explanation)]:
        yield "\n" + wrap(note, "")


def _mark_line(explanation: Explanation, mark: Highlight) -> str:
    page = mark.sentence.page
    printed = explanation.document.page_label(page)
    remarks = [f"{mark.probability:.0%}"]
    remarks += [f"printed page {printed}"] if printed and printed != str(page) else []
    remarks += [f"{len(mark.similar)} more like it"] if mark.similar else []
    words = tinted_words(explanation, mark.sentence) if sys.stdout.isatty() else printable(mark.sentence.text)
    text = f"{printable(mark.lead_in)} {words}" if mark.lead_in else words
    return wrap(f"{text} [{printable(', '.join(remarks))}]", f"  p. {page:<4}" if page else "  - ")


def tinted_words(explanation: Explanation, sentence: Segment) -> str:
    """For a model of words, the strong ones take the colours of their classes."""
    colours = class_colours(explanation.classes)
    pieces = coloured_words(explanation, sentence)
    return "".join(_tinted(text, colours[label]) if label else printable(text) for text, label in pieces)


def _tinted(text: str, colour: str) -> str:
    red, green, blue = bytes.fromhex(colour)
    return style(printable(text), fg="black", bg=(red, green, blue))


def wrap(text: str, label: str) -> str:
    """`textwrap` would count the colour codes as text."""
    width, lines = min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST), [label]
    for number, word in enumerate(text.split()):
        if number and len(_COLOUR_CODE.sub("", lines[-1] + word)) > width:
            lines.append(" " * len(label))
        lines[-1] += f"{word} "
    return "\n".join(line.rstrip() for line in lines)
