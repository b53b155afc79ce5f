"""Student models on real logs: `python benchmarks/students_logs.py DATA`, a folder of logs."""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from zlib import crc32

from reread.evaluation.students import predict, read_study
from reread.students import METHODS


def show(label, study, method="default"):
    figures = predict(study, method).figures()
    print(f"  {label:18}", *(f"{name} {value:.4f}" for name, value in figures.items()), flush=True)


def with_rare_questions(study):
    """Split each question into 150 that look unrelated, so that each has only a few answers."""
    answers = [
        a._replace(exercise=f"{a.exercise}/{crc32(f'{a.student}{a.exercise}'.encode()) % 150}")
        for a in study.answers
    ]
    return replace(study, answers=answers)


for path in sorted(Path(sys.argv[1]).glob("*.csv"), key=lambda path: path.stat().st_size):
    study = read_study(path)
    print(path.stem)
    show("default", study)
    if study.readings:
        show("without readings", replace(study, readings=[], training_readings=[]))
        continue
    show("rare questions", with_rare_questions(study))
    draws = [predict(study.with_students(25, seed)).figures() for seed in range(20)]
    print("  25 students       ", *(f"{k} {fmean(d[k] for d in draws):.4f}" for k in draws[0]))
    for method in list(METHODS)[1:]:
        show(method, study, method)
