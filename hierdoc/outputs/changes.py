"""Changes between two reports: as records, in the terminal, and as marks in the new PDF."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from click import style

from hierdoc.comparing.changes import Change
from hierdoc.errors import printable
from hierdoc.inference.colours import class_colours
from hierdoc.outputs.terminal import wrap

if TYPE_CHECKING:
    from hierdoc.outputs.pdf import Mark

KINDS = ("added", "removed", "reworded")


def change_records(changes: Sequence[Change]) -> list[dict[str, Any]]:
    """A removed sentence's page is in the old report."""
    records = []
    for change in changes:
        sentence, label, _ = change.shown
        record: dict[str, Any] = {"kind": change.kind, "text": sentence.text, "page": sentence.page, "label": label}
        if change.old and change.new:
            record |= {"old_text": change.old.sentence.text, "old_page": change.old.sentence.page}
            record |= {"old_label": change.old.label, "edits": [edit._asdict() for edit in change.edits]}
        records.append(record | {"importance": round(change.importance, 4), "reasons": change.reasons})
    return records


def count_by_kind(changes: Sequence[Change]) -> str:
    counts = Counter(change.kind for change in changes)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS)


def change_lines(changes: Sequence[Change], top: int) -> Iterator[str]:
    yield f"Sentences: {count_by_kind(changes)}." if changes else "No changes: both have the same sentences."
    for rank, change in enumerate(changes[:top], 1):
        sentence = change.shown.sentence
        where = f", {'old ' * (not change.new)}p. {sentence.page}" if sentence.page else ""
        yield "\n" + style(printable(f"{rank}. {_headline(change)}{where}"), bold=True)
        yield wrap(" ".join(_marked_up(*edit) for edit in change.edits) or printable(sentence.text), "   ")


def change_marks(changes: Sequence[Change], classes: Sequence[str]) -> list["Mark"]:
    from hierdoc.outputs.pdf import Mark

    colours, marks = class_colours(classes), []
    for change in changes:
        if new := change.new:
            note = _headline(change) + (f"\nWas: {change.old.sentence.text}" if change.old else "")
            marks.append(Mark((new.sentence.start, new.sentence.end), new.label, colours[new.label], note))
    return marks


def _headline(change: Change) -> str:
    labels = " → ".join(dict.fromkeys(judged.label for judged in (change.old, change.new) if judged))
    return ", ".join([f"{change.kind}: {labels}", *change.reasons])


def _marked_up(kind: str, text: str) -> str:
    """As git's word diff, so that the changes show without colour too."""
    if kind == "kept":
        return printable(text)
    return (
        style(f"[-{printable(text)}-]", dim=True) if kind == "removed" else style(f"{{+{printable(text)}+}}", bold=True)
    )
