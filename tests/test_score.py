import json

import pyarrow.parquet
from helpers import read_csv, write_csv


def test_a_row_for_each_file_and_a_reason_for_each_failure(run, sample, tmp_path):
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4")
    result = run("score", sample, tmp_path / "broken.pdf", "-o", tmp_path / "out.csv")
    good, bad = read_csv(tmp_path / "out.csv")
    assert int(good["count_red_flag"]) >= 2
    assert float(good["tone"]) < 0
    assert "truncated" in bad["error"]
    assert "1 of 2 not scored" in result.err


def test_the_columns_of_a_table_pass_through_unchanged(run, tiny_model, tmp_path):
    rows = [("007", "Sales rose again.", "mine"), ("-1.50", "", "=1+1")]
    table = write_csv(tmp_path / "in.csv", rows, ("id", "text", "label"))
    assert run("score", table, "--model", tiny_model, "-o", tmp_path / "out.csv").status == 0
    first, second = read_csv(tmp_path / "out.csv")
    assert (first["id"], first["label"], first["hierdoc_label"]) == ("007", "mine", "up")
    assert (second["id"], second["label"], second["error"]) == ("-1.50", "'=1+1", "the text is empty")


def test_formats_agree(run, tiny_model, labelled, tmp_path):
    for name in ("out.jsonl", "out.parquet"):
        run("score", labelled, "--model", tiny_model, "-o", tmp_path / name)
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert len(lines) == 120
    assert lines == pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()
