"""A seeded term of two classes that are numbered alike, against a plain model of who did what.

The teacher answers each question truthfully. No card, and no mark, may reach another child.
"""

from dataclasses import dataclass, field
from random import Random

import pytest

from reread import accounts
from reread.content import Answer, Results, Student
from reread.course.open_questions import Unanswered
from reread.store import people, work

NAMES = [
    "Anna",
    "Bo",
    "Cy",
    "Di",
    "Eli",
    "Flo",
    "Gus",
    "Hal",
    "Ida",
    "Jo",
    "Kim",
    "Lo",
    "My",
    "Nils",
    "Ola",
    "Pia",
    "Rut",
    "Siv",
    "Tor",
    "Ulf",
]


@dataclass(eq=False)
class Child:
    number: str
    group: str
    name: str
    key: int = 0
    card: str = ""
    marks: dict = field(default_factory=dict)


class Term:
    def __init__(self, course, seed):
        self.course, self.store, self.random = course, course.store, Random(seed)
        self.names = (f"{first} {first}{end}" for end in ("son", "by", "berg") for first in NAMES)
        self.children = [Child(n, g, next(self.names)) for g in ("7A", "7B") for n in "1234"]
        self.quizzes, self.void_cards, self.merged = ["W0"], [], None
        for group in ("7A", "7B"):
            self.sit(group, "W0", named=True)

    def sit(self, group, quiz, named, **answers):
        sitters = [child for child in self.children if child.group == group]
        marks = {child: self.random.choice([0, 0.5, 1]) for child in sitters}
        question = f"q{self.quizzes.index(quiz) + 1:02}"
        results = Results(
            f"{quiz} {group}",
            [Answer(child.number, question, mark) for child, mark in marks.items()],
            tuple(Student(child.number, child.name if named else "") for child in sitters),
        )
        self.course.add_results(results, group=group, quiz=quiz, **answers)
        assert not self.course.add_results(results, group=group, quiz=quiz).counts["new students"]
        records = [record for person in self.course.students() for record in person.records]
        for child, mark in marks.items():
            child.marks[quiz] = mark
            if not child.key:
                [record] = (record for record in records if record.name == child.name)
                [child.card] = accounts.new_codes(self.store, [record]).values()
                child.key = record.key

    def stored(self, child):
        records = (record for person in self.course.students() for record in person.records)
        return next(record for record in records if record.key == child.key)

    def new_quiz(self):
        self.quizzes.append(f"W{len(self.quizzes)}")
        for group in ("7A", "7B"):
            self.sit(group, self.quizzes[-1], named=self.random.random() < 0.5)

    def regrade(self):
        group, quiz = self.random.choice(["7A", "7B"]), self.random.choice(self.quizzes)
        self.sit(group, quiz, named=self.random.random() < 0.5)

    def rename(self):
        child = self.random.choice(self.children)
        child.name = next(self.names)
        with pytest.raises(Unanswered):
            self.sit(child.group, "W0", named=True)
        self.sit(child.group, "W0", named=True, similar_students="same")

    def import_a_stranger_and_undo(self):
        students = tuple(Student(number, next(self.names)) for number in "12")
        results = Results("wrong", [Answer(s.id, "q30", 1) for s in students], students)
        self.course.add_results(results, group="7C")
        self.void_cards += accounts.new_codes(self.store, self.course.students("7C")).values()
        self.course.undo()

    def merge_or_split(self):
        if self.merged:
            self.course.split_student(self.stored(self.merged[1]).id)
            self.merged = None
        else:
            self.merged = self.random.sample(self.children, 2)
            self.course.merge_students([self.stored(child).id for child in self.merged])

    def erase_and_give_the_number_away(self):
        child = self.random.choice([c for c in self.children if c not in (self.merged or ())])
        self.course.erase_student(child.name)
        self.void_cards.append(child.card)
        self.children[self.children.index(child)] = Child(
            child.number, child.group, next(self.names)
        )
        self.sit(child.group, self.quizzes[-1], named=True)

    def check(self):
        persons = people.everyone(self.store)
        assert len(persons) == len(self.children) - bool(self.merged)
        for child in self.children:
            record = self.stored(child)
            [(_, rows, _)] = work.rows_of(self.store, [record])
            assert {row.quiz: row.score for row in work.standing(rows)} == child.marks
            assert (record.name, record.groups) == (child.name, (child.group,))
            assert self.opens(child.card).person.acting_key == child.key
        assert not any(map(self.opens, self.void_cards))

    def opens(self, card):
        return accounts.identify(self.store.database, card.replace("-", ""), "code")


@pytest.mark.parametrize("seed", range(3))
def test_each_child_keeps_their_own_card_and_marks(file_course, seed):
    term = Term(file_course, seed)
    steps = [
        term.new_quiz,
        term.regrade,
        term.rename,
        term.import_a_stranger_and_undo,
        term.merge_or_split,
        term.erase_and_give_the_number_away,
    ]
    for step in term.random.sample(steps * 3, 18):
        step()
        term.check()
