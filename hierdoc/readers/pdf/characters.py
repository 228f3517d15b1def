"""The characters of one PDF page, and where they stand."""

import ctypes
import math
import re
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from hierdoc.readers.layout.lines import PADDING

_ABOVE_BMP = re.compile("[\U00010000-\U0010ffff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
# PDFium takes the two halves of some "ff" ligatures for overprinting, and puts a space for the second.
_LOST_F = re.compile(r"f (?<=[aeiouAEO]f )(?=ect|ici|icul|icer|ort|ord(?:ed|able)?\b|ili|er(?:s|ed|ing|en|\b))")
_SUBSET_TAG = re.compile(r"^[A-Z]{6}\+")


class Direction(NamedTuple):
    """The axes of a text, in page space: (`ax`, `ay`) runs along a line, and (`dx`, `dy`) towards the next one."""

    ax: float
    ay: float
    dx: float
    dy: float

    def to_text(self, x: float, y: float) -> tuple[float, float]:
        return x * self.ax + y * self.ay, x * self.dx + y * self.dy

    def to_page(self, along: float, down: float) -> tuple[float, float]:
        return along * self.ax + down * self.dx, along * self.ay + down * self.dy

    def extent(self, left: float, bottom: float, right: float, top: float) -> tuple[float, float, float, float]:
        """A box of the page as its start, end, top and bottom in the text's own axes."""
        if self == UPRIGHT:
            return left, right, -top, -bottom
        (a, b), (c, d) = self.to_text(left, bottom), self.to_text(right, top)
        return min(a, c), max(a, c), min(b, d), max(b, d)


UPRIGHT = Direction(1, 0, 0, -1)


class Glyph(NamedTuple):
    direction: Direction
    start: float
    baseline: float
    size: float


class Characters:
    """Positions are indexes into `text`, which has one character for each UTF-16 unit of PDFium's text."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._page = page.get_textpage()
        self._raw = self._page.raw
        count = self._page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        units = pdfium.FPDFText_GetText(self._raw, 0, count, buffer) - 1 if count else 0
        text = ctypes.string_at(buffer, 2 * max(units, 0)).decode("utf-16-le", "surrogatepass")
        text = _SURROGATE.sub("\ufffd", _ABOVE_BMP.sub(rf"\g<0>{PADDING}", text))
        self.text = _LOST_F.sub("ff", text)
        self._aligned = units == count
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name, self._fonts = ctypes.create_string_buffer(128), dict[bytes, str]()

    def close(self) -> None:
        self._page.close()

    def _index(self, position: int) -> int:
        return position if self._aligned else pdfium.FPDFText_GetCharIndexFromTextIndex(self._raw, position)

    def extent(self, position: int, direction: Direction) -> tuple[float, float, float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._raw, self._index(position), box)
        return direction.extent(box.left, box.bottom, box.right, box.top)

    def glyph(self, position: int) -> Glyph:
        index, matrix = self._index(position), self._matrix
        pdfium.FPDFText_GetMatrix(self._raw, index, matrix)
        pdfium.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        font_size = pdfium.FPDFText_GetFontSize(self._raw, index)
        direction = _direction(matrix.a * font_size, matrix.b * font_size, matrix.c * font_size, matrix.d * font_size)
        start, baseline = direction.to_text(self._x.value, self._y.value)
        size = abs(direction.to_text(matrix.c, matrix.d)[1] * font_size)
        if not 3 < size < 200:  # Type 3 fonts have units of their own.
            _, _, top, bottom = self.extent(position, direction)
            size = bottom - top
        return Glyph(direction, start, baseline, max(round(size, 1), 0.1))

    def font(self, position: int) -> str:
        length = pdfium.FPDFText_GetFontInfo(self._raw, self._index(position), self._name, 128, None)
        name = self._name.value if 0 < length <= 128 else b""
        if name not in self._fonts:
            self._fonts[name] = _SUBSET_TAG.sub("", name.decode("latin-1"))
        return self._fonts[name]


def _direction(a: float, b: float, c: float, d: float) -> Direction:
    if a > 0 and d > 0 and abs(b) < 0.05 * a:
        return UPRIGHT
    # Rounded to 5°, so that the lines of a slightly skewed scan share one direction.
    angle = math.radians(5 * round(math.degrees(math.atan2(b, a)) / 5))
    ax, ay = round(math.cos(angle), 6), round(math.sin(angle), 6)
    return Direction(ax, ay, ay, -ax) if a * d - b * c >= 0 else Direction(ax, ay, -ay, ax)


def turned_page(pdf: pypdfium2.PdfDocument, number: int, turns: int) -> pypdfium2.PdfPage:
    """A page, rotated in memory. PDFium orders characters from left to right as the page is displayed."""
    page = pdf[number - 1]
    if page.get_rotation() != 90 * turns:
        page.set_rotation(90 * turns)
    return page
