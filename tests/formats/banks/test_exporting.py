"""Questions written for an LMS are read back as the same questions."""

from dataclasses import replace
from random import Random

import pytest

import reread
from reread.content import Exercise, Key, Units
from reread.course.content.question_index import QuestionIndex
from reread.formats.banks.exporting import moodle_xml, qti_package
from reread.students.marking import mark

PICTURE = b"\x89PNG\r\n\x1a\n a picture"
ORGANS = ("Gill", "Lung", "Root")
QUESTIONS = [
    Exercise("one", "Is $x<2$ & <b> a tag?\nSay.", ("a < b", "$y^2$", "Ö"), ("$y^2$",), "choice"),
    Exercise("ticks", "Which are organs?", ORGANS, ORGANS[:2], "multiple", "Both breathe."),
    Exercise("claim", "Fish have gills.", ("True", "False"), ("True",), "truefalse"),
    Exercise("word", "Multiply a by b.", (), ("a*b", "ab"), "short", points=2),
    Exercise("sum", "How far?", (), ("9.8",), "numeric", keys=(Key("9.8", 1, 0.1),)),
    Exercise("essay", "Why do fish swim?", solution="To eat."),
    Exercise(
        "pairs",
        "Match them.",
        kind="matching",
        parts=(
            Exercise("", "Fish", ORGANS, ("Gill",), "choice"),
            Exercise("", "Cat", ORGANS, ("Lung",), "choice"),
        ),
    ),
    Exercise(
        "blanks",
        "A ____ has a ____.",
        kind="cloze",
        parts=(Exercise("", "", (), ("a#b~c}",), "short"), Exercise("", "", (), ("2",), "short")),
    ),
    Exercise(
        "lists",
        "A fish has a ____.",
        kind="cloze",
        parts=(Exercise("", "", ORGANS, ("Gill",), "choice"),),
    ),
]


@pytest.fixture(params=[(moodle_xml, "quiz.xml"), (qti_package, "quiz.zip")], ids=["moodle", "qti"])
def read_back(request, tmp_path):
    write, name = request.param

    def through_a_file(exercises):
        (tmp_path / name).write_bytes(write("A / quiz", exercises, lambda *_: PICTURE))
        return reread.read_questions(tmp_path / name)

    return through_a_file


def content(exercise):
    keys = [content(part) for part in exercise.parts] or exercise.answers
    return exercise.id, exercise.text, exercise.kind, exercise.choices, keys, exercise.solution


def test_each_kind_comes_back_the_same(read_back):
    found = read_back(QUESTIONS)
    assert list(map(content, found)) == list(map(content, QUESTIONS))
    _, ticks, _, word, number, *_ = found
    assert (word.points, mark(word, "a*b"), mark(word, "axb")) == (2, 1, 0)
    assert (mark(number, "9.85"), mark(number, "10")) == (1, 0)
    assert mark(ticks, ["Gill", "Lung"]) == 1 > mark(ticks, list(ORGANS))


def test_a_picture_travels_with_its_question(read_back):
    html = '<p>What is this?</p><img src="figures/a b.png" alt="A fish">'
    found = read_back([replace(QUESTIONS[0], text="What is this?", html=html)])
    [(name, data)] = found.images.items()
    assert data == PICTURE and name in found[0].html


def test_any_text_stays_text(read_back):
    dice, pieces = (
        Random(1),
        ["<", ">", "&amp;", "]]>", '"', "<i>", "é", "漢", "{", "~", "#", "x y"],
    )
    texts = [f"Q{n} {''.join(dice.choices(pieces, k=6))}" for n in range(40)]
    asked = [Exercise(f"q{n}", t, (t, "No"), (t,), "choice") for n, t in enumerate(texts)]
    assert list(map(content, read_back(asked))) == list(map(content, asked))


def test_moodle_keeps_units_and_shuffles_unless_told_not_to(tmp_path):
    number = replace(QUESTIONS[4], units=Units((("m", 1.0), ("cm", 100.0)), penalty=0.5))
    written = moodle_xml("Quiz", [*QUESTIONS[:2], number], lambda *_: None, in_order={"ticks"})
    (tmp_path / "quiz.xml").write_bytes(written)
    assert reread.read_questions(tmp_path / "quiz.xml")[2].units == number.units
    assert 0 < written.index(b"<shuffleanswers>true") < written.index(b"<shuffleanswers>false")


def test_code_is_set_as_code_and_is_still_the_same_question(read_back):
    text = "What does `f` print?\n```python\nif a < b:\n    print('$1 $2')\n```"
    question = Exercise("code", text, ("`None`", "`1`"), ("`1`",), "choice")
    [shown] = read_back([question])
    assert "<code>f</code>" in shown.html and "if a &lt; b:\n    print('$1 $2')" in shown.html
    assert "`" not in shown.html + "".join(shown.choices_html)
    reported = Exercise("", "What does f print? if a < b: print('$1 $2')", ("None", "1"))
    assert QuestionIndex({7: question}).same_as(reported) == [7]
