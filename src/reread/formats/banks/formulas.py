"""Work out the formulas of Moodle's calculated questions, which are a small part of PHP.

A formula is parsed here and never run as code. All numbers are floats, so no step can take long.
"""

import math
import operator
import re
from collections import deque
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal

_TOKEN = re.compile(r"\{[^{}]+\}|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\w+|\*\*|[<>=!]=|<>|\S")
_LONGEST = 2000
_DEEPEST = 40


def _round(value: float, digits: float = 0) -> float:
    """Round a half away from zero, as PHP does."""
    step = Decimal(1).scaleb(-int(max(min(digits, 300), -300)))
    return float((Decimal(f"{value:.15g}") / step).to_integral_value(ROUND_HALF_UP) * step)


_FROM_MATH = (
    *("acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "ceil", "cos", "cosh", "exp"),
    *("expm1", "floor", "fmod", "log", "log10", "log1p", "pow", "sin", "sinh", "sqrt", "tan"),
    "tanh",
)
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in _FROM_MATH},
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
    "pi": lambda: math.pi,
    "deg2rad": math.radians,
    "rad2deg": math.degrees,
    "is_finite": math.isfinite,
    "is_infinite": math.isinf,
    "is_nan": math.isnan,
    "bindec": lambda value: int(str(int(value)), 2),
    "octdec": lambda value: int(str(int(value)), 8),
    "decbin": lambda value: float(f"{int(value):b}"),
    "decoct": lambda value: float(f"{int(value):o}"),
}
_LEVELS: tuple[dict[str, Callable[[float, float], float]], ...] = (
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"==": operator.eq, "!=": operator.ne, "<>": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv, "%": lambda a, b: math.fmod(int(a), int(b))},
)
"""The operators between two values, from the loosest to the tightest."""


def calculate(formula: str, values: Mapping[str, float]) -> float:
    """Return a formula's value, with each `{name}` filled in. Raise `ValueError` if it has none."""
    if len(formula) > _LONGEST:
        raise ValueError(formula[:_LONGEST])
    parser = _Parser(formula, values)
    result = parser.condition()
    if parser.tokens or not math.isfinite(result):
        raise ValueError(formula)
    return result


def _applied(function: Callable[..., float], *arguments: float) -> float:
    """An undefined step gives NaN, which does no harm in the branch that a condition leaves."""
    try:
        return float(function(*arguments))
    except (ArithmeticError, ValueError, TypeError):
        return math.nan


class _Parser:
    def __init__(self, formula: str, values: Mapping[str, float]) -> None:
        self.tokens = deque(re.findall(rf"&&|\|\||{_TOKEN.pattern}", formula))
        self._values = values
        self._depth = 0

    def condition(self) -> float:
        test = self._binary(0)
        if not self._takes("?"):
            return test
        then = self._nested(self.condition)
        self._expect(":")
        otherwise = self._nested(self.condition)
        return then if test else otherwise

    def _takes(self, token: str) -> bool:
        return bool(self.tokens and self.tokens[0] == token and self.tokens.popleft())

    def _expect(self, token: str) -> None:
        if not self._takes(token):
            raise ValueError(token)

    def _nested(self, read: Callable[[], float]) -> float:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise ValueError(self._depth)
        value = read()
        self._depth -= 1
        return value

    def _binary(self, level: int) -> float:
        if level == len(_LEVELS):
            return self._unary()
        value = self._binary(level + 1)
        while self.tokens and self.tokens[0] in _LEVELS[level]:
            operation = _LEVELS[level][self.tokens.popleft()]
            value = _applied(operation, value, self._binary(level + 1))
        return value

    def _unary(self) -> float:
        for sign, operation in (("-", operator.neg), ("+", operator.pos), ("!", operator.not_)):
            if self._takes(sign):
                return _applied(operation, self._nested(self._unary))
        base = self._atom()
        return _applied(math.pow, base, self._nested(self._unary)) if self._takes("**") else base

    def _atom(self) -> float:
        token = self.tokens.popleft() if self.tokens else ""
        if token == "(":
            value = self._nested(self.condition)
            self._expect(")")
            return value
        if token.startswith("{") and token[1:-1] in self._values:
            return self._values[token[1:-1]]
        if token.lower() not in _FUNCTIONS:
            return float(token)
        self._expect("(")
        arguments: list[float] = []
        while not self._takes(")"):
            if arguments:
                self._expect(",")
            arguments.append(self._nested(self.condition))
        return _applied(_FUNCTIONS[token.lower()], *arguments)
