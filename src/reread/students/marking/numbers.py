"""Mark a number, with its tolerance and its unit."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any

from reread.content import Exercise, Key, Units
from reread.formats.banks.quantities import Quantity, read_quantity
from reread.students.marking.typed import keys_of

_ANY_NUMBER = "*"
_CURRENCIES = ("", "$", "€", "£")
_FACTOR = r"[°%]?[^\W\d]{0,20}(?:\^-?\d)?"
_PLAIN_UNIT = re.compile(rf"{_FACTOR}(?:[/·*]{_FACTOR}){{0,4}}")
"""Pint works out any expression, so it gets only a few names with small powers."""


def has_numeric_key(exercise: Exercise) -> bool:
    return any(key.text == _ANY_NUMBER or _value(key) is not None for key in keys_of(exercise))


def mark_number(exercise: Exercise, response: str) -> float | None:
    """Return the credit of the first key that the number is close to."""
    given = read_quantity(response)
    if given is None:
        return 0.0
    if exercise.units:
        return _mark_with_listed_units(exercise, exercise.units, given)
    if exercise.exact:  # an LMS reads the number at the start, and nothing after it
        close = (key for key in keys_of(exercise) if _is_close(key, given.values))
        return 0.0 if given.before else next((key.credit for key in close), 0.0)
    if response in exercise.answers:
        return max(key.credit for key in keys_of(exercise))
    return _mark_with_any_unit(exercise, given, response)


def _mark_with_listed_units(exercise: Exercise, units: Units, given: Quantity) -> float:
    """Mark as Moodle does: a number that is right as typed, in a wrong unit, costs the penalty."""
    unit, stray = (given.before, given.unit) if units.before else (given.unit, given.before)
    if stray:
        return 0.0
    multiplier = {_unit_name(name): by for name, by in units.multipliers}.get(_unit_name(unit))
    scaled = tuple(value / multiplier for value in given.values) if multiplier else ()
    for key in keys_of(exercise):
        if _is_close(key, scaled):
            return key.credit
        if _is_close(key, given.values):
            penalty = units.penalty * (1.0 if units.penalty_of_question else key.credit)
            return max(key.credit - penalty, 0.0)
    return 0.0


def _mark_with_any_unit(exercise: Exercise, given: Quantity, response: str) -> float | None:
    """Mark against a key that a person typed. A unit may be left out, spelt out or converted."""
    if given.before not in _CURRENCIES or not given.divisor:
        return 0.0
    values = tuple(value / given.divisor for value in given.values)
    if given.unit == "%":  # a spreadsheet keeps 15% as 0.15
        values += tuple(value / 100 for value in values)
    is_copied = re.search(rf"(?<![\d.,]){re.escape(response)}\b", exercise.text)
    for key in keys_of(exercise):
        right = read_quantity(key.text)
        converted: tuple[float, ...] | None = values
        if right and right.unit and _unit_name(given.unit) not in ("", _unit_name(right.unit)):
            # Where the task is to convert a quantity, that quantity is not the answer.
            converted = () if is_copied else _converted(values, given.unit, right.unit)
        if converted is None and _is_close(key, values):
            return None
        if _is_close(key, converted or ()):
            return key.credit
    return 0.0


def _value(key: Key) -> float | None:
    quantity = read_quantity(key.text)
    if quantity is None or quantity.before not in _CURRENCIES or not quantity.divisor:
        return None
    return quantity.values[0] / quantity.divisor


def _is_close(key: Key, values: tuple[float, ...]) -> bool:
    if key.text == _ANY_NUMBER:
        return bool(values)
    if (right := _value(key)) is None:
        return False
    margin = abs(key.tolerance) + 1e-12 * max(abs(right), abs(key.tolerance))
    return any(abs(value - right) <= margin for value in values)


def _unit_name(text: str) -> str:
    """Write a unit one way: keyboards have two signs for micro, and two ways to raise a power."""
    text = re.sub("⁻?[¹²³⁴]", r"^\g<0>", "".join(text.split()))
    return unicodedata.normalize("NFKC", text).replace("−", "-").removesuffix(".")


@lru_cache(maxsize=4096)
def _converted(values: tuple[float, ...], unit: str, wanted: str) -> tuple[float, ...] | None:
    """The values in the wanted unit: none for another kind of quantity, None for no known unit."""
    have, want = _known_unit(unit), _known_unit(wanted)
    if have is None or want is None:
        return None
    from pint import PintError

    try:
        return tuple(float(_registry().convert(value, have, want)) for value in values)
    except (PintError, ArithmeticError, ValueError):
        return ()


def _known_unit(text: str) -> Any:
    from pint import PintError

    name = _unit_name(text)
    if not re.search(r"[^\W\d]$|\d$", name) or not _PLAIN_UNIT.fullmatch(name):
        return None
    is_word = len(name) > 3 and name.isalpha()  # German writes "Meter"
    try:
        return _registry().parse_units(name.lower() if is_word else name)
    except (PintError, AssertionError, ValueError, TypeError):
        return None


@cache
def _registry() -> Any:
    from pint import UnitRegistry

    return UnitRegistry()
