from datetime import datetime
from pathlib import Path

import pytest

from reread.content import Answer, Results, Student
from reread.errors import InputError


def sat(course, student, exercise="q01", **options):
    student = Student(student) if isinstance(student, str) else student
    answer = Answer(student.id, exercise, 1, datetime(2026, 3, 2, 9), response=f"by {student.id}")
    return course.add_results(Results("quiz", [answer], (student,)), **options)


def answered(course):
    found = {person.id: [] for person in course.students()}
    for row in course.table("results").rows:
        found[row["student"]].append(row["exercise"])
    return found


def test_a_listed_address_or_alias_finds_the_student(course):
    course.add_students([Student("s1", "Anna Berg", "7A", "anna@school.test", ("annab",))])
    sat(course, "ANNA@school.test")
    sat(course, "annab", "q02")
    course.record_answer(student="anna@school.test", exercise="q03", score=1)
    assert answered(course) == {"s1": ["q01", "q02", "q03"]}


def test_a_later_list_joins_its_aliases_until_it_is_undone(course):
    sat(course, "Anna Berg")
    sat(course, "anna@school.test", "q02")
    roster = [Student("s1", email="anna@school.test", aliases=("Anna Berg",))]
    course.add_students(roster)
    assert answered(course) == {"s1": ["q01", "q02"]}
    assert not course.add_students(roster).changes
    course.undo()
    assert answered(course) == {"Anna Berg": ["q01"], "anna@school.test": ["q02"]}


def test_a_name_is_only_proposed_and_a_merge_can_be_split(course):
    course.add_students([Student("s1", "Anna Berg"), Student("s2", "Bo Ek")])
    sat(course, "s1")
    assert "students matches" in sat(course, "Berg, Anna", similar_students="new").notes[0]
    [proposal] = course.proposed_merges()
    assert (proposal.keep.id, proposal.other.id, proposal.sure) == ("s1", "Berg, Anna", True)
    course.merge_students(["s1", "Berg, Anna"])
    sat(course, "Berg, Anna", "q02")
    assert answered(course) == {"s1": ["q01", "q02"], "s2": []}
    course.split_student("Berg, Anna")
    assert answered(course) == {"s1": ["q01"], "s2": [], "Berg, Anna": ["q01", "q02"]}


def test_namesakes_in_two_classes_stay_apart(course, tmp_path):
    sat(course, "Anna Berg", group="7A")
    sat(course, "Anna Berg", group="7B")
    sat(course, "Anna Berg", "q02", group="7B")
    assert answered(course) == {"Anna Berg": ["q01"], "Anna Berg (7B)": ["q01", "q02"]}
    assert [proposal.sure for proposal in course.proposed_merges()] == [False]
    with pytest.raises(InputError, match="--class"):
        sat(course, "Anna Berg", "q03")
    course.export_folder(tmp_path / "all")
    assert not course.add_results(tmp_path / "all/results.csv").changes
    with pytest.raises(InputError, match="--class"):
        course.erase_student("Anna Berg")
    course.erase_student("Anna Berg", group="7A")
    assert list(answered(course)) == ["Anna Berg (7B)"]


def test_siblings_with_one_address_and_classes_numbered_from_one_stay_apart(file_course):
    sat(file_course, Student("1", "Anna Berg", "7A", "home@berg.test"))
    sat(file_course, Student("9", "Bo Berg", "7A", "home@berg.test"))
    sat(file_course, Student("1", "Cleo Ek", "7B"))
    assert list(answered(file_course)) == ["1", "9", "1 (7B)"]


def test_moving_a_student_changes_their_class(course):
    sat(course, "s1", group="7A")
    course.move_student("s1", ["7B"])
    assert [person.id for person in course.students("7b")] == ["s1"]
    with pytest.raises(InputError, match="no class '7A'"):
        course.students("7A")


def test_undo_keeps_a_student_who_has_worked_since(course):
    sat(course, "s1")
    course.record_answer(student="s1", exercise="q02", score=1)
    course.undo()
    assert answered(course) == {"s1": ["q02"]}


def test_erasing_leaves_no_trace(course, target):
    sat(course, "Zelda Quist")
    course.undo()
    sat(course, Student("zq77", "Zelda Quist", email="zelda@school.test"))
    sat(course, "s2")
    course.record_reading(student="zq77", section="1.1", seconds=9)
    course.recommend(student="zq77", missed="q01")
    assert all(course.student_record("zq77")[part] for part in ("results", "readings", "advice"))
    course.erase_student("zq77")
    assert answered(course) == {"s2": ["q01"]}
    with course.store.database.connection() as connection:
        tables = ("students", "answers", "readings", "advice")
        left = [connection.exec_driver_sql(f"SELECT count(*) FROM {t}").scalar() for t in tables]
    assert left == [1, 1, 0, 0]
    if "://" not in target:  # while the course is still open, so with its write-ahead log
        held = b"".join(path.read_bytes() for path in Path(target).parent.iterdir()).lower()
        assert b"by s2" in held and b"zelda" not in held and b"zq77" not in held


def test_one_students_export_names_no_other(file_course):
    sat(file_course, "s1")
    sat(file_course, "other")
    record = str(file_course.student_record("s1"))
    assert "by s1" in record and "other" not in record


def sheet_of(names, exercise="q01"):
    return Results(f"{names} {exercise}", [Answer(name, exercise, 1) for name in names.split()])


def test_classmates_tell_a_namesake_where_the_first_file_had_no_class(file_course):
    file_course.add_results(sheet_of("Anna Bo Cy Di Eli"))
    with pytest.raises(InputError, match=r"(?s)already has .Anna.*--class"):
        file_course.add_results(sheet_of("Anna Flo Gus Hal Ida", "q02"))
    file_course.add_results(sheet_of("Anna Flo Gus Hal Ida", "q02"), group="7B")
    file_course.add_results(sheet_of("Anna Bo Cy Jo", "q03"), group="7A")
    found = answered(file_course)
    assert (found["Anna"], found["Anna (7B)"], len(found)) == (["q01", "q03"], ["q02"], 11)
