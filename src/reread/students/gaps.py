"""Each topic's status for a student: `gap`, `ok` or `unknown`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from reread.content import Answer
from reread.stats import share
from reread.students.curriculum import Curriculum
from reread.students.model import Mastery, State, counts

Status = Literal["gap", "ok", "unknown"]

BAR = 0.55
MASTERED = 0.7
MOSTLY_RIGHT = 0.75
LEAST_ANSWERS = 2
PUBLISHED_BAR = 0.7
SHARE_OF_SUBTOPICS = 0.5

_FEW_ANSWERS, _LATELY = 3, 5
_LIKELY, _LIKELY_FROM_FEW = 0.33, 0.25  # chances of a weak spot: few answers can't show much more


class Standing(NamedTuple):
    """One student on one topic. `evidence` holds the answers that count, oldest first.

    `terms` add up to the log-odds of `mastery`, where a model gave it.
    """

    topic: str
    title: str
    mastery: float
    low: float
    high: float
    status: Status
    evidence: Sequence[Answer]
    terms: Mapping[str, float]

    @property
    def answers(self) -> int:
        return len(self.evidence)

    @property
    def missed(self) -> int:
        return sum(map(is_miss, self.evidence))


def is_miss(answer: Answer) -> bool:
    return answer.score <= 0.5


def find_gaps(
    curriculum: Curriculum, state: State, answers: Sequence[Answer], *, reached: bool = False
) -> list[Standing]:
    """Every topic, in the curriculum's order, from one student's state and answers.

    A gap is a topic surely under the bar, a likely weak spot of this student's, or one where
    both the class and the student are under even odds. It also takes more than a quarter of the
    points lost, some on a question whose link is sure.
    `reached` leaves out the topics with no evidence.
    """

    def judge(topic: str, evidence: Sequence[Answer]) -> tuple[Mastery, Status]:
        mastery = state.topic(topic)
        if len(evidence) < LEAST_ANSWERS:
            return mastery, "unknown"
        likely = _LIKELY if len(evidence) > _FEW_ANSWERS else _LIKELY_FROM_FEW
        weak = mastery.weak_spot >= likely and mastery.value < MASTERED
        with_class = mastery.value < 0.5 and mastery.terms.get("class", 0) < 0
        scores = [answer.score for answer in evidence]
        if _going_well(scores) or not (weak or with_class or mastery.high < BAR):
            fine = mastery.value >= BAR and max(scores) >= 0.5
            return mastery, "ok" if fine else "unknown"
        shown = any(a.score < 1 and curriculum.exercises[a.exercise].sure for a in evidence)
        return mastery, "gap" if shown else "unknown"

    return _rolled_up(curriculum, answers, judge, reached)


def _going_well(scores: Sequence[float]) -> bool:
    """Mostly right, both in all and lately; or all right lately, whatever came before."""
    lately = fmean(scores[-_LATELY:])
    return lately == 1 or min(fmean(scores), lately) >= MOSTLY_RIGHT


def published_gaps(
    curriculum: Curriculum,
    answers: Sequence[Answer],
    bar: float = PUBLISHED_BAR,
    *,
    reached: bool = False,
) -> list[Standing]:
    """Bauman and Tuzhilin's rule: a share correct under `bar`, or enough subtopics with gaps."""

    def judge(_: str, evidence: Sequence[Answer]) -> tuple[Mastery, Status]:
        if not evidence:
            return Mastery(0.5, 0, 1, {}), "unknown"
        right = share([answer.score for answer in evidence])
        status: Status = "ok"
        if right.value < bar:
            sure = any(curriculum.exercises[answer.exercise].sure for answer in evidence)
            status = "gap" if sure else "unknown"
        return Mastery(right.value, right.low, right.high, {}), status

    return _rolled_up(curriculum, answers, judge, reached)


def topic_evidence(curriculum: Curriculum, answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    """The answers that count, under their questions' main topics and all topics above those."""
    evidence = defaultdict(list)
    homes = curriculum.homes
    for answer in filter(counts, answers):
        for topic in homes.get(answer.exercise, ()):
            evidence[topic].append(answer)
    return dict(evidence)


def concept_evidence(curriculum: Curriculum, answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    """The answers that count, under each concept that their questions test."""
    evidence = defaultdict(list)
    for answer in filter(counts, answers):
        if tags := curriculum.exercises.get(answer.exercise):
            for concept in tags.concepts:
                evidence[concept].append(answer)
    return dict(evidence)


def _rolled_up(
    curriculum: Curriculum,
    answers: Sequence[Answer],
    judge: Callable[[str, Sequence[Answer]], tuple[Mastery, Status]],
    reached: bool,
) -> list[Standing]:
    evidence = topic_evidence(curriculum, answers)
    found: dict[str, Standing] = {}
    topics = [topic for topic in curriculum.topics if not reached or topic.id in evidence]
    for topic in sorted(topics, key=lambda topic: -len(curriculum.paths[topic.id])):
        own = evidence.get(topic.id, [])
        mastery, status = judge(topic.id, own)
        below = [found[child] for child in curriculum.children[topic.id] if child in evidence]
        if below and sum(c.status == "gap" for c in below) >= SHARE_OF_SUBTOPICS * len(below):
            status = "gap"
        found[topic.id] = Standing(topic.id, topic.title, *mastery[:3], status, own, mastery.terms)
    return [found[topic.id] for topic in topics]
