"""Time `reread library add`: python benchmarks/library_speed.py DATA [--tenfold] [--cpu]

DATA is a folder of .jsonl.gz files, with MediaWiki dumps in dumps/.
"""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

from timing import REREAD, measure, run


def adding(*sources: Path):
    """With --cpu, processor time stands in for the time on the clock, which other work disturbs."""

    def once(folder: Path) -> tuple[float, float]:
        before = sum(os.times()[2:4])
        seconds, megabytes = run([*REREAD, "library", "add", folder, *sources])
        return sum(os.times()[2:4]) - before if "--cpu" in sys.argv else seconds, megabytes

    return once


def tenfold(path: Path, target: Path) -> Path:
    """Ten copies of each article, each under a title and an address of its own."""
    with gzip.open(target, "wt", compresslevel=1, encoding="utf-8") as out:
        for copy in range(10):
            with gzip.open(path) as lines:
                for item in map(json.loads, lines):
                    renamed = {key: f"{item[key]} {copy}" for key in ("title", "url")}
                    out.write(json.dumps(item | renamed) + "\n")
    return target


def main(data: Path) -> None:
    files = sorted(data.glob("*.jsonl.gz"))
    once = measure("index the articles", adding(*files))
    with tempfile.TemporaryDirectory() as folder:
        adding(*files)(Path(folder))
        measure("add them again", lambda _: adding(*files)(Path(folder)))
    measure("parse and index the dumps", adding(*sorted(data.glob("dumps/*"))))
    if "--tenfold" in sys.argv:
        with tempfile.TemporaryDirectory() as folder:
            larger = [tenfold(path, Path(folder, path.name)) for path in files]
            seconds = measure("ten times as many", adding(*larger), repeats=1)
        print(f"{seconds / once:.1f} times the time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
