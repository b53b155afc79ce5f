"""The variables and formulas of a calculated question in Moodle XML."""

from reread.content import Formula, Variable
from reread.content.questions import ToleranceKind
from reread.formats.banks import kinds
from reread.formats.io.xml import Element

_TOLERANCES: dict[str, ToleranceKind] = {"1": "relative", "2": "nominal", "3": "geometric"}
_SIGNIFICANT_FIGURES = "2"
_MOST_DIGITS = 14


def variables_of(question: Element) -> tuple[Variable, ...]:
    return tuple(map(_variable, question.iterfind("dataset_definitions/dataset_definition")))


def formula_of(answer: Element, text: str, credit: float) -> Formula:
    return Formula(
        text,
        credit,
        tolerance=abs(kinds.number(_field(answer, "tolerance"))),
        tolerance_kind=_TOLERANCES.get(_field(answer, "tolerancetype"), "relative"),
        digits=_digits(_field(answer, "correctanswerlength")),
        significant=_field(answer, "correctanswerformat") == _SIGNIFICANT_FIGURES,
    )


def _variable(definition: Element) -> Variable:
    items = sorted(
        definition.iterfind("dataset_items/dataset_item"),
        key=lambda item: kinds.number(_field(item, "number")),
    )
    return Variable(
        _field(definition, "name"),
        tuple(_field(item, "value") for item in items),
        low=kinds.number(_field(definition, "minimum")),
        high=kinds.number(_field(definition, "maximum")),
        decimals=_digits(_field(definition, "decimals")),
        logarithmic=_field(definition, "distribution") == "loguniform",
    )


def _field(element: Element, name: str) -> str:
    """Moodle wraps some values in `<text>`, and others not."""
    return (element.findtext(f"{name}/text") or element.findtext(name) or "").strip()


def _digits(text: str) -> int:
    return int(min(max(kinds.number(text, 2), 0), _MOST_DIGITS))
