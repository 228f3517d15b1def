"""An explanation as plain records, for JSON and tables."""

from collections.abc import Sequence
from typing import Any

from hierdoc.inference.explanation import Explanation
from hierdoc.inference.selection import Highlight
from hierdoc.outputs.notes import coverage_notes


def sentence_records(explanation: Explanation, marks: Sequence[Highlight]) -> list[dict[str, Any]]:
    ranks = {mark.number: rank for rank, mark in enumerate(marks, 1)}
    groups = {number: rank for rank, mark in enumerate(marks, 1) for number in (mark.number, *mark.similar)}
    probabilities = explanation.sentence_probabilities
    return [
        {
            "text": sentence.text,
            "page": sentence.page,
            "page_label": explanation.document.page_label(sentence.page),
            "start": sentence.start,
            "end": sentence.end,
            "label": label,
            "probabilities": explanation.by_class(probabilities[number]) if label else None,
            "highlighted": number in ranks,
            "group": groups.get(number),
            "lead_in": explanation.lead_in(sentence),
        }
        for number, (sentence, label) in enumerate(zip(explanation.sentences, explanation.sentence_labels, strict=True))
    ]


def highlight_report(explanation: Explanation, marks: Sequence[Highlight]) -> dict[str, Any]:
    pages = explanation.document.pages
    return {
        "classes": explanation.classes,
        "document": {
            "file": explanation.document.name,
            "pages": len(pages) if pages else None,
            "pages_without_text": pages.without_text if pages else [],
            **explanation.summary(),
        },
        "notes": coverage_notes(explanation),
        "segments": sentence_records(explanation, marks),
    }
