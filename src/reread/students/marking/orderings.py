"""Recognise a task to sort some numbers, in which the order is the whole answer."""

import re
from collections.abc import Sequence

from reread.students.marking.maths.form import canonical
from reread.students.marking.maths.notation import Unreadable, linear
from reread.students.marking.maths.syntax import Node
from reread.students.marking.maths.tokens import Reading
from reread.students.marking.maths.values import Value, read_values
from reread.students.marking.solution_keys import LONGEST_SOLUTION

_FEWEST = 3
_FORMULA_OR_NUMBER = re.compile(
    r"\$\$?[^$]+\$\$?|(?<![^\s:])[-−]?(?:\d+ (?=\d+/))?\d(?:[\d.,/]*\d)?%?(?=[,;.?]?(?:\s|$))"
)


def is_an_ordering(key: Sequence[Value], question: str) -> bool:
    """Say whether a key is all the numbers that its question lists, in another order."""
    if len(key) < _FEWEST or any(value.name or value.node.variables() for value in key):
        return False
    wanted = [canonical(value.node) for value in key]
    return any(
        listed != wanted and len(listed) == len(wanted) and set(listed) == set(wanted)
        for listed in (_listed(question, Reading(comma=c)) for c in ("thousands", "decimal"))
    )


def _listed(question: str, reading: Reading) -> list[Node]:
    found = []
    for piece in _FORMULA_OR_NUMBER.findall(question[:LONGEST_SOLUTION]):
        try:
            found += [canonical(value.node) for value in read_values(linear(piece), reading)]
        except Unreadable:
            return []
    return found
