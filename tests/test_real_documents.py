"""Real reports and awkward PDFs, from the folder that HIERDOC_DATA names."""

import shutil

import pikepdf
import pytest
from helpers import highlights_in, sentences_of
from test_mark_pdf import assert_marks_cover_their_sentences, marked

from hierdoc.loading import EMBEDDED_MODEL


@pytest.fixture
def copy(shared, tmp_path):
    return lambda name: shutil.copyfile(shared / "documents" / name, tmp_path / "report.pdf")


def test_the_embedded_model_reaches_its_figure(run, shared):
    assert run("evaluate", "embedded", shared / "data" / "filing_sentences", "--json").json["macro_f1"] >= 0.79
    assert sum(path.stat().st_size for path in EMBEDDED_MODEL.rglob("*") if path.is_file()) < 15e6


def test_going_concern_is_found_and_marked_in_place(run, copy):
    path = copy("unseen/calyxt-10k.pdf")
    report = run("highlight", path, "--json").json
    marks = [segment for segment in report["segments"] if segment["highlighted"]]
    assert 20 <= len(marks) <= 60
    assert any(mark["label"] == "red_flag" and "going concern" in mark["text"] for mark in marks)
    assert_marks_cover_their_sentences(report, path)


def test_marks_stay_in_place_after_characters_above_the_basic_plane(run, shared, tmp_path):
    with pikepdf.open(shared / "documents/finance/commerzbank-2022-annual-report.pdf") as pdf, pikepdf.new() as part:
        part.pages.extend(pdf.pages[29:33])
        part.save(tmp_path / "a.pdf")
    report = run("highlight", tmp_path / "a.pdf", "--json", "--class", "neutral", "--top", 30).json
    assert_marks_cover_their_sentences(report, tmp_path / "a.pdf")


def test_text_in_any_direction_gives_the_same_sentences(shared):
    found = sentences_of(shared / "documents/awkward/rotated-text-four-ways.pdf")
    opening = "The movie opens with a news report advertising the way of life in this future, which seems to be far"
    assert sum(sentence == f"{opening} from ideal." for sentence in found) == 8


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("awkward/scan-no-text.pdf", "OCR"),
        ("awkward/user-password.pdf", "password"),
        ("awkward/hyphenation-two-column.pdf", "not in English"),
        ("finance/northeast-electric-2018-zh.pdf", "not in English"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(run, copy, name, cause):
    assert cause in run("highlight", copy(name)).error


@pytest.mark.parametrize(
    "name",
    [
        "bookmarks",
        "existing-annotations",
        "form",
        "ligatures-cropbox",
        "owner-password-only",
        "rotate-90-table",
        "scan-ocr-layer",
    ],
)
def test_awkward_files_keep_what_they_had(run, copy, name):
    path = copy(f"awkward/{name}.pdf")
    assert run("highlight", path).status == 0
    with pikepdf.open(path) as before, pikepdf.open(marked(path)) as after:
        assert set(before.Root.keys()) <= set(after.Root.keys())
        assert (before.is_encrypted, before.allow) == (after.is_encrypted, after.allow)
    assert all(highlight in highlights_in(marked(path)) for highlight in highlights_in(path))


def test_a_lost_signature_is_reported(run, copy):
    assert "signature is not valid" in run("highlight", copy("finance/jpm-investment-funds-2025-prospectus.pdf")).out
