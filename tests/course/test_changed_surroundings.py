"""A course whose release, library, model or system is no longer the one that made it."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from reread import library, sample
from reread.content import Answer, Resource, Results
from reread.course import Course
from reread.lms.receiving import receive
from reread.store.draft import Draft, save_derived, save_settings
from tests.lms.test_xapi import done, reading, statement


@pytest.fixture
def taught(file_course, tmp_path):
    text = "A cell has a membrane, cytoplasm and a nucleus. Plant cells have a cell wall."
    library.add(tmp_path / "library", [Resource("cell", "Cell", text)])
    file_course.add_library(tmp_path / "library")
    asked = list(file_course.content.exercises)[:8]
    answers = [
        Answer(f"s{n}", q, float(n > at % 3)) for n in range(4) for at, q in enumerate(asked)
    ]
    file_course.add_results(Results("quiz", answers))
    return file_course


def overwrite(course, name, value):
    draft = Draft(course.content)
    draft.keep(name, 0, "another version", value)
    save_derived(course.store, draft)


@pytest.mark.parametrize("held", [{"ease": -9.0}, {"weights": {"unknown": 1}}])
def test_parameters_of_another_version_are_fitted_again_aloud(taught, caplog, held):
    before = taught.gaps()
    overwrite(taught, "student-model", held)
    assert taught.gaps() == before
    assert caplog.text.count("reread relink") == 1


@pytest.mark.parametrize("name", ["concepts", "outside-fits"])
def test_results_of_another_version_stand_if_they_can_be_read(taught, caplog, name):
    before = taught.recommend(student="s0")
    overwrite(taught, name, taught.content.computed(name))
    assert [item.title for item in taught.recommend(student="s0")] == [b.title for b in before]
    assert not caplog.text
    overwrite(taught, name, {"another": "shape"})
    assert taught.recommend(student="s0")
    assert "reread relink" in caplog.text
    taught.relink()
    assert [item.reasons for item in taught.recommend(student="s0")] == [b.reasons for b in before]


def test_a_course_advises_without_its_library_and_model(taught, tmp_path):
    taught.pin_outside("1.1", "Cell")
    before = [item.title for item in taught.recommend(student="s0")]
    shutil.rmtree(tmp_path / "library")
    gone = replace(taught.content.settings, method="default", model=str(tmp_path / "model"))
    save_settings(taught.store, taught.content, gone)
    with Course.open(taught.store.database.path) as course:
        assert [item.title for item in course.recommend(student="s0")] == before
        course.add_results(Results("retake", [Answer("s9", "q01", 0)]))
        course.report(tmp_path / "report")
        course.undo()
        course.erase_student("s1")
        course.export_folder(tmp_path / "all")
        assert [person.id for person in course.students()] == ["s0", "s2", "s3"]


def test_undo_keeps_readings_that_a_later_file_also_held(course, tmp_path):
    first, second = tmp_path / "1.json", tmp_path / "2.json"
    first.write_text(json.dumps([statement(1), reading(2)]), encoding="utf-8")
    second.write_text(json.dumps([statement(1), reading(2), reading(3)]), encoding="utf-8")
    one, two = course.add_results(first).number, course.add_results(second).number
    course.undo(one)
    assert done(course) == (1, 2)
    course.undo(two)
    assert done(course) == (0, 0)
    course.add_results(second)
    assert done(course) == (1, 2)
    assert not course.add_results(first).changes


def test_a_copy_gives_no_new_section_the_pins_of_a_removed_one(taught, tmp_path):
    def section(name):
        return [{"id": name, "title": name, "text": f"The {name} is a kind of music."}]

    taught.put_sections(section("opera"))
    taught.pin_outside("opera", "Cell")
    taught.remove("sections", ["opera"])
    with taught.copy(tmp_path / "copy.reread") as copy:
        copy.put_sections(section("ballad"))
        assert not [item for item in copy.outside_candidates("ballad") if item.pinned]


def test_exported_files_can_be_kept_on_any_system(tmp_path, sample_book):
    images = {"con.png": b"1", "a\x01.png": b"2", "A.png": b"3", "a.png": b"4", "aux/b.png": b"5"}
    book = replace(sample_book, images=images)
    with Course.create(tmp_path / "c.reread", book, method="lexical") as course:
        course.export_folder(tmp_path / "all")
    home = tmp_path / "all" / "books" / "1" / "images"
    names = {p.relative_to(home).as_posix().lower() for p in home.rglob("*") if p.is_file()}
    assert names == {"_con.png", "a_.png", "a.png", "a-2.png", "_aux/b.png"}


@pytest.mark.parametrize(
    "command",
    [
        "gaps {}", "recommend {}", "status {}", "export {} results", "undo {}", "relink {}",
        "students erase {} s1 --yes", "experiment arms {} spring", "outside list {}",
        "copy {} new.reread", "report {} -o report", "add {} questions bank.csv",
    ],
)  # fmt: skip
def test_commands_leave_alone_what_is_no_course(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample.QUESTIONS, "bank.csv")
    (tmp_path / "empty").touch()
    (tmp_path / "folder").mkdir()
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE courses (name)")

    def held():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.iterdir()}

    before = held()
    for name in ("bank.csv", "empty", "folder", "other.db", "missing"):
        code, out, err = cli(*command.format(name).split())
        assert code and not out and name in err and "Traceback" not in err
    assert held() == before


def test_undo_keeps_statements_that_were_also_sent(course, tmp_path):
    both = [statement(1), reading(2)]
    (tmp_path / "s.json").write_text(json.dumps([*both, statement(3)]), encoding="utf-8")
    course.add_results(tmp_path / "s.json")
    for _ in range(2):
        receive(course.store, both)
    assert done(course) == (2, 1)
    course.undo()
    assert done(course) == (1, 1)
