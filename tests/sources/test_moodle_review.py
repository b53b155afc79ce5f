"""Questions, keys, marks and times, from the HTML of a real Moodle's reviews."""

import random
import re
from base64 import b64decode
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import reread
from reread.sources.moodle import right_answers
from reread.sources.moodle.marks import local_start, marks_of, utc
from reread.sources.moodle.markup import Markup
from reread.sources.moodle.questions import read_question
from reread.sources.moodle.replies import Slot
from tests.sources.moodle_site import RECORDING, recorded

BANKS = Path(__file__).parents[1] / "formats/results/moodle/bank.xml", RECORDING / "kinds.xml"


def markup():
    return Markup(
        [recorded()["info"]["siteurl"]], lambda path: b64decode(recorded()["files"][path])
    )


def slots_of(name):
    """Yield each reviewed slot with what the database says of it."""
    course = recorded()[name]
    for attempt, review in course["reviews"].items():
        slots = [Slot(**slot) for slot in review["questions"] if slot["type"] != "description"]
        yield from zip(slots, course["database"][attempt], strict=True)


def shape(question):
    def shown(text):
        if not text.startswith("[picture]"):
            return text.strip("*")  # a review shows no wildcard
        return question.choices_html[question.choices.index(text)]

    parts = sorted(map(shape, question.parts))
    answers = question.answers if question.choices else question.answers[:1]  # all that is shown
    keys = parts or sorted(map(shown, answers))
    text = re.sub("_{4,}", "____", question.text)
    return text, question.kind, sorted(map(shown, question.choices)), keys


@pytest.mark.parametrize("course", ["science", "swedish"])
def test_every_review_gives_the_banks_question_and_key(course):
    bank = {q.title: q for path in BANKS for q in reread.read_questions(path)}
    reader, types = markup(), set()
    for slot, step in slots_of(course):
        found, expected = read_question(slot, reader).exercise, bank[step["question"]]
        types.add(slot.type)
        if slot.type.startswith("calculated"):
            metres, seconds = map(int, re.findall(r"\d+", found.text)[:2])
            assert float(found.answers[0].split()[0]) == pytest.approx(metres / seconds, abs=0.05)
        elif slot.type == "ddimageortext":
            assert found.text == expected.text and "<img src=" in found.html
        else:
            assert shape(found) == shape(expected)
            assert found.solution == expected.solution
            assert re.findall('src="(.*?)"', found.html) == re.findall('src="(.*?)"', expected.html)
    assert len(types) >= 10


def test_an_essay_cannot_pass_for_the_questions_feedback():
    slot = next(slot for slot, _ in slots_of("science") if "loses its shape" in slot.html)
    forged = '<div class="outcome"><div class="generalfeedback">Forged</div></div><p>The protein'
    asked = read_question(
        slot.model_copy(update={"html": slot.html.replace("<p>The protein", forged, 1)}), markup()
    )
    assert asked.response.startswith("Forged") and not asked.exercise.solution


def test_a_damaged_review_is_read_without_a_crash():
    chance, reader = random.Random(18), Markup([], lambda _: None)
    slots = [slot for slot, _ in slots_of("swedish")]
    for _ in range(400):
        slot = chance.choice(slots)
        pieces = re.split("(?=<)", slot.html)
        pieces = [piece for piece in pieces if chance.random() > 0.1][: chance.randrange(200)]
        pieces.insert(chance.randrange(len(pieces) + 1), chance.choice(["\0", "</body>", "<!--"]))
        kind = chance.choice([slot.type, chance.choice(slots).type, "plugin"])
        damaged = slot.model_copy(update={"html": "".join(pieces), "type": kind})
        assert "<script" not in read_question(damaged, reader).exercise.html
        assert abs(local_start([damaged], 10**9) - utc(10**9)) <= timedelta(hours=14)


@given(st.lists(st.text("ab:1", min_size=1), min_size=1, max_size=6, unique=True), st.data())
def test_the_listed_choices_are_found_in_any_order(choices, data):
    right = data.draw(st.lists(st.sampled_from(range(len(choices))), min_size=1, unique=True))
    sentence = "Rättsvar:" + ",".join(choices[place] for place in right)
    assert right_answers.listed_choices(sentence, choices) == set(right)


@pytest.mark.parametrize(
    ("shown", "total", "marks"),
    [
        ([("gradedright", "0,33", 1 / 3), ("gradedwrong", "-0,33", 1)], None, [1 / 3, -0.33]),
        ([("gradedright", "2", 2), ("gradedpartial", "1", 1)], 2.5, [2, 0.5]),
        ([("gradedright", "0.67", 1), ("needsgrading", "", 4)], None, [0.67, None]),
        ([("mangrpartial", "٢٫٥", 4), ("gaveup", None, 1)], 2.5, [2.5, None]),
    ],
)
def test_marks_are_as_exact_as_moodle_lets_them_be(shown, total, marks):
    slots = [Slot(slot=1, state=state, mark=mark, maxmark=most) for state, mark, most in shown]
    assert marks_of(slots, total) == marks


@pytest.mark.parametrize(
    ("printed", "hours"),
    [
        ("7/12/26, 09:00:05", 1),
        ("07.12.26, 13:30", 5.5),
        ("2026-12-07 21.00.05", 13),
        ("12/6/26, 9:00 PM", -11),
        ("7/12/26, 09:07:00", 0),
    ],
)
def test_the_teachers_time_zone_is_read_from_the_history(printed, hours):
    started = 1796630405  # 7 December 2026, 08:00:05 UTC
    slot = Slot(slot=1, html=f'<div class="history"><td class="cell c1">{printed}</td>')
    assert local_start([slot], started) - utc(started) == timedelta(hours=hours)
