"""Which child each of a file's students is. Results and class lists both come through here."""

from collections.abc import Sequence
from dataclasses import replace

from reread.content import Student
from reread.course.import_options import ImportOptions
from reread.course.importing.stage import Change, Stage
from reread.course.outcome import Count, Outcome
from reread.course.roster.identity import Match, match_students, merge_note
from reread.store.draft import Draft
from reread.store.people import Person


def resolve_students(
    stage: Stage,
    change: Change,
    given: Sequence[Student],
    options: ImportOptions,
    *,
    roster: bool = False,
) -> None:
    """Fill `change.students`, in the order of `given`, and count them. May raise `Unanswered`."""
    matches = match_students(stage.people, given, options.group, roster=roster)
    outcome = change.outcome
    for match in matches:
        change.students.append(
            (match, _with_facts(match.person or stage.newcomer(match.id), match))
        )
        if not (match.person or match.merges):
            outcome.counts[Count.NEW_STUDENTS] += 1
        elif roster and match.is_news:
            outcome.counts[Count.CHANGED_STUDENTS] += 1
        else:
            outcome.counts[Count.KNOWN_STUDENTS] += 1
    outcome.notes += merge_note(stage.people, matches)
    outcome.changes |= any(match.is_news for match in matches)


def plan_class_list(
    stage: Stage, students: Sequence[Student], options: ImportOptions, outcome: Outcome
) -> Change:
    """Plan a class list. Its e-mail addresses and aliases join what is known under them."""
    change = Change(outcome, Draft(stage.content))
    resolve_students(stage, change, students, options, roster=True)
    return change


def _with_facts(person: Person, match: Match) -> Person:
    """The student as the store will give them once the match is written."""
    groups, aliases = [*person.groups], [*person.aliases, person.email]
    for other in match.merges:
        person = replace(
            person, keys=person.keys + other.keys, members=person.members + other.members
        )
        groups += other.groups
        aliases += [other.id, other.email, *other.aliases]
    for kind, value in match.facts:
        if kind == "name":
            person = replace(person, name=value)
        elif kind == "email":
            person = replace(person, email=value)
        elif kind == "class":
            groups.append(value)
        else:
            aliases.append(value)
    others = [name for name in dict.fromkeys(aliases) if name not in ("", person.id, person.email)]
    return replace(person, groups=tuple(dict.fromkeys(groups)), aliases=tuple(others))
