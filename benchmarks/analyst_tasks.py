"""The HTML report, compare, bulk scoring and adapting. Name some of: report compare bulk adapt."""

import json
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from common import DOCUMENTS, HIERDOC, row, rows_of, run_timed

import hierdoc

FOLDER = Path(tempfile.mkdtemp())


def report():
    from playwright.sync_api import sync_playwright

    path = FOLDER / "report.html"
    seconds, _ = run_timed(
        [*HIERDOC, "highlight", DOCUMENTS / "finance/commerzbank-2022-annual-report.pdf", "-o", path]
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.locator(".card").first.wait_for()
        opened = time.perf_counter() - start
    print(f"324 pages: written in {seconds:.1f} s, {path.stat().st_size / 1e6:.1f} MB, open in {opened:.2f} s")


def compare():
    row("Pair", "On the subject, of the top 10", "compare (s)", "highlight (s)")
    for old, new, subject in [
        ("unseen/mgm-2019-10k.pdf", "unseen/mgm-2020-10k.pdf", "COVID|pandemic|coronavirus"),
        ("finance/boeing-2018-10k.pdf", "finance/boeing-2019-10k.pdf", "737 MAX"),
    ]:
        seconds, _ = run_timed([*HIERDOC, "compare", DOCUMENTS / old, DOCUMENTS / new, "-o", FOLDER / "changes.json"])
        top = json.loads((FOLDER / "changes.json").read_text())["changes"][:10]
        single, _ = run_timed([*HIERDOC, "highlight", DOCUMENTS / new, "-o", FOLDER / "one.pdf"])
        row(new, sum(bool(re.search(subject, change["text"], re.IGNORECASE)) for change in top), seconds, single)


def bulk():
    reports = sorted(DOCUMENTS.glob("unseen/*.pdf"))
    row("Cores", "Seconds", "Core-seconds a page")
    for cores in (1, 2):
        pinned = ["taskset", "-c", f"0-{cores - 1}"]
        seconds, _ = run_timed([*pinned, *HIERDOC, "score", *reports, "-o", FOLDER / "scores.jsonl"])
        pages = sum(json.loads(line)["pages"] for line in (FOLDER / "scores.jsonl").open())
        row(cores, seconds, cores * seconds / pages)
    row("Documents", "Seconds", "Peak of any process (MB)")
    for count in (100, 1000):
        (FOLDER / str(count)).mkdir()
        for number in range(count):
            (FOLDER / str(count) / f"{number}.pdf").symlink_to(DOCUMENTS / "finance/fomc-2024-12-statement.pdf")
        copies = shutil.copytree(FOLDER / str(count), FOLDER / f"copies-{count}")
        row(count, *run_timed([*HIERDOC, "score", copies, "--by", "sentence", "-o", FOLDER / "scores.parquet"]))


def adapt():
    """Three dozen corrections: dev sentences that the model gets wrong, or findings that this user rejects."""
    from sklearn.metrics import f1_score

    dev, test = rows_of("filing_sentences/dev.jsonl"), rows_of("filing_sentences/test.jsonl")
    model = hierdoc.load()
    predicted, order = model.predict([own["text"] for own in dev]), np.random.default_rng(0).permutation(len(dev))
    sets = {
        "errors": [dev[n] for n in order if predicted[n] != dev[n]["label"]][:36],
        "rejections": [
            dev[n] | {"label": "neutral"} for n in order if predicted[n] != "neutral" and "COVID" in dev[n]["text"]
        ][:36],
    }

    def macro_f1(model):
        return f1_score([own["label"] for own in test], model.predict([own["text"] for own in test]), average="macro")

    row("Corrections", "Seconds", "Learned", "Test macro-F1 before", "After")
    for name, rows in sets.items():
        (FOLDER / "corrections.jsonl").write_text("".join(json.dumps(own) + "\n" for own in rows))
        seconds, _ = run_timed(
            [*HIERDOC, "train", "--data", FOLDER / "corrections.jsonl", "--from", "embedded", "-o", FOLDER / name]
        )
        adapted = hierdoc.load(FOLDER / name)
        learned = sum(
            label == own["label"] for label, own in zip(adapted.predict([r["text"] for r in rows]), rows, strict=True)
        )
        row(name, seconds, f"{learned} of {len(rows)}", macro_f1(model), macro_f1(adapted))


parts = {"report": report, "compare": compare, "bulk": bulk, "adapt": adapt}
for part in sys.argv[1:] or parts:
    parts[part]()
