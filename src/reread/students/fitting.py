"""Fit the default model, so that each answer is best predicted from those before it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reread.content import Answer, Reading
from reread.students import tracing
from reread.students.bayes import USUAL_EASE, BayesModel, guesses
from reread.students.curriculum import Curriculum
from reread.students.history import History
from reread.students.model import Floats, counts
from reread.students.skills import Skills
from reread.students.tracing import C, Habits, Items, Known, Trace, Weights

_BATCH = 40_000
_PRIOR_SPREAD = Weights(0.5, 0.5, 0.5, 0.5, 0.7, 0.7, 0.7, 0.3, 0.3, 0.2, 0.05, 0.03, 0.5, 0.1, 0.1)


def fit(
    answers: Sequence[Answer], readings: Sequence[Reading], curriculum: Curriculum
) -> BayesModel:
    """Take turns between the questions' parameters and the course's weights.

    The weights are few, so they are learnt from one batch of students.
    """
    skills = Skills(curriculum, dict.fromkeys(answer.exercise for answer in answers))
    traces = [Trace(History(skills, *batch)) for batch in _batches(answers, readings)]
    size = len(skills.items) + 1
    items = Items(np.full(size, USUAL_EASE), np.ones(size), guesses(skills))
    model = BayesModel(skills, Weights(), items, USUAL_EASE, np.zeros(skills.count))
    if not traces:
        return model
    habits = [trace.habits() for trace in traces]
    for turn in range(C["rounds"] + 1):
        used = len(traces) if turn >= C["rounds"] - 1 else 4
        rows = []
        for number, (trace, habit) in enumerate(zip(traces[:used], habits, strict=False)):
            history = trace.history
            if turn == 0:
                zeros = np.zeros(history.size)
                rows.append((history.asked.item, history.score, zeros, zeros + 0.85, zeros))
                continue
            known = trace.before(model.items, model.weights)
            if number == 0:
                model.weights = _better_weights(model, history, known, habit)
            terms, factor = tracing.student_terms(skills, history.asked, known, model.weights)
            rest = sum(tracing.habit_terms(habit, model.weights).values())
            rows.append((history.asked.item, history.score, sum(terms.values()), factor, rest))
        _improve_items(model, *map(np.concatenate, zip(*rows, strict=True)), steps=2 if turn else 4)
    return model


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


def _better_weights(model: BayesModel, history: History, known: Known, habits: Habits) -> Weights:
    """One step of Fisher scoring, with slopes by finite differences."""

    def log_odds(values: Floats) -> Floats:
        weights = Weights(*values)
        terms = tracing.prediction_terms(
            model.skills, history.asked, known, habits, model.items, weights
        )
        return sum(terms.values())

    values = np.array(model.weights)
    precision = C["pw"] / np.array(_PRIOR_SPREAD) ** 2
    here = log_odds(values)
    slopes = np.array([log_odds(values + h) - here for h in 1e-4 * np.eye(len(values))]) / 1e-4
    guess = model.items.guess[history.asked.item]
    slope, information = tracing.surprise(here, guess, history.score)
    gradient = slopes @ slope - precision * (values - np.array(Weights()))
    step = np.linalg.solve((slopes * information) @ slopes.T + np.diag(precision), gradient)
    return Weights(*(values + step / max(1, np.abs(step).max())).tolist())


def _improve_items(model: BayesModel, item, score, level, factor, rest, steps) -> None:
    """Newton steps for each question's ease and sharpness, and the class levels behind them."""
    size = len(model.items.ease)
    ease, sharpness, guess = model.items.ease, model.items.sharpness, model.items.guess[item]
    for _ in range(steps):
        log_odds = factor * (ease[item] + sharpness[item] * level) + rest
        slope, information = tracing.surprise(log_odds, guess, score)
        slope, information = slope * factor, np.maximum(information, 0.01) * factor**2
        g_ease, g_sharp, h_ease, h_both, h_sharp = (
            np.bincount(item, values, size)
            for values in (
                slope,
                slope * level,
                information,
                information * level,
                information * level**2,
            )
        )
        expected = _improve_class(model, h_ease * ease + g_ease, h_ease)
        g_ease = g_ease - (ease - expected) / C["sb"] ** 2
        g_sharp = g_sharp - (sharpness - 1) / C["sa"] ** 2
        h_ease, h_sharp = h_ease + 1 / C["sb"] ** 2, h_sharp + 1 / C["sa"] ** 2
        determinant = h_ease * h_sharp - h_both**2
        ease = ease + np.clip((h_sharp * g_ease - h_both * g_sharp) / determinant, -1.5, 1.5)
        sharpness = np.clip(
            sharpness + (h_ease * g_sharp - h_both * g_ease) / determinant, 0.1, 2.5
        )
    model.items = replace(model.items, ease=ease, sharpness=sharpness)


def _improve_class(model: BayesModel, weighted: Floats, precision: Floats) -> Floats:
    """Explain the questions' ease by their topics, and return what that expects of each.

    One hard question says little about the class. A topic whose questions all go badly says more.
    """
    skills, asked = model.skills, model.skills.ask_all()
    stays = 1 / (1 + C["sb"] ** 2 * precision)
    weighted, precision = weighted * stays, precision * stays
    variances = np.where(skills.inner | (skills.depth < 0), 0.3, C["sc"]) ** 2
    expected = model.ease + asked.total(model.offsets[asked.skill])
    for _ in range(8):
        slope = (weighted - precision * expected).sum() - (model.ease - USUAL_EASE)
        step = float(slope / (precision.sum() + 1))
        model.ease += step
        expected += step
        for entries in [*reversed(asked.layers), asked.concepts]:
            row, skill, weight = asked.row[entries], asked.skill[entries], asked.weight[entries]
            slopes = np.bincount(
                skill, weight * (weighted - precision * expected)[row], skills.count
            )
            curves = np.bincount(skill, weight * precision[row], skills.count)
            steps = ((slopes - model.offsets / variances) / (curves + 1 / variances))[skill]
            model.offsets[skill] += steps
            expected += asked.total(steps, entries)
    return expected
