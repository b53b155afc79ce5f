"""Each kind of question, built from the pieces that every LMS format has."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from reread.content import Exercise, Key
from reread.formats.banks.choices import kind_of
from reread.formats.banks.rich import Rich

BLANK = "____"
FULL = 0.999
"""The credit from which an answer is right: thirds are exported rounded."""

Option = tuple[Rich, float]


def number(text: str | None, default: float = 0.0) -> float:
    try:
        value = float((text or "").replace(",", "."))
    except ValueError:
        return default
    return value if math.isfinite(value) else default


def between(low: float, high: float, credit: float) -> Key:
    return Key(f"{low / 2 + high / 2:.12g}", credit, float(f"{abs(high / 2 - low / 2):.12g}"))


def literal(text: str, credit: float = 1.0) -> Key:
    """Make a key from a format that has no wildcards, by escaping its stars."""
    return Key(text.replace("*", "\\*"), credit)


def unmarked(stem: Rich, answers: Iterable[str] = ()) -> Exercise:
    """Build a question that can't be marked. Its `answers` only help to link it."""
    return Exercise("", stem.text, answers=tuple(filter(None, answers)), html=stem.html)


def chosen(stem: Rich, options: Sequence[Option], *, several: bool = False) -> Exercise:
    """A question with choices. With `several`, the credits of those ticked are added up."""
    options = [option for option in options if option[0].text]
    texts = _distinct([rich for rich, _ in options])
    keys = tuple(Key(text, credit) for text, (_, credit) in zip(texts, options, strict=True))
    least = 1e-9 if several else max([1e-9, *(key.credit for key in keys)])
    answers = tuple(key.text for key in keys if key.credit >= least)
    is_plain = all(key.credit in (0, 1) for key in keys)
    return Exercise(
        "",
        stem.text,
        texts,
        answers,
        "multiple" if several else kind_of(texts, answers[:1]),
        html=stem.html,
        choices_html=tuple(r.html for r, _ in options) if any(r.html for r, _ in options) else (),
        keys=() if is_plain else keys,
    )


def summed(exercise: Exercise) -> Exercise:
    """Add up the ticks' credits as Moodle does, where a choice with no credit costs nothing."""
    if exercise.kind != "multiple" or exercise.keys:
        return exercise
    return replace(exercise, keys=tuple(map(Key, exercise.answers)))


def true_or_false(stem: Rich, is_true: bool) -> Exercise:
    return chosen(stem, [(Rich("True"), float(is_true)), (Rich("False"), float(not is_true))])


def typed(
    stem: Rich, keys: Sequence[Key], *, numeric: bool = False, exact: bool = True
) -> Exercise:
    """Build a question with a typed answer. Only keys that come from an LMS are `exact`."""
    keys = [key for key in keys if key.text and (key.text != "*" or key.credit > 0)]
    best = max([1e-9, *(key.credit for key in keys)])
    answers = tuple(key.text.replace("\\*", "*") for key in keys if key.credit >= best)
    is_plain = all(key.credit == 1 and not key.tolerance and "*" not in key.text for key in keys)
    return Exercise(
        "",
        stem.text,
        answers=tuple(dict.fromkeys(answers)),
        kind="numeric" if numeric else "short",
        html=stem.html,
        keys=() if is_plain else tuple(keys),
        exact=exact,
    )


def card(front: Rich, back: str) -> Exercise:
    """Build a question from a flashcard. Only a short answer can be marked."""
    kind = kind_of((), [back] if back else [])
    if kind == "open":
        return unmarked(front, [back])
    return typed(front, [literal(back)], numeric=kind == "numeric", exact=False)


def matching(stem: Rich, pairs: Sequence[tuple[Rich, str]], spare: Iterable[str] = ()) -> Exercise:
    """Build a matching question. `spare`, and pairs with no left side, add wrong choices."""
    choices = tuple(sorted({*(right for _, right in pairs), *spare} - {""}))  # hides the pairing
    rows = tuple(
        Exercise("", left.text, choices, (right,) if right else (), "choice", html=left.html)
        for left, right in pairs
        if left.text
    )
    answers = tuple(" → ".join((row.text, *row.answers)) for row in rows)
    return Exercise("", stem.text, (), answers, "matching", html=stem.html, parts=rows)


def ordering(stem: Rich, in_order: Sequence[str], spare: Iterable[str] = ()) -> Exercise:
    pairs = [(Rich(f"{place}."), text) for place, text in enumerate(in_order, 1)]
    return matching(stem, pairs, spare)


def cloze(stem: Rich, blanks: Sequence[Exercise]) -> Exercise:
    answers = tuple(blank.answers[0] for blank in blanks if blank.answers)
    return Exercise("", stem.text, (), answers, "cloze", html=stem.html, parts=tuple(blanks))


def named_blanks(stem: Rich, blanks: Mapping[str, Exercise]) -> Exercise:
    """Build a cloze question whose stem has each blank's name in its place, as Canvas's has."""
    gap = re.compile("|".join(map(re.escape, blanks)))
    parts = [blanks[name] for name in gap.findall(stem.text)] or list(blanks.values())
    return cloze(Rich(*(gap.sub(BLANK, side) for side in stem)), parts)


def description(stem: Rich) -> Exercise:
    """Text that an LMS keeps among the questions, and that asks for no answer."""
    return replace(unmarked(stem), points=0.0)


def points_of(exercise: Exercise, stated: str | None) -> float:
    """Return a question's points: 0 for a description, and 1 where it states none or 0."""
    return exercise.points and (max(number(stated), 0.0) or 1.0)


def _distinct(options: Sequence[Rich]) -> tuple[str, ...]:
    """Return the choices' texts, numbered if different pictures would share a text."""
    texts = [option.text for option in options]
    if len(set(texts)) == len(set(options)):
        return tuple(texts)
    return tuple(f"{text} ({place})" for place, text in enumerate(texts, 1))
