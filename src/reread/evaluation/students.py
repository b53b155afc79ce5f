"""How well a student model predicts the answers that it wasn't fitted on."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from reread import stats
from reread.content import Answer, Reading, Topic
from reread.errors import InputError
from reread.formats.results.log import read_log
from reread.messages import Message
from reread.students import Curriculum, Tags, fit
from reread.students.model import Floats

_TEST_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Study:
    """A log's answers in the file's order, each with its data row and whether it is a test."""

    answers: Sequence[Answer]
    rows: Sequence[int]
    tests: Sequence[bool]
    readings: Sequence[Reading]
    training_readings: Sequence[Reading]

    @property
    def training(self) -> list[Answer]:
        return [a for a, test in zip(self.answers, self.tests, strict=True) if not test]

    def with_students(self, count: int, seed: int) -> "Study":
        """Keep the training rows of only so many students, drawn at random."""
        drawn = stats.draw((answer.student for answer in self.training), count, seed)
        kept = [n for n, a in enumerate(self.answers) if self.tests[n] or a.student in drawn]
        return replace(
            self,
            answers=[self.answers[n] for n in kept],
            rows=[self.rows[n] for n in kept],
            tests=[self.tests[n] for n in kept],
        )


@dataclass(frozen=True, slots=True)
class Outcome:
    """A prediction for each test row."""

    rows: list[int]
    probabilities: Floats
    scores: list[float]

    def figures(self) -> dict[str, float | None]:
        return {
            "auc": stats.auc(self.probabilities, self.scores),
            "log_loss": stats.log_loss(self.probabilities, self.scores),
            "calibration_error": stats.calibration_error(self.probabilities, self.scores),
        }


def read_study(path: Path, seed: int = 0) -> Study:
    """Read a log. Where it has no `split` column, a fifth of its students are the test."""
    log = read_log(path)
    if any(log.splits):
        tests = [split == "test" for split in log.splits]
    else:
        students = {event.student for event in log.events if isinstance(event, Answer)}
        held = stats.draw(students, max(round(_TEST_SHARE * len(students)), 1), seed)
        tests = [event.student in held for event in log.events]
    study = study_of(log.events, log.rows, tests)
    if not any(study.tests) or all(study.tests):
        problem = Message(
            "{file}: there must be answers both to train and to test on. Give at least two "
            "students, or a column named split that says train or test.",
            file=path,
        )
        raise InputError(problem)
    return study


def study_of(
    events: Sequence[Answer | Reading], rows: Sequence[int], tests: Sequence[bool]
) -> Study:
    if any(isinstance(event, Reading) for event in events):
        events = list(_in_order(events))
    answers = [(e, n) for n, e in enumerate(events) if isinstance(e, Answer)]
    readings = [(e, n) for n, e in enumerate(events) if isinstance(e, Reading)]
    return Study(
        [answer for answer, _ in answers],
        [rows[n] for _, n in answers],
        [tests[n] for _, n in answers],
        [reading for reading, _ in readings],
        [reading for reading, n in readings if not tests[n]],
    )


def predict(study: Study, method: str = "default") -> Outcome:
    """Fit on the training rows. Predict each test row from its student's earlier rows."""
    training = study.training
    model = fit(training, study.training_readings, log_curriculum(study), method)
    tested = {a.student for a, test in zip(study.answers, study.tests, strict=True) if test}
    own = [n for n, answer in enumerate(study.answers) if answer.student in tested]
    probabilities = model.forecast([study.answers[n] for n in own], study.readings)
    tests = [n for n in own if study.tests[n]]
    return Outcome(
        [study.rows[n] for n in tests],
        probabilities[[study.tests[n] for n in own]],
        [study.answers[n].score for n in tests],
    )


def log_curriculum(study: Study) -> Curriculum:
    """Take the log's concepts as topics.

    A question has those that most of its training rows give it, or else those of its first row.
    """
    named: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for answer in study.training:
        named[answer.exercise][answer.concepts] += 1
    concepts = {exercise: seen.most_common(1)[0][0] for exercise, seen in named.items()}
    for answer in study.answers:
        concepts.setdefault(answer.exercise, answer.concepts)
    topics = dict.fromkeys(name for names in concepts.values() for name in names)
    tags = {exercise: Tags(dict.fromkeys(names, 1.0)) for exercise, names in concepts.items()}
    return Curriculum([Topic(name, name) for name in topics], tags)


def _in_order(events: Sequence[Answer | Reading]) -> Iterator[Answer | Reading]:
    """Give each student's rows rising times, since readings are placed among answers by time."""
    latest: dict[str, datetime] = {}
    for event in events:
        earliest = latest.get(event.student, datetime(1900, 1, 1)) + timedelta(milliseconds=1)
        latest[event.student] = max(event.time or earliest, earliest)
        yield event._replace(time=latest[event.student])
