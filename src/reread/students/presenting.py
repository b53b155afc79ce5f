"""A question as a student is shown it: with its choices mixed, and nothing of its key."""

import re
from dataclasses import replace
from hashlib import sha256

from reread.content import Exercise
from reread.students.marking import can_mark
from reread.students.variants import variant

_NAMES_A_LETTER = re.compile(r"\b[a-e]\)?(,| and| or| och| eller| und| oder) \(?[a-e]\b", re.I)
_ONLY_A_LETTER = re.compile(r"\W*[a-h]\W*", re.I)
_PRAISE = re.compile(r"(?:yes|correct|right|good job|well done|ja|rätt|richtig)[,.!]\s+", re.I)
_YES_OR_NO = re.compile(r"(?:yes|no|ja|nej|nein)\b", re.I)
_PLAIN_START = re.compile(r"(?:the|a|an|there|it|this|det|den|das|der|die|es) ")  # and no code
_POINTS_AWAY = re.compile(
    r"(?i)\b(?:(?:previous|preceding) (?:\w+ )?(?:example|exercise|problem|question|program)"
    r"|(?:example|exercise|problem|program|code|function) above|in this section"
    r"|(?:box|example|exercise|listing|exempel|övning|beispiel|übung) \d"
    r"|(?:föregående|förra) (?:exempel|uppgift|övning)"
    r"|(?:vorige|vorherige)\w* (?:beispiel|aufgabe))"
)
_SUMS_UP = re.compile(
    r"\b(above|both|neither|these|ovan\w*|båda|dessa|oben|obige\w*|genannte\w*|beide\w*)\b", re.I
)


def needs_the_book(exercise: Exercise) -> bool:
    """Say whether a book's exercise points to an example or another exercise beside it."""
    return bool(exercise.section and _POINTS_AWAY.search(exercise.text))


def choice_order(exercise: Exercise) -> list[int]:
    """Return the positions of the choices in the order to show them, which is always the same.

    Banks often put the key first, so the order comes from a hash of each choice's text. A choice
    such as "all of the above" stays where it is, and so do those after it. Nothing moves where a
    choice names letters, or where only the book's solution tells which is right.
    """
    choices = exercise.choices
    places = list(range(len(choices)))
    if exercise.kind == "truefalse":
        return sorted(places, key=lambda n: choices[n].lower().startswith("f"))
    if not can_mark(exercise) or any(map(_NAMES_A_LETTER.search, choices)):
        return places
    fixed = next((n for n in places[2:] if _SUMS_UP.search(choices[n])), len(places))
    mixed = sorted(places[:fixed], key=lambda n: sha256(choices[n].encode()).digest())
    return mixed + places[fixed:]


def explanation(exercise: Exercise) -> str:
    """Return the solution, unless it only repeats the key. A bare letter is wrong once mixed."""
    solution = exercise.solution
    is_letter = exercise.choices and exercise.answers and _ONLY_A_LETTER.fullmatch(solution)
    return "" if is_letter or solution in exercise.answers else _without_praise(exercise, solution)


def _without_praise(exercise: Exercise, text: str) -> str:
    """Drop the "Yes," that was written for a right answer, since it is shown after wrong ones."""
    praise = _PRAISE.match(text)
    if not (praise and exercise.choices) or any(map(_YES_OR_NO.match, exercise.choices)):
        return text
    rest = text[praise.end() :]
    return rest[:1].upper() + rest[1:] if _PLAIN_START.match(rest) else rest


def right_feedback(exercise: Exercise) -> str:
    """Return the bank's feedback on the right choice, if it can be told from that on the others.

    It comes first where there is one, but a bank may comment on its wrong choices alone.
    """
    first = "".join(exercise.feedback[:1])
    wrong = len(exercise.choices) - len(exercise.answers)
    has_one = bool(exercise.choices) and len(exercise.feedback) > wrong
    names_key = any(re.search(rf"\b{re.escape(key)}\b", first, re.I) for key in exercise.answers)
    is_right = has_one or (names_key and not exercise.choices)
    return _without_praise(exercise, first) if is_right else ""


def keeps_its_order(exercise: Exercise) -> bool:
    """Say whether an LMS must not shuffle the choices, since one refers to the others."""
    refers = any(_NAMES_A_LETTER.search(text) or _SUMS_UP.search(text) for text in exercise.choices)
    return refers or exercise.kind == "truefalse"


def without_key(exercise: Exercise) -> Exercise:
    """Return a copy from which the right answer can't be told, by the choices' order either."""
    exercise = variant(exercise)
    order, html = choice_order(exercise), exercise.choices_html
    return replace(
        exercise,
        choices=tuple(exercise.choices[n] for n in order),
        choices_html=tuple(html[n] for n in order) if html else (),
        parts=tuple(map(without_key, exercise.parts)),
        answers=(),
        keys=(),
        solution="",
        feedback=(),
        units=None,
        passage="",
        calculation=None,
    )


def model_answer(exercise: Exercise) -> str:
    """Return the first right answer as a student would type it."""
    return model_answers(exercise)[0]


def model_answers(exercise: Exercise) -> list[str]:
    """List the right answers as a student would type them: with a unit, and with no wildcards."""
    return list(dict.fromkeys(_as_typed(exercise, answer) for answer in exercise.answers))


def _as_typed(exercise: Exercise, answer: str) -> str:
    if exercise.kind == "numeric" and (units := exercise.units):
        unit = next((name for name, multiplier in units.multipliers if multiplier == 1), "")
        return f"{unit}{answer}" if units.before else f"{answer} {unit}".rstrip()
    key = next((k.text for k in exercise.keys if k.text.replace("\\*", "*") == answer), None)
    if key is None or exercise.kind != "short":
        return answer
    pieces = (piece.replace("\\*", "*").strip() for piece in re.split(r"(?<!\\)\*", key))
    return " … ".join(filter(None, pieces)) or "…"
