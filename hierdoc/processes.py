"""How many cores this process may use."""

import os

CORES_VARIABLE = "HIERDOC_CORES"


def usable_cores() -> int:
    if os.environ.get(CORES_VARIABLE, "").isdecimal():
        return max(int(os.environ[CORES_VARIABLE]), 1)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
