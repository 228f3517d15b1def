import numpy as np
import pikepdf
import pypdfium2
import pytest
from helpers import highlights_in


def marked(path):
    return path.with_name(f"{path.stem}.highlighted.pdf")


def edit(path, change, target=None, **saving):
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        change(pdf)
        pdf.save(target or path, **saving)


def add_note(pdf):
    note = pikepdf.Dictionary(Subtype=pikepdf.Name.Text, Rect=[9, 9, 30, 30], Contents="Ask the CFO")
    pdf.pages[0].Annots = pikepdf.Array([*pdf.pages[0].get("/Annots", []), pdf.make_indirect(note)])


def letters_under(path, page, points):
    """The characters whose centres lie in the quadrilaterals, found without hierdoc's own mapping."""
    text = pypdfium2.PdfDocument(path)[page - 1].get_textpage()
    quads = np.reshape(points, (-1, 4, 2))
    found = []
    for index in range(text.count_chars()):
        centre = np.reshape(text.get_charbox(index), (2, 2)).mean(0)
        if ((quads.min(1) <= centre) & (centre <= quads.max(1))).all(1).any():
            found.append(text.get_text_range(index, 1))
    return "".join(found)


def assert_marks_cover_their_sentences(report, path):
    covered = "".join(letters_under(path, page, points) for page, _, points in highlights_in(marked(path)))
    wanted = "".join(segment["text"] for segment in report["segments"] if segment["highlighted"])
    assert wanted
    # PDFium drops half of some "ff" ligatures, which hierdoc mends.
    covered, wanted = (sorted(filter(str.isalnum, text.replace("f", ""))) for text in (covered, wanted))
    assert covered == wanted


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_marks_cover_exactly_their_sentences_on_rotated_and_cropped_pages(run, sample, rotation):
    upright = run("highlight", sample, "--json").json

    def turn(pdf):
        for page in pdf.pages:
            page.Rotate, page.CropBox = rotation, [20, 10, 580, 410]

    edit(sample, turn)
    report = run("highlight", sample, "--json").json
    assert report["segments"] == upright["segments"]
    assert_marks_cover_their_sentences(report, sample)


def test_marks_are_visible_and_carry_their_class(run, sample):
    before = sample.read_bytes()
    run("highlight", sample)
    assert sample.read_bytes() == before
    notes = [note for _, note, _ in highlights_in(marked(sample))]
    assert any(note.startswith("red_flag (") and "material weaknesses:" in note for note in notes)
    pixels = pypdfium2.PdfDocument(marked(sample))[0].render(rev_byteorder=True).to_numpy()[..., :3].astype(int)
    assert (np.abs(pixels - [0x9F, 0xE3, 0xA8]).max(-1) < 4).sum() > 1000


def test_highlighting_its_own_output_does_not_double_the_marks(run, sample):
    run("highlight", sample)
    run("highlight", marked(sample))
    assert highlights_in(marked(marked(sample))) == highlights_in(marked(sample))


def test_an_untouched_output_is_replaced(run, sample):
    run("highlight", sample)
    run("highlight", sample, "--top", 1)
    assert len({note for _, note, _ in highlights_in(marked(sample))}) == 1
    assert len(list(sample.parent.iterdir())) == 2


def comment_on_mark(pdf):
    pdf.pages[0].Annots[0].Contents = "Ask the CFO"


@pytest.mark.parametrize("change", [add_note, comment_on_mark])
def test_a_second_run_keeps_the_readers_notes(run, sample, change):
    run("highlight", sample)
    count = len(highlights_in(marked(sample)))
    edit(marked(sample), change)
    annotated = marked(sample).read_bytes()
    assert "report.highlighted-2.pdf" in run("highlight", sample).out
    assert marked(sample).read_bytes() == annotated

    run("highlight", marked(sample))
    with pikepdf.open(marked(marked(sample))) as pdf:
        assert "Ask the CFO" in [note.Contents for note in pdf.pages[0].Annots]
    assert len(highlights_in(marked(marked(sample)))) == count


def test_notes_and_bookmarks_of_the_original_survive(run, sample):
    def furnish(pdf):
        add_note(pdf)
        with pdf.open_outline() as outline:
            outline.root.append(pikepdf.OutlineItem("Results", 0))

    edit(sample, furnish)
    run("highlight", sample)
    run("highlight", sample)
    assert len(list(sample.parent.iterdir())) == 2
    with pikepdf.open(marked(sample)) as pdf:
        assert pdf.pages[0].Annots[0].Contents == "Ask the CFO"
        assert pdf.open_outline().root[0].title == "Results"


def test_encryption_and_permissions_are_kept(run, sample, monkeypatch):
    monkeypatch.setenv("HIERDOC_PDF_PASSWORD", "meant for another file")
    locked = pikepdf.Encryption(owner="owner", allow=pikepdf.Permissions(modify_annotation=False))
    edit(sample, lambda pdf: None, encryption=locked)
    assert run("highlight", sample).status == 0
    with pikepdf.open(marked(sample)) as pdf:
        assert pdf.is_encrypted
        assert not pdf.allow.modify_annotation


def test_a_password_comes_from_the_environment_or_a_prompt(run, sample, monkeypatch):
    edit(sample, lambda pdf: None, encryption=pikepdf.Encryption(user="tea", owner="owner"))
    assert "HIERDOC_PDF_PASSWORD" in run("highlight", sample).error
    monkeypatch.setenv("HIERDOC_PDF_PASSWORD", "coffee")
    assert "password is wrong" in run("highlight", sample).error
    monkeypatch.setenv("HIERDOC_PDF_PASSWORD", "tea")
    assert run("highlight", sample).status == 0
    assert highlights_in(marked(sample), "tea")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(marked(sample))

    monkeypatch.delenv("HIERDOC_PDF_PASSWORD")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("click.prompt", lambda *_, **__: "tea")
    assert run("highlight", sample).status == 0


def test_the_input_is_never_the_output(run, sample):
    assert "is an input file" in run("highlight", sample, "-o", sample).error
