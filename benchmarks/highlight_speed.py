"""The whole `hierdoc highlight` command, against a process that only extracts the text with pypdfium2."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import pypdfium2
from common import DOCUMENTS, HIERDOC, row, run_timed

EXTRACT = "import sys, pypdfium2\nfor page in pypdfium2.PdfDocument(sys.argv[1]): page.get_textpage().get_text_range()"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--repeats", type=int, default=2, help="keep the best of this many runs")
repeats = parser.parse_args().repeats

ratios = []
row("File", "Pages", "Extraction (s)", "hierdoc (s)", "Ratio", "Peak (MB)")
for path in sorted([*DOCUMENTS.glob("finance/*.pdf"), *DOCUMENTS.glob("unseen/*.pdf")]):
    if path.stem.endswith("-zh"):
        continue
    pages = len(pypdfium2.PdfDocument(path))
    with tempfile.TemporaryDirectory() as folder:
        extraction, _ = min(run_timed([sys.executable, "-c", EXTRACT, path]) for _ in range(repeats))
        outputs = (Path(folder) / f"{number}.pdf" for number in range(repeats))
        seconds, peak = min(run_timed([*HIERDOC, "highlight", path, "-o", output]) for output in outputs)
    row(path.name, pages, f"{extraction:.2f}", f"{seconds:.2f}", f"{seconds / extraction:.1f}", f"{peak:.0f}")
    ratios += [seconds / extraction] if pages >= 100 else []
print(f"\nMedian ratio over the {len(ratios)} PDFs of 100 pages or more: {statistics.median(ratios):.1f}")
