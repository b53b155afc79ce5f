import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.content import Exercise, Key
from reread.students.marking import can_mark, mark, why_unmarkable

ONE = Exercise("q", "?", ("salt", "water", "3"), ("water",), "choice")
SOME = Exercise("q", "?", ("a, b", "c", "d"), ("a, b", "c"), "multiple")
WEIGHED = Exercise(
    "q",
    "?",
    ("x", "y", "z"),
    ("x", "y"),
    "multiple",
    keys=(Key("x", 0.7), Key("y", 0.3), Key("z", -1)),
)
WORD = Exercise("q", "?", (), ("Bob’s a*b[1]?",), "short")
PATTERN = Exercise("q", "?", (), ("osmo*",), "short", keys=(Key("osmo*"), Key("diffusion", 0.5)))
EXACT = Exercise("q", "?", (), ("Co",), "short", case_sensitive=True)
NUMBER = Exercise("q", "?", (), ("1.5",), "numeric", keys=(Key("1.5", 1, 0.1), Key("1500", 0.5)))
VERDICT = Exercise("q", "?", (), ("Sant",), "truefalse")
HEAVY = Exercise("", "", (), ("wet",), "short", points=3)
BLANKS = Exercise("q", "____ is ____", (), ("water", "wet"), "cloze", parts=(ONE, HEAVY))


@pytest.mark.parametrize(
    ("exercise", "scores"),
    [
        (ONE, {"water": 1, " Water ": 1, "B": 1, "salt": 0, "3": 0, "": 0, "2": None, "ice": None}),
        (ONE, {("salt", "water"): 0, (): 0}),
        (
            Exercise("q", "?", (), ("5 m",), "numeric"),
            {"5": 1, "5m": 1, "5 metres": 1, "5 km": 0, "5mm": 0},
        ),
        (SOME, {("a, b", "c"): 1, "a, b | c": 1, "c": 0.5, ("a, b", "c", "d"): 0.5, "d": 0}),
        (WEIGHED, {"x": 0.7, ("x", "y"): 1, ("x", "z"): 0}),
        (WORD, {"bob's  A*B[1]?": 1, "Bob’s axb[1]?": 0, "Bob’s a*b1x": 0}),
        (PATTERN, {"Osmosis": 1, "diffusion.": 0.5, "cosmos": 0}),
        (EXACT, {"Co": 1, "CO": 0}),
        (NUMBER, {"1.6": 1, "1,4": 1, "3/2": 1, "1.5 m/s": 1, "1.61": 0, "nan": 0, "1/0": 0}),
        (NUMBER, {"1 500": 0.5, "1.5e3": 0.5, "1.5×10^3": 0.5, "−1.5": 0, "1.5+1": 0}),
        (NUMBER, {"150%": 1}),
        (VERDICT, {"true": 1, "falskt": 0}),
        (BLANKS, {("water", "wet"): 1, "water | dry": 0.25, ("", "wet"): 0.75, "wet": None}),
    ],
)
def test_scores(exercise, scores):
    assert {response: mark(exercise, response) for response in scores} == scores


@pytest.mark.parametrize(
    ("exercise", "why"),
    [
        (Exercise("q", "Explain.", answers=("A model answer.",)), "needs a person"),
        (Exercise("q", "?", ("a", "b"), kind="choice"), "no right answer"),
        (Exercise("q", "?", (), ("{a}+1",), "numeric"), "no number"),
        (Exercise("q", "?", kind="cloze", parts=(ONE, Exercise("", ""))), "needs a person"),
    ],
)
def test_what_cannot_be_marked_is_never_called_wrong(exercise, why):
    assert (mark(exercise, "a"), can_mark(exercise)) == (None, False)
    assert why in why_unmarkable(exercise)


@given(st.sampled_from([ONE, SOME, PATTERN, NUMBER, BLANKS]), st.text() | st.lists(st.text()))
def test_any_response_gets_a_share_or_none(exercise, response):
    score = mark(exercise, response)
    assert score is None or 0 <= score <= 1
