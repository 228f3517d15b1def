"""Chaining the lines of one page into paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from hierdoc.document import Kind
from hierdoc.readers import wording
from hierdoc.readers.layout.lines import LINE_END_HYPHENS, Line

_BOLD = re.compile(r"bold|black|heavy|demi|medi|-bd", re.IGNORECASE)
_OPEN_PARAGRAPHS = 8
_DEFAULT_LEADING = 1.25
_WIDEST_LEADING = 2.7


class Paragraph:
    __slots__ = ("depth", "kind", "left", "lines", "right")

    def __init__(self, line: Line) -> None:
        self.lines = [line]
        self.left, self.right = line.left, line.right
        self.kind = line.kind or Kind.PROSE
        self.depth = 0.0

    def append(self, line: Line) -> None:
        self.lines.append(line)
        self.left, self.right = min(self.left, line.left), max(self.right, line.right)

    @property
    def text(self) -> str:
        return " ".join(line.whole_text for line in self.lines)

    @property
    def top(self) -> float:
        return self.lines[0].baseline - 0.7 * self.lines[0].size

    @property
    def bottom(self) -> float:
        return self.lines[-1].baseline

    def classify(self, body_size: float) -> None:
        if self.kind is Kind.FURNITURE or self.lines[0].kind:
            return
        first, last = self.lines[0], self.lines[-1]
        emphasised = first.size > 1.15 * body_size or (is_bold(first.first_font) and is_bold(last.last_font))
        self.kind = wording.guess_kind(self.text, emphasised=emphasised, cell=any(line.cell for line in self.lines))


def is_bold(font: str) -> bool:
    return bool(_BOLD.search(font))


def same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) <= 0.09 * one.size


def runs_on(before: str, after: str) -> bool:
    """Whether the words alone show that a sentence goes on from one line to the next."""
    if wording.ends_clause(before) or wording.marker_length(after):
        return False
    return (after[0].islower() and not wording.ends_sentence(before)) or wording.dangles(before)


def usual_leadings(lines: Sequence[Line]) -> dict[float, float]:
    """For each font size, the commonest step between two lines of one sentence."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for above, line in pairwise(lines):
        step = line.baseline - above.baseline
        if 0.8 * line.size < step < _WIDEST_LEADING * line.size and line.text[0].islower():
            steps[line.size][round(step, 1)] += 1
    return {size: counts.most_common(1)[0][0] for size, counts in steps.items()}


def build_paragraphs(lines: Sequence[Line], leadings: Mapping[float, float]) -> list[Paragraph]:
    """A line joins the paragraph right above it, so columns come apart even if the file interleaves them."""
    paragraphs: list[Paragraph] = []
    lines = _mend_broken_lines(lines)
    for position, line in enumerate(lines):
        above = next((p for p in paragraphs[: -_OPEN_PARAGRAPHS - 1 : -1] if _is_above(p.lines[-1], line)), None)
        following = lines[position + 1] if position + 1 < len(lines) else line
        margin = max(line.right, following.right) if _is_above(line, following) else line.right
        after_heading = position and lines[position - 1].kind is Kind.HEADING
        if (
            above
            and not after_heading
            and _continues(above, line, margin, leadings.get(line.size, _DEFAULT_LEADING * line.size))
        ):
            above.append(line)
        else:
            paragraphs.append(Paragraph(line))
    return [part for paragraph in paragraphs for part in _split_stack(paragraph)]


def _mend_broken_lines(lines: Sequence[Line]) -> list[Line]:
    """Rejoin lines that were broken at a superscript or a bullet, and drop overprinted copies."""
    mended: list[Line] = []
    for line in lines:
        last = mended[-1] if mended else None
        if (
            last is None
            or last.kind is Kind.HEADING
            or abs(line.baseline - last.baseline) > 0.6 * (size := max(line.size, last.size))
        ):
            mended.append(line)
            continue
        gap = line.left - last.right
        bullet = not last.rest and wording.marker_length(f"{last.text} x") > len(last.text)
        if line.text == last.text and abs(line.left - last.left) < 0.2 * size:
            continue
        reach = 15 if not last.rest and wording.ITEM_LABEL.fullmatch(last.text) else 6 if bullet else 1.2
        if not -0.5 * size < gap < reach * size:
            last.cell = line.cell = True
            mended.append(line)
            continue
        last.rest = [*(last.rest or []), (" " if gap > 0.12 * size or bullet else "", line)]
        last.right, last.kind, last.cell = line.right, last.kind or line.kind, line.cell
        if len(line.text) > len(last.text):
            last.size, last.baseline, last.last_font = line.size, line.baseline, line.last_font
    return mended


def _is_above(above: Line, line: Line) -> bool:
    step = line.baseline - above.baseline
    reach = 4 * line.size  # A short last line can end before an indented first line begins.
    return (
        0.5 * line.size < step < _WIDEST_LEADING * line.size
        and line.left < above.right
        and (above.left < line.right or (not line.cell and above.left - line.left < reach))
    )


def _continues(paragraph: Paragraph, line: Line, margin: float, leading: float) -> bool:
    above = paragraph.lines[-1]
    before, after = above.whole_text, line.whole_text
    if above.kind or line.kind or (wording.bullet_length(after) and after[0] not in "-–—"):
        return False
    if len(paragraph.lines) > 1:
        leading = max(leading, above.baseline - paragraph.lines[-2].baseline)
    # The typesetter would not have broken the line if the next word had fitted on it.
    next_word = (line.right - line.left) * (len(after.split(None, 1)[0]) + 1) / len(after)
    short = above.right + next_word + 2 * line.size < max(paragraph.right, margin)
    if line.baseline - above.baseline > 1.22 * leading:
        return runs_on(before, after) and same_size(above, line) and not (short or wording.PAGE_NUMBER.fullmatch(after))
    if not same_size(above, line):
        return runs_on(before, after) and 0.7 < above.size / line.size < 1.4
    if runs_on(before, after) or (before[-1] in LINE_END_HYPHENS and before[-2:-1].isalnum()):
        return True
    stopped = wording.ends_sentence(before)
    if wording.ITEM_LABEL.match(after) and (stopped or short) and not wording.dangles(before):
        return False
    if wording.marker_length(after):
        listing = wording.marker_length(paragraph.lines[0].whole_text) and line.left <= paragraph.left + 1
        hanging = listing and (above.left > line.left + 1 or after[0] != "(" or wording.ends_clause(before))
        return not (short or stopped or hanging or before[-1] == ":" or abs(line.left - above.left) > line.size)
    if short:
        return after[0].islower() and not wording.ends_clause(before) and not stopped
    if above.last_font != line.first_font and not after[0].islower():
        # A line all in one font, above or below text in another, is a heading.
        heading_above = above.first_font == above.last_font and is_bold(above.last_font) and not is_bold(line.last_font)
        return not (heading_above or (stopped and is_bold(line.first_font)))
    return True


def _split_stack(paragraph: Paragraph) -> list[Paragraph]:
    """Capitalised lines with no full stop anywhere are an address or a column of labels, not a sentence."""
    texts = [line.whole_text for line in paragraph.lines]
    if len(texts) > 2 and all(
        text[0].isupper() and not wording.ends_sentence(text) and not wording.dangles(text) and ". " not in text
        for text in texts
    ):
        return [Paragraph(line) for line in paragraph.lines]
    return [paragraph]
