"""Exports of other tools. The samples are model-written, in the layouts that those tools write."""

import csv
import json
from datetime import datetime
from pathlib import Path

import pytest

from reread.content import Student
from reread.errors import InputError
from reread.formats import ResultOptions, inspect, read_results, read_students

SAMPLES = Path(__file__).with_name("samples")
GAS, OSMOSIS, ANT = "Name a gas.", "Explain osmosis.", "How many legs has an ant?"
BLACKBOARD = {"al": {GAS: 1, OSMOSIS: 0.75}, "bo": {OSMOSIS: "pending", GAS: 0}}
WANTED = {
    "blackboard": BLACKBOARD,
    "blackboard-long": BLACKBOARD,
    "blackboard-gradebook": {
        "al": {"Cells": 0.8, "Water": 0.8},
        "bo": {"Cells": "pending", "Water": 0.6},
    },
    "canvas": {
        "1": {GAS: 1, OSMOSIS: 0.75},
        "2": {GAS: 1, OSMOSIS: "pending"},
        "3": {GAS: 0, OSMOSIS: "pending"},
    },
    "canvas-gradebook": {"1": {"Cells": 0.8, "Water": 0.8}, "2": {"Cells": "absent", "Water": 0.6}},
    "gradescope-course": {
        "1": {"Cells": 0.8, "Water": 0.8},
        "2": {"Cells": "absent", "Water": 0.6},
    },
    "gradescope": {
        "1": {"2: Total energy": 1, "3.1": 0.75},
        "2": {"2: Total energy": 0.5, "3.1": "pending"},
        "3": {"2: Total energy": "absent", "3.1": "absent"},
    },
    "zipgrade": {"1": {"1": 1, "2": 0.33}, "Bo Ek": {"1": 0, "2": 1}},
    "zipgrade-numbered": {"Al Ek": {"1": 1, "2": 0.5}, "Bo Ek": {"1": 0, "2": 0}},
    "google-sheet": {
        "Al Ek": {"Ice is a gas.": "FALSE", ANT: "6"},
        "Bo Ek": {"Ice is a gas.": "TRUE", ANT: "1"},
    },
    "microsoft": {"Al Ek": {GAS: 1}, "Bo Ek": {GAS: 0}},
    "kahoot": {"Al": {ANT: 1, GAS: "blank"}, "Bo": {ANT: 0}},
    "sheet": {
        "Al Ek": {"1": 1, "2a": 0.75, "2b": 0},
        "Bo Ek": {"1": 0, "2a": "blank", "2b": 1},
        "Cy Ek": {"1": "absent", "2a": "absent", "2b": "absent"},
    },
    "moodle-responses": {
        "al@example.com": {"What charge has chloride?": 1, "Ice is _____.": 1},
        "bo@example.com": {"What charge has chloride?": 0, "Ice is _____.": "blank"},
    },
    "datashop": {"S1": {"P1: a": 1, "P1: b": 0}},
}


def sample(name):
    return (SAMPLES / f"{name}.csv").read_text("utf-8")


def rows_of(name):
    return [*csv.reader(sample(name).splitlines())]


def cells(read):
    """Each student's score, unmarked response or reason for having neither, by question."""
    texts = {exercise.id: exercise.text for exercise in read.exercises}
    found = {student.id: {} for student in read.students}
    scored = [(answer, round(answer.score, 2)) for answer in read.answers]
    for answer, value in [*scored, *((a, a.response) for a in read.unmarked), *read.missing]:
        found[answer.student][texts.get(answer.exercise, answer.exercise)] = value
    return found


@pytest.mark.parametrize("name", WANTED)
def test_an_export_is_read_from_csv_and_from_a_workbook(results, workbook, name):
    for content in (sample(name), workbook({"Sheet1": rows_of(name)})):
        read = results(content)
        assert cells(read) == WANTED[name]
        assert not read.warnings


@pytest.mark.parametrize("name", WANTED)
def test_confirming_every_role_of_the_preview_changes_nothing(results, name):
    [preview] = results(sample(name)).previews
    again = results(sample(name), roles={column.name: column.role for column in preview.columns})
    assert cells(again) == WANTED[name]
    assert again.previews == (preview,)


@pytest.mark.parametrize("name", WANTED)
def test_a_title_and_an_empty_last_column_change_nothing(results, name):
    lines = ["Autumn term", "", *(f"{line}," for line in sample(name).splitlines())]
    assert cells(results("\n".join(lines))) == WANTED[name]


def test_a_maximum_never_turns_a_forms_responses_into_marks(results):
    assert not results(sample("google-sheet"), most_points=10).answers


def test_a_linked_sheet_in_another_language(results):
    read = results(
        "Marca temporal,Correo,Puntuación,2+2\n14/03/2026 9:00:01,al@example.com,1 / 1,4\n"
    )
    assert cells(read) == {"al@example.com": {"2+2": "4"}}


def test_kahoots_other_tabs_give_only_the_date(results, workbook):
    summary = [["Rank", "Player", "Total Score (points)", "Q1", ANT], [1, "Al", 912, 912, 6]]
    overview = [["Ants"], ["Played on", "7 Apr 2026"]]
    tabs = {"Overview": overview, "Kahoot! Summary": summary}
    read = results(workbook(tabs | {"RawReportData Data": rows_of("kahoot")}))
    assert cells(read) == WANTED["kahoot"]
    assert (read.answers[0].time, read.exercises[0].answers) == (datetime(2026, 4, 7), ("6",))
    with pytest.raises(InputError, match="whole report"):
        results(workbook(tabs))


def test_zipgrades_versions_are_kept_apart_unless_they_are_the_same_questions(results):
    text = sample("zipgrade").replace("9:00,A,B,A,0", "9:00,B,B,C,0")
    read = results(text)
    assert [answer.exercise for answer in read.answers] == ["A-1", "A-2", "B-1", "B-2"]
    assert "'Key Version=ignore'" in read.warnings[0]
    assert cells(results(text, roles={"Key Version": "ignore"})) == WANTED["zipgrade"]


def test_an_essays_best_mark_is_not_taken_for_its_maximum(results):
    text = sample("microsoft").replace("neon", "It could be neon or else argon")
    with pytest.raises(InputError, match="doesn't say what this question is worth"):
        results(text)
    read = results(text, roles={"Points - Name a gas.": "mark/5"})
    assert [answer.score for answer in read.answers] == [0.4, 0]


def test_a_gradebook_is_a_class_list():
    path = SAMPLES / "canvas-gradebook.csv"
    assert read_students(path).students == (
        Student("1", "Al Ek", "7A", aliases=("al", "A1")),
        Student("2", "Bo Ek", "7A", aliases=("bo", "A2")),
    )
    assert inspect(path).counts == {"students": 2}
    listed = read_students(SAMPLES / "blackboard-gradebook.csv").students
    assert [(student.id, student.aliases) for student in listed] == [("al", ("1",)), ("bo", ("2",))]


def test_inspect_shows_the_roles(cli):
    shown = json.loads(cli("inspect", SAMPLES / "zipgrade.csv", "--format", "json")[1])
    roles = {column["header"]: column["role"] for column in shown["tables"][0]["columns"]}
    assert (shown["format"], shown["answers"]) == ("ZipGrade export", 4)
    assert [roles[name] for name in ("Stu1", "PriKey1", "Points1")] == ["response", "key", "mark"]


def test_inspect_takes_the_options_that_its_errors_name(cli, write):
    path = write("odd.csv", "who,born,day,got\nAl,2/1/1996,3/4/2026,3\n")
    roles = ["--column", "who=name", "--column", "got=mark", "--column", "born=ignore"]
    assert "--dates" in cli("inspect", path, *roles)[2]
    assert "--max-points" in cli("inspect", path, *roles, "--dates", "dmy")[2]
    shown = cli("inspect", path, *roles, "--dates", "dmy", "--max-points", "4")[1]
    assert "0.75" in shown


def test_a_role_that_names_no_column_or_is_unknown_is_refused():
    with pytest.raises(InputError, match="no column named 'Q9'"):
        read_results(SAMPLES / "sheet.csv", ResultOptions(roles={"Q9": "mark"}))
    with pytest.raises(InputError, match="no role"):
        ResultOptions(roles={"Q1": "points"})
