"""Reports that a real Moodle 4.5 wrote about invented students, against its own database."""

import csv
from pathlib import Path

import pytest

from reread.errors import InputError
from reread.formats import ResultOptions, read_results
from reread.formats.results.reader import paired_reports

MOODLE = Path(__file__).with_name("moodle")


def truth(quiz):
    with (MOODLE / "truth.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["quiz"] == quiz]
    return {(row["email"], int(row["attempt"]), row["slot"]): row for row in rows}


def by_slot(read, answers):
    """The answers by student, attempt and slot."""
    times = {}
    for answer in [*read.answers, *(place.answer for place in read.missing)]:
        times.setdefault(answer.student, set()).add(answer.time)
    return {
        (a.student, sorted(times[a.student]).index(a.time) + 1, a.id.rpartition("/")[2]): a
        for a in answers
    }


@pytest.mark.parametrize(
    ("quiz", "grades", "responses"),
    [
        ("Unit test", "grades.csv", "responses-full.csv"),
        ("Unit test", "grades.xlsx", "responses-full.xlsx"),
        ("Practice with tries", "tries-grades.csv", "tries-responses-alltries.csv"),
        ("Practice with tries", "tries-grades.csv", "tries-responses-firsttry.csv"),
        ("Practice with tries", "tries-grades.csv", "tries-responses-lasttry.csv"),
    ],
)
def test_every_mark_is_moodles_own(quiz, grades, responses):
    read, rows = read_results(MOODLE / grades, companion=MOODLE / responses), truth(quiz)
    wanted = {key: max(float(row["fraction"]), 0) for key, row in rows.items() if row["fraction"]}
    scores = {key: answer.score for key, answer in by_slot(read, read.answers).items()}
    assert scores == pytest.approx(wanted, abs=0.01)
    assert not read.warnings
    for reason, states in [
        ("blank", {"gaveup"}),
        ("pending", {"needsgrading", "todo", "complete"}),
    ]:
        places = by_slot(read, [answer for answer, why in read.missing if why == reason])
        assert places.keys() == {key for key, row in rows.items() if row["state"] in states}


@pytest.mark.parametrize("tries", ["alltries", "firsttry", "lasttry"])
def test_responses_alone_dont_give_marks_with_penalties(tries):
    with pytest.raises(InputError, match="Download the grades report too"):
        read_results(MOODLE / f"tries-responses-{tries}.csv")


def test_each_grades_report_finds_its_own_responses():
    names = ["tries-responses-alltries.csv", "grades.csv", "responses-full.csv", "tries-grades.csv"]
    pairs = paired_reports({MOODLE / name: ResultOptions() for name in names})
    assert {grades.name: other.name for grades, other in pairs.items()} == {
        "grades.csv": "responses-full.csv",
        "tries-grades.csv": "tries-responses-alltries.csv",
    }


def test_a_semicolon_inside_a_choice_doesnt_split_it():
    read = read_results(MOODLE / "responses-full.csv")
    assert any("Nucleus; DNA" in exercise.choices for exercise in read.exercises)
