import csv
import io
import json

import pytest

from reread import sample


@pytest.fixture
def run(cli):
    def succeed(*arguments):
        code, out, err = cli(*arguments)
        assert code == 0, err
        return out + err if "csv" not in arguments else list(csv.DictReader(io.StringIO(out)))

    return succeed


def test_three_commands_reach_gaps_and_the_rest_keep_house(run, target, tmp_path):
    (sheet := tmp_path / "quiz.csv").write_text("student,q01,q02,zz\nAnna Berg,1,0,1\ns2,0,,1\n")
    (roster := tmp_path / "class.csv").write_text("id,name,class\ns1,Anna Berg,7A\ns2,Bo Ek,7A\n")
    run("init", target, sample.BOOK, sample.QUESTIONS, "--method", "lexical")
    assert "3 new answers" in (told := run("add", target, "results", sheet)) and "'zz'" in told
    gaps = run("gaps", target, "--format", "csv")
    assert {(r["student"], r["answers"]) for r in gaps if r["topic"] == "1.1"} == {
        ("Anna Berg", "2"), ("s2", "2"),
    }  # fmt: skip
    assert "students matches" in run("add", target, "students", roster)
    assert "likely" in run("students", "matches", target)
    run("students", "merge", target, "--likely")
    assert [r["id"] for r in run("students", "list", target, "--format", "csv")] == ["s2", "s1"]
    run("export", target, "student", "--student", "s1", "-o", tmp_path / "s1.json")
    assert len(json.loads((tmp_path / "s1.json").read_text())["results"]) == 2
    run("students", "erase", target, "s1", "--yes")
    run("undo", target, "2")
    states = [row["state"] for row in run("status", target, "--format", "csv")]
    assert states == ["published", "undone", "published"]


def test_a_preview_of_init_makes_no_file(run, tmp_path):
    told = run("init", tmp_path / "a.reread", sample.BOOK, "--method", "lexical", "--preview")
    assert "new sections" in told and list(tmp_path.iterdir()) == []


def test_the_annotated_bank_follows_corrections(run, file_course, tmp_path):
    path = file_course.store.database.name
    (bank := tmp_path / "quiz.gift").write_text("::g1::What guards a cell?{=Its wall ~Its sap}\n")
    run("add", path, "questions", bank)
    [name] = [name for name, e in file_course.content.exercises.items() if "guards" in e.text]
    run("correct", "pin", path, "link", name, "2.1")
    run("export", path, "bank", "--bank", "quiz", "-o", tmp_path / "out.gift")
    assert "Reread 2.1" in (tmp_path / "out.gift").read_text()


def test_export_never_overwrites_the_course_or_a_full_folder(cli, file_course, tmp_path):
    path = file_course.store.database.name
    assert cli("export", path, "links", "-o", path)[0] == 1
    assert cli("export", path, "everything", "-o", tmp_path)[0] == 1
    assert cli("export", path, "everything", "-o", tmp_path / "all")[0] == 0
    assert (tmp_path / "all/banks/1/original/questions.csv").read_bytes() == (
        sample.QUESTIONS.read_bytes()
    )


def test_moodles_two_reports_are_added_as_one(run, file_course, sample_questions, tmp_path):
    who = "Surname,First name,Email address,State,Started on,Grade/2.00"
    row = "Berg,Anna,anna@school.test,Finished,2 March 2026 9:15 AM,1.50"
    (grades := tmp_path / "grades.csv").write_text(
        f"{who},Q. 1 /1.00,Q. 2 /1.00\n{row},0.50,1.00\n"
    )
    slots = ",".join(f"Question {n},Response {n},Right answer {n}" for n in (1, 2))
    asked = ",".join(f'"{sample_questions[i].text}",x,y' for i in (6, 3))
    (responses := tmp_path / "responses.csv").write_text(f"{who},{slots}\n{row},{asked}\n")
    path = file_course.store.database.name
    run("add", path, "results", responses, grades)
    stored = run("export", path, "results", "--format", "csv")
    assert [(r["exercise"], r["score"]) for r in stored] == [("q07", "0.5"), ("q04", "1.0")]
    assert "Nothing changed" in run("add", path, "results", grades)
