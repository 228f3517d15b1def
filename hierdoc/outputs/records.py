"""An explanation as plain records, for JSON and tables."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from hierdoc.inference.explanation import Explanation
from hierdoc.inference.selection import Highlight
from hierdoc.outputs.notes import coverage_notes
from hierdoc.sections import Section, find_sections


def sentence_records(explanation: Explanation, marks: Sequence[Highlight]) -> list[dict[str, Any]]:
    ranks = {mark.number: rank for rank, mark in enumerate(marks, 1)}
    groups = {number: rank for rank, mark in enumerate(marks, 1) for number in (mark.number, *mark.similar)}
    probabilities, titles = explanation.sentence_probabilities, section_titles(explanation)
    return [
        {
            "text": sentence.text,
            "page": sentence.page,
            "page_label": explanation.document.page_label(sentence.page),
            "section": titles[number],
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


def _sections(explanation: Explanation) -> list[tuple[Section, range]]:
    """Each section, and the numbers of its sentences."""
    sections = find_sections(explanation.document)
    cuts = np.searchsorted([sentence.start for sentence in explanation.sentences], [own.start for own in sections[1:]])
    bounds = pairwise([0, *cuts.tolist(), len(explanation.sentences)])
    return [(section, range(*own)) for section, own in zip(sections, bounds, strict=False)]


def section_titles(explanation: Explanation) -> list[str]:
    """For each sentence."""
    return [section.title for section, numbers in _sections(explanation) for _ in numbers]


def section_records(explanation: Explanation) -> list[dict[str, Any]]:
    """The sections that have sentences. Their contributions, plus the bias, add up to the document's logits."""
    sections = [(section, numbers) for section, numbers in _sections(explanation) if numbers]
    parts = [explanation.document.segment(section.start, section.start) for section, _ in sections]
    return [
        {
            "title": section.title,
            "page": part.page,
            "start": section.start,
            "end": section.end,
            "first_sentence": numbers.start,
            **explanation.count(slice(numbers.start, numbers.stop)),
            "contribution": explanation.by_class(contribution),
        }
        for (section, numbers), part, contribution in zip(sections, parts, explanation.sum_over(parts), strict=True)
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
        "sections": section_records(explanation),
        "notes": coverage_notes(explanation),
        "segments": sentence_records(explanation, marks),
    }
