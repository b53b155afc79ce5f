"""A seeded term at a school, held after every step against a plain model of the truth.

Two classes number their students from 1, and every bank numbers its questions from 1. The model
is a list of sheets, of which the later overrule the earlier. Whenever Reread asks something, the
test answers as the teacher would.
"""

from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import count
from random import Random

import pytest

from reread.course.open_questions import Unanswered

NAMES = {
    "7A": ["Ann Berg", "Bo Ek", "Cy Dahl", "Di Fors", "Eli Gran"],
    "7B": ["Fay Holm", "Gus Ilves", "Hal Juhl", "Ida Kask", "Jon Lind"],
}
SUBJECTS = "DNA", "walls", "osmosis", "friction", "drag", "power", "salt", "energy", "water"
FRAMES = (
    "Which of the following is true of {}?",
    "What is the function of {}?",
    "Which of the following depends on {}?",
    "Why does a scientist measure {}?",
)
SCORES = 0, 0.25, 0.5, 0.75, 1
STEPS = 30
KEYWORDS = {"class": "group", "students": "similar_students"}


@dataclass
class Child:
    group: str
    number: int
    name: str

    def __hash__(self):
        return hash((self.group, self.number))


@dataclass(eq=False)
class Sitting:
    """One class's go at one bank. `stored_as` is the name under which Reread lists the quiz."""

    bank: str
    group: str
    day: date | None
    stored_as: str = ""


@dataclass
class Sheet:
    """One file. A child whose marks are None was absent."""

    sitting: Sitting
    marks: dict
    file: str
    lines: list = field(default_factory=list)
    options: dict = field(default_factory=dict)
    number: int | None = None


class Term:
    def __init__(self, teacher, seed):
        self.teacher, self.course, self.random = teacher, teacher.course, Random(seed)
        self.children = [
            Child(group, number, name)
            for group, names in NAMES.items()
            for number, name in enumerate(names, 1)
        ]
        self.banks, self.sheets, self.asked = {}, [], 0
        self.serial = count(1)
        self.is_dated = seed % 2
        for group in NAMES:
            self.add_class_list(group, students="new")

    # The model

    def latest(self):
        """The standing marks of each sitting, by child."""
        found = {}
        for sheet in self.sheets:
            found.setdefault(sheet.sitting, {}).update(sheet.marks)
        return found

    def truth(self):
        return sorted(
            (child.name, text, score)
            for sitting, marks in self.latest().items()
            for child in self.children
            for text, score in zip(self.banks[sitting.bank], marks.get(child) or (), strict=False)
        )

    def stored(self):
        names = {person.id: person.name for person in self.course.students()}
        found = self.teacher.marks().items()
        return sorted((names[who], text, s) for (who, text), scores in found for s in scores)

    # The teacher

    def add(self, file, lines, options, truth):
        """Add a file, and answer each question with the first option that `truth` has."""
        options = dict(options)
        while True:
            try:
                return self.teacher.add(file, *lines, **options)
            except Unanswered as stop:
                self.asked += 1
                offered = [KEYWORDS.get(name, name) for name in stop.question.options]
                option = next((name for name in offered if name in truth.keys() - options), None)
                assert option, f"The truth doesn't answer this: {stop}"
                options[option] = truth[option]

    def add_class_list(self, group, students):
        lines = ["id,name", *(f"{c.number},{c.name}" for c in self.children if c.group == group)]
        self.add(f"{group}.csv", lines, {"group": group}, {"similar_students": students})

    def add_sheet(self, sheet, truth):
        sitting, has_names = sheet.sitting, self.random.random() < 0.5
        if not has_names or self.random.random() < 0.5:
            sheet.options["group"] = sitting.group
        table = [["student", "name", "date", *range(1, len(FRAMES) + 1)]]
        for child, marks in sheet.marks.items():
            cells = marks or ["absent"] * len(FRAMES)
            table.append([child.number, child.name, sitting.day, *cells])
        unused = [place for place, is_used in [(1, has_names), (2, sitting.day)] if not is_used]
        sheet.lines = [
            ",".join(str(cell) for place, cell in enumerate(row) if place not in unused)
            for row in table
        ]
        truth = {"bank": sitting.bank, "group": sitting.group, "similar_students": "same"} | truth
        before = [quiz.name for quiz in self.course.quizzes()]
        sheet.number = self.add(sheet.file, sheet.lines, sheet.options, truth).number
        if sheet.number:
            self.sheets.append(sheet)
        new = [quiz.name for quiz in self.course.quizzes() if quiz.name not in before]
        sitting.stored_as = (
            sitting.stored_as or (new or [sheet.options.get("quiz", sheet.file[:-4])])[0]
        )

    def sit(self, bank, group, file, options, truth):
        day = date(2026, 1, 5) + timedelta(days=next(self.serial))
        marks = {child: self.marks() for child in self.children if child.group == group}
        sitting = Sitting(bank, group, day if self.is_dated else None)
        self.add_sheet(Sheet(sitting, marks, file, options=options), truth)

    def marks(self):
        return [self.random.choice(SCORES) for _ in FRAMES]

    # The steps

    def new_week(self):
        """An ordinary week, in which nothing is asked."""
        if len(self.banks) == len(SUBJECTS):
            return
        bank, asked = f"week{len(self.banks) + 1}", self.asked
        subjects = (SUBJECTS * 2)[len(self.banks) :]
        self.banks[bank] = [frame.format(own) for frame, own in zip(FRAMES, subjects, strict=False)]
        rows = (f"{number},{text}" for number, text in enumerate(self.banks[bank], 1))
        self.add(f"{bank}.csv", ["id,question", *rows], {}, {})
        for group in NAMES:
            self.sit(bank, group, f"{bank} {group}.csv", {}, {})
        assert self.asked == asked

    def retake(self):
        name = f"resit {100 + next(self.serial)}"
        options = self.random.choice([{}, {"quiz": name}])
        bank, group = self.random.choice([*self.banks]), self.random.choice([*NAMES])
        self.sit(bank, group, f"{name}.csv", options, {"retake": True})

    def regrade(self):
        """A few marks change, and somebody may turn out to have been absent."""
        if not self.sheets:
            return
        sitting, standing = self.random.choice([*self.latest().items()])
        marks = {child: own for child, own in standing.items() if child in self.children}
        marks[self.random.choice([*marks])] = self.marks()
        if self.random.random() < 0.4 and all(marks.values()):
            marks[self.random.choice([*marks])] = None
        options = self.random.choice([{}, {"quiz": sitting.stored_as}])
        sheet = Sheet(sitting, marks, "corrected.csv", options=options)
        self.add_sheet(sheet, {"quiz": sitting.stored_as})

    def run_again(self):
        """The last file of a sitting, once more: nothing is asked, and nothing changes."""
        if not self.sheets:
            return
        last = {sheet.sitting: sheet for sheet in self.sheets}
        sheet = self.random.choice([*last.values()])
        if sheet.lines:
            assert not self.teacher.add(sheet.file, *sheet.lines, **sheet.options).changes

    def undo(self):
        if self.sheets:
            sheet = self.sheets.pop(self.random.randrange(len(self.sheets)))
            self.course.undo(sheet.number)
            names = [quiz.name for quiz in self.course.quizzes()]
            if sheet.sitting.stored_as not in names:  # a dated quiz goes by its first file's name
                sheet.sitting.stored_as = "corrected"

    def rename(self):
        child = self.random.choice(self.children)
        child.name = f"{child.name.split()[0]} {self.random.choice(['Moe', 'Nord', 'Orre'])}"
        self.add_class_list(child.group, students="same")
        self.forget_files(child.group)

    def merge_and_split(self):
        """Two children are joined by mistake, and work comes in before that is noticed."""
        pair = [self.random.choice([c for c in self.children if c.group == g]) for g in NAMES]
        keep, other = (self.id_of(child) for child in pair)
        self.course.merge_students([keep, other])
        self.random.choice([self.regrade, self.retake])()
        self.course.split_student(other)

    def erase(self):
        child = self.random.choice(self.children)
        if sum(other.group == child.group for other in self.children) > 3:
            self.course.erase_student(self.id_of(child), group=child.group)
            self.children.remove(child)
            self.forget_files(child.group)

    def forget_files(self, group):
        """The class's earlier files name a student whom the course no longer has by that name."""
        for sheet in self.sheets:
            if sheet.sitting.group == group:
                sheet.lines = []

    def id_of(self, child):
        return next(person.id for person in self.course.students() if person.name == child.name)


@pytest.mark.parametrize("seed", range(2, 6))
def test_the_stored_answers_are_the_truth_all_term(teacher, seed):
    term = Term(teacher, seed)
    term.new_week()
    steps = [term.new_week, term.retake, term.regrade, term.regrade, term.run_again, term.undo]
    rare = [term.rename, term.merge_and_split, term.erase]
    done = []
    for step in term.random.choices([*steps, *steps, *rare], k=STEPS):
        done.append(step.__name__)
        step()
        assert term.stored() == term.truth(), done
    assert term.asked and term.truth()
