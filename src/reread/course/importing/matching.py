"""Tell which of the course's questions a results file means: by id, then by text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reread.content import Answer, Bank, Exercise, Results
from reread.course.content.banks import bank_named, put_bank
from reread.course.content.editions import pair_questions, resembles, words
from reread.course.outcome import Outcome, some
from reread.errors import InputError
from reread.store import Snapshot
from reread.store.codec import from_json
from reread.store.draft import Draft
from reread.store.parts import Origin, Part
from reread.store.work import Row

_LEAST_WORDS = 3  # fewer make a label, such as "Question 2", and no text to link


class UnconfirmedSlots(InputError):
    """Results that name questions only by position. `proposal` has a question's id for each."""

    def __init__(self, message: str, proposal: dict[str, str]) -> None:
        super().__init__(message)
        self.proposal = proposal


def match_questions(
    draft: Draft, results: Results, names: Sequence[str], bank: str | None, outcome: Outcome
) -> dict[str, int]:
    """The key for each of `names` that is known, or that the file describes well enough to add."""
    now = draft.base
    pool = {p.key: p for p in now.live("exercise").values()}
    if bank is not None:
        pool = {key: p for key, p in pool.items() if p.owner == bank_named(now, bank).key}
    described = {e.id: e for e in results.exercises if len(words(e.text)) >= _LEAST_WORDS}
    keys = _by_id(now, pool, names, described, results.name)
    guessed = [
        f"{name} = {part.id}"
        for name, key in keys.items()
        if name not in described and name not in ((part := now.parts[key]).id, *part.aliases)
    ]
    if guessed:
        outcome.notes.append(f"Questions were matched by number or title: {some(guessed, 4)}.")
    rest = [described.get(name) or Exercise(name, name) for name in names if name not in keys]
    taken = set(keys.values())
    free = {key: now.exercises[p.id] for key, p in pool.items() if rest and key not in taken}
    keys |= {rest[index].id: key for index, key in pair_questions(free, rest).pairs.items()}
    new = [replace(e, section="") for e in rest if e.id not in keys and _reads_as_a_question(e)]
    removed = [part for part in now.parts.values() if part.kind == "exercise" and part.removed]
    unwanted = pair_questions({p.key: from_json(Exercise, p.payload) for p in removed}, new).pairs
    if new := [exercise for index, exercise in enumerate(new) if index not in unwanted]:
        _, added = put_bank(draft, Bank(results.name, tuple(new)), Origin("results"), outcome)
        keys |= {exercise.id: key for exercise, key in zip(new, added, strict=True)}
    return keys


def _reads_as_a_question(exercise: Exercise) -> bool:
    """A column's header may be the question itself, but then it is a whole sentence."""
    if exercise.id != exercise.text:
        return True
    size = len(exercise.text.split())
    return size >= 6 or (size >= _LEAST_WORDS and exercise.text.endswith("?"))


def _by_id(
    now: Snapshot,
    pool: Mapping[int, Part],
    names: Sequence[str],
    described: Mapping[str, Exercise],
    file: str,
) -> dict[str, int]:
    live, aliases = now.live("exercise"), now.exercise_aliases
    loose = now.derived(_loose_names) if any(name not in aliases for name in names) else {}
    found: dict[str, list[Part]] = {}
    for name in names:
        parts = aliases.get(name) or ([live[name]] if name in live else loose.get(_loose(name), []))
        parts = [part for part in parts if part.key in pool]
        if name in described:  # ids such as 1 and 2 are in every quiz
            own = words(described[name].text)
            parts = [p for p in parts if resembles(now.exercises[p.id], described[name])]
            parts = [p for p in parts if words(now.exercises[p.id].text) == own] or parts
        if parts := [p for p in parts if now.origins[p.owner].source != "book"] or parts:
            found[name] = parts
    unclear = [name for name, parts in found.items() if len(parts) > 1]
    if not unclear:
        return {name: parts[0].key for name, parts in found.items()}
    if all(name in live for name in names) and any(name not in aliases for name in names):
        return {name: live[name].key for name in names}  # the course's own ids, as it exports them
    complete = set.intersection(*({part.owner for part in parts} for parts in found.values()))
    chosen = {key for key in complete if words(now.parts[key].id) == words(file)} or complete
    keys = {name: [p.key for p in parts if p.owner in chosen] for name, parts in found.items()}
    if any(len(own) != 1 for own in keys.values()):
        banks = [now.parts[part.owner].id for part in found[unclear[0]]]
        raise InputError(
            f"{file} names the question {unclear[0]!r}, and there is one in each of the banks "
            f"{some(banks)}. Say which it was with --bank NAME."
        )
    return {name: own[0] for name, own in keys.items()}


def _loose(name: str) -> str:
    """The same for 7, Q7, q 07 and Question 7."""
    plain = " ".join(name.casefold().split())
    return re.sub(r"^(?:q|question|fråga|frage|uppgift|aufgabe)?[ ._]*0*(?=\d)", "", plain)


def _loose_names(snapshot: Snapshot) -> dict[str, list[Part]]:
    found: dict[str, list[Part]] = {}
    for name, part in snapshot.live("exercise").items():
        for alias in {_loose(part.aliases[0]), _loose(snapshot.exercises[name].title)} - {""}:
            found.setdefault(alias, []).append(part)
    return found


def are_positions(now: Snapshot, names: Sequence[str]) -> bool:
    """Whether columns headed 1, 2, 3 could count through a bank whose ids are no numbers."""
    numbers = {_loose(name) for name in names}
    if "1" not in numbers or not all(map(str.isdecimal, numbers)):
        return False
    owners = Counter(part.owner for part in now.live("exercise").values())
    sizes = (size for key, size in owners.items() if now.origins[key].source != "book")
    return max(map(_slot_number, numbers)) <= max(sizes, default=0)


def slots_in_order(
    now: Snapshot, results: Results, bank: str | None, confirmed: bool
) -> dict[str, int]:
    """Take slot 1 for a bank's first question and so on, once a person has said that it is."""
    slots = sorted({a.exercise for a in (*results.answers, *results.unmarked)}, key=_slot_number)
    own = [p for p in now.live("bank").values() if now.origins[p.key].source != "book"]
    problem = f"The file {results.name!r} names its questions only by their place in the quiz."
    otherwise = (
        "If they were shuffled or drawn at random, add Moodle's responses report, with the "
        "question text, together with this file."
        if results.slots
        else "Or put each question's id or text in the file."
    )
    if bank is None and len(own) != 1:
        raise InputError(
            f"{problem} Name the quiz's bank with --bank: "
            f"{some([part.id for part in own]) or 'add one first'}. {otherwise}"
        )
    home = own[0] if bank is None else bank_named(now, bank)
    questions = [part for part in now.live("exercise").values() if part.owner == home.key]
    parts = {
        s: questions[_slot_number(s) - 1] for s in slots if 0 < _slot_number(s) <= len(questions)
    }
    if not confirmed:
        lines = (f"  {s}: {p.id}  {now.exercises[p.id].text[:60]!r}" for s, p in parts.items())
        raise UnconfirmedSlots(
            f"{problem} In the order of the bank {home.id!r} they would be:\n"
            + "\n".join(lines)
            + f"\nIf every student had them in this order, add --confirm-slots. {otherwise}",
            {slot: part.id for slot, part in parts.items()},
        )
    return {slot: part.key for slot, part in parts.items()}


def _slot_number(slot: str) -> int:
    return int(found[0]) if (found := re.search(r"\d{1,6}", slot)) else 0


def slots_by_attempt(
    answers: Sequence[Answer], stored: Sequence[Row], now: Snapshot
) -> list[Answer]:
    """Those of one student's slots for which an earlier responses report named the question."""
    asked = {row.source_id: now.ids.get(row.exercise) for row in stored if row.source_id}
    return [answer._replace(exercise=name) for answer in answers if (name := asked.get(answer.id))]
