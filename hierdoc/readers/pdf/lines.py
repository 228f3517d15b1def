"""The lines of one PDF page."""

import re
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from hierdoc.document import Kind
from hierdoc.readers.layout.lines import Line, Sheet, is_table_row
from hierdoc.readers.pdf.characters import Characters, Direction, turned_page
from hierdoc.readers.wording import ITEM_LABEL, SENTENCE_AFTER_WORD, marker_length

_VISIBLE = r"[^\s\x00-\x1f\u200b\ufeff]"
_LINE = re.compile(rf"(?![\ufffe]){_VISIBLE}(?:[^\r\n\ufffe]*{_VISIBLE}(?<!\ufffe))?\ufffe?")
_WORD = re.compile(r"\S+")
_DINGBATS = re.compile(r"wingding|dingbat|webding|symbol", re.IGNORECASE)
# Measuring every word is slow. These decide which lines may hide a gap, in units of the font size.
_LOOSE_LINE = 1.12
_WIDEST_CHARACTER = 0.56
_GAP = 1.3
_STAMP_CHARACTERS = 40


class PageText(NamedTuple):
    sheets: list[Sheet]
    turns: int
    has_text: bool


def read_page(pdf: pypdfium2.PdfDocument, number: int) -> PageText:
    page = pdf[number - 1]
    turns = page.get_rotation() // 90
    with closing(page):
        lines = _lines(page, number)
        weights = Counter({direction: sum(len(line.text) for line in own) for direction, own in lines.items()})
        main = max(weights, key=weights.__getitem__, default=None)
        upright = turns if main is None else _turns_to_upright(main)
        # A scanned page often carries a stamped page number, and no other text.
        has_text = weights.total() > _STAMP_CHARACTERS or (bool(weights) and not _is_picture(page))
        box = page.get_bbox()
    if upright != turns:
        with closing(turned_page(pdf, number, upright)) as page:
            lines = _lines(page, number)
    directions = sorted(lines, key=lambda direction: -weights[direction])
    return PageText([Sheet(lines[d], *d.extent(*box)[2:]) for d in directions], upright, has_text)


def _turns_to_upright(direction: Direction) -> int:
    if abs(direction.ax) >= abs(direction.ay):
        return 0 if direction.ax > 0 else 2
    return 1 if direction.ay > 0 else 3


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    return next(page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE]), None) is not None


def _lines(page: pypdfium2.PdfPage, number: int) -> dict[Direction, list[Line]]:
    lines: dict[Direction, list[Line]] = defaultdict(list)
    with closing(Characters(page)) as characters:
        for match in _LINE.finditer(characters.text):
            for direction, line in _measure(characters, match.start(), match.end(), number):
                lines[direction].append(line)
        return {direction: _cut_at_gaps(characters, direction, own) for direction, own in lines.items()}


def _measure(characters: Characters, start: int, end: int, page: int) -> list[tuple[Direction, Line]]:
    """The line between two positions; or several, where PDFium ran lines together."""
    text = characters.text[start:end]
    first = characters.glyph(start)
    _, right, _, bottom = characters.extent(end - 1, first.direction)
    # Bullets and superscripts have sizes of their own, so a character further in speaks for the line.
    inner = _WORD.search(characters.text, start + len(text) // 3, end)
    middle = characters.glyph(inner.start()) if inner and len(text) > 3 else first
    if middle.direction != first.direction:
        middle = first
    size = middle.size
    if not -0.3 * size < bottom - first.baseline < 0.7 * size and (cut := _line_break(characters, start, end)):
        return _measure(characters, start, cut[0], page) + _measure(characters, cut[1], end, page)
    if text[1:2] == " " and text[0].isalnum() and _DINGBATS.search(characters.font(start)):
        text = "•" + text[1:]
    fonts = characters.font(start + marker_length(text)), characters.font(end - 1 - (len(text) > 3))
    return [
        (
            first.direction,
            Line(text, page, start, first.start, max(right, first.start), middle.baseline, size, *fonts),
        )
    ]


def _line_break(characters: Characters, start: int, end: int) -> tuple[int, int] | None:
    first = characters.glyph(start)
    previous_end = start
    for word in _WORD.finditer(characters.text, start, end):
        glyph = characters.glyph(word.start())
        if abs(glyph.baseline - first.baseline) > 0.8 * max(first.size, glyph.size):
            return previous_end, word.start()
        previous_end = word.end()
    return None


def _cut_at_gaps(characters: Characters, direction: Direction, lines: list[Line]) -> list[Line]:
    """Mark table rows, and cut other lines where they cross from one column to the next."""

    def spacing(line: Line) -> float:
        return (line.right - line.left) / (len(line.text) * line.size)

    long_lines = sorted((line for line in lines if len(line.text) > 40), key=spacing)
    usual = spacing(long_lines[len(long_lines) // 3]) if len(long_lines) > 5 else 0.0
    loose = min(usual * _LOOSE_LINE, _WIDEST_CHARACTER)
    # A narrow gutter hardly loosens a line. If a few ordinary lines show one, every line is measured.
    samples = [line for line in long_lines if spacing(line) <= loose][-3:]
    if any(len(_cells(characters, direction, line)) > 1 for line in samples):
        loose = 0.0
    result = []
    for line in lines:
        row = is_table_row([line.text])
        suspect = not row and (spacing(line) > loose or line.text[-1] in "0123456789%)—–")
        cells = _cells(characters, direction, line) if suspect else [line]
        if row or (len(cells) > 1 and is_table_row([cell.text for cell in cells])):
            result.append(replace(line, kind=Kind.TABLE))
        else:
            result += [part for cell in cells for part in _cut_run_in_heading(characters, direction, cell)]
    return result


def _cut_run_in_heading(characters: Characters, direction: Direction, line: Line) -> list[Line]:
    """In "Liquidity We have enough cash", only the change of font parts the heading from the sentence."""
    start = line.first_character
    space = (
        line.first_font != line.last_font and line.text[0].isupper() and SENTENCE_AFTER_WORD.search(line.text, 0, 80)
    )
    if not space or not characters.font(start + space.start() - 1) == line.first_font != characters.font(
        start + space.end()
    ):
        return [line]
    left = characters.extent(start + space.end(), direction)[0]
    heading = replace(line, text=line.text[: space.start()], kind=Kind.HEADING)
    rest = replace(line, text=line.text[space.end() :], first_character=start + space.end(), first_font=line.last_font)
    return [replace(heading, right=left), replace(rest, left=line.left + 0.1)]


def _cells(characters: Characters, direction: Direction, line: Line) -> list[Line]:
    start = line.first_character
    words = list(_WORD.finditer(line.text))
    lefts = [line.left] + [characters.extent(start + word.start(), direction)[0] for word in words[1:]]
    rights = [characters.extent(start + word.end() - 1, direction)[1] for word in words[:-1]] + [line.right]
    gaps = [left - right for left, right in zip(lefts[1:], rights, strict=False)]
    # Justification widens all the spaces of a line alike.
    justified = len(gaps) > 1 and max(gaps) < min(1.3 * min(gaps), 4 * line.size) and words[-1][0][0].isalpha()
    cuts = [] if justified else [i + 1 for i, gap in enumerate(gaps) if gap > _GAP * line.size]
    # The gap after a bullet is no gap between cells.
    cuts = [
        i
        for i in cuts
        if not (i - 1 in (0, *cuts) and marker_length(f"{words[i - 1][0]} x") and words[i][0][0].isalpha())
    ]
    if not cuts or (len(cuts) == 1 and ITEM_LABEL.fullmatch(line.text, 0, words[cuts[0] - 1].end())):
        return [line]
    cells = []
    for first, last in zip([0, *cuts], [*cuts, len(words)], strict=True):
        begin, end = words[first].start(), words[last - 1].end()
        glyph = characters.glyph(start + words[(first + last) // 2].start())
        cells.append(
            replace(
                line,
                text=line.text[begin:end],
                first_character=start + begin,
                left=lefts[first],
                right=rights[last - 1],
                baseline=glyph.baseline,
                size=glyph.size,
                first_font=characters.font(start + begin),
                last_font=characters.font(start + end - 1),
                cell=True,
            )
        )
    return cells
