import json
import subprocess
import sys

import pikepdf
import pytest
from helpers import column, draw_pdf, read_csv

import hierdoc

GERMAN = "Der Umsatz ist im Jahr deutlich gestiegen, und das Ergebnis hat sich mit den neuen Werken verbessert."


def test_json_holds_every_sentence_and_the_tone(run, sample):
    report = run("highlight", sample, "--json").json
    text, counts = hierdoc.read(sample).text, report["document"]["counts"]
    assert sorted(report["classes"]) == ["negative", "neutral", "positive", "red_flag", "risk"]
    assert all(text[segment["start"] : segment["end"]] == segment["text"] for segment in report["segments"])
    assert all(segment["page_label"] == str(segment["page"]) for segment in report["segments"])
    assert sum(counts.values()) == len(report["segments"])
    tone = (counts["positive"] - counts["negative"] - counts["red_flag"]) / len(report["segments"])
    assert report["document"]["tone"] == pytest.approx(tone)
    assert "label" not in report["document"]


def test_the_terminal_shows_red_flags_first(run, sample):
    out = run("highlight", sample).out
    assert out.index("subpoena") < out.index("Gross margin declined") < out.index("Net sales increased")


def test_several_outputs_agree(run, sample, tmp_path):
    assert run("highlight", sample, "-o", tmp_path / "a.csv", "-o", tmp_path / "a.json", "--top", 3).status == 0
    rows, segments = read_csv(tmp_path / "a.csv"), json.loads((tmp_path / "a.json").read_text())["segments"]
    assert [row["text"] for row in rows] == [segment["text"] for segment in segments]
    assert [row["highlighted"] for row in rows].count("True") == 3


def test_a_model_of_documents_gives_their_label(run, tiny_model, tmp_path):
    (tmp_path / "a.txt").write_text("Sales fell again. Profit dropped this year. Orders rose again.")
    report = run("highlight", tmp_path / "a.txt", "--model", tiny_model, "--json").json
    assert report["document"]["label"] == "down"
    assert [(s["label"], s["page"]) for s in report["segments"]] == [("down", None), ("down", None), ("up", None)]


def test_no_red_flag_is_not_an_all_clear_and_unread_pages_are_named(run, tmp_path):
    page = column(["The company is incorporated in Delaware and makes teapots."])
    out = run("highlight", draw_pdf(tmp_path / "a.pdf", page, [], [], page)).out
    assert "not an all-clear" in out
    assert "pages 2-3" in out
    assert "OCR" in out


def test_foreign_sentences_in_an_english_report_get_no_label(run, tmp_path):
    (tmp_path / "a.txt").write_text(f"Sales of the group rose by a tenth. We expect more of the same. {GERMAN}")
    report = run("highlight", tmp_path / "a.txt", "--json").json
    assert report["segments"][2]["label"] is None
    assert any("another language" in note for note in report["notes"])


@pytest.mark.parametrize(
    "text", [GERMAN, "本公司本年度营业收入大幅下降。净利润为负。", "Выручка компании выросла за год."]
)
def test_another_language_is_refused(run, tmp_path, text):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert "not in English" in run("highlight", tmp_path / "a.txt").error


def test_broken_pdfs_are_refused_and_leave_nothing_behind(run, sample, tmp_path):
    whole = sample.read_bytes()
    for content, cause in [(b"", "empty"), (whole[: len(whole) // 2], "truncated"), (b"%PDF-1.4 x %%EOF", "damaged")]:
        sample.write_bytes(content)
        assert cause in run("highlight", sample).error
    with pikepdf.new() as blank:
        blank.add_blank_page()
        blank.save(sample)
    assert "OCR" in run("highlight", sample).error
    assert list(tmp_path.iterdir()) == [sample]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.doc"], "extension"),
        (["--class", "bad"], "no class 'bad'"),
        (["--model", "nowhere"], "no such model"),
        (["--tpo"], "--tpo"),
    ],
)
def test_bad_options_are_named(run, sample, arguments, message):
    assert message in run("highlight", sample, *arguments).error


def test_users_text_stays_text(run, embedded, tmp_path):
    text = "=SUM(A1) \x1b[31m<b>[bold]We recorded a net loss and sales fell sharply."
    (tmp_path / "a.md").write_text(text)
    out = run("highlight", tmp_path / "a.md", "--top", 1, "-o", tmp_path / "a.csv").out
    assert "<b>[bold]" in out
    assert "\x1b" not in out
    assert read_csv(tmp_path / "a.csv")[0]["text"] == f"'{text}"
    assert "&lt;b&gt;" in embedded.explain("Net sales fell 30% as demand <b>weakened.")._repr_html_()


def test_reading_needs_none_of_the_training_libraries(sample):
    blocked = ["torch", "transformers", "datasets", "accelerate", "sklearn", "onnx", "array_api_compat"]
    program = f"import sys; sys.modules.update(dict.fromkeys({blocked})); from hierdoc.cli import main; main()"

    def light(*arguments):
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)

    assert light("highlight", sample).returncode == 0
    assert 'pip install ".[train]"' in light("train", "sentence-bert", "-o", sample.parent / "model").stderr


def test_the_library_refuses_one_bare_text(embedded):
    assert embedded.predict_proba([]).shape == (0, 5)
    with pytest.raises(hierdoc.HierdocError, match="list"):
        embedded.predict("Sales rose.")
