"""Simulated trials with a known effect, to check the assignment and the analysis together."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from reread.distributions import t_two_sided
from reread.experiments import (
    CONTROL,
    PAPER_ARMS,
    PERSONALISED,
    Observation,
    analyse,
    assign,
    tertiles,
)
from reread.experiments.analysis import ALPHA, EVERYONE
from reread.experiments.power import ASSUMED_DEVIATION, CORRELATION
from reread.stats import sigmoid

_QUESTIONS = 20
_KNACK = 0.35  # the part of an exam's spread that follows a student, and that no quiz shows


@dataclass(frozen=True)
class Scenario:
    """The defaults are the size of Bauman and Tuzhilin's trial. `gains` are points, by arm."""

    students: int = 527
    enrolments: int = 692
    courses: int = 25
    gains: Mapping[str, float] = field(default_factory=dict)
    drop_out: float = 0.1
    late: float = 0.05


def simulate_trial(scenario: Scenario, seed: int) -> list[Observation]:
    """Courses differ in size and difficulty, exams are skewed, and the weak drop out more."""
    random = np.random.default_rng(seed)
    ability, knack = random.normal(size=(2, scenario.students))
    shares = random.dirichlet(np.full(scenario.courses, 6))
    taken = {(s, int(random.choice(scenario.courses, p=shares))) for s in range(scenario.students)}
    while len(taken) < min(scenario.enrolments, scenario.students * scenario.courses):
        taken.add((int(random.integers(scenario.students)), int(random.integers(scenario.courses))))
    weight = CORRELATION / 0.89  # a quiz of this length correlates that well with ability
    observations = []
    for course in range(scenario.courses):
        own = np.array(sorted(s for s, c in taken if c == course), dtype=int)
        quiz = random.binomial(_QUESTIONS, sigmoid(0.6 + ability[own])) / _QUESTIONS
        luck = (4 - random.gamma(4, size=len(own))) / 2 * (1 - weight**2 - _KNACK**2) ** 0.5
        exam = random.normal(65, 8) + ASSUMED_DEVIATION * (
            weight * ability[own] + _KNACK * knack[own] + luck
        )
        late = random.random(len(own)) < scenario.late
        sat = random.random(len(own)) > scenario.drop_out * 2 / (1 + np.exp(ability[own]))
        names = [f"s{student}" for student in own]
        earlier = {name: float(quiz[n]) for n, name in enumerate(names) if not late[n]}
        draw, cuts = int(random.integers(2**31)), tertiles(earlier.values())
        places = assign(earlier, PAPER_ARMS, draw, cuts)
        for name in [name for name in names if name not in earlier]:
            places |= assign({name: None}, PAPER_ARMS, draw, cuts, places.values())
        for name, score in zip(np.array(names)[sat].tolist(), exam[sat], strict=True):
            arm, level = places[name]
            score = round(score + scenario.gains.get(arm, 0))
            observations.append(
                Observation(name, str(course), arm, earlier.get(name), level, score)
            )
    return observations


def error_rates(scenario: Scenario, trials: int = 1000, seed: int = 0) -> dict[str, float]:
    """Shares of the trials. Those not about "any" or segments are of personalised and control."""
    truth = scenario.gains.get(PERSONALISED, 0) - scenario.gains.get(CONTROL, 0)
    pair = PERSONALISED, CONTROL
    counts: Counter[str] = Counter()
    for number in range(trials):
        observations = simulate_trial(scenario, seed + number)
        effects = analyse(observations, PAPER_ARMS)
        main = next(e for e in effects if e[:3] == (EVERYONE, *pair))
        parts = [e for e in effects if e.segment != EVERYONE]
        covered = [e.low <= truth <= e.high for e in parts if e[1:3] == pair]
        plain = _t_test(*([o.score for o in observations if o.arm == arm] for arm in pair))
        counts.update({
            "found": main.p < ALPHA,
            "found, uncorrected": main.p_alone < ALPHA,
            "found by a t-test": plain < ALPHA,
            "any found for everyone": any(e.p < ALPHA for e in effects if e.segment == EVERYONE),
            "any found in a segment": any(e.p < ALPHA for e in parts),
            "covered": main.low <= truth <= main.high,
            "covered in segments": sum(covered) / max(len(covered), 1),
        })  # fmt: skip
    return {name: float(count) / trials for name, count in counts.items()}


def _t_test(first: list[float], second: list[float]) -> float:
    """Give the p-value of Student's test for two independent samples."""
    df = len(first) + len(second) - 2
    pooled = (len(first) * np.var(first) + len(second) * np.var(second)) / df
    error = np.sqrt(pooled * (1 / len(first) + 1 / len(second)))
    return t_two_sided(float((np.mean(first) - np.mean(second)) / error), df)
