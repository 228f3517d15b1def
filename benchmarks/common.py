"""What the benchmark scripts share."""

import contextlib
import gzip
import json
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


def rows_of(name):
    path = DATA / name
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def run_timed(command):
    """Seconds from start to exit, and the peak memory of its largest process in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def peak_of_all_processes(command):
    """In MB, sampled every 10 ms. Memory that they share counts once."""
    import psutil

    process, peak = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(own.memory_full_info().pss for own in [process, *process.children(recursive=True)]))
        time.sleep(0.01)
    return peak / 1e6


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
