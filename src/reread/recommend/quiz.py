"""Choose a student's follow-up questions: one to check each gap, then those that tell the most."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from math import isclose
from typing import Literal, NamedTuple

import numpy as np

from reread.content import Answer
from reread.messages import Translator
from reread.recommend.context import Learner
from reread.recommend.information import Belief, Try, beliefs, chances, information
from reread.recommend.review import A_NIGHT
from reread.students import Standing, StudentModel, is_miss
from reread.students.gaps import ENOUGH_ANSWERS
from reread.students.model import Floats

Purpose = Literal["gap", "review", "doubt", "untested", "confirm", "listed"]

QUESTIONS = 8
"""The length of a quiz, unless a caller asks for another."""

_MISSED_BEFORE = 0.4  # what a question is worth beside a new one, since it may be remembered
_RIGHT_BEFORE = 0.1
_UNSURE_LINK = 0.5
_WORTH_OF_A_BIT = 0.3  # beside a verdict that is surely wrong
_MOST_DOUBT = 0.45
_FALSE_GAP = 0.5  # what a gap that is none costs, beside one that is missed
_RECENT_ANSWERS = 8  # on a topic: older ones say little about today


class Pick(NamedTuple):
    """A chosen question, and the `bits` that its answer is expected to tell about its topic.

    `standing` holds the marks that it was chosen for. It may be that of the topic's chapter.
    """

    exercise: str
    topic: str
    purpose: Purpose
    bits: float
    standing: Standing | None


@dataclass(frozen=True)
class Pool:
    """A course's questions by their main topic. Keep it for as long as its model lasts.

    `worth` is the share of an answer's information that can be relied on.
    """

    by_topic: Mapping[str, Sequence[str]]
    topics: Mapping[str, str]
    chances: Mapping[str, Floats]
    worth: Mapping[str, float]

    @classmethod
    def of(cls, model: StudentModel, worth: Mapping[str, float] | None = None) -> "Pool":
        """Index the questions that count for a topic. `worth` is 1 where it isn't given."""
        tags = {name: own for name, own in model.curriculum.exercises.items() if own.main}
        topics = {name: own.main[0] for name, own in tags.items()}
        by_topic = defaultdict(list)
        for name, topic in topics.items():
            by_topic[topic].append(name)
        relied_on = {
            name: (worth or {}).get(name, 1) * (1 if own.sure else _UNSURE_LINK)
            for name, own in tags.items()
        }
        by_name = dict(zip(tags, chances(model, list(tags)), strict=True))
        return cls(dict(by_topic), topics, by_name, relied_on)


class _Topic:
    """The questions that one topic has left, and the `value` of asking the best of them.

    That is its bits, and the chance that the verdict is wrong, until enough questions are planned
    to change the verdict. Bits alone would drop a topic just before its gap can be reported.
    """

    def __init__(
        self, pool: Pool, learner: Learner, bits: Mapping[str, float], belief: Belief, reread: bool
    ) -> None:
        self._pool, self._student, self._belief = pool, learner.id, belief
        self._worth = {name: pool.worth[name] * _novelty(learner, name) for name in bits}
        standing = learner.standings.get(pool.topics[next(iter(bits))])
        # Capped, so that a single miss gets its second question before a double miss its third.
        self._doubt, self._needed = min(belief.gap, _MOST_DOUBT), 1
        if reread:
            self._doubt, self._needed = 1 - belief.gap, ENOUGH_ANSWERS
        elif standing and standing.status == "gap":
            self._doubt = _FALSE_GAP * (1 - belief.gap)
        elif standing and standing.missed:
            self._needed = max(1, ENOUGH_ANSWERS - standing.answers)
        self._rank(bits)

    def _rank(self, bits: Mapping[str, float]) -> None:
        doubt = self._doubt if self._needed > 0 else 0.0
        self.left = bits
        self._values = {n: self._worth[n] * (doubt + _WORTH_OF_A_BIT * b) for n, b in bits.items()}
        self.value = max(self._values.values(), default=0.0)

    def best(self) -> str:
        """Equal questions are dealt out differently, so that neighbours can't copy."""
        equal = (name for name, value in self._values.items() if isclose(value, self.value))
        return min(equal, key=lambda name: sha256(f"{name} {self._student}".encode()).digest())

    def plan(self, name: str) -> float:
        """Plan a question, and return its bits."""
        bits, chances = self.left[name], self._pool.chances
        self._needed -= 1
        self._belief = self._belief.planning(chances[name])
        others = [other for other in self.left if other != name]
        added = self._belief.information(np.array([chances[n] for n in others])) if others else ()
        self._rank(dict(zip(others, map(float, added), strict=True)))
        return bits


def choose(
    pool: Pool,
    learner: Learner,
    offered: Iterable[str],
    count: int,
    *,
    now: datetime,
    gaps: Sequence[Standing] = (),
    due: Sequence[str] = (),
    first: str = "",
) -> list[Pick]:
    """Choose up to `count` of the `offered` questions, each given those before it.

    Each of the `gaps` that may have closed gets one first, and then come the questions that are
    `due` for review. The rest are those that are expected to tell the most. A gap in the
    topic `first` leads, since the student is at work on it.
    """
    paths = learner.model.curriculum.paths
    to_check = [gap for gap in gaps if gap.topic == first or _may_have_closed(learner, gap, now)]
    to_check.sort(key=lambda gap: gap.topic != first)
    topics = _topics(pool, learner, list(offered), {gap.topic for gap in to_check})
    picks: list[Pick] = []

    def most_telling(among: Iterable[str]) -> str | None:
        left = [topic for topic in among if topics[topic].left]
        return max(left, key=lambda topic: topics[topic].value, default=None)

    for gap in to_check[:count]:
        if best := most_telling(topic for topic in topics if gap.topic in paths[topic]):
            name = topics[best].best()
            picks.append(Pick(name, best, "gap", topics[best].plan(name), gap))
    for name in due:
        topic = pool.topics.get(name, "")
        if len(picks) < count and topic in topics and name in topics[topic].left:
            bits = topics[topic].plan(name)
            picks.append(Pick(name, topic, "review", bits, learner.standings.get(topic)))
    while len(picks) < count and (best := most_telling(topics)):
        name, standing = topics[best].best(), learner.standings.get(best)
        bits = topics[best].plan(name)
        picks.append(Pick(name, best, _purpose(standing), bits, standing))
    return picks


def reason(pick: Pick, labels: Mapping[str, str], _: Translator) -> str:
    """Say why a question was chosen, from the marks that it was chosen for."""
    standing = pick.standing
    topic = labels[standing.topic if standing else pick.topic]
    if pick.purpose == "listed":
        return _("A question on “{topic}”, which is set for the whole class.", topic=topic)
    if pick.purpose == "review":
        return _("You once missed this question on “{topic}”. It is due again.", topic=topic)
    if standing is None:
        return _("You have answered nothing on “{topic}” yet.", topic=topic)
    marks = _(
        "You have {right} of {total} right on “{topic}”.",
        right=_.decimal(standing.right, 0 if standing.right == int(standing.right) else 1),
        total=standing.answers,
        topic=topic,
    )
    if pick.purpose == "gap":
        purpose = _("This checks whether the gap has closed.")
    elif pick.purpose == "doubt":
        purpose = _("This helps to tell a gap from a slip.")
    else:
        purpose = _("One more answer makes that surer.")
    return f"{marks} {purpose}"


def _topics(
    pool: Pool, learner: Learner, offered: Sequence[str], reread: Set[str]
) -> dict[str, _Topic]:
    """Weigh all the questions at once, which is many times as fast as topic by topic."""
    if not offered:
        return {}
    homes = [pool.topics[name] for name in offered]
    believed = _beliefs(pool, learner, homes)
    believed |= {topic: believed[topic].after_rereading() for topic in reread & believed.keys()}
    joints = np.array([believed[topic].joint for topic in homes])
    bits = information(joints, np.array([pool.chances[name] for name in offered]))
    by_topic: dict[str, dict[str, float]] = defaultdict(dict)
    for topic, name, own in zip(homes, offered, bits.tolist(), strict=True):
        by_topic[topic][name] = own
    return {
        topic: _Topic(pool, learner, own, believed[topic], topic in reread)
        for topic, own in by_topic.items()
    }


def _beliefs(pool: Pool, learner: Learner, topics: Iterable[str]) -> dict[str, Belief]:
    tries: dict[str, list[Try]] = {topic: [] for topic in topics}
    for topic, standing in learner.standings.items():
        own = [a for a in standing.evidence if pool.topics.get(a.exercise) == topic]
        tries[topic] = [Try(pool.chances[a.exercise], a.score) for a in own[-_RECENT_ANSWERS:]]
    return beliefs(tries)


def _may_have_closed(learner: Learner, gap: Standing, now: datetime) -> bool:
    """Say no only where practice has just shown the gap, and nothing has been read since."""
    last: Answer = gap.evidence[-1]
    if not is_miss(last) or last.quiz or last.time is None or now - last.time >= A_NIGHT:
        return True
    tree = learner.model.curriculum
    return any(
        gap.topic in tree.paths.get(topic, ())
        for reading in learner.readings
        if reading.time and reading.time >= last.time
        for topic in tree.sections.get(reading.section, [reading.section])
    )


def _novelty(learner: Learner, name: str) -> float:
    if name not in learner.latest:
        return 1.0
    return _MISSED_BEFORE if learner.latest[name].score < 1 else _RIGHT_BEFORE


def _purpose(standing: Standing | None) -> Purpose:
    if standing is None:
        return "untested"
    if standing.status == "gap":
        return "gap"
    return "doubt" if standing.status == "unknown" and standing.missed else "confirm"
