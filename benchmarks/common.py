"""What the benchmark scripts share."""

import os
import subprocess
import sys
import time
from pathlib import Path

if not os.environ.get("HIERDOC_DATA"):
    sys.exit("Set HIERDOC_DATA to the folder that holds data/ and documents/.")
DATA = Path(os.environ["HIERDOC_DATA"]) / "data"
DOCUMENTS = Path(os.environ["HIERDOC_DATA"]) / "documents"
HIERDOC = [sys.executable, "-m", "hierdoc"]


def run_timed(command):
    """Seconds from start to exit, and peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def best_seconds(function, repeats=3):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def row(*cells):
    """One row of a Markdown table."""
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
