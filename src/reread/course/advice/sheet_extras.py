"""What a sheet offers a student who has little or nothing to reread."""

from collections.abc import Mapping
from dataclasses import replace

from reread.course.advice.quiz import set_quiz
from reread.course.advice.reading import advise, material
from reread.messages import Translator
from reread.recommend import Learner, Occasion, Suggestion
from reread.reports.rows import StudentRows
from reread.reports.sheet_lessons import linked_misses
from reread.store import Snapshot, Store
from reread.store.people import Person
from reread.students.presenting import without_key

_READINGS_ON_A_PAGE = 2
_QUESTIONS = 8


def with_more_to_do(
    store: Store,
    snapshot: Snapshot,
    student: StudentRows,
    audience: Mapping[Person, Learner],
    translate: Translator,
) -> StudentRows:
    """Add the passages behind a student's slips, and new questions on what the class has met.

    The `audience` is that one student. Both are advice, so they are logged as any other.
    """
    sections = {item.section for item in student.advice if not item.outside}
    if len(sections) >= _READINGS_ON_A_PAGE or not student.gaps:
        return student
    [(person, learner)] = audience.items()
    slips: list[Suggestion] = []
    for miss, link in linked_misses(student, snapshot.derived(material)):
        if link.section not in sections and len(sections) < _READINGS_ON_A_PAGE:
            occasion = Occasion("missed", miss.exercise)
            items = advise(store, snapshot, audience, occasion, translate)[person]
            slips += [item for item in items if item.section == link.section and not item.outside]
            sections.add(link.section)
    offered = (item.question.id for item in (*student.advice, *slips) if item.question)
    taken = snapshot.derived(material).copies.with_copies((*offered, *learner.seen))
    quiz = set_quiz(store, snapshot, audience, _QUESTIONS, translate)[person]
    new = (row.exercise for row in quiz if row.exercise not in taken)
    practice = [without_key(snapshot.exercises[name]) for name in new]
    return replace(student, slips=slips, practice=practice)
