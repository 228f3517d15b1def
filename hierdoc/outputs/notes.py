"""What a reader should know about how much of a document was read."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from hierdoc.document import Document, Kind
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.selection import Highlight


def page_ranges(pages: Sequence[int]) -> str:
    """[1, 2, 3, 7] as "1-3, 7"."""
    runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def coverage_notes(explanation: Explanation) -> list[str]:
    document, notes = explanation.document, []
    summary = explanation.summary()
    unfound = [name.replace("_", " ") for name in explanation.policy.alerts if not summary["counts"][name]]
    if not summary["sentences"]:
        notes.append("No sentences were found, only tables, headings or labels, so nothing was judged.")
    elif unfound:
        notes.append(
            f"No {' or '.join(unfound)} was found in the {counted(summary['sentences'], 'sentence')} read."
            f" {_no_all_clear(document)}"
        )
    notes += unread_notes(document)
    foreign = [s for s, ok in zip(explanation.sentences, explanation.readable, strict=True) if not ok]
    if foreign:
        pages = sorted({sentence.page for sentence in foreign if sentence.page})
        where = f" (page{'s' * (len(pages) > 1)} {page_ranges(pages)})" if pages else ""
        notes.append(f"Not read, being in another language: {counted(len(foreign), 'sentence')}{where}.")
    return notes


def weak_alert_notes(explanation: Explanation, marks: Sequence[Highlight]) -> Iterator[str]:
    """Alerts that are counted, but that no mark stands for."""
    counts = explanation.summary()["counts"]
    for name in explanation.policy.alerts:
        shown = sum(1 + len(mark.similar) for mark in marks if mark.label == name)
        if (weak := counts[name] - shown) > 0:
            yield (
                f"Too doubtful to mark as {name.replace('_', ' ')}: {counted(weak, 'sentence')}."
                f" --class {name} --top {counts[name]} shows all."
                + ("" if shown else f" None is marked. {_no_all_clear(explanation.document)}")
            )


def _no_all_clear(document: Document) -> str:
    tabular = sum(block.end - block.start for block in document.blocks if block.kind is Kind.TABLE)
    share = tabular / sum(block.end - block.start for block in document.blocks)
    return (
        f"That is not an all-clear: tables ({share:.0%} of the text), headings and pictures were not read,"
        " and the model can miss things."
    )


def unread_notes(document: Document) -> list[str]:
    notes = ["Only the chosen sections or pages were read."] if document.narrowed else []
    if document.pages and (pages := document.pages.without_text):
        notes.append(
            f"Not read, for lack of text: page{'s' * (len(pages) > 1)} {page_ranges(pages)}."
            " If scanned, add a text layer with OCR (ocrmypdf --redo-ocr)."
        )
    return notes
