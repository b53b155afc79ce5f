"""One student's reading sheet: what it holds, and a safe name for its file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from hashlib import blake2b
from itertools import islice, pairwise
from typing import NamedTuple, Protocol

from markupsafe import Markup

from reread.content import Answer, Exercise, Passage
from reread.formats.io.file_names import is_device
from reread.formats.markup.tex import MATHS, html_of
from reread.recommend import Material, Suggestion
from reread.reports.embedding import embedded, marked_passage, numbered_blanks, shown_choice
from reread.reports.page_space import LINES_ON_A_PAGE, lines_of_html, lines_of_text
from reread.reports.rows import GapRow, StudentRows
from reread.reports.sheet_lessons import Lesson, lessons_in, linked_misses
from reread.students import Priorities
from reread.students.marking.responses import chosen
from reread.students.presenting import choice_order, explanation
from reread.students.variants import as_answered

_LINES_OF_HEADER = 6
_LINES_OF_HEADING = 1.6
_LINES_OUTSIDE = 8
_LINES_TO_WRITE = 2
_OPENING_WORDS = 7


class Pictures(Protocol):
    """A picture by its name, and by the section or question that shows it."""

    def __call__(self, name: str, *, section: str = "", exercise: str = "") -> bytes | None: ...


class SheetReading(NamedTuple):
    """A reading of the book, with the lessons in it."""

    item: Suggestion
    lessons: Sequence[Lesson]


class Printed(NamedTuple):
    """The ids of what fits on paper: missed questions, passages and questions to try."""

    misses: set[str]
    passages: set[str]
    questions: set[str]


class ShownQuestion(NamedTuple):
    """A question's text, its rows to match, and each choice with whether the student chose it."""

    text: Markup
    rows: Sequence[Markup]
    choices: Sequence[tuple[Markup, bool]]


@dataclass(frozen=True)
class Sheet:
    """Turns a student's advice into lessons, and chooses what of them fits on one printed page.

    With `explanations`, a missed question comes with what its bank says about it.
    """

    student: StudentRows
    material: Material
    pictures: Pictures
    explanations: bool = False

    @property
    def several_books(self) -> bool:
        return len(set(self.material.books.values())) > 1

    def verdicts(self) -> Priorities[GapRow]:
        """Return the verdicts to print. Nothing is both going well and to be reread."""
        if self.student.blind:
            return Priorities([], [], [])
        found = self.student.priorities
        again = {
            topic
            for item in self.student.advice
            if not item.outside
            for topic in self.material.subjects(item.section)
        }
        return found._replace(sound=[row for row in found.sound if row.topic not in again])

    @cached_property
    def readings(self) -> list[SheetReading]:
        advice = (item for item in self.student.advice if not item.outside)
        misses = linked_misses(self.student, self.material)
        return [SheetReading(item, lessons_in(item, misses, self.material)) for item in advice]

    @cached_property
    def outside(self) -> list[tuple[Suggestion, bool]]:
        """The readings beyond the book, and whether each is printed."""
        found, lines = [], 0.0
        for item in self.student.advice:
            if item.outside:
                lines += _lines_for_outside(item)
                found.append((item, lines <= _LINES_OUTSIDE))
        return found

    @cached_property
    def printed(self) -> Printed:
        """Fill the page with whatever still fits, in the order of `_wishes`."""
        room = float(LINES_ON_A_PAGE - _LINES_OF_HEADER - sum(map(bool, self.verdicts())))
        room -= sum(_lines_for_outside(item) for item, is_printed in self.outside if is_printed)
        room -= sum(_lines_for_reading(reading.item) for reading in self.readings)
        printed = Printed(set(), set(), set())
        for lines, wish in self._wishes(printed):
            if lines <= room:
                room -= lines
                for ids, more in zip(printed, wish, strict=True):
                    ids.update(more)
        return printed

    def passage(self, passage: Passage, section: str, sentences: Sequence[str]) -> Markup:
        html = embedded(passage, partial(self.pictures, section=section))
        return marked_passage(passage, html, sentences)

    def missed(self, miss: Answer) -> tuple[Exercise, str]:
        """Return a missed question with its numbers filled in, and the response to show."""
        return as_answered(self.material.exercises[miss.exercise], miss)

    def question(self, exercise: Exercise, response: str = "") -> ShownQuestion:
        """Render a question with the choices that a response names, but never which are right."""
        show = partial(embedded, pictures=partial(self.pictures, exercise=exercise.id))
        text = numbered_blanks(show(exercise)) if exercise.kind == "cloze" else show(exercise)
        rows = [show(part) for part in exercise.parts] if exercise.kind == "matching" else []
        ticked = (chosen(exercise, response) if exercise.choices else None) or ()
        choices = [(show(shown), plain in ticked) for plain, shown in _choices(exercise)]
        return ShownQuestion(text, rows, choices)

    def explanation(self, exercise: Exercise) -> str:
        if not self.explanations:
            return ""
        return explanation(exercise) or "".join(exercise.feedback[:1])

    def opening(self, item: Suggestion) -> str:
        """Return a reading's first words, as far as they can be shown without maths."""
        text = item.passages[0].text
        before, *_ = MATHS.split(text, maxsplit=1)
        words = (before or "").split() or MATHS.sub("…", text).split()
        return " ".join(words[:_OPENING_WORDS])[:60].rstrip(",.;:")

    def _wishes(self, printed: Printed) -> Iterator[tuple[float, Printed]]:
        """Yield what could be printed next, with its height, given what is `printed` by then.

        Each reading gets one lesson and its question to try. Then come the other misses, the rest
        of each excerpt, and last how the book goes on.
        """
        for item, own in self.readings:
            for lesson in [lesson for lesson in own if lesson.misses] or own:
                yield from islice(self._lesson_wishes(item, lesson, printed), 1)
                if lesson.core.id in printed.passages:
                    yield from self._question_wishes(item.question)
                    break
        lessons = [(item, lesson) for item, own in self.readings for lesson in own]
        for item, lesson in lessons:
            if lesson.misses:
                yield from self._lesson_wishes(item, lesson, printed)
        for item, lesson in sorted(lessons, key=lambda pair: not pair[1].misses):
            yield from self._lesson_wishes(item, lesson, printed)
            yield from self._context_wishes(item, lesson, printed, lesson.passages)
        for item, lesson in lessons:
            yield from self._context_wishes(item, lesson, printed, lesson.further)

    def _lesson_wishes(
        self, item: Suggestion, lesson: Lesson, printed: Printed
    ) -> Iterator[tuple[float, Printed]]:
        """Yield each miss together with the passages that answer it, or else the core alone."""
        needed = [p for run in lesson.stretches() if any(map(lesson.answers, run)) for p in run]
        ids = {passage.id for passage in needed}
        lines = _LINES_OF_HEADING + self._lines_for_passages(needed, item.section)
        if "<img" in lesson.core.html:
            lines += sum(map(lines_of_text, lesson.sentences))
        for miss in lesson.misses:
            if miss.exercise not in printed.misses:
                own = self._lines_for_miss(miss) + (0 if ids <= printed.passages else lines)
                yield own, Printed({miss.exercise}, ids, set())
        if not lesson.misses and not ids <= printed.passages:
            yield lines, Printed(set(), ids, set())

    def _context_wishes(
        self, item: Suggestion, lesson: Lesson, printed: Printed, among: Sequence[Passage]
    ) -> Iterator[tuple[float, Printed]]:
        """Yield the stretches next to those that are printed, from the core outwards."""
        runs = lesson.stretches()
        place = next(n for n, run in enumerate(runs) if lesson.core in run)
        for near, run in (*pairwise(runs[place::-1]), *pairwise(runs[place:])):
            is_next = near[0].id in printed.passages and run[0].id not in printed.passages
            if is_next and run[0] in among:
                ids = {passage.id for passage in run}
                yield self._lines_for_passages(run, item.section), Printed(set(), ids, set())

    def _question_wishes(self, exercise: Exercise | None) -> Iterator[tuple[float, Printed]]:
        if exercise:
            lines = 1 + self._lines_for_question(exercise)
            lines += 0 if exercise.choices else _LINES_TO_WRITE
            yield lines, Printed(set(), set(), {exercise.id})

    def _lines_for_passages(self, passages: Sequence[Passage], section: str) -> float:
        pictures = partial(self.pictures, section=section)
        return sum(lines_of_html(html_of(passage), pictures) for passage in passages)

    def _lines_for_miss(self, miss: Answer) -> float:
        exercise, response = self.missed(miss)
        said = lines_of_text(response) + lines_of_text(self.explanation(exercise))
        return self._lines_for_question(exercise) + said + exercise.drafted

    def _lines_for_question(self, exercise: Exercise) -> float:
        pictures = partial(self.pictures, exercise=exercise.id)
        rows = exercise.parts if exercise.kind == "matching" else ()
        lines = sum(lines_of_html(html_of(each), pictures) for each in (exercise, *rows))
        choices = _choices(exercise)
        in_a_row = lines_of_text("".join(f"{plain:>{len(plain) + 6}}" for plain, _ in choices))
        if in_a_row <= 1 and "<img" not in "".join(exercise.choices_html):
            return lines + in_a_row
        return lines + sum(lines_of_html(html_of(shown), pictures) - 0.25 for _, shown in choices)


def file_names(students: Sequence[StudentRows]) -> list[str]:
    """Names that a teacher can match to students, and that differ on any file system."""
    stems = [_stem(s.id if s.name == s.id else f"{s.name}-{s.id}") for s in students]
    uses = Counter(stem.casefold() for stem in stems)
    return [
        f"{stem}.html"
        if uses[stem.casefold()] == 1 and not is_device(stem)
        else f"{stem}_{blake2b(student.id.encode(), digest_size=4).hexdigest()}.html"
        for stem, student in zip(stems, students, strict=True)
    ]


def _stem(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name))
    return "-".join(words)[:50].rstrip("-") or "student"


def _choices(exercise: Exercise) -> list[tuple[str, Exercise]]:
    """List a question's choices, or those of all its parts, each as text and as it is shown."""
    if exercise.parts:
        texts = sorted({choice for part in exercise.parts for choice in part.choices})
        return [(text, Exercise("", text)) for text in texts]
    return [(exercise.choices[n], shown_choice(exercise, n)) for n in choice_order(exercise)]


def _lines_for_reading(item: Suggestion) -> float:
    said = " ".join([item.label, *item.reasons])
    return 1.05 + 0.85 * lines_of_text(said, size=0.85)


def _lines_for_outside(item: Suggestion) -> float:
    texts = (item.title, " ".join(item.reasons), item.url)
    return 1 + 0.85 * sum(lines_of_text(text, size=0.85) for text in texts)
