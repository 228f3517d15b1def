"""The words that changed within a sentence, and the kinds of change that an analyst looks for."""

import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from hierdoc.comparing.alignment import plain

_MONTH = "(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_DATE = re.compile(rf"\b{_MONTH},? \d{{1,4}}\b|\b\d\d? {_MONTH}\b|(?<![$€£\d,.])\b(?:19|20)\d\d\b(?![.,]\d)", re.I)
_AMOUNT = re.compile(r"([$€£])?\s?\(?(\d[\d,]*(?:\.\d+)?)\)?\s?(billion|bn|million|m\b|thousand|%)?", re.I)
_UNITS = {"billion": 1e9, "bn": 1e9, "million": 1e6, "m": 1e6, "thousand": 1e3}
_VITAL = re.compile(
    r"liquidity|cash and|cash equivalents|total debt|borrowing capacity|availab|backlog|total revenue"
    r"|net (?:income|loss|sales|debt)",
    re.IGNORECASE,
)
_MOVEMENT = re.compile(r"\b(?:increase|decrease|rose|fell|grew|decline|change|higher|lower|up|down)[ds]?\b", re.I)
_MAYBE = re.compile(r"\b(?:may|might|could)\b")
_FACT = re.compile(r"\b(?:has|have|had|did|was|were|is|are|[a-z]{3,}ed)\b")
_DENIAL = re.compile(r"\b(?:not|no|never|cannot|unable)\b|n[’']t\b")
_ALL_CLEARS = {
    "covenants": r"(?<!not )in compliance with\b.{0,80}\bcovenants?|\b(?:complied with|met)\b.{0,40}\bcovenants?",
    "controls": r"\b(?:controls?|procedures|reporting)\b.{0,200}\b(?:was|were|is|are) effective|\bno material weakness",
    "defaults": r"\bno (?:events? of )?defaults?\b|\bnot in default\b",
    "funding": r"\b(?:will be|is|are) (?:sufficient|adequate) to (?:meet|fund|satisfy|finance)"
    r"|\bno material uncertaint",
    "impairment": r"\bno (?:\w+ )?impairments? (?:\w+ ){0,3}(?:was|were|has|have)\b"
    r"|\bdid not (?:record|recogni[sz]e) any (?:\w+ )?impairment",
    "litigation": r"\bnot (?:currently |presently )?(?:a )?party to any\b"
    r"|\bno material (?:pending )?(?:legal|litigation)",
}
_CONDITIONAL = re.compile(r"\b(?:if|unless|whether|provided|may|could|must|shall|no assurance)\b")
_SMALL_MOVE = math.log(1.5)


class Edit(NamedTuple):
    kind: str
    """`kept`, `removed` or `added`."""
    text: str


def edits_between(old: str, new: str) -> list[Edit]:
    before, after = old.split(), new.split()
    matcher = SequenceMatcher(None, list(map(plain, before)), list(map(plain, after)), autojunk=False)
    edits = []
    for tag, a, b, c, d in matcher.get_opcodes():
        parts = [("kept", after[c:d])] if tag == "equal" else [("removed", before[a:b]), ("added", after[c:d])]
        edits += [Edit(kind, " ".join(words)) for kind, words in parts if words]
    return edits


def all_clear(text: str) -> str | None:
    """The matter on which the sentence gives one."""
    matter = next((name for name, pattern in _ALL_CLEARS.items() if re.search(pattern, text)), None)
    return matter if matter and not _CONDITIONAL.search(text) else None


def only_figures_changed(old: str, new: str) -> bool:
    before, after = (plain(_AMOUNT.sub("", _DATE.sub("", text))) for text in (old, new))
    return before == after


def warning_signs(old: str, new: str, edits: list[Edit]) -> Iterator[tuple[str, float]]:
    """Each with its weight, on a scale where a new negative sentence has about 1."""
    added = " ".join(edit.text for edit in edits if edit.kind == "added")
    removed = " ".join(edit.text for edit in edits if edit.kind == "removed")
    now_fact = re.search(r"\b(?:has|have)\b(?:(?!\b(?:may|could)\b).){0,120}\band (?:may|could)\b", new) and re.search(
        r"\bha(?:s|ve)\b", added
    )
    if _MAYBE.search(old) and (
        now_fact
        or (
            _MAYBE.search(removed)
            and _FACT.search(added)
            and not re.search(r"\b(?:may|might|could|can|would)\b", added)
        )
    ):
        yield "a possibility became a fact", 2.2
    if bool(_DENIAL.search(old)) != bool(_DENIAL.search(new)) and len((added + removed).split()) <= 6:
        yield "a denial came or went", 1.2
    if (move := _largest_move(old, new)) > _SMALL_MOVE:
        # The size of a yearly change differs from year to year as a matter of course; a level should not.
        weight = 0.1 if _MOVEMENT.search(new) else 1.3 if _VITAL.search(new) else 0.3
        yield f"an amount moved {math.exp(move):.1f}-fold", weight * min(move, 2)


def _largest_move(old: str, new: str) -> float:
    """The log-ratio of the first sum of money. Later ones are mostly the year before, rolled forward."""
    before, after = (
        next(
            (
                float(number.replace(",", "")) * _UNITS.get(unit.lower(), 1)
                for currency, number, unit in _AMOUNT.findall(_DATE.sub("", text))
                if currency or unit.lower() in _UNITS
            ),
            0.0,
        )
        for text in (old, new)
    )
    return abs(math.log(after / before)) if before and after else 0.0
