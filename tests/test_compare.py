import pytest
from helpers import column, draw_pdf, highlights_in

SAME = ["The company is incorporated in Delaware.", "Our head office is in Ohio.", "We employ potters and clerks."]
ROUTINE = [
    ("Our fiscal year ended on December 31, 2030.", "Our fiscal year ended on December 30, 2031."),
    (
        "Rent expense for our offices was $10.2 million in 2030.",
        "Rent expense for our offices was $10.6 million in 2031.",
    ),
    ("Sales of lids decreased by $2 million in 2030.", "Sales of lids decreased by $3 million in 2031."),
]
TELLING = [
    ("A shortage of clay may harm our sales of teapots.", "A shortage of clay has harmed our sales of teapots."),
    ("We had total liquidity of $2.1 billion at year end.", "We had total liquidity of $0.3 billion at year end."),
    ("We were in compliance with all covenants at year end.", ""),
    ("", "We received a subpoena from the Department of Justice."),
]


@pytest.fixture
def pair(tmp_path):
    old, new = zip(*ROUTINE, *TELLING, strict=True)
    pages = [[line for text in texts if text for line in (text, "")] for texts in ([*SAME, *old], [*new[::-1], *SAME])]
    return [draw_pdf(tmp_path / f"{name}.pdf", column(page)) for name, page in zip(["old", "new"], pages, strict=True)]


def test_telling_changes_rank_above_dates_and_small_moves(run, pair):
    changes = run("compare", *pair, "--json").json["changes"]
    found = [(c["text"], "") if c["kind"] == "removed" else (c.get("old_text", ""), c["text"]) for c in changes]
    assert (set(found[:4]), set(found[4:])) == (set(TELLING), set(ROUTINE))
    clay = next(change for change in changes if "clay" in change["text"])
    assert (clay["old_label"], clay["label"], clay["old_page"]) == ("risk", "negative", 1)


def test_every_output_marks_the_changed_words(run, pair, tmp_path):
    assert "[-$2.1-] {+$0.3+}" in run("compare", *pair, "-o", tmp_path / "a.html", "-o", tmp_path / "a.pdf").out
    assert "<del>$2.1</del>" in (tmp_path / "a.html").read_text()
    notes = [note for _, note, _ in highlights_in(tmp_path / "a.pdf")]
    assert len(notes) == 6
    assert any("Was: We had total liquidity of $2.1 billion" in note for note in notes)


def test_a_file_against_itself_has_no_changes(run, sample):
    assert run("compare", sample, sample, "--json").json["changes"] == []


def test_a_reworded_all_clear_is_not_a_lost_one(run, tmp_path):
    (tmp_path / "a.txt").write_text("We were in compliance with all covenants.")
    (tmp_path / "b.txt").write_text("At year end the group had met each of its loan covenants.")
    assert not any(
        change["reasons"] for change in run("compare", tmp_path / "a.txt", tmp_path / "b.txt", "--json").json["changes"]
    )
