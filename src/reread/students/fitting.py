"""Fit the default model, so that each answer is best predicted from those before it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reread.content import Answer, Reading
from reread.students.bayes import USUAL_EASE, BayesModel, expected_ease
from reread.students.beliefs import Items, chance, surprise
from reread.students.companions import Companions
from reread.students.curriculum import Curriculum
from reread.students.history import History
from reread.students.items import misleading
from reread.students.model import Floats, Ints, counts, total
from reread.students.terms import (
    LASTING,
    Weights,
    evening,
    lasting_terms,
    prediction_terms,
    student_terms,
)
from reread.students.tracing import Trace

_BATCH = 25_000
_SAMPLE = 6

# Standard deviations of the priors.
_WEIGHT_SPREADS = Weights(0.8, 0.9, 1, 1, 1.2, 1, 1.2, 1.2, 0.8, 0.07, 0.05, 0.8, 0.2, 0.2)
_MINOR_SKILL_SPREAD = 0.3
_TOPIC_SPREAD = 0.5
_EASE_SPREADS = np.geomspace(0.15, 2.5, 24)
_USUAL_EASE_SPREAD, _DOUBT_ABOUT_IT = 1.3, 0.35  # the latter as a logarithm
_SHARPNESS_SPREAD = 0.38

# Missing an easy question says more than missing a hard one, where many guess.
_SHARPNESS_PER_EASE = 0.14
_TURNS = 3


class _Rows(NamedTuple):
    """Answers, each with log-odds `factor * (ease + sharpness * level) + rest`."""

    item: Ints
    score: Floats
    level: Floats
    factor: Floats
    rest: Floats


def fit(
    answers: Sequence[Answer], readings: Sequence[Reading], curriculum: Curriculum
) -> BayesModel:
    """Take turns between the questions' parameters and the course's weights.

    In a large course, the questions need only the last turn, and the weights only one batch.
    """
    asked = dict.fromkeys(answer.exercise for answer in answers)
    batches = _batches(answers, readings)
    sample = [answer for own, _ in batches[:_SAMPLE] for answer in own]
    untagged = {name: [np.nan, 1] for name in asked if name not in curriculum.exercises}
    model = BayesModel.load(
        {"exercises": untagged, "miskeyed": misleading(sample, curriculum)}, curriculum
    )
    traces = [Trace(History(model.skills, *batch)) for batch in batches]
    if not traces:
        return model
    model = _better_items(model, [_plain_rows(trace.history) for trace in traces], steps=4)
    for turn in reversed(range(_TURNS)):
        model = replace(model, weights=_better_weights(model, traces[0]))
        if turn == 0 or len(traces) <= 2 * _SAMPLE:
            model = _better_items(model, [_rows(model, trace) for trace in traces], steps=2)
    forecasts = [
        (trace.history, chance(model.log_odds(trace), model.items.guess[trace.history.asked.item]))
        for trace in traces[:_SAMPLE]
    ]
    return replace(model, companions=Companions.fit(len(model.items.ease), forecasts))


def _batches(
    answers: Sequence[Answer], readings: Sequence[Reading]
) -> list[tuple[list[Answer], list[Reading]]]:
    """Whole students in a fixed random order, in batches that fit a processor's cache."""
    answered: dict[str, list[Answer]] = defaultdict(list)
    read: dict[str, list[Reading]] = defaultdict(list)
    for answer in answers:
        if answer.kind == "marked" or counts(answer):
            answered[answer.student].append(answer)
    for reading in readings:
        read[reading.student].append(reading)
    students = list(answered)
    batches: list[tuple[list[Answer], list[Reading]]] = []
    for number in np.random.default_rng(0).permutation(len(students)):
        if not batches or len(batches[-1][0]) >= _BATCH:
            batches.append(([], []))
        batches[-1][0].extend(answered[students[number]])
        batches[-1][1].extend(read[students[number]])
    return batches


def _plain_rows(history: History) -> _Rows:
    zeros = np.zeros(history.size)
    return _Rows(history.asked.item, history.score, zeros, zeros + 0.85, zeros)


def _rows(model: BayesModel, trace: Trace) -> _Rows:
    asked, weights = trace.history.asked, model.weights
    known = trace.before(model.items, weights)
    lasting = lasting_terms(asked, known, weights)
    level, rest = total(student_terms(lasting, known, weights)), total(trace.habits.terms(weights))
    return _Rows(asked.item, trace.history.score, level, evening(lasting, weights), rest)


def _better_weights(model: BayesModel, trace: Trace) -> Weights:
    """The lasting terms go first, so that they needn't be recomputed for the other weights."""
    asked, items = trace.history.asked, model.items
    known = trace.before(items, model.weights)

    def anew(weights: Weights) -> Floats:
        own = lasting_terms(asked, known, weights)
        return total(prediction_terms(asked, own, known, trace.habits, items, weights))

    def rest_anew(weights: Weights) -> Floats:
        return total(prediction_terms(asked, lasting, known, trace.habits, items, weights))

    guess, score = items.guess[asked.item], trace.history.score
    weights = _scoring_step(model.weights, LASTING, anew, guess, score)
    lasting = lasting_terms(asked, known, weights)
    others = [name for name in Weights._fields if name not in LASTING]
    return _scoring_step(weights, others, rest_anew, guess, score)


def _scoring_step(
    weights: Weights,
    names: Sequence[str],
    log_odds: Callable[[Weights], Floats],
    guess: Floats,
    score: Floats,
) -> Weights:
    """One step of Fisher scoring for the named weights, with slopes by finite differences."""
    values, centres, spreads = (
        np.array([getattr(source, name) for name in names])
        for source in (weights, Weights(), _WEIGHT_SPREADS)
    )

    def moved(step: Floats) -> Weights:
        return weights._replace(**dict(zip(names, (values + step).tolist(), strict=True)))

    here, nudge = log_odds(weights), 0.05
    slopes = np.array([log_odds(moved(step)) - here for step in nudge * np.eye(len(names))]) / nudge
    slope, information = surprise(here, guess, score)
    gradient = slopes @ slope - (values - centres) / spreads**2
    step = np.linalg.solve((slopes * information) @ slopes.T + np.diag(spreads**-2), gradient)
    return moved(step / max(1, np.abs(step).max()))


def _better_items(model: BayesModel, batches: Sequence[_Rows], steps: int) -> BayesModel:
    """Newton steps for each question's ease and sharpness, and the class levels behind them."""
    for _ in range(steps):
        ease, sharpness = model.items.ease, model.items.sharpness
        g_ease, g_sharp, h_ease, h_both, h_sharp = np.sum(
            [_derivatives(model.items, rows) for rows in batches], axis=0
        )
        weighted = h_ease * ease + g_ease
        spread = _ease_spread(model, weighted, h_ease)
        model = _better_class(model, weighted, h_ease, spread)
        expected = expected_ease(model.skills, model.ease, model.offsets)
        usual_sharpness = 1 + _SHARPNESS_PER_EASE * np.clip(ease - model.ease, -2, 2)
        g_ease -= (ease - expected) / spread**2
        g_sharp -= (sharpness - usual_sharpness) / _SHARPNESS_SPREAD**2
        h_ease += spread**-2
        h_sharp += _SHARPNESS_SPREAD**-2
        determinant = h_ease * h_sharp - h_both**2
        ease = ease + np.clip((h_sharp * g_ease - h_both * g_sharp) / determinant, -1.5, 1.5)
        sharpness = sharpness + (h_ease * g_sharp - h_both * g_ease) / determinant
        ease[-1], sharpness[-1] = model.ease, 1
        model = replace(model, items=Items(ease, np.clip(sharpness, 0.1, 2.5), model.items.guess))
    return model


def _derivatives(items: Items, rows: _Rows) -> Floats:
    item, score, level, factor, rest = rows
    log_odds = factor * (items.ease[item] + items.sharpness[item] * level) + rest
    slope, information = surprise(log_odds, items.guess[item], score)
    slope, information = slope * factor, np.maximum(information, 0.01) * factor**2
    parts = slope, slope * level, information, information * level, information * level**2
    return np.array([np.bincount(item, part, len(items.ease)) for part in parts])


def _ease_spread(model: BayesModel, weighted: Floats, precision: Floats) -> float:
    """How much questions on one topic most probably differ in ease.

    Where they are much alike, a small class's luck then doesn't make some of them look hard.
    """
    slopes = weighted - precision * expected_ease(model.skills, model.ease, model.offsets)
    variances = _EASE_SPREADS[:, None] ** 2
    wider = 1 + variances * precision
    fits = (variances * slopes**2 / wider - np.log(wider)).sum(axis=1)
    oddness = (np.log(_EASE_SPREADS / _USUAL_EASE_SPREAD) / _DOUBT_ABOUT_IT) ** 2
    return float(_EASE_SPREADS[(fits - oddness).argmax()])


def _better_class(
    model: BayesModel, weighted: Floats, precision: Floats, spread: float
) -> BayesModel:
    """Explain the questions' ease by their skills, given each one's precision and ease times it.

    One hard question says little about the class. A topic whose questions all go badly says more.
    """
    skills, asked = model.skills, model.skills.everything
    stays = 1 / (1 + spread**2 * precision)
    weighted, precision = weighted * stays, precision * stays
    variances = np.where(skills.inner | (skills.depth < 0), _MINOR_SKILL_SPREAD, _TOPIC_SPREAD) ** 2
    ease, offsets = model.ease, model.offsets.copy()
    expected = expected_ease(skills, ease, offsets)
    for _ in range(8):
        slope = (weighted - precision * expected).sum() - (ease - USUAL_EASE)
        step = float(slope / (precision.sum() + 1))
        ease, expected = ease + step, expected + step
        for entries in [*reversed(asked.layers), asked.concepts]:
            row, skill, weight = asked.row[entries], asked.skill[entries], asked.weight[entries]
            slopes = np.bincount(
                skill, weight * (weighted - precision * expected)[row], len(offsets)
            )
            curves = np.bincount(skill, weight * precision[row], len(offsets))
            steps = ((slopes - offsets / variances) / (curves + 1 / variances))[skill]
            offsets[skill] += steps
            expected = expected + asked.total(steps, entries)
    return replace(model, ease=ease, offsets=offsets)
