"""Time predicting 1,000 lessons and training on 3,000, from an empty cache.

python benchmarks/grades_speed.py DATA/grades
"""

import resource
import sys
from pathlib import Path

from timing import REREAD, measure, run


def timed(name, *arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure(name, lambda new: run([*REREAD, *arguments, "-o", new / "out"], REREAD_CACHE=new), 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{'  CPU time':48}{sum(after[:2]) - sum(before[:2]):8.2f} s")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    timed("Predict 1,047 lessons", "grade", "predict", data / "siyavula-south-africa.jsonl")
    timed("Train on 3,077 lessons", "grade", "train", data / "oak-england.jsonl")
