"""A quiz that is made of the book's own exercises is not offered again as new."""

import pytest

from reread.content import Exercise
from reread.recommend.copies import Copies

SOLVE = "In the following exercises, solve."
BOOK = {
    "code": Exercise("code", "What is printed?\nprint(18 / 4)", ("4", "4.5")),
    "third": Exercise("third", f"{SOLVE}\n$x-\\frac{{1}}{{3}}=2$", instruction=SOLVE),
    "graph": Exercise("graph", "Graph.\n$x-\\frac{1}{3}=2$", instruction="Graph."),
}


@pytest.mark.parametrize(
    ("text", "choices", "copies"),
    [
        ("What is printed?\n\n```python\nprint(18 / 4)\n```", ("4.5", "4"), {"code"}),
        ("What is printed?\nprint(18 // 4)", ("4.5", "4"), set()),
        ("What is printed?\nprint(18 / 4)", ("2", "4.5"), set()),
        ("Solve each equation. $x - \\frac13 = 2$.", (), {"third", "graph"}),
        ("Solve each equation. $2x-\\frac{1}{3}=2$", (), set()),
    ],
)
def test_markup_and_instructions_hide_no_copy(text, choices, copies):
    found = Copies(BOOK | {"quiz": Exercise("quiz", text, choices)})
    assert found.of("quiz") == copies
    assert all(found.of(name) == {"quiz"} for name in copies)


def test_no_copy_of_a_question_that_went_well_is_in_the_quiz(course):
    sat = course.content.exercises["osmosis1"]
    course.put_questions([{"id": "copy", "question": f"Think. {sat.text}", "choices": sat.choices}])
    course.release(["copy"])
    for number in range(1, 6):
        course.record_answer(student="gus", exercise=f"osmosis{number}", score=1)
        course.record_answer(student="hal", exercise=f"osmosis{number + 1}", score=1)
    assert [row.exercise for row in course.quiz(student="gus")] == []
    assert [row.exercise for row in course.quiz(student="hal")] == ["copy"]
