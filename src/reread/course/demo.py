"""The sample course, with a simulated class."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from reread import formats, sample
from reread.content import Results, Student
from reread.course import Course, lifecycle
from reread.course.curriculum import curriculum
from reread.course.report import report
from reread.errors import InputError
from reread.evaluation.simulation import START, simulate_class
from reread.formats.saving import replacing
from reread.progress import Progress, silent
from reread.reports.folder import check_folder

COURSE_FILE = "demo.reread"
STUDENTS = 24

_KEPT_FOR_PRACTICE = 5  # one question in so many
_SEED = 3


def demo(
    folder: Path,
    *,
    method: str | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> Path:
    """Make the course in the folder, unless it is there already, and report on it."""
    check_folder(folder)
    path = folder / COURSE_FILE
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, _sample_course(draft, method, progress) as course:
            _simulate(course)
    with Course.open(path) as course:
        if not course.content.settings.get("simulated"):
            raise InputError(f"{path} is not the demo's course. Give -o another folder.")
        return report(course.store, folder, language=language)


def _sample_course(path: Path, method: str | None, progress: Progress) -> Course:
    bank = formats.read_questions(sample.QUESTIONS)
    bank = replace(bank, exercises=tuple(replace(exercise, section="") for exercise in bank))
    draft, outcome = lifecycle.plan(sample.BOOK, [bank], method=method, progress=progress)
    draft.settings["simulated"] = True
    return Course(lifecycle.create(path, draft, outcome, None), owns_database=True)


def _simulate(course: Course) -> None:
    """A quiz on each chapter. Two topics are hard, and one question has the wrong key."""
    content = course.content
    tree = content.derived(curriculum)
    practice = list(content.exercises)[_KEPT_FOR_PRACTICE - 1 :: _KEPT_FOR_PRACTICE]
    quizzes: dict[str, list[str]] = {}
    for name, homes in tree.homes.items():
        if homes and name not in practice:
            quizzes.setdefault(homes[-1], []).append(name)
    sections = list(content.sections)
    students = tuple(Student(f"s{n:02}", f"Student {n}") for n in range(1, STUDENTS + 1))
    choices = [n for n in list(quizzes.values())[-1] if len(content.exercises[n].choices) > 2]
    simulated = simulate_class(
        tree, [student.id for student in students], seed=_SEED, gap_share=0.12,
        hard_topics=[sections[2], sections[7]], miskeyed=choices[:1],
    )  # fmt: skip
    answers = [
        answer
        for number, names in enumerate(quizzes.values(), 1)
        for answer in simulated.sit(
            names, quiz=f"Quiz {number}", time=START + timedelta(weeks=number),
            questions=content.exercises,
        )
    ]  # fmt: skip
    course.add_results(Results("Simulated quizzes", answers, students))
    course.release(practice)
