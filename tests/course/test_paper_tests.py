"""A paper test and its sheet of marks, from the files to the stored answers."""

import pytest

from reread.errors import InputError

TEST = """Test: Zellen

Aufgabe 1 (2 P.)
Which part of a cell holds its DNA?

Aufgabe 2 (4 P.)
A cell lies in pure water.
a) What is osmosis? (1 P.)
b) Why does the cell swell? (3 P.)

Aufgabe 3 (2 P.)
What do enzymes do?
"""


def add(course, folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return course.add_files(folder / name)[0]


def marks(course):
    asked = {row["id"]: row["question"] for row in course.table("questions").rows}
    return {
        asked[row["exercise"]].split("\n")[-1]: row["score"] for row in course.table("results").rows
    }


@pytest.mark.parametrize(
    "header",
    [
        "1;2a;2b;3",
        "1;2 a);2 b);3",
        "1.;2.a;2.b;3.",
        "Q1;Q2(a);Q2(b);Q3",
        "Aufgabe 1;Aufgabe 2a;Aufgabe 2 b);Aufgabe 3",
        "Uppg. 1;Uppg. 2a;Uppg. 2B;Uppg. 3",
    ],
)
def test_marks_reach_the_parts(file_course, tmp_path, header):
    add(file_course, tmp_path, "test.txt", TEST)
    outcome = add(
        file_course, tmp_path, "m.csv", f"Name;{header}\nmax. Punkte;2;1;3;2\nAda;2;0;1,5;1"
    )
    assert not outcome.unknown
    assert marks(file_course) == {
        "Which part of a cell holds its DNA?": 1,
        "What is osmosis?": 0,
        "Why does the cell swell?": 0.5,
        "What do enzymes do?": 0.5,
    }


def test_one_mark_for_both_parts_is_one_answer_to_the_whole_question(file_course, tmp_path):
    add(file_course, tmp_path, "test.txt", TEST)
    sheet = "Name;1;2;3\nmax. Punkte;2;4;2\nAda;2;3;1"
    assert not add(file_course, tmp_path, "test-marks.csv", sheet).unknown
    assert marks(file_course)["b) Why does the cell swell?"] == 0.75
    assert not add(file_course, tmp_path, "test-marks.csv", sheet).changes


@pytest.mark.parametrize("total", ["", ";5,5"])
def test_a_sheet_without_maximums_gets_the_tests_points(file_course, tmp_path, total):
    add(file_course, tmp_path, "test.txt", TEST)
    sheet = f"Name;1;2 a);2 b);3{total and ';Summe'}\nAda;2;1;1,5;1{total}"
    outcome = add(file_course, tmp_path, "m.csv", sheet)
    assert any("those of 'test'" in str(note) for note in outcome.notes)
    assert list(marks(file_course).values()) == [1, 1, 0.5, 0.5]
    assert not add(file_course, tmp_path, "m.csv", sheet).changes


def test_points_above_the_tests_are_asked_about(file_course, tmp_path):
    add(file_course, tmp_path, "test.txt", TEST)
    with pytest.raises(InputError, match="outside 0 to 1"):
        add(file_course, tmp_path, "m.csv", "Name;1;2a;2b;3\nAda;2;4;1;1")
