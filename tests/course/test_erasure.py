"""Erasing reaches labels, backups and waiting uploads, and nothing of anybody else's."""

import io
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook

from reread import accounts, jobs
from reread.content import Answer, Results, Student
from reread.course import Course
from reread.course.roster import erasure
from reread.store import upgrade
from reread.store.database import StoreError
from reread.store.redaction import Redactor
from tests.course.test_personal_data import BO, HERS, HIS, ZELDA, among, on_disk

RELEASED = Path(__file__).parents[1] / "stored/0.1.0/course.db"


def quiz(course, name, score=0):
    answers = [Answer(student.id, "q01", score) for student in (ZELDA, BO)]
    course.add_results(Results("marks", answers, (ZELDA, BO)), quiz=name)


def test_a_name_leaves_quizzes_and_banks_and_no_two_become_one(course, tmp_path_factory):
    bank = tmp_path_factory.mktemp("banks") / "Extra for Zelda_Quist.csv"
    bank.write_text("id,question,answer\nq01,What do plant cells make sugar with?,light\n", "utf-8")
    quiz(course, "Resit Zelda Quist")
    quiz(course, "Resit Quist, Zelda", 1)
    quiz(course, "Resit for Zelda", 1)
    course.add_questions(bank, similar="new")
    course.erase_student(ZELDA.id)
    assert among(HERS + HIS, on_disk(course)) == list(HIS)
    quizzes = [row["quiz"] for row in course.table("results").rows]
    assert sorted(quizzes) == ["Resit for …", "Resit …", "Resit … (2)"]
    assert "Extra for …:q01" in course.content.exercises


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("chloe_moreau-retake2", "…-retake2"),
        ("MoreauChloé2", "…2"),
        ("Chloe\u0301 resit", "… resit"),
        ("Moreaux and s170", "Moreaux and s170"),
        ("Rose petals", "Rose petals"),
    ],
)
def test_a_name_is_found_however_it_is_written(label, expected):
    assert Redactor(["Chloé Moreau", "s17", "Ros"]).redact(label) == expected


def test_a_word_of_the_book_or_a_classmates_name_stays(file_course):
    students = Student("1", "Zelda Cell"), Student("2", "Zelda Other")
    answers = [Answer(student.id, "q01", 1) for student in students]
    file_course.add_results(Results("Cell quiz for Zelda", answers, students))
    file_course.erase_student(1)
    assert file_course.imports()[-1].name == "Cell quiz for Zelda"


def test_a_student_leaves_the_backups(course):
    quiz(course, "Resit Zelda Quist")
    database = course.store.database
    if database.path:
        upgrade._back_up_file(database.path, "0001")
    else:
        with database.writing() as connection:
            upgrade._back_up_schema(connection, "0001")
    assert not any("Backups" in note for note in course.erase_student(ZELDA.id).notes)
    [backup] = upgrade.backups(database)
    with upgrade.editing(database, backup) as connection:
        tables = ("students", "student_facts", "answers", "decisions")
        held = str([connection.exec_driver_sql(f"SELECT * FROM {t}").all() for t in tables])
    assert among(HERS + HIS, held.lower().encode() + on_disk(course)) == list(HIS)
    assert "Resit …" in held


def test_a_student_leaves_the_backup_of_a_released_course(tmp_path):
    with Course.open(shutil.copy(RELEASED, tmp_path / "old.reread")) as course:
        person, *others = course.students()
        course.erase_student(person.id, group=next(iter(person.groups), None))
        [backup] = upgrade.backups(course.store.database)
    assert len(list(tmp_path.iterdir())) == 2
    with Course.open(backup) as restored:
        assert restored.students() == others


def test_only_the_uploads_that_name_the_student_are_discarded(file_course):
    quiz(file_course, "Week 1")
    database = file_course.store.database
    teacher, made = accounts.welcome_teacher(database, "teacher"), {}
    for name, row in {"hers": ["Quist", "Zelda", 1], "his": ["Other", "Bo", 1]}.items():
        made[name] = jobs.new(database, teacher, file_course.store.course, "import")
        book, saved = Workbook(), io.BytesIO()
        book.active.append(["last", "first", "q02"])
        book.active.append(row)
        book.save(saved)
        jobs.job_files.add(database, made[name].key, 0, "marks.xlsx", io.BytesIO(saved.getvalue()))
    jobs.new(database, teacher, file_course.store.course, "export")  # it is still at work
    file_course.erase_student(ZELDA.id)
    assert jobs.listed(database) == [made["his"]]


def test_a_failure_afterwards_says_that_the_student_is_erased(file_course, monkeypatch):
    def fail(store):
        raise StoreError("The disk is full.")

    quiz(file_course, "Week 1")
    monkeypatch.setattr(erasure, "refit", fail)
    with pytest.raises(StoreError, match=r"'zq77' is erased, but .* disk is full"):
        file_course.erase_student(ZELDA.id)
    assert not among(HERS, on_disk(file_course))
