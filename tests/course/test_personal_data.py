"""Erasing, exporting and copying a course that has used every feature.

The checks walk the schema, so a new table fails them until `used` fills it and it is dealt with.
"""

import io
import json

import pytest
from sqlalchemy import func, select

from reread import accounts, jobs, library
from reread.content import Answer, Missing, Resource, Results, Student
from reread.course.advice import rounds
from reread.course.trials import enrolment, outcomes
from reread.formats.lists.survey import Reply
from reread.lms import exporting
from reread.store import (
    connections,
    fetch_status,
    lms,
    lms_scores,
    personal,
    schema,
    secrets,
    submissions,
)
from reread.store import jobs as stored_jobs
from reread.store.connections import StoredConnection
from tests.lms.test_xapi import reading, statement, voiding

ZELDA = Student("zq77", "Zelda Quist", "7A", "zelda@school.test", ("quistz",))
BO = Student("bo12", "Bo Other", "7A", "bo.other@school.test")
HERS = (b"zelda", b"quist", b"zq77")
HIS = (b"bo other", b"bo.other", b"bo12")
KEY = "the private key"

EXPORTED_AS = {
    "exported_statements": "statement-ids",
    "imports": "imports",
    "parts": "sections passages questions topics",
    "computed": "links concepts",
    "corrections": "corrections",
    "releases": "questions",
    "students": "students",
    "student_facts": "students former-details",
    "answers": "results blanks former-results",
    "readings": "readings former-readings",
    "voided": "former-readings",
    "advice": "advice",
    "secrets": "sign-ins",
    "trials": "trial-designs",
    "trial_members": "trials",
    "trial_rounds": "rounds",
    "lms_users": "lms",
    "lms_links": "lms",
    "lms_scores": "lms",
    **dict.fromkeys(["courses", "settings", "files"], ""),  # as course.json, and as themselves
}
NOT_EXPORTED = (
    "about decisions refilings teachers teaching guesses jobs job_files submissions "
    "lms_keys lms_platforms lms_tickets lms_contexts connections fetch_status"
)


def sheet(student, name="quiz", exercise="q01", score=0):
    answer = Answer(student.id, exercise, score, response=f"by {student.id}")
    blank = Missing(Answer(student.id, "q09", 0), "blank")
    return Results(name, [answer], (student,), missing=[blank] if student == BO else [])


@pytest.fixture
def used(course, tmp_path):
    store, database = course.store, course.store.database
    course.add_students([Student(ZELDA.id, "Zelda Undone")])
    course.undo()
    course.add_students([Student(ZELDA.id, "Zelda Formerly")])
    course.add_students([ZELDA, BO, Student("cy34")], similar_students="same")
    course.add_results(sheet(ZELDA, "Zelda_Quist-retake.csv"))
    course.add_results(sheet(BO))
    course.add_results(sheet(Student("Quist Z"), exercise="q02"))
    course.merge_students([ZELDA.id, "Quist Z"])
    course.add_results(sheet(Student("zelda.home"), "undone", "q03"))
    course.merge_students([ZELDA.id, "zelda.home"])
    course.undo()
    actor = {"actor": statement(0, who=ZELDA.id)["actor"]}
    taken_back = reading(3) | actor | {"result": {"duration": "PT4321S"}}
    for name, sent in {"zq77.json": [reading(1) | actor, taken_back], "v.json": [
        statement(4, who=BO.id), voiding(5, 3)
    ]}.items():  # fmt: skip
        (tmp_path / name).write_text(json.dumps(sent), encoding="utf-8")
        course.add_results(tmp_path / name, dates="dmy")
        (tmp_path / name).unlink()

    text = "A cell has a membrane, cytoplasm and a nucleus. Plant cells have a cell wall."
    library.add(tmp_path / "library", [Resource("cell", "Cell", text)])
    course.add_library(tmp_path / "library")
    course.pin_outside("1.1", "Cell")
    course.correct("pin", "link", "q01", "1.2")
    course.release(["q02"])
    course.add_results(sheet(BO, "extra", "q09"))
    course.merge_questions("q08", "q09")
    course.recommend(section="1.1")

    persons = course.students()
    enrolment.start(store, "spring", seed=8642)
    rounds.send(store, "spring", "midterm")
    enrolment.end(store, "spring")
    outcomes.add_scores(store, "spring", dict.fromkeys(persons, 7.0))
    outcomes.add_survey(store, "spring", {p: Reply(3, 3, f"from {p.id}") for p in persons})

    teacher = accounts.welcome_teacher(database, "teacher")
    accounts.issue(database, "token", teacher=teacher)
    for code in accounts.new_codes(store, persons).values():
        accounts.sign_in_by_code(database, code, "127.0.0.1")
    with pytest.raises(accounts.SignInError):
        accounts.sign_in_by_code(database, ZELDA.id, "127.0.0.1")

    [token] = secrets.listed(database, kind="token")
    submissions.claim(database, "f0" * 32, token.key)
    submissions.keep_reply(database, "f0" * 32, ZELDA.name.encode(), is_page=True)

    lms.private_key(database, lambda: KEY)
    lms.issue(database, "code", {"course": store.course})
    lms.add_platform(database, lms.Platform(teacher, "https://lms.example", "client", "", "", ""))
    [platform] = lms.find_platforms(database)
    lms.save_context(database, lms.Context(platform.key, store.course, "1", "c", "Science", ""))
    [context] = lms.find_contexts(database)
    link = lms_scores.save_link(
        database, lms_scores.Link(context.key, "l", "Cells", "", 0, True, "")
    )
    lms.add_users(store, platform.key, {f"user-{p.id}": p.key for p in persons})
    for person in persons:
        lms_scores.wake(database, person.key, f"user-{person.id}", link.key)
        queued = lms_scores.claim(database, 2**61)
        lms_scores.release(database, queued._replace(score=62.5, failures=1), 2**62)

    connections.put(store, StoredConnection("moodle", "https://lms.example", True, "2", "", b"x"))
    fetch_status.schedule(store, teacher, 24)
    exporting.batch(store)
    job = jobs.new(database, teacher, store.course, "import")
    jobs.job_files.add(database, job.key, 0, "marks.csv", io.BytesIO(ZELDA.name.encode()))
    stored_jobs.update(database, job.key, state="done", result=json.dumps({"notes": [ZELDA.name]}))
    return course


def filled(course):
    with course.store.database.connection() as connection:
        return {
            name
            for name, table in schema.metadata.tables.items()
            if connection.scalar(select(func.count()).select_from(table))
        }


def in_folder(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file()).lower()


def on_disk(course):
    """With SQLite's log, and with PostgreSQL's indexes, free space and statistics."""
    database = course.store.database
    if database.path:
        return in_folder(database.path.parent)
    files = """SELECT pg_read_binary_file(pg_relation_filepath(oid)) FROM pg_class
        WHERE relnamespace = 'reread'::regnamespace"""
    statistics = "SELECT convert_to(s::text, 'UTF8') FROM pg_stats s WHERE schemaname = 'reread'"
    with database.connection() as connection:
        connection.exec_driver_sql("CHECKPOINT")
        return b"".join(
            connection.exec_driver_sql(f"{files} UNION ALL {statistics}").scalars()
        ).lower()


def among(marks, held):
    return [mark for mark in marks if mark in held]


def test_erasing_leaves_no_byte_of_a_student(used):
    assert filled(used) == set(schema.metadata.tables)
    with used.store.database.connection() as connection:
        connection.exec_driver_sql("ANALYZE")
    assert among(HERS, on_disk(used)) == list(HERS)
    [job] = jobs.listed(used.store.database)
    his = used.student_record(BO.id)
    used.erase_student(ZELDA.id)
    assert among(HERS + HIS, on_disk(used)) == list(HIS)
    assert not jobs.job_files.listed(used.store.database, job.key)
    assert used.student_record(BO.id) == his
    assert "…-retake.csv" in [entry.name for entry in used.imports()]


def test_a_students_export_has_all_of_theirs_and_nothing_of_others(used):
    record = used.student_record(ZELDA.id)
    for table in personal.TABLES:
        assert any(record[what] for what in EXPORTED_AS[table.name].split()), table.name
    held = json.dumps(record).lower().encode()
    theirs = [b"formerly", b"by zelda.home", b"by quist z", b"4321", b"62.5", b"from zq77"]
    assert among([*theirs, *HIS, b"cy34"], held) == theirs


def test_one_whom_an_undo_has_hidden_can_still_have_their_data(file_course):
    file_course.add_results(sheet(ZELDA))
    file_course.add_results(sheet(BO))
    file_course.undo(2)
    assert [row["student"] for row in file_course.table("former-results").rows] == [ZELDA.id]
    held = json.dumps(file_course.student_record(ZELDA.id)).lower().encode()
    assert among(HERS + HIS, held) == list(HERS) and b"by zq77" in held


def test_erasing_renames_only_the_files_that_are_called_after_the_student(file_course):
    may = Student("1", "May Lee")
    for name, exercise in [("May quiz 1", "q01"), ("with MayLee", "q02")]:
        answers = [Answer(student, exercise, 1) for student in ("1", "2")]
        file_course.add_results(Results(name, answers, (may,)))
    file_course.add_results(sheet(may, "may_maybe.csv", "q03"))
    file_course.erase_student("1")
    names = [entry.name for entry in file_course.imports()[1:]]
    assert names == ["May quiz 1", "with …", "…_maybe.csv"]


def test_erasing_does_not_wait_for_a_table_that_a_backup_holds(file_course, postgres_url):
    with file_course.copy(postgres_url) as course:
        course.add_results(sheet(ZELDA))
        with course.store.database.reading() as backup:
            backup.exec_driver_sql("LOCK answers IN ACCESS SHARE MODE")
            notes = course.erase_student(ZELDA.id).notes
        assert notes[-1].endswith("VACUUM FULL reread.answers") and not course.students()


def test_everything_holds_each_table_and_no_secret(used, tmp_path):
    used.export_folder(tmp_path / "all")
    assert {*EXPORTED_AS, *NOT_EXPORTED.split()} == set(schema.metadata.tables)
    for what in " ".join(EXPORTED_AS.values()).split():
        assert len((tmp_path / "all" / f"{what}.csv").read_bytes().splitlines()) > 1, what
    with used.store.database.connection() as connection:
        tables = [table for table in schema.metadata.tables.values() if "digest" in table.c]
        hashes = [d for table in tables for d in connection.scalars(select(table.c.digest))]
    held = in_folder(tmp_path / "all")
    assert not among([text.encode() for text in (KEY, *hashes)], held)
    assert b"8642" in held and b"approved" in held
    assert "" in [row["student"] for row in used.table("advice").rows]


def test_a_copy_holds_content_and_choices_only(used, tmp_path):
    (tmp_path / "new").mkdir()
    with used.copy(tmp_path / "new" / "copy.reread") as copy:
        content = {"about", "courses", "settings", "imports", "parts", "files", "computed"}
        assert filled(copy) == content | {"corrections"}
        assert not among([*HERS, *HIS, KEY.encode()], on_disk(copy))
        assert copy.content.computed("student-model") is None
        assert copy.content.corrections == used.content.corrections
        assert copy.outside_candidates("1.1") == used.outside_candidates("1.1")
        assert copy.outside_candidates("1.1")[0].status == "approved"
