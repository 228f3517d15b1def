import numpy as np
import pikepdf
import pytest

import hierdoc
from hierdoc.sections import find_sections

TITLES = ["Item 1. Business", "Item 1A. Risk Factors", "Item 7. Results", "Item 7A. Market Risk"]


def filing(path, titles):
    contents = "".join(f"<p>{title}</p>" for title in titles)
    body = "".join(
        f"<p><b>{title}</b></p><p>Sales fell in part {number}. Item 8 of this report has more.</p>"
        for number, title in enumerate(titles)
    )
    path.write_text(f"{contents}<p>This report looks forward.</p>{body}")
    return path


def test_items_are_found_by_their_headings_and_not_in_the_contents(run, tmp_path):
    path = filing(tmp_path / "a.html", TITLES)
    assert [(own["title"], own["sentences"]) for own in run("highlight", path, "--json").json["sections"]] == [
        ("(start)", 1),
        *((title, 2) for title in TITLES),
    ]
    report = run("highlight", path, "--json", "--section", "item 7").json
    assert report["segments"][0]["text"] == "Sales fell in part 2."
    assert {segment["section"] for segment in report["segments"]} == {"Item 7. Results"}
    assert "no section 'Item 9'" in run("highlight", path, "--section", "Item 9").error
    assert "only a PDF has pages" in run("highlight", path, "--pages", "1").error


def test_a_quarterly_report_counts_its_items_twice(tmp_path):
    titles = [f"Item {number}. Title" for number in (1, 2, 3, 4, 1, "1A", 2, 6)]
    sections = find_sections(hierdoc.read(filing(tmp_path / "a.html", titles)))
    assert [own.title for own in sections[1:]] == titles[:4] + [f"Part II, {title}" for title in titles[4:]]


def test_headings_bookmarks_and_pages(run, embedded, sample):
    sections = run("highlight", sample, "--json").json["sections"]
    assert [own["title"] for own in sections][:3] == ["Our year", "Results", "Liquidity"]
    total = np.sum([list(own["contribution"].values()) for own in sections], axis=0)
    np.testing.assert_allclose(total + embedded.bias, embedded.explain(hierdoc.read(sample)).logits)
    assert {segment["page"] for segment in run("highlight", sample, "--json", "--pages", "1,3-").json["segments"]} == {
        1,
        3,
    }
    assert "within its 3 pages" in run("highlight", sample, "--pages", "7-9").error
    with pikepdf.open(sample, allow_overwriting_input=True) as pdf:
        with pdf.open_outline() as outline:
            outline.root.extend(pikepdf.OutlineItem(title, page) for page, title in enumerate(["One", "Two", "Three"]))
        pdf.save()
    assert {segment["page"] for segment in run("highlight", sample, "--json", "--section", "Two").json["segments"]} == {
        2
    }


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("finance/adobe-2022-10k.pdf", "The following discussion should be read"),
        ("html/apple-2024-10k.html", "The following discussion should be read"),
    ],
)
def test_item_7_of_real_filings(shared, name, opening):
    assert hierdoc.narrow(hierdoc.read(shared / "documents" / name), ["Item 7"]).prose_text().startswith(opening)
