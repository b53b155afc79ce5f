"""Decide whether two expressions are equal by their values at fixed random points.

Two different polynomials almost never agree at a random point (Schwartz, 1980). mpmath, which does
SymPy's arithmetic, works the values out to 60 digits. It is given numbers and never a student's
text, so each operation takes little time, and the limits are checked between operations, which
works in any thread.
"""

import math
from collections.abc import Sequence
from functools import cache, lru_cache
from random import Random
from time import thread_time
from typing import Any

from reread.students.marking.maths.notation import Unreadable
from reread.students.marking.maths.syntax import Node

_DIGITS = 60
_CLOSE = 1e-40
_LARGEST_LOGARITHM = 5000
_LARGEST_ANGLE = 1e6
_SECONDS = 0.5
_SCALES = (1, 1, 1, 1, 3, 10, 10, 100)


class _Undefined(ArithmeticError):
    """The expression has no real value at this point."""


def are_equal(key: Node, given: Node, tolerance: float = _CLOSE) -> bool:
    """Compare at positive points, as books assume, unless the key has an absolute value."""
    pairs = _pairs(key, given)
    return bool(pairs) and all(_is_close(a, b, tolerance) for a, b in pairs)


def constant_ratio(key: Node, given: Node) -> float:
    """Return the number that turns one expression into the other, or 0 if there is none."""
    ratios = [b / a for a, b in _pairs(key, given) if abs(a) > _CLOSE]
    is_constant = len(ratios) > 1 and all(_is_close(ratios[0], r, _CLOSE) for r in ratios)
    return float(ratios[0]) if is_constant else 0.0


def value_of(node: Node) -> float | None:
    """Work out an expression with no variables. Return None for any other."""
    unsigned = node.unsigned()
    if unsigned.op == "number" and node in (unsigned, Node("negative", (unsigned,))):
        return float(unsigned.text) * (1 if node == unsigned else -1)
    value = None if node.variables() else _samples(node, signed=False)[0]
    return None if value is None else float(value)


def _pairs(key: Node, given: Node) -> list[tuple[Any, Any]]:
    signed = key.has("abs")
    both = zip(_samples(key, signed=signed), _samples(given, signed=signed), strict=True)
    return [(a, b) for a, b in both if a is not None and b is not None]


def _is_close(a: Any, b: Any, tolerance: float) -> bool:
    if a == 0 or b == 0:
        return bool(abs(a - b) < _CLOSE)
    return bool(abs(a - b) <= tolerance * abs(a))


@cache
def _arithmetic() -> Any:
    """Make a context of our own, so that no other user of mpmath changes its precision."""
    import mpmath

    context = mpmath.MPContext()
    context.dps = _DIGITS
    return context


@lru_cache(maxsize=2048)
def _samples(node: Node, *, signed: bool) -> Sequence[Any]:
    """List an expression's value at each point, with None where it has none."""
    real = _arithmetic()
    deadline = thread_time() + _SECONDS
    names = node.variables()
    values: list[Any] = []
    for place, scale in enumerate(_SCALES * 3 if signed else _SCALES):
        point = {}
        for name in names:
            random = Random(f"{name} {place}")
            sign = random.choice((1, -1)) if signed and place else 1
            point[name] = real.mpf(sign * scale * random.uniform(0.3, 1.7))
        try:
            values.append(_value(node, point, deadline) if names or not values else values[0])
        except _Undefined:
            values.append(None)
    return values


def _value(node: Node, point: dict[str, Any], deadline: float) -> Any:
    real = _arithmetic()
    if thread_time() > deadline:
        raise Unreadable
    args = [_value(arg, point, deadline) for arg in node.args]
    match node.op:
        case "number":
            value = real.mpf(f"0{node.text}")  # mpmath refuses ".0"
        case "variable":
            value = real.e if node.text == "e" else point[node.text]
        case "π":
            value = real.pi
        case "sum" | "mixed":
            value = sum(args)
        case "product":
            value = math.prod(args)
        case "negative":
            value = -args[0]
        case "abs":
            value = abs(args[0])
        case _:
            value = _applied(node.op, args)
    return real.mpf(value)


def _applied(op: str, args: list[Any]) -> Any:
    """Apply an operation that some numbers have no real value for."""
    real = _arithmetic()
    match op:
        case "inverse" if args[0] != 0:
            value = 1 / args[0]
        case "power":
            value = _power(*args)
        case "root" if args[1] != 0:
            value = _power(args[0], 1 / args[1])
        case "exp":
            value = _power(+real.e, args[0])
        case "ln" | "log" if args[0] > 0:
            value = real.log(args[0]) / (1 if op == "ln" else real.log(10))
        case "sin" | "cos" | "tan" if abs(args[0]) < _LARGEST_ANGLE:
            value = getattr(real, op)(args[0])
        case _:
            raise _Undefined
    return value


def _power(base: Any, exponent: Any) -> Any:
    """Raise to a power, taking the real odd root of a negative number."""
    real = _arithmetic()
    if base == 0:
        if exponent > 0:
            return base
        raise _Undefined
    if abs(exponent) > _LARGEST_LOGARITHM:
        raise Unreadable
    if abs(exponent * real.log(abs(base))) > _LARGEST_LOGARITHM:
        raise Unreadable
    size = abs(base) ** exponent
    if base > 0:
        return size
    for index in range(1, 16, 2):
        if abs((times := float(exponent) * index) - round(times)) < 1e-12:
            return -size if round(times) % 2 else size
    raise _Undefined
