"""The HTML report and the HTML comparison: single files that work offline."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import jinja2

from hierdoc.document import Kind
from hierdoc.files import atomic
from hierdoc.inference.colours import class_colours
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.selection import Highlight
from hierdoc.inference.words import word_weights
from hierdoc.outputs.notes import coverage_notes
from hierdoc.outputs.records import section_records, section_titles

_PAGES = Path(__file__).parent / "pages"
_SIGNS = {"red_flag": "⚑", "negative": "▼", "positive": "▲", "risk": "◆", "neutral": "○"}
_OTHER_SIGNS = "■●★✚◐✱⬟◈"
_BLOCKS_PER_PART = 40


def class_styles(classes: Sequence[str], order: Sequence[str]) -> list[dict[str, str]]:
    """Every class has a sign and a name beside its colour."""
    colours = class_colours(classes)
    return [
        {
            "name": name,
            "title": name.replace("_", " "),
            "colour": f"#{colours[name]}",
            "sign": _SIGNS.get(name.lower()) or _OTHER_SIGNS[n % len(_OTHER_SIGNS)],
        }
        for n, name in enumerate(order)
    ]


def render(template: str, path: Path, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGES), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    # The page may run its own script and nothing else, and may fetch nothing.
    script, style = ((_PAGES / name).read_text(encoding="utf-8") for name in ("report.js", "report.css"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = environment.get_template(template).render(script=script, script_hash=digest, style=style, **values)
    with atomic(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")


def write_report(model: Predictor, explanation: Explanation, marks: Sequence[Highlight], path: Path) -> None:
    document, policy = explanation.document, explanation.policy
    order = policy.display_order(explanation.classes)
    marked = {mark.number: (rank, mark) for rank, mark in enumerate(marks)}
    reported = {*policy.alerts, *policy.class_shares(explanation.classes)}
    words, titles = word_weights(model, explanation, marks), section_titles(explanation)
    findings = []
    for number, (sentence, label) in enumerate(zip(explanation.sentences, explanation.sentence_labels, strict=True)):
        rank, mark = marked.get(number, (None, None))
        if (label := mark.label if mark else label) and (mark or label in reported):
            findings.append(
                {
                    "id": number,
                    "label": label,
                    "p": round(float(explanation.sentence_probabilities[number, explanation.classes.index(label)]), 3),
                    "page": sentence.page,
                    "printed": document.page_label(sentence.page),
                    "section": titles[number],
                    "leadIn": explanation.lead_in(sentence),
                    "rank": rank,
                    "similar": len(mark.similar) if mark else 0,
                    "words": [[start, end, round(weight, 3)] for start, end, weight in words.spans.get(number, [])],
                }
            )
    name = document.source.name if document.source else document.name
    styles = class_styles(explanation.classes, order)
    data = {
        "file": name,
        "key": hashlib.sha256(f"{document.text}{document.blocks}{order}".encode(errors="replace")).hexdigest()[:16],
        "sentences": len(explanation.sentences),
        "classes": styles,
        "neutral": next((name for name in order if name.lower() == "neutral"), None),
        "exact": words.exact,
        "findings": findings,
    }
    render(
        "report.html",
        path,
        name=name,
        data=data,
        classes=styles,
        pages=len(document.pages) if document.pages else None,
        summary=explanation.summary(),
        notes=coverage_notes(explanation),
        sections=section_records(explanation),
        parts=_parts(explanation),
    )


def _parts(explanation: Explanation) -> Iterator[dict[str, Any]]:
    """The full text, page by page; the browser lays a part out only when it comes into view."""
    document, sentences = explanation.document, enumerate(explanation.sentences)
    by_block = {
        start: list(own) for start, own in groupby(sentences, lambda pair: document.block_at(pair[1].start).start)
    }
    blocks = enumerate(block for block in document.blocks if block.kind is not Kind.FURNITURE)
    pages = document.pages
    for key, own in groupby(
        blocks, lambda pair: pages.page_at(pair[1].start) if pages else pair[0] // _BLOCKS_PER_PART
    ):
        rows = [
            {
                "kind": block.kind.value,
                "text": document.text[block.start : block.end],
                "sentences": by_block.get(block.start),
            }
            for _, block in own
        ]
        yield {"page": key if pages else None, "blocks": rows}
