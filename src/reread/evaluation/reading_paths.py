"""The measures of Rahdari and others (2020), replayed along readers' paths through a book.

Both are computed from the published method's own BM25 scores, so they favour it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import islice

import numpy as np

from reread import students
from reread.content import Answer, Reading
from reread.evaluation.simulation import START, simulate_class
from reread.messages import translator
from reread.progress import Progress, silent
from reread.recommend import MOST, Learner, Material, Occasion
from reread.recommend.outside.offering import OutsideRecommender
from reread.recommend.outside.values import Decisions

Event = Answer | Reading

READERS, SECTIONS, QUESTIONS = 22, 43, 2  # about the size of the paper's course
_JUMPS = 0.2  # the chance of a jump back after a section: 17% of all steps, as in the paper
_SECONDS = 600


@dataclass
class Measures:
    """One method's DCG at each section and each miss, and its coverage of each jump back."""

    sections: list[float] = field(default_factory=list)
    questions: list[float] = field(default_factory=list)
    coverage: list[float] = field(default_factory=list)


def simulated_readers(material: Material, seed: int = 0) -> list[Event]:
    """They read in order and answer questions. Jumps go mostly to sections where they erred."""
    group = simulate_class(material.curriculum, READERS, seed=seed)
    order, random = list(islice(material.sections, SECTIONS)), group.random
    asked = {s: [k.exercise for k in material.questions.get(s, ())[:QUESTIONS]] for s in order}
    sat = group.sit([name for names in asked.values() for name in names])
    answers = {(answer.student, answer.exercise): answer for answer in sat}
    events: list[Event] = []
    for reader in group.abilities:
        jump_weights: list[float] = []
        for section in order:
            own = [answers[reader, name] for name in asked[section]]
            events += [Reading(reader, section, _SECONDS), *own]
            if jump_weights and random.random() < _JUMPS:
                back = random.choice(
                    len(jump_weights), p=np.array(jump_weights) / sum(jump_weights)
                )
                events.append(Reading(reader, order[back], _SECONDS))
            jump_weights.append(1 + 4 * sum(map(students.is_miss, own)))
    step = timedelta(seconds=_SECONDS)
    return [event._replace(time=START + n * step) for n, event in enumerate(events)]


def replay(
    recommender: OutsideRecommender, events: Sequence[Event], progress: Progress = silent
) -> dict[str, Measures]:
    """`events` are in order for each reader. Mastery is from CFA, as in the paper."""
    material, index = recommender.material, recommender.index()
    recommender = replace(
        recommender, decisions=Decisions(frozenset(s.name for s in index.library.sources()))
    )
    model = students.fit(*_split(events), material.curriculum, "cfa")
    paths = defaultdict(list)
    for event in events:
        paths[event.student].append(event)
    found = {name: Measures() for name in ("default", "published", "content")}
    for done, (reader, path) in enumerate(paths.items(), 1):
        for place, occasion, section, back in _occasions(material, path):
            learner = Learner(reader, *_split(path[:place]), model)
            useful = index.useful(learner, occasion, section)
            default = recommender.suggest(learner, occasion, translator("en"))
            lists = {
                "default": [item.outside.id for item in default if item.outside],
                "published": _top(index.ranked(useful)),
                "content": _top(index.ranked(index.presented(occasion, [section]))),
            }
            gains = index.scores.T @ index.weighed(useful) / max(len(useful), 1)
            sought = [index.rows[key] for key in index.presented(Occasion(), [back])]
            for method, names in lists.items():
                ranks = {index.columns[n]: r for r, n in enumerate(names, 1) if n in index.columns}
                own = found[method]
                dcg = sum(gains[column] / np.log2(rank + 1) for column, rank in ranks.items())
                (own.sections if occasion.kind == "section" else own.questions).append(float(dcg))
                if sought:
                    covered = index.scores.T[list(ranks)].sum(axis=0)[sought] > 0
                    own.coverage.append(float(covered.mean()))
        progress("Following readers", done, len(paths))
    return found


def _occasions(
    material: Material, path: Sequence[Event]
) -> Iterator[tuple[int, Occasion, str, str]]:
    """How many events are known by then, the occasion, its section, and any jumped back to."""
    order = {name: place for place, name in enumerate(material.sections)}
    reads = [(n, e.section) for n, e in enumerate(path) if isinstance(e, Reading)]
    visits = [read for n, read in enumerate(reads) if n == 0 or reads[n - 1][1] != read[1]]
    for (place, section), (_, then) in zip(visits, [*visits[1:], *visits[-1:]], strict=True):
        back = then if order[then] < order[section] else ""
        yield place, Occasion("section", section), section, back
    for place, event in enumerate(path):
        missed = event.exercise if isinstance(event, Answer) and students.is_miss(event) else ""
        if link := material.best_link(missed):
            yield place + 1, Occasion("missed", missed), link.section, ""


def _split(events: Sequence[Event]) -> tuple[list[Answer], list[Reading]]:
    answers = [event for event in events if isinstance(event, Answer)]
    return answers, [event for event in events if isinstance(event, Reading)]


def _top(ranked: Iterable[tuple[str, float]]) -> list[str]:
    return [name for name, _ in islice(ranked, MOST)]
