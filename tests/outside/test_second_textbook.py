"""A second textbook is added as a file, and offers its lesson and its worked example."""

import pytest

from reread.content import Bank, Exercise
from reread.course import Course
from reread.errors import InputError

OURS = """# 1 Algebra

## 1.1 Solving linear equations

A **linear equation** has one solution. To solve a linear equation, isolate the variable by doing
the same to both sides of the equation. Then check the solution in the equation.

## 1.2 Area of a circle

The **radius** of a circle runs from its centre to its edge. The area grows with its square.

## 1.3 Percent

A **percent** is a ratio out of a hundred. Shops state each discount as a percent of the price.
"""
THEIRS = """# 4 Equations

## 4.2 Linear equations

A linear equation is an equation whose variable has no power. We solve a linear equation when we
isolate the variable, treating both sides alike, and check that the solution fits the equation.

### Example 4.5

Solve: $3x + 4 = 19$.

Solution: Subtract 4 from both sides of the equation, and divide by 3.

### Example 4.6

Solve: $\\frac{y}{2} = \\frac{7}{4}$.

Solution: Multiply both sides of the equation by 2.

## 4.3 Dice

Throwing dice gives outcomes by chance, and every face is equally likely to come up.
"""


@pytest.fixture
def algebra(tmp_path):
    (tmp_path / "ours.md").write_text(OURS, encoding="utf-8")
    (tmp_path / "theirs.md").write_text(THEIRS, encoding="utf-8")
    with Course.create(tmp_path / "a.reread", tmp_path / "ours.md", method="lexical") as course:
        questions = (
            Exercise("sum", "Solve: $5x + 2 = 17$.", answers=("3",)),
            Exercise("word", "What is a linear equation?"),
        )
        course.add_questions(Bank("quiz", questions))
        for question in questions:
            course.correct("pin", "link", question.id, "1.1")
        yield course


def outside(course, **asked):
    return [item for item in course.recommend(**asked) if item.outside]


def test_a_missed_calculation_gets_the_example_like_it(algebra, tmp_path):
    algebra.add_library(tmp_path / "theirs.md")
    [item] = outside(algebra, missed="sum")
    assert (item.label, item.outside.part) == ("4.2 Linear equations", "Example 4.5")
    assert "$3x + 4 = 19$" in item.outside.example
    assert "another textbook" in " ".join(item.reasons)
    [item] = outside(algebra, missed="word")
    assert (item.outside.part, item.outside.example) == ("", "")
    assert outside(algebra, section="1.3") == []


def test_the_courses_own_book_is_no_other_explanation(algebra, tmp_path):
    assert "Nothing in it fits" in algebra.add_library(tmp_path / "ours.md").notes[0]


def test_a_preview_or_a_fault_leaves_no_library(algebra, tmp_path):
    assert algebra.add_library(tmp_path / "theirs.md", preview=True).changes
    (tmp_path / "marks.csv").write_text("student,exercise,correct\na,q,1\n")
    with pytest.raises(InputError, match="not readings"):
        algebra.add_library(tmp_path / "marks.csv")
    assert algebra.outside_candidates() == []
    assert not list(tmp_path.glob("*-libraries"))
