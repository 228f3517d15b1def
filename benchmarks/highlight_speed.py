"""The whole `hierdoc highlight` command, against a process that only extracts the text with pypdfium2."""

import argparse
import statistics
import sys
import tempfile
import warnings
from pathlib import Path

import pikepdf
import pypdfium2
from common import DOCUMENTS, HIERDOC, peak_of_all_processes, row, run_timed

EXTRACT = "import sys, pypdfium2\nfor page in pypdfium2.PdfDocument(sys.argv[1]): page.get_textpage().get_text_range()"

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--repeats", type=int, default=2, help="keep the best of this many runs")
repeats = parser.parse_args().repeats


def measure(path):
    """Prints a row, and returns the ratio."""
    with tempfile.TemporaryDirectory() as folder:
        commands = [[*HIERDOC, "highlight", path, "-o", Path(folder, f"{number}.pdf")] for number in range(repeats + 1)]
        peak = peak_of_all_processes(commands.pop())
        pairs = [(run_timed([sys.executable, "-c", EXTRACT, path])[0], run_timed(own)[0]) for own in commands]
    extraction, seconds = map(min, zip(*pairs, strict=True))
    row(path.name, pages_of(path), f"{extraction:.2f}", f"{seconds:.2f}", f"{seconds / extraction:.1f}", f"{peak:.0f}")
    return seconds / extraction


def pages_of(path):
    return len(pypdfium2.PdfDocument(path))


row("File", "Pages", "Extraction (s)", "hierdoc (s)", "Ratio", "Peak (MB)")
paths = sorted([*DOCUMENTS.glob("finance/*.pdf"), *DOCUMENTS.glob("unseen/*.pdf")])
ratios = {path: measure(path) for path in paths if not path.stem.endswith("-zh")}
long = [path for path in ratios if pages_of(path) >= 100]
print(
    f"\nMedian ratio over the {len(long)} PDFs of 100 pages or more: {statistics.median(map(ratios.get, long)):.1f}\n"
)

warnings.simplefilter("ignore")  # The joined file needs no links or forms.
# Joined from different reports, since a repeated sentence is scored once.
sources = [pikepdf.open(path) for path in ratios]
pages = [page for source in sources for page in source.pages]
with tempfile.TemporaryDirectory() as folder:
    for step in (10, 3, 1):
        with pikepdf.new() as joined:
            joined.pages.extend(pages[:3000:step])
            joined.save(Path(folder, "joined.pdf"))
        measure(Path(folder, "joined.pdf"))
