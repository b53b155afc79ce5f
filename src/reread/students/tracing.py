"""The default model's arithmetic: from answers to terms that add up to a log-odds.

Each answer becomes a noisy measurement of the student's level, given how hard its question is.
Measurements are summed for the student, each skill and each question, older ones fading. Every
level is then the Gaussian posterior from its own sum, with the level above as its prior.

A sum is a complex number: precision times level in the real part, precision in the imaginary.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reread.students.history import History
from reread.students.model import Floats, sigmoid
from reread.students.skills import Asked, Skills

C = dict(
    slip=0.01,
    g0=0.02,
    gs=0.8,
    ko=0.995,
    ks=0.93,
    kq=0.7,
    k1=0.9,
    k2=0.6,
    rep=0.5,
    f1=0.18,
    f2=0.03,
    days=120,
    sit=0.5,
    sb=1.0,
    sa=0.25,
    sc=0.7,
    rounds=4,
    pw=1.0,
)


class Weights(NamedTuple):
    """What the fit learns about a course as a whole. The defaults are the priors' centres.

    The first seven are logarithms of variances: how far each level strays from the one above.
    """

    overall: float = 0.0
    chapter: float = -2.0
    topic: float = -0.2
    concept: float = -1.5
    question: float = -0.5
    lately: float = -2.0
    just_now: float = -2.0
    lately_weight: float = 0.3
    just_now_weight: float = 0.3
    doubt: float = 0.4
    practice: float = 0.0
    experience: float = 0.0
    retry: float = 0.3
    read_topic: float = 0.0
    read_just_now: float = 0.0


@dataclass(frozen=True, slots=True)
class Items:
    """For each question: its log-odds for an average student, how sharply it tells students
    apart, and the chance of a lucky guess."""

    ease: Floats
    sharpness: Floats
    guess: Floats


@dataclass(frozen=True, slots=True)
class Known:
    """Sums for each question asked, except that `skills` has one for each entry."""

    overall: Floats
    lately: Floats
    just_now: Floats
    question: Floats
    skills: Floats


@dataclass(frozen=True, slots=True)
class Habits:
    """For each question asked, what the student has done, however well: mostly as log counts."""

    practice: Floats
    experience: Floats
    retry: Floats
    read_topic: Floats
    read_just_now: Floats


def posterior(
    sums: Floats, prior: Floats | float, variance: Floats | float
) -> tuple[Floats, Floats]:
    """How far the evidence moves a level from its prior, and the share of the prior that stays."""
    stays = 1 / (1 + variance * sums.imag)
    return variance * stays * (sums.real - sums.imag * prior), stays


def skill_variances(skills: Skills, weights: Weights) -> Floats:
    topics = np.where(skills.inner, weights.chapter, weights.topic)
    return np.exp(np.where(skills.depth < 0, weights.concept, topics))


def lasting_terms(
    skills: Skills, asked: Asked, overall_sums: Floats, skill_sums: Floats, weights: Weights
) -> tuple[dict[str, Floats], Floats]:
    """The terms that mastery is made of, and the variance of their sum."""
    overall, stays = posterior(overall_sums, 0.0, np.exp(weights.overall))
    doubt = np.exp(weights.overall) * stays
    variances = skill_variances(skills, weights)
    level = overall[asked.row]
    topic = np.zeros(len(asked.item))
    for depth, entries in enumerate(asked.layers):
        prior = level[asked.parent[entries] if depth else entries]
        variance = variances[asked.skill[entries]]
        step, stays = posterior(skill_sums[entries], prior, variance)
        level[entries] = prior + step
        topic += asked.total(step, entries)
        doubt += asked.total(variance * stays * asked.weight[entries], entries)
    terms = {"overall": overall, "topic": topic}
    if len(entries := asked.concepts):
        prior = (overall + topic)[asked.row[entries]]
        step, _ = posterior(skill_sums[entries], prior, np.exp(weights.concept))
        terms["concept"] = asked.total(step, entries)
    return terms, doubt


def student_terms(
    skills: Skills, asked: Asked, known: Known, weights: Weights
) -> tuple[dict[str, Floats], Floats]:
    """The student's level for each question, term by term, and the factor by which doubt about
    it pulls a prediction towards even odds."""
    terms, doubt = lasting_terms(skills, asked, known.overall, known.skills, weights)
    overall, level = terms["overall"], sum(terms.values())
    terms["question"] = posterior(known.question, level, np.exp(weights.question))[0]
    terms["form"] = (
        weights.lately_weight * posterior(known.lately, overall, np.exp(weights.lately))[0]
        + weights.just_now_weight * posterior(known.just_now, overall, np.exp(weights.just_now))[0]
    )
    return terms, 1 / np.sqrt(1 + abs(weights.doubt) * doubt)


def habit_terms(habits: Habits, weights: Weights) -> dict[str, Floats]:
    return {
        "practice": weights.practice * habits.practice
        + weights.experience * habits.experience
        + weights.retry * habits.retry,
        "reading": weights.read_topic * habits.read_topic
        + weights.read_just_now * habits.read_just_now,
    }


def prediction_terms(
    skills: Skills, asked: Asked, known: Known, habits: Habits, items: Items, weights: Weights
) -> dict[str, Floats]:
    terms, factor = student_terms(skills, asked, known, weights)
    scale = factor * items.sharpness[asked.item]
    return (
        {"ease": factor * items.ease[asked.item]}
        | {name: scale * term for name, term in terms.items()}
        | habit_terms(habits, weights)
    )


def chance(log_odds: Floats, guess: Floats) -> Floats:
    return guess + (1 - guess - C["slip"]) * sigmoid(log_odds)


def surprise(log_odds: Floats, guess: Floats, score: Floats) -> tuple[Floats, Floats]:
    """The slope of each answer's log-likelihood in the log-odds, and its Fisher information."""
    solved, span = sigmoid(log_odds), 1 - guess - C["slip"]
    right = guess + span * solved
    slope = span * solved * (1 - solved)
    ratio = slope / (right * (1 - right))
    return (score - right) * ratio, slope * ratio


class Trace:
    """How much each answer of a history counts, and how fast it fades."""

    def __init__(self, history: History) -> None:
        self.history = history
        asked, counted = history.asked, history.counted
        self.tries = history.by_exercise.sums(counted)
        self.answers = history.by_student.sums(counted)
        self.weight = counted * np.where(self.tries > 1, C["rep"], 1)
        share = asked.weight * counted[asked.row]
        self.practice = history.by_skill.sums(share)
        self.reads = history.by_skill.sums(history.readings[1])

        # Only an answer that counts lets older ones fade, so time and reading change nothing alone.
        days = history.pauses(history.by_skill, asked.row) / 86400
        fading = -np.log(C["ks"]) + days / C["days"] + 0.4 * (history.readings[1] > 0)
        self._skills_kept = np.exp(-share * fading)
        self._overall_kept = C["ko"] ** counted
        sitting = np.where(history.pauses(history.by_student) > 3600, C["sit"], 1)
        self._lately_kept = (C["k1"] * sitting) ** counted
        self._just_now_kept = (C["k2"] * sitting) ** counted

    def after(self, items: Items, weights: Weights) -> Known:
        """The sums after each answer.

        An answer is measured twice: roughly, around an average student, and then around the
        level that the rough measurements give up to and including it.
        """
        history = self.history
        rough = self._lasting(self._measure(items, 0.0, C["f1"]))
        terms, _ = lasting_terms(history.skills, history.asked, *rough, weights)
        measured = self._measure(items, sum(terms.values()), C["f2"])
        overall, skills = self._lasting(measured)
        return Known(
            overall,
            history.by_student.sums(measured, self._lately_kept),
            history.by_student.sums(measured, self._just_now_kept),
            history.by_exercise.sums(measured, C["kq"] ** history.counted),
            skills,
        )

    def before(self, items: Items, weights: Weights) -> Known:
        after, history = self.after(items, weights), self.history
        return Known(
            history.by_student.before(after.overall),
            history.by_student.before(after.lately),
            history.by_student.before(after.just_now),
            history.by_exercise.before(after.question),
            history.by_skill.before(after.skills),
        )

    def habits(self) -> Habits:
        history = self.history
        return habits_from(
            history.asked,
            history.by_skill.before(self.practice),
            self.answers - history.counted,
            self.tries - history.counted,
            self.reads,
            history.readings[0],
        )

    def _measure(self, items: Items, level: Floats | float, least: float) -> Floats:
        item = self.history.asked.item
        sharpness = items.sharpness[item]
        log_odds = items.ease[item] + sharpness * level
        slope, information = surprise(log_odds, items.guess[item], self.history.score)
        precision = sharpness**2 * np.maximum(information, least)
        return self.weight * (precision * (level + 1j) + sharpness * slope)

    def _lasting(self, measured: Floats) -> tuple[Floats, Floats]:
        history, asked = self.history, self.history.asked
        return (
            history.by_student.sums(measured, self._overall_kept),
            history.by_skill.sums(measured[asked.row] * asked.weight, self._skills_kept),
        )


def habits_from(
    asked: Asked, practice: Floats, answers: Floats, tries: Floats, reads: Floats, just_read: Floats
) -> Habits:
    """From counts: `practice` and `reads` for each entry, and the others for each question."""
    return Habits(
        asked.total(np.log1p(practice)),
        np.log1p(answers),
        np.minimum(tries, 1),
        asked.total(np.log1p(reads)),
        np.minimum(just_read, 1),
    )
