"""Fit a grade model: ridge regression, then its scale and range from out-of-fold predictions."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from reread.content import Resource
from reread.errors import InputError
from reread.grades.features import Corpus, Features, Rows
from reread.grades.model import GradeModel, RegionModel
from reread.grades.regions import Region, own_region
from reread.limits import Limit
from reread.messages import Message
from reread.progress import Progress, silent
from reread.text.encoders import Vectors, unit
from reread.text.language import detect_language, language_code

LEAST_LESSONS = 20
LEAST_WORDS = 25
LESSONS = Limit(15_000, Message("lessons in one region"), Message("Train on a sample of them."))
COVERAGE = 0.8

_RIDGE_PENALTY = 0.7
_MOST_STRETCH = 1.6
_INNER_FOLDS = 8
_LESSONS_IN_A_SUBJECT, _MOST_SUBJECTS = 20, 200
_STRANGE = 0.3  # of the familiarity that nearly all training lessons reach

log = logging.getLogger(__name__)


def train(
    lessons: Sequence[Resource],
    *,
    language: str | None = None,
    phrases: bool = True,
    progress: Progress = silent,
) -> GradeModel:
    """A curriculum for each region that the lessons name. Only titles and texts are features.

    Without `phrases` it learns content words alone, which suits lessons of mixed authorship.
    """
    regions = by_region(checked(lessons))
    lessons = [lesson for own in regions.values() for lesson in own]
    texts = list(dict.fromkeys(map(text_of, lessons)))
    language = language_of(texts, language)
    corpus = Corpus.of(texts, language, progress)
    if len(corpus.words) < 2:
        raise InputError("The lessons have next to no words. Give each its whole text.")
    features = Features.fit(corpus, phrases)
    rows = features.rows(corpus)
    row_of = {text: i for i, text in enumerate(texts)}
    curricula = [
        _region_model(region, own, rows, [row_of[text_of(lesson)] for lesson in own])
        for region, own in regions.items()
    ]
    subjects = _kmeans_centres(rows.meaning)
    others = subjects[:0]
    bar = _STRANGE * float(np.quantile(features.familiarity(corpus, rows, subjects, others), 0.05))
    least_words = min(LEAST_WORDS, max(3, int(np.quantile(corpus.lengths, 0.05)) // 2))
    return GradeModel(language, features, curricula, subjects, others, least_words, bar)


def checked(lessons: Iterable[Resource]) -> list[Resource]:
    found = list(lessons) if isinstance(lessons, Iterable) else [lessons]
    if not all(isinstance(lesson, Resource) for lesson in found):
        raise InputError(
            "Give a list of lessons: from read_lessons(path) or graded_lessons(path), or each a "
            "reread.Resource(id, title, text)."
        )
    return found


def text_of(lesson: Resource) -> str:
    return f"{lesson.title}\n{lesson.text}"


def language_of(texts: Sequence[str], given: str | None) -> str:
    return language_code(given) if given else detect_language(texts)


def by_region(lessons: Sequence[Resource]) -> dict[Region, list[Resource]]:
    """The graded lessons of each region that has enough to learn from, the largest first."""
    found: dict[str, list[Resource]] = defaultdict(list)
    for lesson in lessons:
        if lesson.grades:
            found[own_region(lesson.region).code.casefold()].append(lesson)
    if not found:
        raise InputError('No lesson has a grade. Give each a field such as "grades": [7, 8].')
    usable, problems = {}, []
    for own in sorted(found.values(), key=len, reverse=True):
        region = own_region(own[0].region)
        LESSONS.check(len(own), "The file")
        where = f" in {region.code or 'no region'}" * (len(found) > 1)
        if len({lesson.grades for lesson in own}) == 1:
            problems.append(
                f"Every lesson{where} is for grade {', '.join(map(str, own[0].grades))}. "
                "A model needs lessons from at least two different grades."
            )
        elif len(own) < LEAST_LESSONS:
            problems.append(
                f"Too few lessons{where}: {len(own)} have a grade, and a model needs at least "
                f"{LEAST_LESSONS}."
            )
        else:
            usable[region] = own
    if not usable:
        raise InputError(problems[0])
    for problem in problems:
        log.warning("Leaving out a region. %s", problem)
    return usable


def folds(lessons: Sequence[Resource], count: int, seed: int = 0) -> NDArray[np.int_]:
    """Give each lesson's fold (group k-fold). Copies of a text with no group stay together too."""
    groups = [lesson.group or lesson.text for lesson in lessons]
    names, group = np.unique(np.array(groups, object), return_inverse=True)
    return np.random.default_rng(seed).permutation(len(names))[group] % count


def margin(errors: Vectors) -> float:
    """Give the half-width of a conformal interval that covers 80% once rounded to grades."""
    level = min(COVERAGE * (1 + 1 / len(errors)), 1)
    return max(float(np.quantile(np.abs(errors), level)) - 0.5, 0)


def _region_model(
    region: Region, lessons: list[Resource], rows: Rows, at: list[int]
) -> RegionModel:
    grades = sorted({grade for lesson in lessons for grade in lesson.grades})
    taught = np.array([[grade in lesson.grades for grade in grades] for lesson in lessons])
    ages = np.array(grades) + region.start
    middle = taught @ ages / taught.sum(axis=1)
    has_sets = taught.sum() > len(lessons)
    targets = np.column_stack([middle, taught] if has_sets else [middle]).astype(np.float32)

    dense, terms = rows.dense[at], rows.terms[at]
    gram = dense @ dense.T + 1
    for start in range(0, len(at), 500):
        gram[start : start + 500] += (terms[start : start + 500] @ terms.T).toarray()
    out_of_fold = _out_of_fold_scores(gram, targets, lessons)
    duals = _ridge_duals(gram, targets)
    weights = np.vstack([dense.T @ duals, terms.T @ duals])
    bias = targets.mean(axis=0) + duals.sum(axis=0)

    slope, shift = _rescaling(out_of_fold[:, 0], middle)
    weights[:, 0] *= slope
    bias[0] = bias[0] * slope + shift
    guessed = np.clip(out_of_fold[:, 0] * slope + shift, ages[0], ages[-1])
    distances = np.abs(guessed[:, None] - ages)
    errors = np.where(taught, distances, np.inf).min(axis=1)
    nearest = np.eye(len(ages), dtype=bool)[distances.argmin(axis=1)]
    bar = _set_threshold(out_of_fold[:, 1:], taught, nearest) if has_sets else 1.0
    region = replace(region, last=max(region.last, grades[-1]))
    return RegionModel(region, ages.tolist(), weights, bias, margin(errors), bar)


def _ridge_duals(gram: Vectors, targets: Vectors) -> Vectors:
    """Solve ridge regression in its dual form, which suits many features. It overwrites `gram`."""
    gram[np.diag_indices(len(gram))] += _RIDGE_PENALTY
    factor = linalg.cho_factor(gram.T, overwrite_a=True, check_finite=False)
    duals: Vectors = linalg.cho_solve(factor, targets - targets.mean(axis=0))
    return duals


def _out_of_fold_scores(gram: Vectors, targets: Vectors, lessons: list[Resource]) -> Vectors:
    """What each lesson scores when its group is left out of the fit."""
    fold = folds(lessons, _INNER_FOLDS)
    if fold.max() < _INNER_FOLDS - 1:  # too few groups to leave any out
        fold = np.arange(len(lessons)) % _INNER_FOLDS
    scores = np.empty_like(targets)
    for out in (fold == each for each in range(_INNER_FOLDS)):
        duals = _ridge_duals(gram[np.ix_(~out, ~out)], targets[~out])
        scores[out] = gram[np.ix_(out, ~out)] @ duals + targets[~out].mean(axis=0)
    return scores


def _rescaling(guessed: Vectors, ages: Vectors) -> tuple[float, float]:
    """Give the line that undoes half of ridge's shrinkage of predictions toward the mean age."""
    slope = min((1 + float(ages.std()) / max(float(guessed.std()), 1e-6)) / 2, _MOST_STRETCH)
    return slope, float(np.median(ages - slope * guessed))


def _set_threshold(scores: Vectors, taught: NDArray[np.bool_], nearest: NDArray[np.bool_]) -> float:
    """The score at which a grade joins a set. Where under two reach it, the nearest stands."""

    def jaccard_squared(bar: float) -> float:
        sets = np.where((scores >= bar).sum(axis=1, keepdims=True) > 1, scores >= bar, nearest)
        overlap = (sets & taught).sum(axis=1) / (sets | taught).sum(axis=1)
        return float(overlap @ overlap)

    return max((0.5, 0.6, 0.45, 0.4, 0.35, 0.3), key=jaccard_squared)


def _kmeans_centres(meaning: Vectors) -> Vectors:
    """The centres of the lessons' clusters."""
    from scipy.cluster.vq import kmeans

    count = min(max(len(meaning) // _LESSONS_IN_A_SUBJECT, 5), _MOST_SUBJECTS, len(meaning))
    starts = unit(meaning[np.random.default_rng(0).permutation(len(meaning))[:count]])
    return unit(kmeans(unit(meaning), starts, thresh=1e-3)[0])
