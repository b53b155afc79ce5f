"""Marks that are typed into the grid, or into the sheet that goes with it."""

import csv
from datetime import date

import openpyxl
import pytest

from reread.content import Student
from reread.course.answers.marks_grid import marks_grid
from reread.course.derive import refitting
from reread.course.derive.rebuild import has_unfitted_marks
from reread.course.exports.marks_sheet import as_workbook, marks_sheet
from reread.course.importing import history
from reread.course.importing.typed_marks import Edit, save_marks
from reread.errors import InputError
from reread.formats.io.saving import csv_rows
from reread.store import codec

CELLS = """1. Which part of a cell holds its DNA? (2 p)
2. A cell lies in pure water.
a) What is osmosis? (1 p)
b) Why does the cell swell? (3 p)
"""
FORCES = "1. What is a resultant force? (2 p)\n2a) Define drag. (1 p)\n2b) =F/m (3 p)\n"
NAMES = {"7A": ["Ada Berg", "Max", "=Cy()"], "7B": ["Di Ek", "Eli Falk", "Fia Gren"]}


def prepared(course, folder):
    """Two tests and two classes, each numbered from 1."""
    for name, text in ("cells", CELLS), ("forces", FORCES):
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        course.add_questions(folder / f"{name}.txt")
    for group, names in NAMES.items():
        prefix = "" if group == "7A" else "b"
        course.add_students(
            [Student(f"{prefix}{n}", name, group) for n, name in enumerate(names, 1)]
        )
    return course


def type_in(course, cells, quiz="Week 1", bank="cells", seen=None, **options):
    grid = marks_grid(course.store, quiz, course.students(), bank)
    persons = {person.name: person for person in grid.persons}
    questions = {question.label: question for question in grid.questions}
    edits = [
        Edit(
            persons[name].key,
            questions[label].key,
            text,
            seen or [grid.text(persons[name], questions[label])],
        )
        for (name, label), text in cells.items()
    ]
    return [(s.state, s.text) for s in save_marks(course.store, quiz, edits, bank=bank, **options)]


def stored(course):
    names = {person.id: person.name for person in course.students()}
    rows = course.table("results").rows
    return sorted((names[row["student"]], row["exercise"], row["score"]) for row in rows)


def typed_imports(course):
    return [entry for entry in history.list_imports(course.store) if entry.kind == "marks"]


def test_typing_correcting_and_withdrawing_are_one_import(course, tmp_path):
    prepared(course, tmp_path)
    type_in(course, {("Max", "1"): "1,5"}, day=date(2026, 3, 14))
    type_in(course, {("Max", "2a"): "1", ("Max", "2b"): "3", ("Di Ek", "1"): "0"})
    type_in(course, {("Max", "1"): "2", ("Max", "2a"): "", ("Di Ek", "1"): "absent"})
    type_in(course, {("Max", "2a"): "½"})
    assert stored(course) == [("Max", "1", 1), ("Max", "2a", 0.5), ("Max", "2b", 1)]
    [quiz] = history.list_quizzes(course.store)
    assert (quiz.name, quiz.date, quiz.sittings) == ("Week 1", date(2026, 3, 14), 1)
    [entry] = typed_imports(course)
    history.undo_import(course.store, entry.number)
    assert stored(course) == []


def test_a_quiz_that_was_begun_opens_with_all_of_its_questions(file_course, tmp_path):
    type_in(prepared(file_course, tmp_path), {("Max", "1"): "1"})
    grid = marks_grid(file_course.store, "Week 1", [])
    assert [(q.label, q.points) for q in grid.questions] == [("1", 2), ("2a", 1), ("2b", 3)]
    with pytest.raises(InputError, match="other questions"):
        marks_grid(file_course.store, "Week 1", [], "forces")


@pytest.mark.parametrize("text", ["3", "-1", "x", "one", "1/0", "1e99"])
def test_what_is_no_mark_leaves_the_stored_one(file_course, tmp_path, text):
    type_in(prepared(file_course, tmp_path), {("Max", "1"): "1"})
    replies = type_in(file_course, {("Max", "1"): text, ("Max", "2a"): "1"})
    assert replies == [("refused", "1"), ("saved", "1")]
    assert stored(file_course) == [("Max", "1", 0.5), ("Max", "2a", 1)]


def test_another_tabs_mark_stands_and_a_repeated_request_is_harmless(file_course, tmp_path):
    cell = "Max", "1"
    type_in(prepared(file_course, tmp_path), {cell: "1,5"})
    assert type_in(file_course, {cell: "1,5"}, seen=[""]) == [("saved", "1.5")]
    assert type_in(file_course, {cell: "0"}, seen=[""]) == [("conflict", "1.5")]
    assert type_in(file_course, {cell: "2"}, seen=["", "1,5"]) == [("saved", "2")]
    assert stored(file_course) == [("Max", "1", 1)]


def test_a_files_quiz_is_corrected_at_its_own_points(file_course, tmp_path):
    sheet = tmp_path / "cells.csv"
    sheet.write_text("student,name,date,1 (4 p),2a (4 p)\n1,Ada Berg,2026-03-14,3,4\n")
    prepared(file_course, tmp_path).add_results(sheet, bank="cells")
    [quiz] = history.list_quizzes(file_course.store)
    type_in(file_course, {("Ada Berg", "1"): "1", ("Max", "1"): "3"}, quiz.name, "")
    assert stored(file_course) == [
        ("Ada Berg", "1", 0.25),
        ("Ada Berg", "2a", 1),
        ("Max", "1", 0.75),
    ]
    assert [each.students for each in history.list_quizzes(file_course.store)] == [2]


def filled_in(path, rows, marks):
    """Save the sheet, and write marks by their row and column, counted from the first mark."""
    if path.suffix == ".csv":
        rows = list(csv.reader(csv_rows(rows).splitlines()))
        for (row, column), mark in marks.items():
            rows[3 + row][4 + column] = mark
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path
    path.write_bytes(as_workbook(rows))
    book = openpyxl.load_workbook(path)
    assert all(cell.data_type != "f" for row in book.active for cell in row)
    for (row, column), mark in marks.items():
        book.active.cell(4 + row, 5 + column, mark)
    book.save(path)
    return path


@pytest.mark.parametrize("name", ["download.csv", "download.xlsx"])
@pytest.mark.parametrize("bank", ["cells", "forces"])
def test_the_sheet_imports_with_nothing_asked(file_course, tmp_path, name, bank):
    course = prepared(file_course, tmp_path)
    ids = [question.id for question in marks_grid(course.store, "", [], bank).questions]
    marks = {(row, column): 1 for row in (0, 2) for column in range(3)}
    shares = list(zip(ids, [0.5, 1, pytest.approx(1 / 3, abs=1e-3)], strict=True))
    for quiz in "First try", "Retake":
        rows = marks_sheet(course.store, quiz, group="7A", bank=bank)
        course.add_files(filled_in(tmp_path / name, rows, marks))
    expected = [(who, *share) for who in ("=Cy()", "Max") for share in shares for _ in range(2)]
    assert stored(course) == expected
    assert len(course.students()) == 6

    rows = marks_sheet(course.store, "Retake", group="7A")
    assert not course.add_files(filled_in(tmp_path / name, rows, {}))[0].changes
    [outcome] = course.add_files(filled_in(tmp_path / name, rows, {(0, 0): 2}))
    assert (outcome.counts["changed answers"], outcome.counts["new answers"]) == (1, 0)


def test_a_sheet_completes_a_dated_quiz_and_keeps_its_marks(file_course, tmp_path):
    course, day = prepared(file_course, tmp_path), date(2026, 3, 14)
    type_in(course, {("Max", label): "1" for label in ("1", "2a", "2b")}, day=day)
    rows = marks_sheet(course.store, "Week 1", group="7A", day=day)
    rows[4][5:] = [2, 1, 3]
    [outcome] = course.add_files(filled_in(tmp_path / "sheet.xlsx", rows, {}))
    assert (outcome.counts["new answers"], outcome.counts["known answers"]) == (3, 3)
    [quiz] = history.list_quizzes(course.store)
    assert (quiz.name, quiz.last_date, quiz.sittings) == ("Week 1", day, 2)


def test_a_few_typed_marks_give_the_figures_of_a_fresh_fit(course, tmp_path):
    prepared(course, tmp_path)
    for mark in "0", "2":
        type_in(course, {(name, "1"): mark for name in NAMES["7A"]})
        shown = course.gaps()
        course.refit()
        assert any(row.answers for row in shown)
        assert shown == course.gaps()
    type_in(course, {("Max", "1"): "1"})
    course.recommend()
    assert not has_unfitted_marks(course.store)


def test_a_server_fits_typed_marks_after_a_minute(file_course, tmp_path, monkeypatch):
    store = prepared(file_course, tmp_path).store
    file_course.refit()
    type_in(file_course, {("Max", "1"): "2"})
    assert not refitting.start_if_due(store)
    later = codec.now() + 61_000_000
    monkeypatch.setattr(codec, "now", lambda: later)
    monkeypatch.setattr("reread.jobs.start", lambda *_: None)
    assert refitting.start_if_due(store)
    file_course.refit()
    assert not refitting.start_if_due(store)
