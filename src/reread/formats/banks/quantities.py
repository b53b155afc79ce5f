"""Numbers with their units, as keys and responses write them: "1,500", "1,5 km", "3×10^8 m/s"."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reread.content import Exercise, Key

_SIGNS = str.maketrans("−–⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻’", "--0123456789+-'")
_RAISED_POWER = re.compile(r"([x×*·]10)(?=[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹])")
_POWER = re.compile(r"(?<=[\d.])[x×*·]10(?:\^|\*\*)\(?([-+]?\d+)\)?")
_QUANTITY = re.compile(
    r"(?P<before>[^\d.,+-]*)"
    r"(?P<number>[-+]?(?:\d[\d.,']*|[.,]\d+)(?:[eE][-+]?\d+)?)"
    r"(?:/(?P<divisor>\d+))?"
    r"(?P<after>(?:[^\W\d]|[%°$€£/]).*|)"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_AMBIGUOUS = re.compile(r"([-+−]?[1-9]\d{0,2})([.,])(\d{3})((?:\s*[^\d\s.,].*)?)")
_DECIMAL = re.compile(r"(?<![\d.,])(?:\d+([.,])\d\d?|0([.,])\d+)(?![\d.,]?\d)")
_UNIT = r"(?:[nµμmcdhkMG]?(?:m|g|s|l|L|N|J|W|V|A|K|Pa|Hz|Ω|mol|eV|Wh)|min|h|°C|°F)(?:[²³]|\^-?\d)?"
_NUMERIC_KEY = re.compile(
    r"[-+−]?(?:\d+(?:[.,]\d+)?|[1-9]\d{0,2}(?:[., ']\d{3})+(?:[.,]\d+)?)(?:[eE][-+]?\d+)?"
    rf"(?: {_UNIT}(?:[/·]{_UNIT})*)?"
)
_LONGEST = 200


class Quantity(NamedTuple):
    """What a typed number may mean, the English reading first, and the text on either side.

    `divisor` is what follows the slash of a fraction, and 1 for any other number.
    """

    values: tuple[float, ...]
    unit: str = ""
    before: str = ""
    divisor: float = 1.0


def is_numeric_key(text: str) -> bool:
    """Whether an answer in a table or a list is a number, with or without a metric unit."""
    return bool(_NUMERIC_KEY.fullmatch(text)) and read_quantity(text) is not None


def read_quantity(text: str) -> Quantity | None:
    """Read a number and its unit. "1,500" has two values, since a comma may be a decimal mark."""
    if len(text) > _LONGEST:
        return None
    text = _RAISED_POWER.sub(r"\1^", "".join(text.split()))
    found = _QUANTITY.fullmatch(_POWER.sub(r"e\1", _with_plain_signs(text)))
    if not found or not (values := _values(found["number"])):
        return None
    return Quantity(values, found["after"], found["before"], float(found["divisor"] or 1))


def _with_plain_signs(text: str) -> str:
    """Lower the digits of a power of ten, and leave those of a unit such as m² as they are."""
    text = re.sub(r"\^[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: power[0].translate(_SIGNS), text)
    return re.sub("[−–’]", lambda sign: sign[0].translate(_SIGNS), text)


def _values(number: str) -> tuple[float, ...]:
    spellings = [number.replace(",", ".")]
    if grouped := _GROUPED.fullmatch(number):
        whole = number.replace(grouped[1], "").replace(",", ".")
        is_decimal_point = grouped[1] == "." and len(re.findall("[.,]", number)) == 1
        spellings = spellings if is_decimal_point else [whole, *spellings]
    values = []
    for spelling in spellings:
        try:
            values.append(float(spelling))
        except ValueError:
            continue
    return tuple(value for value in values if math.isfinite(value))


def with_decimal_points(exercises: Sequence[Exercise]) -> tuple[Exercise, ...]:
    """Give keys such as "1,500" the value that they have in a bank with decimal commas."""
    unclear = {
        place
        for place, exercise in enumerate(exercises)
        if exercise.kind == "numeric" and not exercise.exact
        if any(map(_AMBIGUOUS.fullmatch, exercise.answers))
    }
    if not unclear or not _has_decimal_commas(exercises):
        return tuple(exercises)
    return tuple(
        replace(exercise, keys=tuple(Key(_with_point(text)) for text in exercise.answers))
        if place in unclear
        else exercise
        for place, exercise in enumerate(exercises)
    )


def _with_point(key: str) -> str:
    """A spreadsheet gives its numbers with a point and no last zero, so 3.142 is not thousands."""
    if not (found := _AMBIGUOUS.fullmatch(key)):
        return key
    whole, mark, digits, unit = found.groups()
    is_thousands = mark == "." and digits.endswith("0")
    return f"{whole}{'' if is_thousands else '.'}{digits}{unit}"


def _has_decimal_commas(exercises: Sequence[Exercise]) -> bool:
    """The bank's other numeric keys decide, and where they show nothing, its language."""
    from babel import UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    from reread.text.language import detect_language

    keys = (text for e in exercises if e.kind == "numeric" for text in e.answers)
    marks = ["".join(found) for key in keys for found in _DECIMAL.findall(key)]
    if marks.count(",") != marks.count("."):
        return marks.count(",") > marks.count(".")
    try:
        return get_decimal_symbol(detect_language([e.text for e in exercises])) == ","
    except UnknownLocaleError:
        return False
