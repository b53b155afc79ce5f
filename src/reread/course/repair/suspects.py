"""What a course may hold twice: list it, mend it, or say that it is right as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reread.course.arguments import texts
from reread.course.derive.rebuild import derive, refit
from reread.course.outcome import Count, Outcome, some
from reread.course.repair import answers, questions
from reread.course.repair.answers import Doubles
from reread.course.repair.questions import Duplicates, duplicate_questions
from reread.errors import InputError
from reread.messages import Message
from reread.store import Store, decisions, imports
from reread.store.codec import digest
from reread.store.decisions import Decision
from reread.store.draft import Draft
from reread.store.parts import Part
from reread.store.refiling import Refiling
from reread.store.work import identity

_KIND = "repair"
_DISMISSED = "dismissed"
_MOST_DETAILS = 20
_LETTERS_SHOWN = 80


@dataclass(frozen=True, slots=True)
class Suspect:
    """Answers or questions that seem to be stored twice. `id` names it in `repair`."""

    id: str
    text: Message
    is_likely: bool
    """False where it could also be a retake, or two banks that share questions on purpose."""
    details: tuple[str, ...]
    found: Doubles | Duplicates = field(repr=False)

    @property
    def subject(self) -> str:
        """What a teacher's word on it is remembered by, for as long as it stays the same."""
        return digest(f"{self.id} {len(self.found.pairs)}")


def suspects(store: Store) -> list[Suspect]:
    """List the questions and answers that seem to be stored twice, apart from dismissed ones."""
    found = [_of_questions(store, one) for one in store.snapshot().derived(duplicate_questions)]
    if doubles := answers.doubled_answers(store):
        entries = {entry.key: entry for entry in imports.listed(store)}
        found += [_of_answers(one, entries[one.earlier], entries[one.later]) for one in doubles]
    return [one for one in found if _DISMISSED not in decisions.about(store, one.subject)]


def repair(store: Store, ids: str | Sequence[str] | None = None) -> list[Outcome]:
    """Mend these suspects, or with no `ids` the likely ones. `undo` takes a repair back."""
    with store.changing():
        chosen = _chosen(store, ids)
        outcomes = []
        pairs = [pair for s in chosen if isinstance(s.found, Duplicates) for pair in s.found.pairs]
        if pairs:
            outcomes.append(_merge(store, pairs))
            names = {suspect.id for suspect in chosen}
            # The merged questions' answers may turn out to be doubled too.
            chosen = [s for s in suspects(store) if s.id in names or (ids is None and s.is_likely)]
        if doubles := [s.found for s in chosen if isinstance(s.found, Doubles)]:
            outcomes.append(_join(store, doubles))
        return outcomes


def dismiss(store: Store, ids: str | Sequence[str]) -> None:
    """Say that these suspects are right as they are, so that they are not listed again."""
    with store.changing():
        said = [Decision(suspect.subject, _DISMISSED, "yes") for suspect in _chosen(store, ids)]
        decisions.keep(store, said, batch=None)


def merge_questions(store: Store, keep: str, *copies: str) -> Outcome:
    """Make several questions one. `keep` gets the others' answers and corrections.

    It stays released or unreleased as it is. `undo` takes the merge back.
    """
    with store.changing() as base:
        names = [base.exercise_id(name) for name in texts([keep, *copies], "the questions' ids")]
        if not copies or len(set(names)) < len(names):
            raise InputError(Message("Name two or more questions that aren't one already."))
        kept, *others = (base.live("exercise")[name] for name in names)
        return _merge(store, [(kept, other) for other in others])


def _chosen(store: Store, ids: str | Sequence[str] | None) -> list[Suspect]:
    found = {suspect.id: suspect for suspect in suspects(store)}
    if ids is None:
        return [suspect for suspect in found.values() if suspect.is_likely]
    names = list(dict.fromkeys(texts(ids, "the suspects' ids")))
    if unknown := [name for name in names if name not in found]:
        problem = Message("There is nothing to repair under {names}.", names=some(unknown))
        raise InputError(problem.with_hint("See `reread repair list COURSE`."))
    return [found[name] for name in names]


def _merge(store: Store, pairs: Sequence[tuple[Part, Part]]) -> Outcome:
    draft, outcome = Draft(store.snapshot()), Outcome("merged questions", changes=True)
    refiling = questions.merge(store, draft, pairs, outcome)
    outcome.counts[Count.MERGED_QUESTIONS] = len(pairs)
    derive(draft, draft.base)
    return _publish(store, draft, refiling, outcome)


def _join(store: Store, doubles: Sequence[Doubles]) -> Outcome:
    outcome, moves = Outcome("doubled answers", changes=True), answers.refiled(doubles)
    copies = {(old.student, identity(old)) for old, _ in moves}
    outcome.counts[Count.MERGED_ANSWERS] = len(copies)
    return _publish(store, Draft(store.snapshot()), Refiling(moves), outcome)


def _publish(store: Store, draft: Draft, refiling: Refiling, outcome: Outcome) -> Outcome:
    with imports.importing(store, draft, _KIND, outcome.name, outcome.counts) as pending:
        outcome.number, pending.refiling = pending.number, refiling
    refit(store)
    return outcome


def _of_questions(store: Store, found: Duplicates) -> Suspect:
    exercises = store.snapshot().exercises
    text = Message.plural(
        "{n:,} question of {bank!r} seems to be a copy of one in {kept!r}.",
        "{n:,} questions of {bank!r} seem to be copies of those in {kept!r}.",
        len(found.pairs),
        bank=found.bank.id,
        kept=found.kept_bank.id,
    )
    details = tuple(
        f"{copy.id[:_LETTERS_SHOWN]} = {kept.id}: "
        + " ".join(exercises[kept.id].text.split())[:_LETTERS_SHOWN]
        for kept, copy in found.pairs[:_MOST_DETAILS]
    )
    name = f"questions-{found.kept_bank.key}-{found.bank.key}"
    return Suspect(name, text, found.is_likely, details, found)


def _of_answers(found: Doubles, earlier: imports.Import, later: imports.Import) -> Suspect:
    text = Message.plural(
        "Import {later}, {name!r}, seems to repeat {n:,} answer of import {earlier}, {first!r}.",
        "Import {later}, {name!r}, seems to repeat {n:,} answers of import {earlier}, {first!r}.",
        len(found.pairs),
        later=later.number,
        name=later.name,
        earlier=earlier.number,
        first=earlier.name,
    )
    equal = Message(
        "{equal:,} of {marks:,} marks are equal. Where they differ, the later one would stand.",
        equal=found.equal,
        marks=len(found.pairs),
    )
    details = (equal,) if found.equal < len(found.pairs) else ()
    name = f"answers-{earlier.number}-{later.number}"
    return Suspect(name, text, found.is_likely, details, found)
