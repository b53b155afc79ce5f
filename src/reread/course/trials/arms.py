"""What a running trial does to advice."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from threading import Lock

from reread.content import Answer
from reread.course.mastery.standing import model_for
from reread.course.trials.enrolment import members
from reread.errors import InputError
from reread.experiments import CONTROL, PERSONALISED, STANDARD
from reread.messages import Message, Translator
from reread.recommend import Learner, Occasion, Suggestion, Term
from reread.recommend.outside.offering import BASELINES
from reread.recommend.reasons import reason
from reread.store import Snapshot, Store, trials
from reread.store.people import Person
from reread.students import StudentModel

Recommender = Callable[[Learner | None, Occasion, int, str], list[Suggestion]]
"""The usual advice for a learner, or for anyone, with at most so many readings, by a method."""


def running_trial(store: Store) -> trials.Trial | None:
    """Return the trial that governs advice at the moment, if there is one."""
    return trials.running(store)


def arms_of(store: Store, persons: Iterable[Person]) -> dict[Person, str]:
    """Return the arm of each of these students who is in a running trial."""
    trial = trials.running(store)
    drawn = members(store, trial, list(persons)) if trial else {}
    return {person: member.arm for person, member in drawn.items() if not member.left_out}


def personalised(store: Store, person: Person) -> bool:
    """Whether a student may see their own gaps, which say what to reread as well as a list does."""
    return not blinded(store, [person])


def blinded(store: Store, persons: Iterable[Person]) -> set[Person]:
    return {p for p, arm in arms_of(store, persons).items() if arm in (STANDARD, CONTROL)}


def refuse_annotating_in_trial(store: Store) -> None:
    """Refuse to annotate a bank during a trial, since every arm would see the notes."""
    if trial := trials.running(store):
        raise InputError(
            Message(
                "An annotated bank would give advice to every arm of the trial {trial!r}. "
                "Wait until it is over, or end it.",
                trial=trial.name,
            ).with_hint("`reread experiment end` does that.")
        )


def by_arm(
    store: Store,
    snapshot: Snapshot,
    audience: Mapping[Person, Learner] | None,
    usual: Recommender,
    occasion: Occasion,
    most: int,
    translate: Translator,
) -> dict[Person | None, list[Suggestion]]:
    """The lists of those whom a trial governs. A guest gets none: they could be in any arm.

    A standard student's own answers never choose a reading, so they get none after a miss.
    """
    if audience is None:
        return {None: []} if trials.running(store) else {}
    arms, cache = arms_of(store, audience), snapshot.derived(_ArmCache.empty)
    common: list[Suggestion] = []
    if STANDARD in arms.values() and occasion.kind == "gaps":
        common = cache.full_list(store, snapshot, usual, translate)
    elif STANDARD in arms.values() and occasion.kind == "section":
        common = usual(None, occasion, most, "default")
    lists: dict[Person | None, list[Suggestion]] = {}
    for person, arm in arms.items():
        if arm == CONTROL:
            lists[person] = []
        elif arm == STANDARD:
            lists[person] = [replace(item, student=person.id) for item in common]
        else:
            method = "default" if arm == PERSONALISED else arm
            learner = cache.judged_by(method, audience[person], store, snapshot)
            lists[person] = usual(learner, occasion, most, method)
    return lists


@dataclass
class _ArmCache:
    """What is too slow to work out for each request, for as long as a revision lasts."""

    models: dict[str, StudentModel] = field(default_factory=dict)
    lists: dict[str, list[Suggestion]] = field(default_factory=dict)
    answered: dict[int, int] = field(default_factory=dict)
    turn: Lock = field(default_factory=Lock)

    @staticmethod
    def empty(_: Snapshot) -> "_ArmCache":
        return _ArmCache()

    def judged_by(self, method: str, learner: Learner, store: Store, snapshot: Snapshot) -> Learner:
        """Return the learner as the arm's method models them, whatever was asked for."""
        with self.turn:
            if method not in self.models:
                name = "default" if method in BASELINES else method
                self.models[method] = model_for(store, snapshot, name)
        model, published = self.models[method], method == "published"
        same = learner.model is model and learner.published == published
        return learner if same else replace(learner, model=model, published=published)

    def full_list(
        self, store: Store, snapshot: Snapshot, usual: Recommender, translate: Translator
    ) -> list[Suggestion]:
        with self.turn:
            news = trials.answered_after(store, max(self.answered.values(), default=0))
            if news.keys() - self.answered.keys():
                self.lists.clear()
            self.answered |= news
            if translate.language not in self.lists:
                asked = [snapshot.ids[key] for key in self.answered if key in snapshot.ids]
                self.lists[translate.language] = _full_list(
                    store, snapshot, asked, usual, translate
                )
            return self.lists[translate.language]


def _full_list(
    store: Store,
    snapshot: Snapshot,
    asked: Iterable[str],
    usual: Recommender,
    translate: Translator,
) -> list[Suggestion]:
    """As in the paper: the list of a student who missed every question so far. It is in the
    book's order, and has no question to try, since some students may not have met it."""
    misses = [Answer("", name, 0) for name in sorted(asked) or snapshot.exercises]
    worst = Learner("", misses, (), model_for(store, snapshot, "default"), published=True)
    order = {name: place for place, name in enumerate(snapshot.sections)}
    items = usual(worst, Occasion(), sys.maxsize, "default")
    items.sort(key=lambda item: order.get(item.section, len(order)))
    term = Term("listed", 1)
    why = (reason(term, snapshot.sections, translate),)
    return [
        replace(item, rank=rank, reasons=why, terms=(term,), question=None)
        for rank, item in enumerate(items, 1)
    ]
