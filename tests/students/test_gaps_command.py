"""From a teacher's files to `reread gaps`, on a quiz with one question for each section."""

import csv
import io
import json

import pytest

from reread import Course
from reread.cli import main

CHAPTERS = {
    "1 Cells": ["Membranes", "Nuclei", "Ribosomes", "Vacuoles"],
    "2 Motion": ["Speed", "Friction", "Momentum", "Gravity"],
    "3 Rocks": ["Granite", "Basalt"],
}
ASKED = ["1.1", "1.2", "1.3", "1.4", "2.0", "2.1", "2.2", "2.3"]
MARKS = ["11110000"] * 9 + ["11100010"] * 6 + ["11111111"] * 4 + ["10101110"]


def book():
    parts = []
    for chapter, titles in CHAPTERS.items():
        parts.append(f"# {chapter}\n\nThis chapter opens with a story that sets the scene for it.")
        for number, title in enumerate(titles, 1):
            text = f"{title} is explained here at some length, with all that a reader needs."
            parts.append(f"## {chapter[0]}.{number} {title}\n\n{text}")
    return "\n\n".join(parts)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaps")
    names = [f"q{number}" for number in range(len(ASKED))]
    files = {
        "book.md": [book()],
        "quiz.csv": ["id,question", *(f"{name},What is asked in {name}?" for name in names)],
        "marks.csv": [",".join(["student", *names])]
        + [",".join([f"s{number:02}", *marks]) for number, marks in enumerate(MARKS)],
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), "utf-8")
    path = folder / "course.reread"
    with Course.create(path, folder / "book.md", folder / "quiz.csv", method="lexical") as course:
        for name, section in zip(names, ASKED, strict=True):
            course.correct("pin", "link", name, section)
        course.add_results(folder / "marks.csv")
    return path


@pytest.fixture
def gaps(path, capsys):
    def run(*options):
        with pytest.raises(SystemExit) as stop:
            main(["gaps", str(path), *options])
        assert not stop.value.code
        return capsys.readouterr()

    return run


def test_the_class_table_gives_chapters_with_the_marks(gaps):
    out, err = gaps()
    cells, motion = [" ".join(line.split()) for line in out.splitlines() if line[0] != " "]
    assert (cells, motion) == ("1 Cells 0 of 20 stuck", "2 Motion 15 of 20 stuck")
    assert (out.count("(0 of 4)"), out.count("(1 of 4)")) == (9, 6)
    assert "worth checking: s19" in out
    assert "Reteach first: 2 Motion, a gap for 15 of 20." in err


def test_one_student_sees_a_line_for_each_chapter_with_answers(gaps):
    lines = [" ".join(line.split()) for line in gaps("--student", "s09")[0].splitlines()]
    (motion,) = [line for line in lines if line.startswith("2 Motion")]
    assert motion.startswith("2 Motion 1 of 4 ") and motion.endswith(" GAP")
    assert not any("Rocks" in line for line in lines)


def test_files_have_no_introductions_and_no_figure_without_answers(gaps):
    rows = json.loads(gaps("--format", "json")[0])
    cells = list(csv.DictReader(io.StringIO(gaps("--format", "csv")[0])))
    assert not any(row["topic"].endswith(".0") for row in rows)
    for row, written in zip(rows, cells, strict=True):
        for name in "mastery", "low", "high":
            assert (row[name] is None) == (written[name] == "") == (row["answers"] == 0)
    motion = [row for row in rows if row["topic"] == "2"]
    assert [row["right"] for row in motion] == [marks[4:].count("1") for marks in MARKS]
    assert [row["mastery"] for row in motion] == pytest.approx(
        [row["right"] / 4 for row in motion], abs=0.21
    )
