"""Verdicts on real logs: `python benchmarks/students_verdicts.py DATA/answers [--dev]`.

`--dev` holds out a third of the training students in place of the test students, for tuning.
"""

import sys
from pathlib import Path

from reread.evaluation.students import read_study, study_of
from reread.evaluation.verdicts import compare_verdicts
from reread.stats import draw

for name in "forget-se", "vitalsource", "dbe-kt22":
    study = read_study(Path(sys.argv[1]) / f"{name}.csv")
    if "--dev" in sys.argv:
        answers = study.training
        students = {answer.student for answer in answers}
        held = draw(students, len(students) // 3)
        study = study_of(answers, range(len(answers)), [a.student in held for a in answers])
    print(name)
    for first, found in compare_verdicts(study).items():
        scores = (
            f"{rule} F1 {score.f1:.3f} P {score.precision:.2f} R {score.recall:.2f}"
            for rule, score in zip(found._fields[1:], found[1:], strict=True)
        )
        print(f"  {first or 'all':>3} {found.cases:6}", " | ".join(scores), flush=True)
