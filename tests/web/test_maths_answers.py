"""A book's problems and calculated questions, as a student meets them in the reader."""

import re

import pytest

from reread.content import Answer, Bank, Calculation, Exercise, Formula, Variable
from reread.students.presenting import without_key
from reread.students.variants import as_answered
from tests.web.test_reader import history, read, url

LENS = Exercise(
    "lens",
    "A cell under a lens: (a) How wide is it? (b) How long? (c) Why?",
    solution="(a) $2.50×10^{-5}\\,\\text{m}$\n(b) 0.120 mm\n(c) The cell is stretched by its wall.",
)
SIZES = Variable("w", ("11", "12", "13", "14"))
DRAWN = Exercise(
    "drawn",
    "A cell of {w} mm is magnified 3 times. How wide is it?",
    calculation=Calculation((SIZES,), (Formula("{w}*3"),)),
)


@pytest.fixture
def maths(served):
    served.course.add_questions(Bank("maths", (LENS, DRAWN)))
    served.course.release(["lens", "drawn"])
    return served


def send(client, address, page, typed, status=200):
    hidden = page.xpath("//*[@class='question']//form//input[@type='hidden']")
    data = {field.name: field.value for field in hidden} | {"part0": typed}
    return read(client.post(address, data=data), status)


def stem(page):
    return page.find_class("stem")[0].text_content().strip()


def test_each_lettered_part_has_a_field_and_a_mark(maths):
    ada, address = maths.client("ada"), url(maths, "lens")
    page = read(ada.get(address))
    assert len(page.xpath("//input[@name='part0']")) == 2
    assert "Check (c) yourself" in page.text_content() and "0.120" not in page.text_content()

    page = send(ada, address, page, ["25 µm", "3 +* <b>"], 422)
    assert "can't be read" in page.find_class("problem")[0].text_content()
    assert page.xpath("//input[@name='part0']/@value") == ["25 µm", "3 +* <b>"]
    assert not history(maths).answers

    page = send(ada, address, page, ["25 µm", "0,12 m"])
    marks = [" ".join(row.text_content().split()) for row in page.find_class("marked")]
    assert "Not right" in marks[1] and "Not right" not in marks[0]
    assert [(a.score, a.kind) for a in history(maths).answers] == [(0.5, "marked")]


def test_a_calculated_question_has_new_numbers_on_each_try(maths):
    ada, address, asked = maths.client("ada"), url(maths, "drawn"), []
    for factor in (2, 3):
        page = read(ada.get(address))
        asked.append(stem(page))
        width = int(re.search(r"of (\d+) mm", asked[-1])[1])
        assert stem(send(ada, address, page, str(width * factor))) == asked[-1]
        assert stem(read(ada.get(f"{address}?result=1"))) == asked[-1]
    answers = history(maths).answers
    assert asked[0] != asked[1]
    assert [answer.score for answer in answers] == [0, 1]
    assert [as_answered(DRAWN, answer)[0].text for answer in answers] == asked


def test_numbers_from_another_platform_are_not_guessed():
    question, response = as_answered(DRAWN, Answer("ada", "drawn", 0.0, response="7"))
    assert "{w}" not in question.text and response == ""
    assert without_key(DRAWN).calculation is None and not without_key(DRAWN).answers
