"""The embedding study: several methods and models on several books, compared in pairs."""

import logging
import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from multiprocessing import get_context
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from reread.errors import InputError
from reread.evaluation.links import (
    LabelledBook,
    Outcome,
    accuracy_by_kind,
    judge,
    rank_of,
    right_sections,
)
from reread.linking import Linker
from reread.linking.cosine import interpolate
from reread.linking.methods import METHODS, find_method
from reread.linking.weights import ranking
from reread.progress import Progress, silent
from reread.significance import holm, mcnemar
from reread.text.encoders.names import WORD_VECTORS

ALPHAS = [step / 10 for step in range(11)]


class System(NamedTuple):
    """A method with its models: none, one, or two for an ensemble."""

    method: str
    models: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        named = [] if self.models == ("default",) else list(map(_short, self.models))
        return f"{self.method} ({' + '.join(named)})" if named else self.method

    def linker(self, labelled: LabelledBook, language: str | None, progress: Progress) -> Linker:
        first, second, *_ = (*self.models, "", "")
        model = (first, second) if second else first
        return Linker(
            labelled.book, method=self.method, model=model, language=language, progress=progress
        )


@dataclass(frozen=True)
class Run:
    """One system's results on one book. Its cost is known if it ran in a process of its own."""

    labelled: LabelledBook
    system: System
    outcomes: list[Outcome]
    seconds: float | None = None
    megabytes: float | None = None


def plan(methods: Sequence[str], models: Sequence[str], glossaries: bool = False) -> list[System]:
    """Each method with each model; an ensemble pairs the first model with each other one.

    With no methods: the default, and every other method that these models allow.
    """
    models = models or ["default"]
    by_count: list[list[tuple[str, ...]]] = [
        [()],
        [(model,) for model in models],
        [(models[0], other) for other in models[1:]],
    ]
    systems = []
    for method in methods or [name for name in METHODS if name != "neighbours"]:  # it uses labels
        options = by_count[find_method(method)[0].models]
        if methods and not options:
            raise InputError(f"The method {method} needs two models. Give --model twice.")
        if not methods and method == "default":
            options = [("default",)]
        if not methods and method == "glossary":
            options = [o for o in options if glossaries and o[0].partition(":")[0] in WORD_VECTORS]
        systems += [System(method, option) for option in options]
    return list(dict.fromkeys(systems))


def run(
    labelled: LabelledBook, system: System, language: str | None, progress: Progress = silent
) -> Run:
    return Run(labelled, system, judge(labelled, system.linker(labelled, language, progress)))


def run_measured(labelled: LabelledBook, system: System, language: str | None) -> Run:
    """Run in a fresh process, so that no system's time or memory includes another's."""
    light = replace(labelled, book=replace(labelled.book, images={}))
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return Run(labelled, system, *process.submit(_measured, light, system, language).result())


def _measured(
    labelled: LabelledBook, system: System, language: str | None
) -> tuple[list[Outcome], float, float]:
    import psutil

    log = logging.getLogger("reread")  # a service's notice of what it sends must still be seen
    log.handlers, log.level = [logging.StreamHandler()], logging.INFO
    process, peak, finished = psutil.Process(os.getpid()), 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.01):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    outcomes = run(labelled, system, language).outcomes
    finished.set()
    return outcomes, time.perf_counter() - start, max(peak, process.memory_info().rss) / 1e6


def compare(runs: Sequence[Run]) -> list[dict[str, object]]:
    """McNemar's test on Recall@3 for each pair of one book's runs, corrected over those pairs."""
    hits = {run.system.name: np.array([o.within(3) for o in run.outcomes]) for run in runs}
    pairs = [
        (first, second, int((a & ~b).sum()), int((b & ~a).sum()))
        for (first, a), (second, b) in combinations(hits.items(), 2)
    ]
    plain = [mcnemar(*pair[2:]) for pair in pairs]
    columns = ("book", "first", "second", "only_first", "only_second", "p", "p_holm")
    return [
        dict(zip(columns, (runs[0].labelled.name, *pair, p, corrected), strict=True))
        for pair, p, corrected in zip(pairs, plain, holm(plain), strict=True)
    ]


def sweep(
    labelled: LabelledBook, system: System, language: str | None
) -> Iterator[dict[str, object]]:
    """Accuracy at each alpha, the weight of an interpolating system's first model."""
    scores = []
    for model in system.models:
        linker = System("published", (model,)).linker(labelled, language, silent)
        batches = linker.evidence(labelled.exercises)
        scores.append(np.vstack([evidence.sections["score"] for _, evidence in batches]))
    right = right_sections(labelled, linker)
    for alpha in ALPHAS:
        ranks = rank_of(right, ranking(100 * interpolate(scores[0], scores[1], alpha))[0])
        reciprocal = (ranks > 0) / ranks.clip(min=1)
        yield {
            "book": labelled.name,
            "models": " + ".join(map(_short, system.models)),
            "alpha": alpha,
            "recall_3": round(float(np.mean((ranks > 0) & (ranks <= 3))), 4),
            "mrr": round(float(reciprocal.mean()), 4),
        }


def _short(model: str) -> str:
    """A model's name without the folders in it."""
    kind, colon, rest = model.partition(":")
    if kind not in (*WORD_VECTORS, "openai", "torch"):
        return PurePath(model).name
    return kind + colon + ",".join(PurePath(part).name for part in rest.split(","))


Rows = list[dict[str, object]]

_SHARES = ("calibration_error", "not_in_book", "linked", "linked_right", "paragraph", "excerpt")
MISS_COLUMNS = ("book", "method", "exercise", "question", "right", "rank", "found")


def accuracy_rows(runs: Sequence[Run]) -> Rows:
    rows: Rows = []
    for run in runs:
        for kind, result in accuracy_by_kind(run.outcomes).items():
            figures: dict[str, float | None] = {"questions": result.questions}
            for name in ("recall_1", "recall_3", "mrr"):
                one = getattr(result, name)
                figures |= {name: one.value, f"{name}_low": one.low, f"{name}_high": one.high}
            for name in _SHARES:
                figures[name] = getattr(result, name)
            rounded = {name: value and round(value, 4) for name, value in figures.items()}
            rows.append({**_names(run), "kind": kind, **rounded})
    return rows


def miss_rows(runs: Sequence[Run]) -> Rows:
    rows: Rows = []
    for run in runs:
        labels = {section.id: section.label for section in run.labelled.book.sections}
        rows += [
            _names(run)
            | {
                "exercise": miss.exercise.id,
                "question": miss.exercise.text,
                "right": labels[miss.label.section],
                "rank": miss.rank or None,
                "found": " | ".join(labels[link.section] for link in miss.links),
            }
            for miss in run.outcomes
            if not miss.within(3)
        ]
    return rows


def study_tables(runs: Sequence[Run], language: str | None) -> dict[str, Rows]:
    """Every table by its file's name. Each book's runs must stand together."""
    books = [list(own) for _, own in groupby(runs, lambda run: id(run.labelled))]
    fused = {
        (id(run.labelled), run.system.models): run
        for run in runs
        if run.system.method.startswith("interpolate")
    }
    return {
        "accuracy": accuracy_rows(runs),
        "significance": [row for own in books for row in compare(own)],
        "alpha": [row for r in fused.values() for row in sweep(r.labelled, r.system, language)],
        "cost": [
            _names(run) | {"seconds": round(run.seconds, 2), "megabytes": round(run.megabytes)}
            for run in runs
            if run.seconds is not None and run.megabytes is not None
        ],
        "misses": miss_rows(runs),
    }


def _names(run: Run) -> dict[str, object]:
    return {"book": run.labelled.name, "method": run.system.name}
