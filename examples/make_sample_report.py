"""Typeset the sample report. Needs reportlab: python examples/make_sample_report.py"""

from pathlib import Path

from reportlab.lib import colors
from reportlab.lib.enums import TA_JUSTIFY
from reportlab.lib.pagesizes import A5, landscape
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, Table

HERE = Path(__file__).parent
WIDTH, HEIGHT = landscape(A5)
INK = colors.HexColor("#1d3557")
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14.5, spaceAfter=7, alignment=TA_JUSTIFY)
ITEM = ParagraphStyle("item", BODY, leftIndent=12, bulletFontName="Times-Roman")
HEADING = ParagraphStyle(
    "heading", fontName="Helvetica-Bold", fontSize=13, leading=16, spaceBefore=8, spaceAfter=6, textColor=INK
)
HEADING.keepWithNext = True
TABLE_STYLE = [
    ("FONT", (0, 0), (-1, -1), "Helvetica", 9),
    ("FONT", (0, 0), (-1, 0), "Helvetica-Bold", 9),
    ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ("LINEBELOW", (0, 0), (-1, 0), 0.5, INK),
]


def draw_furniture(canvas, document):
    canvas.setFont("Helvetica", 8)
    canvas.setFillColor(INK)
    canvas.drawString(42, HEIGHT - 26, "Moonbeam Teapots Inc. (a fictional company)")
    canvas.drawRightString(WIDTH - 42, HEIGHT - 26, "Annual Report 2031")
    canvas.drawCentredString(WIDTH / 2, 18, str(document.page))


def typeset(block):
    if block.startswith("# "):
        return [Paragraph(block[2:], HEADING)]
    if block.startswith("- "):
        return [Paragraph(item, ITEM, bulletText="•") for item in block[2:].split("\n- ")]
    if block.startswith("|"):
        rows = [[cell.strip() for cell in row.strip("|").split("|")] for row in block.splitlines() if "--" not in row]
        return [Table(rows, [130, 50, 50], style=TABLE_STYLE, spaceAfter=10)]
    return [Paragraph(block, BODY)]


if __name__ == "__main__":
    column = (WIDTH - 72 - 14) / 2
    frames = [Frame(left, 34, column, HEIGHT - 72) for left in (36, 50 + column)]
    document = BaseDocTemplate(
        str(HERE / "sample-report.pdf"), pagesize=(WIDTH, HEIGHT), title="Moonbeam Teapots Inc.", invariant=True
    )
    document.addPageTemplates(PageTemplate(frames=frames, onPage=draw_furniture))
    blocks = (HERE / "sample-report.md").read_text(encoding="utf-8").strip().split("\n\n")
    document.build([part for block in blocks for part in typeset(block)])
