"""The published grade-level study: formulations, features, classifiers and entity filters."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

import numpy as np

from reread import net
from reread.content import Resource
from reread.errors import InputError, needs_extra
from reread.evaluation.grades import features as feature_sets
from reread.evaluation.grades.entities import Entities, EntityLinker, LibraryLinker, under
from reread.evaluation.grades.features import Bags, FeatureSet, prepared
from reread.evaluation.grades.formulations import FORMULATIONS, LEARNERS, TREES
from reread.evaluation.grades.services import ServiceLinker
from reread.evaluation.grades.validation import Row, by_grade, figures, mean_row, splits
from reread.grades.features import presence
from reread.grades.regions import STAGES, own_region
from reread.grades.training import LEAST_WORDS, by_region, folds, language_of, text_of
from reread.library import Library
from reread.progress import Progress, silent

_FROM_TEXT = {
    "tfidf": feature_sets.tfidf,
    "embeddings": feature_sets.embeddings,
    "keywords": feature_sets.keywords,
}
_SHARES_DROPPED = (0, 0.25, 0.5, 0.75, 0.9)
_SEED, _TOP = 1, 10

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Plan:
    """What to run. No `features` or `formulations` means all that can be run."""

    features: Sequence[str] = ()
    formulations: Sequence[str] = ()
    library: Path | None = None
    service: str | None = None
    confidence: float = 0
    roots: Sequence[str] = ()


@dataclass(slots=True)
class _Outcome:
    """The labels of every tested lesson, the guesses, and what the classifiers leant on."""

    true: list[tuple[int, ...]] = field(default_factory=list)
    guessed: list[tuple[int, ...]] = field(default_factory=list)
    importance: Counter[str] = field(default_factory=Counter)

    def row(self) -> Row:
        return {"lessons": len(self.true)} | mean_row([figures(self.true, self.guessed)])


def run_study(
    lessons: Sequence[Resource], plan: Plan, language: str | None, progress: Progress = silent
) -> dict[str, list[Row]]:
    """The tables `accuracy`, `grades`, `top`, `spread` and `sweep`."""
    if not (long_enough := prepared(lessons)):
        raise InputError(f"The study needs lessons of at least {LEAST_WORDS} words. None is.")
    lessons = [lesson for own in by_region(long_enough).values() for lesson in own]
    texts = [text_of(lesson) for lesson in lessons]
    language = language_of(texts, language)
    names, formulations = _features(plan), _formulations(plan, lessons)
    tables: dict[str, list[Row]] = {k: [] for k in ("accuracy", "grades", "top", "spread", "sweep")}
    sets: dict[str, FeatureSet] = {}
    if "entities" in names:
        filters = _entities(texts, language, plan, progress)
        sets["entities"] = _confident(list(filters.values())[-1], plan.confidence)
        tables["sweep"] = list(_sweep(lessons, filters, formulations[0], progress))
    sets = {n: sets.get(n) or _FROM_TEXT[n](texts, language, progress) for n in names}
    runs = [(name, formulation, TREES) for name in sets for formulation in formulations]
    if "categorical" in formulations:
        runs += [(name, "categorical", other) for other in list(LEARNERS)[1:] for name in sets]
    for done, (name, formulation, learner) in enumerate(runs):
        progress("Fitting", done, len(runs))
        outcome = _run(lessons, sets[name], formulation, learner)
        which = {"features": name, "formulation": formulation, "learner": learner}
        tables["accuracy"].append(which | outcome.row())
        if formulation != "stages" and learner == TREES:
            tables["grades"] += [which | row for row in by_grade(outcome.true, outcome.guessed)]
        if (formulation, learner) == (formulations[0], TREES):
            for rank, (term, _) in enumerate(outcome.importance.most_common(_TOP), 1):
                named = {"features": name, "rank": rank, "feature": term}
                tables["top"].append(named)
                tables["spread"] += [
                    named | row for row in _share_by_grade(lessons, sets[name], term)
                ]
    return tables


def _features(plan: Plan) -> list[str]:
    has_entities = bool(plan.library or plan.service)
    if plan.roots and not plan.library:
        raise InputError("--root needs --library, which holds the articles' categories.")
    if not has_entities and ("entities" in plan.features or plan.confidence):
        raise InputError("Entities need a source. Give --library FOLDER or --service NAME.")
    if plan.features:
        return _chosen(plan.features, [*_FROM_TEXT, "entities"], "--features")
    if not (has_yake := find_spec("yake") is not None):
        log.info(needs_extra("Keywords are left out. Finding them", "yake"))
    return ["tfidf", "embeddings"] + ["keywords"] * has_yake + ["entities"] * has_entities


def _formulations(plan: Plan, lessons: Sequence[Resource]) -> list[str]:
    """With one region, naming it tells nothing; and three formulations need one-grade lessons."""
    if plan.formulations:
        return _chosen(plan.formulations, list(FORMULATIONS), "--method")
    several = len(by_region(lessons)) > 1
    single = len({lesson.grades for lesson in lessons if len(lesson.grades) == 1}) > 1
    wanted = {"multi-label": True, "region-input": several}
    return [name for name in FORMULATIONS if wanted.get(name, single)]


def _chosen(given: Sequence[str], known: list[str], option: str) -> list[str]:
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"{option} {unknown[0]} is unknown. Give one of: {', '.join(known)}.")
    return [name for name in known if name in given]


def _entities(
    texts: list[str], language: str, plan: Plan, progress: Progress
) -> dict[str, list[Entities]]:
    """Each text's entities: all of them and then, given roots, those below the roots."""
    with ExitStack() as stack:
        library = stack.enter_context(Library.open(plan.library)) if plan.library else None
        linker: EntityLinker
        if library is None or plan.service:
            linker = ServiceLinker(plan.service or "", language, stack.enter_context(net.Client()))
        else:
            linker = LibraryLinker(library, language)
        found = []
        for done, text in enumerate(texts):
            progress("Linking entities", done, len(texts))
            found.append(linker.link(text))
        filters = {"all": found}
        if library is not None and plan.roots:
            keep = under(library, plan.roots)
            filters["below the roots"] = [{t: c for t, c in e.items() if keep(t)} for e in found]
    if not any(c >= plan.confidence for e in list(filters.values())[-1] for c in e.values()):
        raise InputError(
            "No lesson has an entity. Check the library's language and subject, the spelling of "
            "any --root, and --confidence."
        )
    return filters


def _confident(entities: list[Entities], least: float) -> Bags:
    return Bags([[title for title, c in each.items() if c >= least] for each in entities])


def _sweep(
    lessons: Sequence[Resource],
    filters: dict[str, list[Entities]],
    formulation: str,
    progress: Progress,
) -> Iterator[Row]:
    """Linkers scale confidence differently, so the thresholds are its quantiles."""
    every = [confidence for each in filters["all"] for confidence in each.values()]
    thresholds = sorted(set(np.quantile(every, _SHARES_DROPPED, method="lower").tolist()))
    for name, entities in filters.items():
        for done, least in enumerate(thresholds):
            progress("Sweeping thresholds", done, len(thresholds))
            outcome = _run(lessons, _confident(entities, least), formulation, TREES)
            yield {"entities": name, "threshold": round(least, 4)} | outcome.row()


def _share_by_grade(lessons: Sequence[Resource], features: FeatureSet, term: str) -> Iterator[Row]:
    """The share of each grade's lessons that have a term."""
    has = [term in each for each in features.terms] if isinstance(features, Bags) else []
    for grade in sorted({grade for lesson in lessons for grade in lesson.grades}):
        share = fmean(h for h, lesson in zip(has, lessons, strict=True) if grade in lesson.grades)
        yield {"grade": grade, "share": round(share, 3)}


def _labels(lesson: Resource, formulation: str) -> tuple[int, ...]:
    """None at all for a lesson that the formulation can't hold."""
    labels = lesson.grades
    if formulation == "stages":
        region = own_region(lesson.region)
        labels = tuple({STAGES.index(region.stage(grade)) for grade in labels})
    return labels if len(labels) == 1 or formulation in ("multi-label", "region-input") else ()


def _run(
    lessons: Sequence[Resource], features: FeatureSet, formulation: str, learner: str
) -> _Outcome:
    """Fit on two thirds. Each half of the rest is tested at the setting that suits the other."""
    labels = [_labels(lesson, formulation) for lesson in lessons]
    regions = [own_region(lesson.region).code.casefold() for lesson in lessons]
    pooled = formulation == "region-input"
    half = folds(lessons, 6, _SEED) // 3
    outcome = _Outcome()
    for rest, held in splits(lessons, _SEED):
        rows, names = features.fit(rest)
        if pooled:
            one_hot = presence([[region] for region in regions], sorted(set(regions)))
            rows = np.hstack([rows, one_hot.toarray()])
        for region in [""] if pooled else sorted(set(regions)):
            fit_on, test_on = (
                [i for i in part if labels[i] and (pooled or regions[i] == region)]
                for part in (rest, held)
            )
            if not (fit_on and test_on):
                continue
            fits = [
                FORMULATIONS[formulation](setting, rows[fit_on], [labels[i] for i in fit_on])
                for setting in LEARNERS[learner]
            ]
            guesses = [dict(zip(test_on, f.guess(rows[test_on]), strict=True)) for f in fits]
            for side in (0, 1):
                others = [i for i in test_on if half[i] != side]
                best = guesses[np.argmax([sum(g[i] == labels[i] for i in others) for g in guesses])]
                outcome.true += [labels[i] for i in test_on if half[i] == side]
                outcome.guessed += [best[i] for i in test_on if half[i] == side]
            for model in (model for fitted in fits for model in fitted.classifiers):
                weights = getattr(model, "feature_importances_", ())
                outcome.importance.update({n: w for n, w in zip(names, weights, strict=False) if w})
    if not outcome.true:
        raise InputError(f"{formulation} needs lessons with one grade. Use --method multi-label.")
    return outcome
