"""EDGAR's full-submission files, and what a filing says about itself."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from hierdoc.document import Document
from hierdoc.errors import HierdocError

_HEADER_FACTS = {
    "cik": "CENTRAL INDEX KEY",
    "form": "CONFORMED SUBMISSION TYPE",
    "period": "CONFORMED PERIOD OF REPORT",
}
_COVER_FACTS = {
    "form": re.compile(r"^FORM\s+(\d{1,2}-[KQF](?:/A)?)$", re.IGNORECASE | re.MULTILINE),
    "period": re.compile(r"For the (?:fiscal year|quarterly period) ended:?\s+(\w+ \d\d?, ?\d{4})", re.IGNORECASE),
}
_COVER_CHARACTERS = 20_000


def is_submission(text: str) -> bool:
    return bool(re.match(r"\s*(<(SEC-DOCUMENT|SEC-HEADER|IMS-DOCUMENT|SUBMISSION|DOCUMENT)>|-+BEGIN PRIVACY)", text))


def main_document(text: str, path: Path) -> tuple[str, dict[str, str]]:
    """The text or markup of the form itself, without its exhibits and encoded files; and the header's facts."""
    header = text[: max(text.find("<DOCUMENT>"), 0)]
    found = {name: re.search(rf"{label}:[ \t]*(\S[^\r\n]*)", header) for name, label in _HEADER_FACTS.items()}
    facts = {name: match[1].strip() for name, match in found.items() if match}
    parts = list(re.finditer(r"<DOCUMENT>\s*<TYPE>([^\r\n<]*)", text))
    main = next((part for part in parts if part[1].strip() == facts.get("form")), parts[0] if parts else None)
    start = text.find("<TEXT>", main.end()) if main else -1
    end = text.find("</TEXT>", start)
    if start < 0 or end < 0:
        raise HierdocError(f"{path}: the EDGAR submission is truncated, or has no main document")
    body = text[start + len("<TEXT>") : end]
    if re.match(r"\s*(<PDF>|begin \d{3} )", body):
        raise HierdocError(f"{path}: the main document is an encoded file; download it from EDGAR by itself")
    return body, facts


def without_tags(text: str) -> str:
    """Plain-text filings mark their pages and tables with a few SGML tags."""
    return re.sub(r"</?(TABLE|CAPTION|S|C|FN)>", lambda tag: " " * len(tag[0]), re.sub(r"<PAGE>[ \t\d]*", "\f", text))


def with_facts(document: Document, facts: dict[str, str]) -> Document:
    return replace(document, facts=document.facts | facts)


def filing_facts(document: Document) -> dict[str, str | None]:
    """CIK, form and period (as an ISO date), from the markup or else from the cover page."""
    cover = {name: pattern.search(document.text, 0, _COVER_CHARACTERS) for name, pattern in _COVER_FACTS.items()}
    facts = {name: match[1].upper() for name, match in cover.items() if match} | document.facts
    return {"cik": facts.get("cik"), "form": facts.get("form"), "period": _iso_date(facts.get("period"))}


def _iso_date(written: str | None) -> str | None:
    for layout in ("%Y%m%d", "%B%d%Y", "%b%d%Y"):
        try:
            return datetime.strptime(re.sub(r"[\s,.-]", "", written or ""), layout).date().isoformat()
        except ValueError:
            continue
    return written
