import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pyarrow.parquet
import pytest
from helpers import install_plugin, read_csv, write_csv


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


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "filings").mkdir()
    for number in range(24):
        text = " ".join(f"Sales of line {number}-{line} fell by a tenth in the year." for line in range(30))
        (tmp_path / "filings" / f"{number:02}.txt").write_text(text)
    return tmp_path / "filings"


def test_folders_globs_and_finer_rows(run, folder, sample, tmp_path):
    run("highlight", folder / "00.txt")
    run("score", folder, folder / "0*.txt", "-o", folder / "out.csv")
    rows = read_csv(folder / "out.csv")
    assert [Path(row["file"]).name for row in rows] == [f"{number:02}.txt" for number in range(24)]
    assert rows[0]["input_sha256"] == hashlib.sha256((folder / "00.txt").read_bytes()).hexdigest()
    assert rows[0]["evidence"].startswith("[negative] Sales of line 0-")
    run("score", sample, "--by", "section", "-o", tmp_path / "sections.csv")
    run("score", sample, "--by", "sentence", "--section", "Controls", "-o", tmp_path / "sentences.csv")
    controls = next(row for row in read_csv(tmp_path / "sections.csv") if row["section"] == "Controls")
    assert int(controls["sentences"]) == len(read_csv(tmp_path / "sentences.csv")) == 7


def test_brief_rows_have_the_same_labels(run, tiny_model, labelled, tmp_path):
    for unit in ("document", "label"):
        run("score", labelled, "--model", tiny_model, "--by", unit, "-o", tmp_path / f"{unit}.csv")
    full, brief = (
        [row["hierdoc_label"] for row in read_csv(tmp_path / f"{unit}.csv")] for unit in ("document", "label")
    )
    assert full == brief


def test_a_file_that_hangs_or_crashes_its_worker_costs_only_its_row(run, tiny_model, tmp_path, monkeypatch):
    plugin = (
        "import os, time\n"
        "def fragile(document):\n"
        "    if 'crash' in document.text: os.abort()\n"
        "    if 'hang' in document.text: time.sleep(60)\n"
        "    yield 0, len(document.text)\n"
    )
    install_plugin(tmp_path / "site", plugin, "fragile", monkeypatch)
    model = shutil.copytree(tiny_model, tmp_path / "model")
    (model / "hierdoc.json").write_text((model / "hierdoc.json").read_text().replace('"sentence"', '"fragile"'))
    for name in ("crash", "hang", "rise"):
        (tmp_path / f"{name}.txt").write_text(f"Sales will {name}.")
    table = write_csv(tmp_path / "table.csv", [["Sales rose."], ["Sales crash."], ["Sales fell."]], ["text"])
    run("score", tmp_path / "*.txt", table, "--model", model, "--timeout", 3, "-o", tmp_path / "out.csv")
    errors = [row["error"][:12] for row in read_csv(tmp_path / "out.csv")]
    assert errors == ["crashed its ", "took longer ", "", "", "crashed its ", ""]


def wait_for_some_results(output):
    log = output.with_name(f"{output.name}.hierdoc-progress-wal")
    deadline = time.monotonic() + 60
    while not (log.exists() and log.stat().st_size > 90_000):
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_killed_job_resumes_but_not_with_other_options(run, folder, tiny_model, tmp_path):
    output = tmp_path / "out.csv"
    with subprocess.Popen([sys.executable, "-m", "hierdoc", "score", folder, "-j", "1", "-o", output]) as process:
        wait_for_some_results(output)
        process.kill()
    assert not output.exists()
    assert "another model" in run("score", folder, "--model", tiny_model, "-o", output).error
    assert "options" in run("score", folder, "--by", "sentence", "-o", output).error
    assert "Resuming" in run("score", folder, "-o", output).err
    run("score", folder, "-o", tmp_path / "whole.csv")
    assert output.read_text() == (tmp_path / "whole.csv").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["filings", "out.csv", "whole.csv"]


def test_a_cluster_gives_the_same_rows_also_when_a_worker_is_killed(run, folder, tmp_path, monkeypatch):
    from distributed import LocalCluster

    (folder / "broken.pdf").write_bytes(b"%PDF-1.4")
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        # The workers keep their working folder, from which these relative paths lead nowhere.
        monkeypatch.chdir(tmp_path)
        victim = next(iter(cluster.workers.values())).pid
        killer = threading.Thread(target=lambda: (wait_for_some_results(tmp_path / "far.csv"), os.kill(victim, 9)))
        killer.start()
        assert run("score", "filings", "--scheduler", cluster.scheduler_address, "-o", "far.csv").status == 0
        killer.join()
    run("score", "filings", "-o", "near.csv")
    assert read_csv(tmp_path / "far.csv") == read_csv(tmp_path / "near.csv")
