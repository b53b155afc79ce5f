"""The sample course, with a simulated class."""

from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from reread import formats, sample
from reread.content import Bank, Results, Student
from reread.course.exports.report import report
from reread.course.facade import Course
from reread.course.views.curriculum import curriculum
from reread.errors import InputError
from reread.evaluation.simulation import START, simulate_class
from reread.formats.io.saving import replacing
from reread.progress import Progress, silent
from reread.reports.folder import check_folder

COURSE_FILE = "demo.reread"
STUDENTS = 24

_KEPT_FOR_PRACTICE = 5  # one question in so many
_HEAD_START = 0.45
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
        bank, miskeyed = _questions()
        with (
            replacing(path) as draft,
            Course.create(draft, sample.BOOK, bank, method=method, progress=progress) as course,
        ):
            course.change_settings(simulated=True, compare=True)
            _simulate(course, miskeyed)
    with Course.open(path) as course:
        if not course.content.settings.simulated:
            raise InputError(f"{path} is not the demo's course. Give -o another folder.")
        return report(course.store, folder, language=language)


def _questions() -> tuple[Bank, str]:
    """The bank without its section labels, and the id of a question that is given a wrong key."""
    bank = formats.read_questions(sample.QUESTIONS)
    exercises = [replace(exercise, section="") for exercise in bank]
    place, spoilt = next(
        (place, e)
        for place, e in enumerate(exercises)
        if e.choices[2:] and e.answers == e.choices[:1]
    )
    exercises[place] = replace(spoilt, answers=spoilt.choices[1:2], keys=())
    return replace(bank, exercises=tuple(exercises)), spoilt.id


def _simulate(course: Course, miskeyed: str) -> None:
    """A quiz on each chapter, for an able class that finds two topics hard."""
    content = course.content
    tree = content.derived(curriculum)
    practice = list(content.exercises)[_KEPT_FOR_PRACTICE - 1 :: _KEPT_FOR_PRACTICE]
    quizzes: dict[str, list[str]] = {}
    for name, homes in tree.homes.items():
        if homes and name not in practice:
            quizzes.setdefault(homes[-1], []).append(name)
    sections = list(content.sections)
    students = tuple(Student(f"s{n:02}", f"Student {n}") for n in range(1, STUDENTS + 1))
    simulated = simulate_class(
        tree,
        [student.id for student in students],
        seed=_SEED,
        gap_share=0.12,
        hard_topics=[sections[2], sections[7]],
        miskeyed=[miskeyed],
    )
    simulated.abilities = {name: own + _HEAD_START for name, own in simulated.abilities.items()}
    answers = [
        answer
        for number, names in enumerate(quizzes.values(), 1)
        for answer in simulated.sit(
            names,
            quiz=f"Quiz {number}",
            time=START + timedelta(weeks=number),
            questions=content.exercises,
        )
    ]
    course.add_results(Results("Simulated quizzes", answers, students))
    course.release(practice)
