"""Moodle's reports that name each question only by its slot, which is its place in the quiz."""

from collections.abc import Mapping
from math import isclose

from reread.content import Answer, Results, Skipped
from reread.course.content.editions import words
from reread.course.importing.fetched_slots import StoredSlots
from reread.course.importing.numbering import Numbering, names_in, with_names
from reread.course.importing.which_bank import Keys
from reread.course.outcome import some
from reread.errors import InputError
from reread.messages import Message

_ROUNDING = 0.011  # Moodle prints each slot's maximum with two decimals


def resolve_slots(numbering: Numbering) -> tuple[Results, Keys]:
    """Follow a stored responses report, or else the bank's order once the teacher confirms it."""
    results, content = numbering.results, numbering.content
    asked = {
        (student, row.source_id): content.ids.get(row.exercise, "")
        for student, rows in numbering.stored.items()
        for row in rows
        if row.source_id
    }

    fetched = StoredSlots(numbering.stored)

    def question_in(answer: Answer) -> str:
        key, _ = fetched.question(answer) or (0, False)
        return asked.get((answer.student, answer.id)) or content.ids.get(key, "")

    given = [*results.answers, *results.unmarked]
    if numbering.options.confirm_slots or not any(map(question_in, given)):
        return results, _in_order(numbering)
    if left := list(dict.fromkeys(answer.student for answer in given if not question_in(answer))):
        why = Message("the stored responses don't cover each slot")
        outcome = numbering.change.outcome
        outcome.skipped += [Skipped(Message("some marks of {name}", name=n), why) for n in left]
        note = Message(
            "Some marks of {students} were left out, since the stored responses don't cover each "
            "slot. Add both of Moodle's reports together.",
            students=some(left),
        )
        outcome.notes.append(note)
    keys = {name: part.key for name, part in content.live("exercise").items()}
    return with_names(results, question_in), keys


def _in_order(numbering: Numbering) -> Keys:
    """Only an order that the file itself doesn't contradict is offered."""
    meanings = {
        bank: keys
        for bank, keys in numbering.in_order(names_in(numbering.results)).items()
        if _points_fit(numbering, keys) and _responses_fit(numbering, keys)
    }
    if not meanings:
        problem = Message(
            "{file} names its questions only by their place in the quiz, and no bank of the course "
            "has them in that order. Download Moodle's responses report with the question text, "
            "and add it together with the grades report.",
            file=repr(numbering.results.name),
        )
        raise InputError(problem)
    bank = numbering.choice(meanings).choose()
    numbering.confirm_order(bank, meanings[bank], is_remembered=False)
    return meanings[bank]


def _points_fit(numbering: Numbering, keys: Mapping[str, int]) -> bool:
    """Whether the slots' maximums are the questions' points, scaled to the quiz's grade."""
    content = numbering.content
    most = {a.exercise: a.most_points for a in numbering.results.answers if a.most_points}
    points = {n: content.exercises[content.ids[keys[n]]].points for n in most if n in keys}
    if len(set(points.values())) < 2:  # the bank's format may hold no points
        return True
    scale = sum(most[name] for name in points) / sum(points.values())
    return all(isclose(most[n], own * scale, abs_tol=_ROUNDING) for n, own in points.items())


def _responses_fit(numbering: Numbering, keys: Mapping[str, int]) -> bool:
    """Whether each question with one right choice got any of its own choices for a response."""
    content = numbering.content
    for name, responses in numbering.responses.items():
        question = content.exercises[content.ids[keys[name]]] if name in keys else None
        if question is None or question.kind not in ("choice", "truefalse"):
            continue
        if len(responses) > 1 and responses.isdisjoint(map(words, question.choices)):
            return False
    return True
