"""Moodle's calculated questions get numbers of their own for each student and try."""

import math
import re
from random import Random

import pytest

import reread
from reread.content import Exercise
from reread.formats.banks.formulas import calculate
from reread.store.codec import from_json, to_json
from reread.students.marking import can_mark, mark
from reread.students.variants import variant

RUNNER = "A runner covers {d} m in {t} s. What is her speed?"


def answer(formula, fraction=100, tolerance=0.01, kind=1, style=1):
    return (
        f'<answer fraction="{fraction}"><text><![CDATA[{formula}]]></text>'
        f"<tolerance>{tolerance}</tolerance><tolerancetype>{kind}</tolerancetype>"
        f"<correctanswerformat>{style}</correctanswerformat>"
        "<correctanswerlength>2</correctanswerlength></answer>"
    )


def dataset(name, values):
    items = "".join(
        f"<dataset_item><number>{n}</number><value>{value}</value></dataset_item>"
        for n, value in enumerate(values, 1)
    )
    return (
        f"<dataset_definition><name><text>{name}</text></name><minimum><text>1</text></minimum>"
        "<maximum><text>9</text></maximum><decimals><text>1</text></decimals>"
        f"<dataset_items>{items}</dataset_items></dataset_definition>"
    )


def bank(answers, text=RUNNER, kind="calculated", d=(400, 300, 150), t=(50, 40, 900)):
    return (
        f'<quiz><question type="{kind}"><name><text>Speed</text></name><questiontext format="html">'
        f"<text><![CDATA[<p>{text}</p>]]></text></questiontext><single>true</single>{answers}"
        "<generalfeedback><text>It is {={d}/{t}} m/s.</text></generalfeedback>"
        f"<dataset_definitions>{dataset('d', d)}{dataset('t', t)}</dataset_definitions>"
        "</question></quiz>"
    )


@pytest.fixture
def read(tmp_path):
    def question(*args, **options):
        (tmp_path / "bank.xml").write_text(bank(*args, **options))
        return from_json(Exercise, to_json(reread.read_questions(tmp_path / "bank.xml")[0]))

    return question


@pytest.mark.parametrize("kind", ["calculated", "calculatedsimple"])
def test_each_try_gets_another_of_the_authors_sets(read, kind):
    question = read(answer("{d}/{t}") + answer("{t}/{d}", 50), kind=kind)
    tries = {each.text: each for each in (variant(question, "s1", n) for n in range(3))}
    fast, slow = tries[RUNNER.format(d=400, t=50)], tries[RUNNER.format(d=150, t=900)]
    assert len(tries) == 3
    assert [mark(fast, typed) for typed in ("8", "8,07", "8.09", "0.125")] == [1, 1, 0, 0.5]
    assert (fast.answers, fast.solution) == (("8.00",), "It is 8 m/s.")
    assert slow.answers == ("0.167",)  # 0.17 would be outside the tolerance
    assert len({variant(question, f"s{n}").text for n in range(20)}) == 3


def test_a_response_to_unknown_numbers_is_not_marked(read):
    question = read(answer("{d}/{t}"))
    assert (question.text, can_mark(question), mark(question, "8")) == (RUNNER, True, None)


@pytest.mark.parametrize(
    ("kind", "right", "wrong"), [(1, "11.9", "12.1"), (2, "7.6", "7.4"), (3, "5.4", "5.2")]
)
def test_the_three_tolerances(read, kind, right, wrong):
    asked = variant(read(answer("{d}/{t}", tolerance=0.5, kind=kind), d=[400], t=[50]))
    assert (mark(asked, right), mark(asked, wrong)) == (1, 0)


def test_numbers_are_drawn_where_the_bank_has_none(read):
    question = read(answer("{d}+{t}"), text="{d} {t}", d=(), t=())
    asked = [variant(question, "s1", n) for n in range(5)]
    assert len({each.text for each in asked}) == 5
    assert all(mark(each, str(sum(map(float, each.text.split())))) == 1 for each in asked)


def test_variables_that_the_bank_never_defines_get_numbers_too(tmp_path):
    text = re.sub("<dataset_definitions>.*</dataset_definitions>", "", bank(answer("{d}/{t}")))
    (tmp_path / "bare.xml").write_text(text)
    asked = variant(reread.read_questions(tmp_path / "bare.xml")[0], "s1")
    distance, time = map(float, re.findall(r"\d+\.\d", asked.text))
    assert mark(asked, str(distance / time)) == 1


def test_calculated_choices_skip_a_set_that_makes_two_equal(read):
    answers = answer("{={d}/{t}} m/s", style=2) + answer("{={d}*{t}} m/s", 0, style=2)
    question = read(answers, kind="calculatedmulti", d=(4, 400), t=(1, 50))
    for attempt in range(2):
        asked = variant(question, "s1", attempt)
        assert asked.choices == ("8.0 m/s", "20000 m/s")
        assert [mark(asked, choice) for choice in asked.choices] == [1, 0]


def test_numbers_are_filled_into_tex(read):
    text = r"Find \(\frac{{d}}{{t}} + x^{t} + y^{2}\)."
    asked = variant(read(answer("{d}"), text=text, d=[400], t=[50]))
    assert r"\frac{400}{50} + x^{50} + y^{2}" in asked.text
    assert "{d}" not in asked.html and "{t}" not in asked.html


@pytest.mark.parametrize("formula", ["{d}/0", "{d}^2", "{z}", "9**9**9", "system('ls')", "1 2"])
def test_a_formula_with_no_value_leaves_the_question_to_a_person(read, formula):
    assert not can_mark(read(answer(formula)))


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-2**2 + 2**3**2", 508),
        ("{a}**2 - {a}", 12),
        ("round(2.5) + ROUND(1.005, 2) + round(-0.5)", 3.01),
        ("-7 % 3 + fmod(7.5, 2)", 0.5),
        ("{a} < 0 ? 1 : sqrt({a})", 1),
        ("max(1, 2, 3) * log(8, 2) / 1e1", 0.9),
        ("sin(deg2rad(90)) * pi()", math.pi),
        ("decbin(5) + bindec(11)", 104),
    ],
)
def test_formulas_are_worked_out_as_in_php(formula, value):
    assert calculate(formula, {"a": -3.0}) == pytest.approx(value)


def test_no_text_breaks_the_formula_parser():
    random = Random(1)
    pieces = [*"0 9.e()(),-+*/%?:!<{}", "**", "{a}", "round(", "pow(", "decbin(", "min(", "1e308"]
    texts = ["".join(random.choices(pieces, k=random.randint(0, 9))) for _ in range(5000)]
    for text in [*texts, "(" * 1500, "-" * 1500 + "1", "1?" * 900]:
        try:
            value = calculate(text, {"a": 2.0})
        except ValueError:
            continue
        assert math.isfinite(value)
