"""HTML, Word and EDGAR's submissions."""

import gzip
import zipfile

import pytest
from helpers import sentences_of

import hierdoc
from hierdoc.errors import HierdocError
from hierdoc.readers import docx
from hierdoc.readers.edgar import filing_facts

FILING = """<?xml version="1.0"?><html><head><title/><style>p {}</style></head><body>
<div style="display:none"><ix:header><ix:hidden>
<ix:nonNumeric name="dei:EntityCentralIndexKey">0000000042</ix:nonNumeric> A hidden fact is here.
</ix:hidden></ix:header></div>
<p>FORM <ix:nonNumeric name="dei:DocumentType">10-K</ix:nonNumeric></p>
<P><B>Liquidity</B> We lost $<ix:nonFraction>5</ix:nonFraction>&nbsp;million at the firm&#146;s kiln, and we expect the
<P align=center>6<!-- PAGEBREAK --><HR>
<P>Board to close it. We found these faults:
<TABLE><TR><TD>&#149;<TD>stock was not counted;<TR><TD>&#149;<TD>cash was missing.</TABLE>
<table><tr><td>Net loss was large</td><td>$</td><td>(5</td><td>)</td></tr></table>
<ul><li>Sales rose<ul><li>in Ohio</ul></ul><script>var sentence = "Code is not prose.";</script></body></html>"""
SENTENCES = [
    "We lost $5 million at the firm’s kiln, and we expect the Board to close it.",
    "We found these faults:",
    "stock was not counted;",
    "cash was missing.",
    "Sales rose",
    "in Ohio",
]


def submission(body):
    return (
        "<SEC-DOCUMENT>1.txt\n<SEC-HEADER>\nCONFORMED SUBMISSION TYPE:\t10-K\nCONFORMED PERIOD OF REPORT:\t20311231\n"
        f"\tCENTRAL INDEX KEY:\t0000000042\n</SEC-HEADER>\n<DOCUMENT>\n<TYPE>10-K\n"
        f"<TEXT>\n{body}\n</TEXT>\n</DOCUMENT>\n"
        "<DOCUMENT>\n<TYPE>EX-10\n<TEXT>\nAn exhibit is not the report.\n</TEXT>\n</DOCUMENT>\n"
    )


@pytest.mark.parametrize(
    ("name", "content"), [("a.HTM", FILING), ("a.txt", submission(f"<XBRL>\n{FILING}"))], ids=["html", "edgar"]
)
def test_a_filing_gives_clean_sentences_and_its_facts_packed_or_not(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content.encode()))
    assert sentences_of(tmp_path / name) == sentences_of(tmp_path / f"{name}.gz") == SENTENCES
    facts = filing_facts(hierdoc.read(tmp_path / name))
    assert (facts["cik"], facts["form"]) == ("0000000042", "10-K")


def test_a_plain_text_submission(tmp_path):
    text = submission("Sales of our teapots fell sharply in the\n\n     2\n<PAGE>   3\n\nsecond half of the year.")
    (tmp_path / "a.txt").write_text(text)
    assert sentences_of(tmp_path / "a.txt") == ["Sales of our teapots fell sharply in the second half of the year."]
    assert filing_facts(hierdoc.read(tmp_path / "a.txt"))["period"] == "2031-12-31"
    (tmp_path / "a.txt").write_text(text[: text.index("second")])
    with pytest.raises(HierdocError, match="truncated"):
        hierdoc.read(tmp_path / "a.txt")


def test_deep_nesting_is_read_whole_or_refused(tmp_path):
    (tmp_path / "a.html").write_text("<div>" * 1500 + "Sales rose.")
    assert sentences_of(tmp_path / "a.html") == ["Sales rose."]
    (tmp_path / "a.html").write_text("<div>" * 50_000 + "Sales rose.")
    with pytest.raises(HierdocError, match="nested deeper"):
        hierdoc.read(tmp_path / "a.html")


def word_file(path):
    def paragraph(text, settings="", more=""):
        return f"<w:p><w:pPr>{settings}</w:pPr><w:r><w:t>{text}</w:t></w:r>{more}</w:p>"

    changes = "<w:del><w:r><w:delText>fell</w:delText></w:r></w:del><w:ins><w:r><w:t>rose.</w:t></w:r></w:ins>"
    body = (
        paragraph("We are proud", '<w:pStyle w:val="H"/>')
        + paragraph("Sales ", more=changes + "<w:r><w:rPr><w:vanish/></w:rPr><w:t> This is hidden.</w:t></w:r>")
        + paragraph("an item", '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>')
        + f"<w:tbl><w:tr><w:tc>{paragraph('Sales were')}</w:tc><w:tc>{paragraph('84.2')}</w:tc></w:tr></w:tbl>"
    )
    parts = {
        "document": body,
        "footnotes": paragraph("This is a note."),
        "styles": '<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>',
    }
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(f"word/{name}.xml", f'<w:part xmlns:w="urn:word">{content}</w:part>')
    return path


def test_word_files(run, tmp_path, monkeypatch):
    path = word_file(tmp_path / "a.docx")
    assert sentences_of(path) == ["Sales rose.", "an item", "This is a note."]
    assert "a.highlighted.html" in run("highlight", path).out
    monkeypatch.setattr(docx, "MAX_UNPACKED_BYTES", 100)
    assert "limit" in run("highlight", path).error
    path.write_bytes(path.read_bytes()[:200])
    assert "not a whole Word file" in run("highlight", path).error


@pytest.mark.parametrize(
    "name",
    [
        "html/apple-2024-10k.html",
        "html/gainsco-2009-10k.html",
        "html/medicis-1999-10k.html",
        "docx/microsoft-fy23-10k.docx",
    ],
)
def test_real_filings_have_whole_sentences(shared, name):
    found = sentences_of(shared / "documents" / name)
    assert sum(sentence.split()[0].islower() and sentence[-1] == "." for sentence in found) < 0.03 * len(found)
    assert not any("Table of Contents" in sentence or "us-gaap:" in sentence for sentence in found)
