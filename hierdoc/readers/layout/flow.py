"""Text that goes on across columns and pages, and lists."""

from hierdoc.document import Kind
from hierdoc.readers import wording
from hierdoc.readers.layout.lines import LINE_END_HYPHENS
from hierdoc.readers.layout.paragraphs import Paragraph, is_bold, runs_on, same_size

_LOOK_AHEAD = 150
_PROSE_PASSED = 3
_RUNNING = (Kind.PROSE, Kind.LIST_ITEM)


def join_flow(paragraphs: list[Paragraph], body_size: float) -> list[Paragraph]:
    """Join each unfinished paragraph to its continuation. Footnotes, tables and furniture between follow it."""
    taken: set[int] = set()
    for position, paragraph in enumerate(paragraphs):
        tail: int | None = position
        while position not in taken and tail is not None:
            tail = _continuation(paragraphs, paragraph, tail, taken)
            if tail is not None:
                taken.add(tail)
                paragraph.lines += paragraphs[tail].lines
                paragraph.classify(body_size)
    return [paragraph for position, paragraph in enumerate(paragraphs) if position not in taken]


def _continuation(paragraphs: list[Paragraph], whole: Paragraph, tail: int, taken: set[int]) -> int | None:
    last = whole.lines[-1]
    before = last.whole_text
    if (
        last.kind
        or whole.kind in (Kind.FURNITURE, Kind.TABLE)
        or before[-1] == ":"
        or (last.cell and len(whole.lines) < 3)
    ):
        return None
    stopped = wording.ends_sentence(before)
    if (whole.kind is Kind.HEADING and (len(before.split()) < 4 or is_bold(last.last_font))) or (
        stopped and not wording.ends_in_abbreviation(before)
    ):
        return None
    full = last.right > paragraphs[tail].right - 8 * last.size
    passed, after_heading = 0, False
    for position in range(tail + 1, min(tail + _LOOK_AHEAD, len(paragraphs))):
        candidate = paragraphs[position]
        first = candidate.lines[0]
        if first.page > last.page + 1 or passed > _PROSE_PASSED:
            return None
        if position in taken or candidate.kind is Kind.FURNITURE or first.kind is Kind.TABLE:
            continue
        after = first.whole_text
        elsewhere = first.page > last.page or (first.baseline < last.baseline and first.left > last.left)
        ending = candidate.lines[-1].whole_text
        finishes = candidate.kind in _RUNNING or (wording.ends_sentence(ending) and len(ending) > 1)
        if not same_size(last, first) or not finishes:
            after_heading |= candidate.kind is Kind.HEADING and elsewhere and first.size >= last.size
            continue
        nearest = not passed and not after_heading
        if elsewhere and after[0].islower() and not wording.marker_length(after):
            return None if wording.ends_clause(before) and whole.kind is Kind.LIST_ITEM and not full else position
        if not elsewhere and first.size == last.size and whole.kind is Kind.HEADING:
            return None
        if elsewhere and nearest and not wording.bullet_length(after):
            if runs_on(before, after) or before[-1] in LINE_END_HYPHENS:
                return position
            wide = last.right - last.left > 0.8 * (candidate.right - candidate.left)
            plain = is_bold(first.first_font) == is_bold(last.last_font)
            new_item = wording.marker_length(after) and whole.kind is Kind.LIST_ITEM
            if full and wide and plain and not new_item and not (whole.kind is Kind.LIST_ITEM and before[-1] == ";"):
                return position
        if not elsewhere and not wording.ends_sentence(ending) and not wording.ends_clause(ending):
            return None  # That paragraph is unfinished too, and nearer to whatever follows.
        passed += elsewhere or not wording.dangles(before)
    return None


def mark_unbulleted_lists(paragraphs: list[Paragraph]) -> None:
    """Bullets drawn as shapes leave no text. Such items still stand indented under a lead-in. Also sets depths."""
    lead_in: Paragraph | None = None
    margin: float | None = None
    for paragraph in paragraphs:
        if paragraph.kind is Kind.FURNITURE:
            continue
        first = paragraph.lines[0]
        if lead_in and paragraph.kind in (Kind.PROSE, Kind.HEADING) and same_size(lead_in.lines[-1], first):
            indented = first.size < paragraph.left - lead_in.left < 8 * first.size
            item = paragraph.kind is Kind.PROSE or not (is_bold(first.first_font) or first.text.istitle())
            hangs = len(paragraph.lines) > 1 or abs(first.left - lead_in.lines[0].left) > 1
            if item and ((indented and hangs) or first.text[0].islower()):
                paragraph.kind = Kind.LIST_ITEM
        if paragraph.kind is Kind.LIST_ITEM:
            # A list that goes on in the next column starts from that column's margin.
            if margin is None or abs(first.left - margin) > 10 * first.size:
                margin = first.left
            paragraph.depth = round((first.left - margin) / first.size)
        else:
            margin = None
            lead_in = paragraph if paragraph.lines[-1].whole_text.endswith(":") else None
