import pytest
from helpers import sentences_of

import hierdoc
from hierdoc.errors import HierdocError

TEXT = """ANNUAL REPORT

Results of Operations
Sales of our ﬁnest teapots rose in every region of the U.S. and
Canada, to £5m. Costs fell.

                      2031      2030
Net sales              812       790

We found these faults:
  * stock was not counted
  * cash was missing
"""
SENTENCES = [
    "Sales of our finest teapots rose in every region of the U.S. and Canada, to £5m.",
    "Costs fell.",
    "We found these faults:",
    "stock was not counted",
    "cash was missing",
]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_plain_text(tmp_path, encoding, line_end):
    (tmp_path / "a.TXT").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert sentences_of(tmp_path / "a.TXT") == SENTENCES


def test_markdown(tmp_path):
    (tmp_path / "a.md").write_text(
        "---\ntitle: Report\n---\n# Sales fell\nSales **rose** in [Ohio](https://example.com)\nand Iowa.\n\n"
        "| Item | Sum |\n|---|---|\n| We lost money. | 5 |\n\n```\nCode is not prose.\n```\n\nFaults:\n\n- one\n- two\n"
    )
    assert sentences_of(tmp_path / "a.md") == ["Sales rose in Ohio and Iowa.", "Faults:", "one", "two"]
    document = hierdoc.read(tmp_path / "a.md")
    assert document.text[slice(*document.blocks[-1].lead_in)] == "Faults:"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", bytes(range(256)), "not text|binary"),
        ("a.pptx", b"PK", "cannot read .pptx"),
        ("a.pdf", b"<html>Not found</html>", "not a PDF"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(HierdocError, match=message):
        hierdoc.read(tmp_path / name)


def test_a_section_sign_is_a_bullet_only_before_words(tmp_path):
    text = "§ We won a contract in Ohio.\n§ We lost one in Utah.\n\n§ 5 of the Act applies to us.\n"
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    expected = ["We won a contract in Ohio.", "We lost one in Utah.", "§ 5 of the Act applies to us."]
    assert sentences_of(tmp_path / "a.txt") == expected
