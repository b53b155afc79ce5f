"""Time whole processes, for the benchmarks. Peak memory needs Linux or macOS."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

REREAD = [sys.executable, "-m", "reread"]


def run(command: list, **environment: object) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command],
            env=os.environ | {name: str(value) for name, value in environment.items()},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1024)


def measure(name: str, once: Callable[[Path], tuple[float, float]], repeats: int = 3) -> float:
    """Print and return the median time of `once`, which gets a new empty folder each time."""
    results = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            results.append(once(Path(folder)))
    seconds = statistics.median(seconds for seconds, _ in results)
    print(f"{name:48}{seconds:8.2f} s{max(mb for _, mb in results):7.0f} MB", flush=True)
    return seconds
