"""How much an answer would tell about whether a topic is a gap.

A student has one overall ability, and each topic is either sound or a gap, which lies a fixed
depth below it. A question is worth the wrong verdicts that its answer is expected to put right,
which is its expected value of sample information (Raiffa and Schlaifer, 1961). Where that is
nothing, the mutual information between its answer and the state decides (Lindley, 1956). This only
ranks questions: the verdicts themselves come from `reread.students`.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reread.stats import logit, sigmoid
from reread.students import StudentModel
from reread.students.gaps import LEAST_ANSWERS, POOR
from reread.students.model import Floats

_ABILITIES = np.linspace(-1.6, 1.6, 5)
_ABILITY_PRIOR = np.exp(-0.5 * (_ABILITIES / 0.8) ** 2)
_GAP_RATE = 0.2
_GAP_DEPTH = 2.8  # logits
_USUAL_EASINESS = 1.4  # the logit of solving a question in a sound topic
_CLASS_LEVEL = 0.8  # and that of a class on a usual question, its gaps included
_TRUST_IN_FIT = 0.5  # a question that a class missed may be hard, or show a gap that they share
_SLIP = 0.04
_CLOSING = 0.5  # the chance that rereading closes a gap
_UTILITY = np.array([-0.6, 1])  # of calling a sound topic a gap, and of finding a real one
_LOOKAHEAD = 2  # questions: one may change nothing where two would


class Try(NamedTuple):
    """An answer as evidence: the question's chances by state and ability, and the score."""

    chances: Floats
    score: float


def chances(model: StudentModel, exercises: Sequence[str]) -> Floats:
    """Return the chance of a right answer by question, state (sound or gap) and ability."""
    average = model.state(())
    tags = model.curriculum.exercises
    guess = np.array([tags[name].guess for name in exercises], float)
    right = np.array([average.predict(name).probability for name in exercises], float)
    fitted = logit(np.clip((right - guess) / (1 - guess), 0.05, 0.95))
    easiness = _USUAL_EASINESS + _TRUST_IN_FIT * (fitted - _CLASS_LEVEL)
    levels = np.array([_ABILITIES, _ABILITIES - _GAP_DEPTH])
    solved = (1 - _SLIP) * sigmoid(easiness[:, None, None] + levels)
    return np.asarray(guess[:, None, None] + (1 - guess[:, None, None]) * solved)


class Belief(NamedTuple):
    """The joint chances of a topic's state, the ability, and the questions planned so far.

    `joint` has a row for each number of those questions that may go right.
    """

    joint: Floats

    @property
    def gap(self) -> float:
        """The chance that the topic is a gap."""
        return float(self.joint[:, 1].sum())

    @property
    def planned(self) -> int:
        return len(self.joint) - 1

    def planning(self, question: Floats) -> "Belief":
        """Return the belief with one more question planned, whose answer is yet to come."""
        return Belief(_asking(self.joint[None], question[None])[0])

    def after_rereading(self) -> "Belief":
        """Return the belief once a gap has had its chance to close."""
        joint = self.joint.copy()
        joint[:, 0] += _CLOSING * joint[:, 1]
        joint[:, 1] *= 1 - _CLOSING
        return Belief(joint)


def beliefs(tries: Mapping[str, Sequence[Try]]) -> dict[str, Belief]:
    """Return the belief about each of a student's topics, given their tries on all of them."""
    logs = np.zeros((len(tries), 2, len(_ABILITIES)))
    logs += np.log([[1 - _GAP_RATE], [_GAP_RATE]])
    flat = [(row, one) for row, own in enumerate(tries.values()) for one in own]
    if flat:
        right = np.array([one.chances for _, one in flat])
        scores = np.array([one.score for _, one in flat])[:, None, None]
        likelihood = scores * np.log(right) + (1 - scores) * np.log1p(-right)
        np.add.at(logs, [row for row, _ in flat], likelihood)
    by_ability = np.logaddexp(logs[:, 0], logs[:, 1])
    total = by_ability.sum(axis=0)
    ability = _ABILITY_PRIOR * np.exp(total - total.max())
    joint = np.exp(logs - by_ability[:, None]) * ability / ability.sum()
    return {topic: Belief(joint[row : row + 1]) for row, topic in enumerate(tries)}


def information(joints: Floats, questions: Floats) -> Floats:
    """Return the bits that each question would add, given the `joint` of the belief beside it."""
    before = joints.sum(axis=-1)
    right = (joints * questions[:, None]).sum(axis=-1)
    bits = _entropy(before) - _entropy(right) - _entropy(before - right)
    return np.asarray(np.maximum(bits, 1e-9))


def verdict_gain(joints: Floats, questions: Floats, marks: Floats) -> Floats:
    """Return the utility that each question would add to its topic's verdict.

    `marks` has a row beside each question: the marks earned on the topic, the number of answers,
    and 1 if the topic is called a gap. Later verdicts are foreseen from the share right alone.
    """
    right, answers, is_gap = marks.T[..., None]

    def utility(joints: Floats) -> Floats:
        planned = joints.shape[1] - 1
        total = answers + planned
        poor = (right + np.arange(planned + 1) <= POOR * total) & (total >= LEAST_ANSWERS)
        called = poor if planned else is_gap
        return np.asarray((called * (joints.sum(axis=-1) @ _UTILITY)).sum(axis=-1))

    before, gains = utility(joints), [np.zeros(len(questions))]
    for asked in range(1, _LOOKAHEAD + 1):
        joints = _asking(joints, questions)
        gains.append((utility(joints) - before) / asked)
    return np.asarray(np.max(gains, axis=0))


def _asking(joints: Floats, questions: Floats) -> Floats:
    """Add a row to each joint, since one more question may go right."""
    right = joints * questions[:, None]
    after = np.zeros((len(right), right.shape[1] + 1, *right.shape[2:]))
    after[:, :-1] += joints - right
    after[:, 1:] += right
    return after


def _entropy(joint: Floats) -> Floats:
    """Return the entropy of the state, the last axis, given the outcome, the one before it."""
    joint = np.maximum(joint, 1e-12)
    shares = joint / joint.sum(axis=-1, keepdims=True)
    return np.asarray(-(joint * np.log2(shares)).sum(axis=(-1, -2)))
