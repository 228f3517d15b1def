"""Using more than one core."""

import os
import subprocess
import sys
from collections.abc import Callable

CORES_VARIABLE = "HIERDOC_CORES"


def usable_cores() -> int:
    if os.environ.get(CORES_VARIABLE, "").isdecimal():
        return max(int(os.environ[CORES_VARIABLE]), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_process(function: Callable[[], None], cores: int = 1) -> "subprocess.Popen[bytes]":
    """Run a module's function in a new interpreter, with pipes to its standard input and output.

    `multiprocessing` would either fork a caller's threads or run the caller's script a second time.
    """
    threads = dict.fromkeys([CORES_VARIABLE, "OMP_NUM_THREADS", "RAYON_NUM_THREADS"], str(cores))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {function.__module__} import {function.__name__} as run; run()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | threads | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        # Ctrl-C is for the parent; in the child it would look like a crash that a file had caused.
        start_new_session=True,
    )
