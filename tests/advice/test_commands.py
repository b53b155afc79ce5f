import csv
import io
import json
import math
import webbrowser

import pytest

from reread.students import METHODS


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("method", [*METHODS, "published"])
def test_gaps_has_its_columns_by_every_method(cli, path, method):
    code, out, _ = cli("gaps", path, "--method", method, "--format", "csv")
    assert code == 0
    assert out.startswith(
        "student,topic,title,mastery,low,high,answers,status,right,worth_checking\r\n"
    )
    status = {(row["student"], row["topic"]): row["status"] for row in rows(out)}
    wanted = {("cy", "1.1"): "gap", ("bo", "1.1"): "ok", ("cy", "2.2"): "unknown"}
    assert wanted.items() <= status.items()


def test_the_published_method_is_the_share_right(cli, path):
    options = "--student", "ann", "--topic", "Membranes", "--format", "json"
    [row] = json.loads(cli("gaps", path, "--method", "published", *options)[1])
    assert (row["topic"], row["mastery"], row["answers"]) == ("1.1", 0.25, 4)


def test_each_figure_is_traced_to_its_answers(cli, path):
    options = "--student", "ann", "--topic", "1.1", "--explain"
    traced = json.loads(cli("gaps", path, *options, "--format", "json")[1])
    assert [(row["exercise"][-1], row["score"]) for row in traced] == list(
        zip("1234", [0, 0, 0, 1], strict=True)
    )
    odds = sum(value for name, value in traced[0].items() if name.startswith("term_"))
    assert 1 / (1 + math.exp(-odds)) == pytest.approx(traced[0]["mastery"], abs=0.002)
    assert "wrong  Quiz 1 osmosis1 Why does osmosis" in cli("gaps", path, *options)[1]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["gaps"], "    Pupil CY "),
        (["gaps", "--student", "Pupil ANN"], "GAP"),
        (["gaps", "--explain"], "the class on this topic"),
        (["lesson"], "Group 1: 1.1 Membranes\n    Pupil ANN (1 of 4)"),
        (["recommend"], "Pupil ANN\n 1. 1.1 Membranes (1 minute)\n    You missed 3 of 4"),
        (["recommend", "--missed", "pump", "--passages"], "starved of air."),
    ],
)
def test_views_fit_80_columns(cli, path, arguments, expected):
    code, out, _ = cli(arguments[0], path, *arguments[1:])
    assert code == 0 and expected in out
    assert max(map(len, out.splitlines())) <= 80


def test_the_reports_tables_are_those_of_the_commands(cli, path, tmp_path):
    assert cli("report", path, "-o", tmp_path / "out")[0] == 0
    every_row = rows(cli("gaps", path, "--format", "csv")[1])
    shown = rows((tmp_path / "out" / "class-gaps.csv").read_text("utf-8"))
    assert [{name: row[name] for name in every_row[0]} for row in shown] == [
        row for row in every_row if row["topic"] in ("1.1", "2.1")
    ]
    for command, name in [("lesson", "class-lesson.csv"), ("recommend", "class-reading.csv")]:
        out = cli(command, path, "--format", "csv")[1]
        assert rows(out) == rows((tmp_path / "out" / name).read_text("utf-8"))
    assert out.startswith("student,rank,source,section,title,minutes,reasons\r\n")


def test_no_advice_is_explained_and_the_course_is_never_overwritten(cli, path):
    code, out, said = cli("recommend", path, "--student", "bo")
    assert (code, out) == (0, "") and "Nothing to reread" in said
    for command in ("gaps", "recommend", "report"):
        assert cli(command, path, "-o", path)[0] == 1
    assert cli("gaps", path)[0] == 0


def test_the_demo_says_that_it_is_simulated_and_opens_its_report(cli, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    code, _, said = cli("demo", "-o", tmp_path, "--method", "lexical", "--no-open", "--no-serve")
    assert (code, opened) == (0, []) and "simulated" in said
    assert "This class is simulated" in (tmp_path / "index.html").read_text("utf-8")
    assert len(list(tmp_path.glob("sheets/*.html"))) == 24
    assert cli("demo", "-o", tmp_path, "--no-serve")[0] == 0
    assert opened == [(tmp_path / "index.html").resolve().as_uri()]


def test_the_demo_leaves_a_real_course_alone(cli, path):
    path.rename(path.with_name("demo.reread"))
    code, _, said = cli("demo", "-o", path.parent, "--no-open")
    assert code == 1 and "not the demo's course" in said
