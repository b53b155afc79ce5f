"""Estimate effects on an exam by intention to treat, with ANCOVA on course and earlier results."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, sqrt
from typing import NamedTuple

import numpy as np

from reread.arrays import Floats
from reread.distributions import f_upper_tail, t_critical, t_two_sided
from reread.experiments.assignment import CONTROL, LEVELS
from reread.experiments.regression import RobustRegression
from reread.significance import holm

ALPHA = 0.05
EVERYONE, ANY_ADVICE, COURSE = "all", "any-advice", "course: "
FEWEST_IN_AN_ARM = 2


class Observation(NamedTuple):
    """One student's exam in one course. A student in two courses has the same name in both."""

    student: str
    course: str
    arm: str
    earlier: float | None
    level: str
    score: float


class Effect(NamedTuple):
    """How many points more `arm` scored than `against`, with a 95% interval.

    `p` is corrected for many comparisons; the interval and `p_alone` are not. `size` is the
    effect in standard deviations of the exam. `students` counts each student compared once.
    """

    segment: str
    arm: str
    against: str
    effect: float
    low: float
    high: float
    p: float
    p_alone: float
    size: float
    students: int

    @property
    def verdict(self) -> str:
        return "unclear" if self.p >= ALPHA else "higher" if self.effect > 0 else "lower"

    @property
    def places(self) -> int:
        """How many decimals are worth showing."""
        return 1 if self.high - self.low >= 1 else 3


def comparisons(arms: Sequence[str]) -> list[tuple[str, str]]:
    """Each pair of arms, and where several get advice, all of those against the control."""
    pairs = list(combinations(sorted(arms, key=CONTROL.__eq__), 2))
    return [*pairs, (ANY_ADVICE, CONTROL)] if CONTROL in arms and len(arms) > 2 else pairs


def analyse(observations: Sequence[Observation], arms: Sequence[str]) -> list[Effect]:
    """Every comparison that has enough scores: for everyone, each level, and each course.

    There are two families of tests. Everyone's comparisons count only if the arms differ at all,
    which for up to three arms is a closed test. All the segments' share Holm's correction.
    """
    courses: dict[str, list[Observation]] = defaultdict(list)
    for observation in observations:
        courses[observation.course].append(observation)
    deviations = {
        name: _standard_deviation([o.score for o in own]) for name, own in courses.items()
    }
    varied = [deviations[o.course] for o in observations if deviations[o.course]]
    usual = float(np.mean(varied)) if varied else 0
    pooled = [
        o for name, own in courses.items() for o in _standardised(own, usual, deviations[name])
    ]
    main, differ = _effects(EVERYONE, pooled, arms, usual)
    segments = [(level, [o for o in pooled if o.level == level], usual) for level in LEVELS]
    if len(courses) > 1:
        segments += [(COURSE + name, own, deviations[name]) for name, own in courses.items()]
    others = [e for name, own, unit in segments for e in _effects(name, own, arms, unit)[0]]
    corrected = [*(max(e.p, differ) for e in main), *holm([e.p for e in others])]
    return [e._replace(p=p) for e, p in zip([*main, *others], corrected, strict=True)]


def _standard_deviation(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1)) if len(set(values)) > 1 else 0


def _standardised(
    course: Sequence[Observation], usual: float, deviation: float
) -> Iterator[Observation]:
    """Put a course's scores on the common scale, so that an exam out of 20 counts in full."""
    earlier = [o.earlier for o in course if o.earlier is not None]
    mean, unit = float(np.mean(earlier or [0])), _standard_deviation(earlier) or 1
    for o in course:
        yield o._replace(
            score=o.score * (usual / deviation if deviation else 1),
            earlier=None if o.earlier is None else (o.earlier - mean) / unit,
        )


def _effects(
    segment: str, observations: Sequence[Observation], arms: Sequence[str], deviation: float
) -> tuple[list[Effect], float]:
    """Give the uncorrected effects, and the omnibus p-value for any difference between arms."""
    sizes = Counter(arm for arm, _ in {(o.arm, o.student) for o in observations})
    present = [arm for arm in arms if sizes[arm] >= FEWEST_IN_AN_ARM]
    observations = [o for o in observations if o.arm in present]
    if len(present) < 2:
        return [], 1
    design, scores = _design(observations, present), np.array([o.score for o in observations])
    regression = RobustRegression(
        design, scores, np.unique([o.student for o in observations], return_inverse=True)[1]
    )
    # Marks are rounded, so even scores that agree exactly leave this much doubt about each.
    rounding = min(np.diff(np.unique(scores)).tolist(), default=1) ** 2 / 12
    found, pairs = [], []
    for arm, against in comparisons(arms):
        side = [a for a in arms if a != CONTROL] if arm == ANY_ADVICE else [arm]
        if not {*side, against} <= set(present):
            continue
        contrast = np.zeros(design.shape[1])
        contrast[[present.index(a) for a in side]] = 1 / len(side)
        contrast[present.index(against)] = -1
        if (
            not regression.can_estimate(contrast)
            or (df := regression.degrees_of_freedom(contrast)) < 0.99
        ):
            continue
        effect, variance = (value.item() for value in regression.estimate(contrast[None]))
        some, others = sum(sizes[a] for a in side), sizes[against]
        error = sqrt(max(variance, rounding * (1 / some + 1 / others)))
        margin = error * t_critical(ALPHA, df)
        permutation_floor = 2 / comb(some + others, others)
        p = max(t_two_sided(effect / error, df), permutation_floor)
        students = len({o.student for o in observations if o.arm in (*side, against)})
        figures = effect, effect - margin, effect + margin, p, p, effect / (deviation or 1)
        found.append(Effect(segment, arm, against, *figures, students))
        pairs += [contrast] if arm != ANY_ADVICE else []
    return found, _omnibus_p(regression, np.array(pairs[:2])) if len(pairs) > 1 else 0


def _design(observations: Sequence[Observation], arms: Sequence[str]) -> Floats:
    """Build the design matrix: arms, courses, earlier results, and an indicator for having none."""
    arm, course = (np.array([[getattr(o, n)] for o in observations]) for n in ("arm", "course"))
    groups = np.hstack([arm == np.array(arms), course == np.unique(course)]).astype(float)
    earlier = np.array([[o.earlier or 0, o.earlier is None] for o in observations])
    room = len(observations) >= groups.shape[1] + 4  # with fewer, adjusting costs what it gains
    return np.hstack([groups, earlier]) if room else groups


def _omnibus_p(regression: RobustRegression, contrasts: Floats) -> float:
    """Wald's test of two contrasts together, as Hotelling's T² since the covariance is noisy."""
    effects, covariance = regression.estimate(contrasts)
    df = max(min(map(regression.degrees_of_freedom, contrasts)), 2)
    wald = float(effects @ np.linalg.pinv(covariance + 1e-12 * np.eye(2)) @ effects)
    return f_upper_tail(max(wald, 0) * (df - 1) / (2 * df), 2, df - 1)
