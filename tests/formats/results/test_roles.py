from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reread.errors import InputError
from reread.formats import read_results, read_students
from reread.formats.io.source import Source
from reread.formats.results.reader import preview_results
from reread.formats.results.totals import check_marked
from reread.messages.translation import Translator


def roles_of(read):
    return [column.role for column in read.previews[0].columns]


def test_an_unknown_sheet_is_previewed_and_then_read_by_its_roles(write, scores):
    text = "Test 3\nwho,salt said,salt got,ice said,ice got\nAl,water,2,wet,0\nBo,ice,1,cold,3\n"
    [preview] = preview_results(write("odd.csv", text))
    assert [column.name for column in preview.columns][:2] == ["who", "salt said"]
    assert preview.rows[1] == ("Bo", "ice", "1", "cold", "3")
    roles = {"#1": "name", "*said": "response", "salt got": "mark/2", "ice got": "mark/3"}
    assert scores(text, roles=roles) == {"Al": {"salt": 1, "ice": 0}, "Bo": {"salt": 0.5, "ice": 1}}


def test_roles_make_a_row_for_each_answer(scores):
    roles = {"a": "student", "b": "question", "c": "response", "d": "key"}
    assert scores("a,b,c,d\nAl,q1,6,6\nAl,q2,7,8\n", roles=roles) == {"Al": {"q1": 1, "q2": 0}}


def test_a_question_can_be_ignored_though_the_total_holds_it(scores):
    text = "Name,Q1,Q2,Total\nAl,1,1,2\nBo,0,1,1\n"
    assert scores(text, roles={"Q2": "ignore"}) == {"Al": {"Q1": 1}, "Bo": {"Q1": 0}}


def test_a_class_list_takes_roles_and_names_what_it_leaves_out(write):
    assert read_students(write("a.csv", "roll,name\n21A,Al\n")).students[0].id == "21A"
    path = write("b.csv", "badge,name\n21A,Al\n")
    assert read_students(path).skipped[0].what == "column 'badge'"
    assert read_students(path, {"badge": "student"}).students[0].id == "21A"


@pytest.mark.parametrize(
    "text", ["Name,Q1,Q2\nAl,6,12\nBo,8,12\n", "Name,Q1,Q2,Total\nAl,6,12,2\nBo,8,12,1\n"]
)
def test_numbers_that_could_be_responses_are_asked_about(results, text):
    with pytest.raises(InputError) as raised:
        results(text)
    assert "--max-points" not in str(raised.value)
    assert [hint.options for hint in raised.value.message.hints()] == [("column",)]
    assert "Maxpoäng" in Translator("sv")(raised.value.message)
    read = results(text, roles={"*": "response"})
    assert [answer.response for answer in read.unmarked] == ["6", "12", "8", "12"]


def test_a_maximum_is_advised_for_numbers_that_add_up(results):
    with pytest.raises(InputError, match="--max-points"):
        results("Name,Q1,Q2,Total\nAl,2,3,5\nBo,1,0,1\n")


@pytest.mark.parametrize(
    ("text", "role", "open_"),
    [
        ("Name,Q1,Q2,Score\nAl,TRUE,FALSE,2\nBo,FALSE,TRUE,0\n", "response", False),
        ("Name,Q1,Q2,Score\nAl,TRUE,FALSE,1\nBo,TRUE,TRUE,2\n", "mark", False),
        ("Name,Ice is a gas.,Is the sea salty?\nAl,FALSE,Yes\n", "response", False),
        ("Name,Q1,Q2\nAl,TRUE,FALSE\n", "mark", True),
    ],
)
def test_true_and_false_are_marks_or_responses_as_the_sheet_shows(results, text, role, open_):
    read = results(text)
    assert roles_of(read)[1:3] == [role, role]
    assert bool(read.true_or_false) == open_


def test_marks_that_mostly_miss_their_totals_are_refused(results, scores):
    text = "Name,Q1,Q2,Q3,Total\nAl,1,1,0,1\nBo,1,0,0,3\nCy,1,1,1,3\n"
    with pytest.raises(InputError, match=r"in 2 of 3 rows.*misread.*On line 2 they make 2"):
        results(text)
    assert len(scores(text, roles={"Total": "ignore"})) == 3
    with pytest.raises(InputError, match="misread"):
        results("student,exercise,correct,total\nAl,q1,1,0\nAl,q2,1,0\nBo,q1,0,2\n")


def test_a_few_rows_that_miss_their_totals_are_named(results):
    read = results("Name,Q1,Q2,Total\nAl,1,1,2\nBo,1,0,2\nCy,0,0,0\n")
    assert "line 3" in read.warnings[0] and len(read.answers) == 6


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(
        st.lists(st.sampled_from([0, 0.5, 1, 2, 3]), min_size=4, max_size=4), min_size=3, max_size=9
    ),
    st.sampled_from([(12, 1), (100, 0), (100, 1), (10, 2), (1, 2), (20, 1)]),
)
def test_scaled_and_rounded_totals_are_followed(marks, scale):
    most, places = scale
    lines = ["Name,1 (3 p),2 (3 p),3 (3 p),4 (3 p),Total", "Zed Ek,3,3,3,3," + f"{most:.{places}f}"]
    lines.append(f"Yan Ek,3,3,0,0,{most / 2:.{places}f}")
    for i, row in enumerate(marks):
        lines.append(f"s{i},{','.join(map(str, row))},{sum(row) / 12 * most:.{places}f}")
    assert not read_results(Source(Path("a.csv"), "\n".join(lines).encode())).warnings


def test_subtotals_are_told_from_questions_that_sound_like_totals(results):
    read = results(
        "Name,Total internal reflection,Average speed,Optics total,Time (1 p),Sum of angles,Total\n"
        "Al,1,1,2,1,0,3\nBo,0,1,1,0,0,1\n"
    )
    assert roles_of(read) == ["name", "mark", "mark", "ignore", "mark", "mark", "total"]


def test_the_banks_marks_are_checked_against_the_files_totals(results):
    read = results(
        "Timestamp,Score,Name,Ice is a gas.,Ice is cold.\n"
        "3/14/2026 9:00:01,2 / 2,Al,FALSE,TRUE\n3/14/2026 9:00:02,1 / 2,Bo,TRUE,TRUE\n"
    )

    def marked(*scores):
        return [a._replace(score=score) for a, score in zip(read.unmarked, scores, strict=True)]

    assert check_marked(read, marked(1, 1, 0, 1)) == []
    assert "line 3" in check_marked(read, marked(1, 1, 1, 1))[0]
    with pytest.raises(InputError, match="own totals"):
        check_marked(read, marked(0, 1, 1, 1))


def test_a_column_that_nobody_has_a_mark_in_is_pending(results):
    read = results("Name,Q1,Q2\nAl,1,\nBo,0,\nCy,1,\n")
    assert {reason for _, reason in read.missing} == {"pending"}


def test_a_blank_in_a_long_table_is_an_absence_if_nothing_was_answered(results):
    read = results("student,exercise,correct\nAl,q1,\nAl,q2,1\nBo,q1,\n")
    assert [(a.student, reason) for a, reason in read.missing] == [
        ("Al", "blank"),
        ("Bo", "absent"),
    ]


def test_a_response_that_sounds_like_no_answer_is_a_response(results):
    read = results("Name,Q1,Q2\nAl,Na,K\nBo,absent,absent\nCy,Fe,none\n")
    assert [answer.response for answer in read.unmarked] == ["Na", "K", "Fe", "none"]


@pytest.mark.parametrize("text", ["Class,Q1,Q2\n7A,1,1\n7B,1,0\n", "Set,Q1,Q2\nred,1,1\nred,1,0\n"])
def test_classes_are_not_taken_for_students(results, text):
    with pytest.raises(InputError, match="holds no results"):
        results(text)


def test_one_address_with_two_names_is_two_students_unless_it_is_a_slip(results):
    read = results("Email,Name,Q1\nek@example.com,Al Ek,1\nek@example.com,Bo Ek,0\n")
    assert [student.name for student in read.students] == ["Al Ek", "Bo Ek"]
    assert "is both Al Ek and Bo Ek" in read.warnings[0]
    assert len(results("ID,Name,Q1\n7,Chloe Ek,1\n7,Chloé,0\n").students) == 1


def test_classes_that_are_numbered_from_1_stay_apart(results):
    read = results("student,class,Q1\n1,7A,1\n1,7B,0\n")
    assert [(s.id, s.name) for s in read.students] == [("1 (7A)", ""), ("1 (7B)", "")]


def test_max_with_full_marks_is_a_pupil_among_first_names(scores):
    assert list(scores("Name,Q1,Q2\nMax,1,1\nAl,1,0\n")) == ["Max", "Al"]
    assert list(scores("Name,Class,Q1\nMax,7A,1\nAl Ek,7A,0\n")) == ["Max", "Al Ek"]
