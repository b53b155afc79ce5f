"""Rounds of advice before named tests. A round is made once, and then stays as it was sent."""

from collections.abc import Mapping
from typing import Any

from reread.course.advice.reading import advise, translator_for
from reread.course.arguments import checked_name
from reread.course.mastery.standing import learners
from reread.course.trials.enrolment import members, require
from reread.course.views.outside import decisions
from reread.errors import InputError
from reread.messages import Message
from reread.recommend import Occasion, Suggestion, Term
from reread.recommend.values import Outside
from reread.store import Snapshot, Store, people, trials
from reread.store.people import Person, folded

_PLAIN = ("rank", "source", "section", "title", "minutes", "page", "url", "label", "book")


def send(store: Store, name: str, test: str, *, language: str | None = None) -> bool:
    """Freeze each student's advice as the round before `test`. False if it was sent before."""
    test = checked_name(test)
    with store.changing() as snapshot:
        if _round(store, require(store, name), test):
            return False
        trial = require(store, name, running=True)
        known = learners(store, snapshot, list(members(store, trial)))
        if not known:
            raise InputError(
                Message(
                    "The trial {trial!r} has no students left. Add some first.", trial=trial.name
                )
            )
        lists = advise(store, snapshot, known, Occasion(), translator_for(snapshot, language))
        trials.freeze(store, trial, test, {p: list(map(_frozen, lists[p])) for p in known})
    return True


def sent(store: Store, name: str, test: str) -> dict[Person, list[Suggestion]]:
    """A round's lists. They lack what has since left the book, or lost its approval."""
    trial, snapshot = require(store, name), store.snapshot()
    if (found := _round(store, trial, test)) is None:
        raise InputError(
            Message(
                "The trial {trial!r} has no round before {test!r}. Send it first.",
                trial=trial.name,
                test=test,
            )
        )
    decided = snapshot.derived(decisions)

    def is_allowed(item: Suggestion) -> bool:
        return not item.outside or decided.status(item.outside, item.outside.section) == "approved"

    return {
        person: list(filter(is_allowed, (_thawed(item, person, snapshot) for item in items)))
        for person, items in trials.sent(store, trial, found, people.everyone(store)).items()
    }


def _round(store: Store, trial: trials.Trial, test: str) -> str | None:
    return next(
        (r.test for r in trials.rounds(store, trial) if folded(r.test) == folded(test)), None
    )


def _frozen(item: Suggestion) -> dict[str, object]:
    return {name: getattr(item, name) for name in (*_PLAIN, "reasons", "terms", "outside")} | {
        "passages": [passage.id for passage in item.passages],
        "question": item.question.id if item.question else "",
    }


def _thawed(item: Mapping[str, Any], person: Person, snapshot: Snapshot) -> Suggestion:
    section = snapshot.sections.get(item["section"])
    outside = Outside(*item["outside"]) if item["outside"] else None
    if outside:
        outside = outside._replace(concepts=tuple(outside.concepts), proofs=tuple(outside.proofs))
    return Suggestion(
        person.id,
        **{name: item[name] for name in _PLAIN},
        reasons=tuple(item["reasons"]),
        terms=tuple(Term(*term)._replace(about=tuple(term[2])) for term in item["terms"]),
        passages=tuple(p for p in section.passages if p.id in item["passages"]) if section else (),
        outside=outside,
        question=snapshot.exercises.get(item["question"]),
    )
