"""Mark a response against a question's key, as the LMS that the question came from would."""

from collections.abc import Sequence

from reread.content import Exercise
from reread.formats.banks.choices import verdict_of
from reread.students.marking.numbers import has_numeric_key, mark_number
from reread.students.marking.responses import Response, chosen, flat, split_parts, written
from reread.students.marking.scoring import score_order, score_ticks
from reread.students.marking.typed import mark_text

__all__ = ["Response", "can_mark", "mark", "why_unmarkable", "written"]


def why_unmarkable(exercise: Exercise) -> str:
    """Say why no response to a question can be marked, or return "" if one can."""
    if exercise.kind == "open":
        return "it needs a person to mark it"
    if exercise.kind in ("cloze", "matching"):
        reasons = map(why_unmarkable, exercise.parts) if exercise.parts else ["it has no parts"]
        return next(filter(None, reasons), "")
    if not exercise.answers:
        return "the bank gives no right answer"
    if exercise.kind == "numeric" and not has_numeric_key(exercise):
        return "its answer is no number"
    return ""


def can_mark(exercise: Exercise) -> bool:
    return not why_unmarkable(exercise)


def mark(exercise: Exercise, response: Response) -> float | None:
    """Return a score from 0 to 1, or None if the question or this response can't be marked.

    A choice is given by its text or its letter. Several ticked choices, or an answer for each of
    the question's `parts`, are a list, are joined by " | ", or are one text as Moodle's and
    Canvas's reports print it. No answer scores 0.
    """
    if not can_mark(exercise):
        return None
    credit = _credit(exercise, response)
    return None if credit is None else min(max(round(credit, 4), 0.0), 1.0)


def _credit(exercise: Exercise, response: Response) -> float | None:
    """A credit may be below 0, and a blank's then takes from those of the other blanks."""
    if not flat(response):
        return 0.0
    if exercise.parts:
        given = split_parts(exercise, response)
        return None if given is None else _credit_of_parts(exercise, given)
    if exercise.choices:
        picked = chosen(exercise, response)
        return None if picked is None else score_ticks(exercise, picked)
    text = " ".join(flat(response))
    if exercise.kind == "truefalse":
        verdict = verdict_of(text)
        return None if verdict is None else float(verdict == verdict_of(exercise.answers[0]))
    return mark_number(exercise, text) if exercise.kind == "numeric" else mark_text(exercise, text)


def _credit_of_parts(exercise: Exercise, given: Sequence[Response]) -> float | None:
    earned = 0.0
    for part, response in zip(exercise.parts, given, strict=True):
        if (credit := _credit(part, response)) is None:
            return None
        earned += credit * part.points
    share = earned / (sum(part.points for part in exercise.parts) or 1)
    if exercise.scoring == "parts":
        return share
    if exercise.scoring == "all-or-nothing":
        return float(round(share, 4) >= 1)
    order = [min(chosen(p, r) or [""]) for p, r in zip(exercise.parts, given, strict=True)]
    return score_order(exercise.scoring, order, [part.answers[0] for part in exercise.parts])
