"""Fill in a calculated question with numbers, which differ between students and between tries."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from html import unescape
from itertools import islice
from random import Random

from reread.content import Answer, Calculation, Exercise, Formula, Key, Variable
from reread.formats.banks import kinds
from reread.formats.banks.formulas import calculate
from reread.formats.banks.rich import Rich

READER = "reader:"
"""How the id of an answer from the reader starts. It ends with the number of the try."""

_PLACEHOLDER = re.compile(r"\{=((?:[^{}]|\{[^{}]+\})++)\}|\{([^{}]+)\}")
_NAME = re.compile(r"\{([^\W\d][\w .-]*)\}")
_MATHS = re.compile(r"(\$\$?[^$]+\$\$?|\\\(.+?\\\)|\\\[.+?\\\])")
_MOST_DRAWS = 100
_PRECISION = 14  # the digits that PHP prints


def variant(exercise: Exercise, student: str = "", attempt: int = 0) -> Exercise:
    """Return the question as a student gets it on a try, counted from 0, ready to be marked.

    The same student and try always get the same numbers. Any question that is not calculated,
    or whose formulas have no value, is returned as it is.
    """
    if not (calculation := exercise.calculation):
        return exercise
    seed = f"{exercise.id}\n{student}"
    for values in islice(_draws(_variables(calculation), seed, attempt), _MOST_DRAWS):
        try:
            return _filled(exercise, calculation, values)
        except ValueError:  # such as a division by zero, or two choices that come out equal
            continue
    return exercise


def as_answered(exercise: Exercise, answer: Answer) -> tuple[Exercise, str]:
    """Return the question to show beside an answer, and the response to show with it.

    The numbers that another platform asked are not known. The student then gets numbers of their
    own, and no response, since it would not fit them.
    """
    number = answer.id.rpartition(":")[2]
    if answer.id.startswith(READER) and number.isdecimal():
        return variant(exercise, answer.student, int(number) - 1), answer.response
    return variant(exercise, answer.student), "" if exercise.calculation else answer.response


def _variables(calculation: Calculation) -> tuple[Variable, ...]:
    """Give Moodle's default range to a variable that the formulas use and the bank leaves open."""
    formulas = [formula.text for formula in calculation.formulas]
    if calculation.kind != "numeric":
        formulas = [found[1] or "" for text in formulas for found in _PLACEHOLDER.finditer(text)]
    used = set(_NAME.findall(" ".join(formulas)))
    undefined = used - {variable.name for variable in calculation.variables}
    return (*calculation.variables, *map(Variable, sorted(undefined)))


def _draws(variables: tuple[Variable, ...], seed: str, attempt: int) -> Iterator[dict[str, str]]:
    """Go through the author's sets of values in the student's own order.

    Moodle asks only those sets, and their values may depend on each other, as a right triangle's
    sides do. Numbers are drawn from the ranges only where the sets leave no choice.
    """
    count = min((len(variable.values) for variable in variables), default=1)
    if count <= 1 and all(map(_is_in_range, variables)):
        random = Random(f"{seed}\n{attempt}")
        while True:
            yield {variable.name: _drawn(variable, random) for variable in variables}
    order = Random(seed).sample(range(count), count)
    for step in range(count):
        place = order[(attempt + step) % count]
        yield {variable.name: variable.values[place] for variable in variables}


def _is_in_range(variable: Variable) -> bool:
    numbers = (kinds.number(value) for value in variable.values)
    return all(variable.low <= number <= variable.high for number in numbers)


def _drawn(variable: Variable, random: Random) -> str:
    low, high = variable.low, variable.high
    if variable.logarithmic and low and high:
        number = math.exp(random.uniform(math.log(abs(low)), math.log(abs(high))))
    else:
        number = random.uniform(low, high)
    return f"{number:z.{variable.decimals}f}"


def _filled(exercise: Exercise, calculation: Calculation, values: Mapping[str, str]) -> Exercise:
    if calculation.kind == "numeric":
        marking = _numeric(calculation, values)
    else:
        marking = _choices(calculation, values)
    if not marking.answers:
        raise ValueError(exercise.id)
    return replace(
        exercise,
        text=_text(exercise.text, values),
        html=_text(exercise.html, values),
        solution=_text(exercise.solution, values),
        feedback=tuple(_text(text, values) for text in exercise.feedback),
        kind=marking.kind,
        choices=marking.choices,
        choices_html=marking.choices_html,
        answers=marking.answers,
        keys=marking.keys,
        exact=marking.exact,
        calculation=None,
    )


def _numeric(calculation: Calculation, values: Mapping[str, str]) -> Exercise:
    keys, shown = [], {}
    for formula in calculation.formulas:
        if formula.text == "*":
            keys.append(Key("*", formula.credit))
            continue
        value = calculate(formula.text, _numbers(values))
        low, high = _accepted(value, formula)
        keys.append(kinds.between(low, high, formula.credit))
        # The answer that is shown must itself be right, so it may need more digits.
        longer = (_printed(value, formula, extra) for extra in range(_PRECISION))
        shown[keys[-1].text] = next((t for t in longer if low <= float(t) <= high), keys[-1].text)
    typed = kinds.typed(Rich(""), keys, numeric=True)
    answers = tuple(shown.get(text, text) for text in typed.answers)
    return replace(typed, answers=answers, keys=tuple(keys))


def _accepted(value: float, formula: Formula) -> tuple[float, float]:
    """Return the lowest and the highest right answer, by Moodle's three kinds of tolerance."""
    if formula.tolerance_kind == "geometric":
        ends = value / (1 + formula.tolerance), value * (1 + formula.tolerance)
        return min(ends), max(ends)
    margin = formula.tolerance * (abs(value) if formula.tolerance_kind == "relative" else 1)
    margin += abs(value) * 1e-11
    return value - margin, value + margin


def _choices(calculation: Calculation, values: Mapping[str, str]) -> Exercise:
    options = [
        (Rich(_text(f.text, values, f), _text(f.html, values, f)), f.credit)
        for f in calculation.formulas
    ]
    credits = {(rich.text, credit > 0) for rich, credit in options}
    if len(credits) > len(dict(credits)):
        raise ValueError(options)
    distinct = list({rich.text: (rich, credit) for rich, credit in options}.values())
    return kinds.summed(kinds.chosen(Rich(""), distinct, several=calculation.kind == "multiple"))


def _text(text: str, values: Mapping[str, str], style: Formula | None = None) -> str:
    """Replace each `{x}` and `{=formula}`. Where TeX needs the braces, they stay."""

    def number(found: re.Match[str], in_maths: bool) -> str:
        if found[1]:
            shown = _printed(calculate(unescape(found[1]), _numbers(values)), style)
        elif found[2] in values:
            shown = values[found[2]]
        else:
            return found[0]
        is_argument = re.search(r"(?:[\^_}]|\\[a-z]*(?:frac|sqrt))$", found.string[: found.start()])
        return f"{{{shown}}}" if in_maths and is_argument else shown

    def piece(place: int, part: str) -> str:
        return _PLACEHOLDER.sub(lambda found: number(found, in_maths=place % 2 == 1), part)

    return "".join(piece(place, part) for place, part in enumerate(_MATHS.split(text)))


def _numbers(values: Mapping[str, str]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items()}


def _printed(value: float, style: Formula | None, extra_digits: int = 0) -> str:
    if style is None:
        return f"{value:z.{_PRECISION}g}"
    digits = style.digits + extra_digits
    if not style.significant:
        return f"{value:z.{digits}f}"
    rounded = float(f"{value:.{max(digits, 1)}g}")
    if not rounded or not 1e-4 <= abs(rounded) < 1e6:
        return f"{rounded:z.{max(digits - 1, 0)}e}" if rounded else "0"
    return f"{rounded:.{max(digits - 1 - math.floor(math.log10(abs(rounded))), 0)}f}"
