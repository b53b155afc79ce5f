"""Find questions that a course holds twice, and work out how to make them one."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from reread.course.content.editions import is_number, wording, words
from reread.course.content.question_index import QuestionIndex, says_little
from reread.course.outcome import Outcome, some
from reread.messages import Message
from reread.store import Snapshot, Store, refiling
from reread.store.draft import Draft
from reread.store.parts import Part, StoredCorrection
from reread.store.refiling import Refiling
from reread.store.work import Row, identity

_KEPT_FIRST = ("book", "bank", "results")


@dataclass
class Duplicates:
    """The questions of one bank that repeat those of another, each with the one to keep."""

    kept_bank: Part
    bank: Part
    pairs: list[tuple[Part, Part]] = field(default_factory=list)
    """The question to keep, and its copy."""
    is_likely: bool = False
    """Whether the copies came with results. Two banks may share questions on purpose."""


def duplicate_questions(snapshot: Snapshot) -> list[Duplicates]:
    """Find the copies that came with results, and the banks that mostly repeat another."""
    live = sorted(snapshot.live("exercise").values(), key=lambda part: _rank(snapshot, part))
    originals = _originals(snapshot, live)
    first: dict[Hashable, Part] = {}
    found: dict[tuple[int, int], Duplicates] = {}
    for part in live:
        question, source = snapshot.exercises[part.id], snapshot.origins[part.owner].source
        if says_little(question):
            continue
        if (kept := originals.get(part.key)) is None:
            key = frozenset(map(words, question.answers)) if source != "results" else None
            kept = first.setdefault((wording(question), key), part)
        if kept.owner != part.owner and source != "book":
            banks = snapshot.parts[kept.owner], snapshot.parts[part.owner]
            new = Duplicates(*banks, is_likely=source == "results")
            found.setdefault((kept.owner, part.owner), new).pairs.append((kept, part))
    sizes = Counter(part.owner for part in live)
    return [
        one
        for one in found.values()
        if one.is_likely or 2 * len(one.pairs) > max(sizes[one.bank.key], sizes[one.kept_bank.key])
    ]


def _originals(snapshot: Snapshot, live: Sequence[Part]) -> dict[int, Part]:
    """The bank's question for each one that came with results.

    Where several banks have it, the file's other questions say which bank it is from.
    """
    met = [part for part in live if snapshot.origins[part.owner].source == "results"]
    if not met:
        return {}
    own = {part.key for part in met}
    index = QuestionIndex({p.key: snapshot.exercises[p.id] for p in live if p.key not in own})
    fitting = {
        part: [snapshot.parts[key] for key in index.same_as(snapshot.exercises[part.id])]
        for part in met
    }
    votes = Counter((part.owner, other.owner) for part in met for other in fitting[part])
    found = {}
    for part, others in fitting.items():
        most = max((votes[part.owner, other.owner] for other in others), default=0)
        best = [other for other in others if votes[part.owner, other.owner] == most]
        if len(best) == 1:
            found[part.key] = best[0]
    return found


def _rank(snapshot: Snapshot, part: Part) -> tuple[int, int]:
    return _KEPT_FIRST.index(snapshot.origins[part.owner].source), part.key


def merge(
    store: Store, draft: Draft, pairs: Sequence[tuple[Part, Part]], outcome: Outcome
) -> Refiling:
    """Take each pair's copy out of a draft, and give its answers and corrections to the other."""
    base, into = draft.base, {copy.key: kept.key for kept, copy in pairs}
    for key in into:
        while into[key] in into:  # the question to keep is itself a copy
            into[key] = into[into[key]]
    for key, kept_key in into.items():
        copy, kept = base.parts[key], draft.parts.get(kept_key, base.parts[kept_key])
        # A number such as 3 holds only in its own bank.
        names = [copy.id, *(alias for alias in copy.aliases if not is_number(alias))]
        draft.parts[kept_key] = kept._replace(aliases=tuple(dict.fromkeys([*kept.aliases, *names])))
        draft.remove(copy)
    in_use = {part.owner for part in draft.snapshot().live("exercise").values()}
    for bank in {base.parts[key].owner for key in into} - in_use:
        draft.remove(base.parts[bank])
    closed = [
        base.ids[kept]
        for key, kept in into.items()
        if base.ids[key] in base.released and base.ids[kept] not in base.released
    ]
    if closed:
        note = Message(
            "Only the copies of {questions} were released, so students can't open them.",
            questions=some(closed),
        )
        outcome.notes.append(note.with_hint("See `reread release`."))
    rows = refiling.rows_for(store, {*into, *into.values()})
    return Refiling(_moved(rows, into), _corrections(base, into, outcome))


def _moved(rows: Sequence[Row], into: Mapping[int, int]) -> list[tuple[Row, Row]]:
    """Two files with one sitting hold one answer. One file that has both questions holds two."""
    answers: dict[tuple[int, object], list[Row]] = {}
    for row in rows:
        answers.setdefault((row.student, identity(row)), []).append(row)
    files = {place: {row.batch for row in versions} for place, versions in answers.items()}
    moves = []
    for (student, _), versions in answers.items():
        if versions[0].exercise not in into:
            continue
        new = versions[0]._replace(exercise=into[versions[0].exercise])
        own = {row.batch for row in versions}
        while not new.source_id and own & files.get((student, identity(new)), set()):
            new = new._replace(occurrence=new.occurrence + 1)
        files.setdefault((student, identity(new)), set()).update(own)
        moves += [
            (row, row._replace(exercise=new.exercise, occurrence=new.occurrence))
            for row in versions
        ]
    return moves


def _corrections(
    snapshot: Snapshot, into: Mapping[int, int], outcome: Outcome
) -> list[StoredCorrection]:
    """A copy's corrections pass on, unless the kept question has its own of that kind."""
    source = {(row.kind, row.subject): row.subject for row in snapshot.stored_corrections}
    copied, overruled = [], []
    for row in (row for row in snapshot.stored_corrections if row.subject in into):
        kept = into[row.subject]
        if source.setdefault((row.kind, kept), row.subject) == row.subject:
            copied.append(row._replace(subject=kept))
        else:
            overruled.append(snapshot.ids[kept])
    if overruled:
        note = Message(
            "Corrections to {questions} stand, and those to their copies don't.",
            questions=some(list(dict.fromkeys(overruled))),
        )
        outcome.notes.append(note)
    return copied
