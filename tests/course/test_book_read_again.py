"""A book's exercises keep their history when the book is read more fully than it was stored."""

import pytest

from reread.content import Exercise
from reread.course.content.editions import pair_questions

MULTIPLY = "In the following exercises, multiply."
PICTURED = Exercise("a", "Solve: 7x equals 21", html='Solve: <img alt="7x equals 21">')


def under(instruction):
    return Exercise("a", f"{instruction}\n$q$ and $5$", instruction=instruction)


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (Exercise("a", "$q$ and $5$"), under(MULTIPLY), True),
        (Exercise("a", "Solve:"), PICTURED, True),
        (Exercise("a", "Find g−^1 in Zn."), Exercise("b", "Find g^−1 in Z_n."), True),
        (Exercise("a", "Round:", ("1.5", "2.5")), Exercise("b", "Round:\n(a) 1.5\n(b) 2.5"), True),
        (Exercise("a", "Find g^2 in Z5."), Exercise("b", "Find g^2 in Z_6."), False),
    ],
)
def test_an_exercise_is_known_again(old, new, is_same):
    assert pair_questions({1: old}, [new]).pairs == ({0: 1} if is_same else {})
