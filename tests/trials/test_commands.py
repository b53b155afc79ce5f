import csv
import io
import json
import shutil

import numpy as np
import pytest

from reread.content import Student
from reread.course import Course


def rows(result):
    code, out, err = result
    assert code == 0, err
    return list(csv.DictReader(io.StringIO(out)))


def exam(arms, gain=20, seed=0):
    random = np.random.default_rng(seed)
    return [
        (s, round(random.normal(50, 2)) + gain * (a == "personalised")) for s, a in arms.items()
    ]


def test_the_seed_decides_the_arms_and_a_second_start_changes_none(cli, path, tmp_path):
    def arms(seed):
        copy = shutil.copy(path, tmp_path / f"copy{len(list(tmp_path.iterdir()))}.reread")
        assert (
            "One class rarely shows any" in cli("experiment", "start", copy, "t", "--seed", seed)[2]
        )
        assert "never change" in cli("experiment", "start", copy, "T", "--seed", 9)[2]
        assert "is running" in cli("experiment", "start", copy, "other")[2]
        return rows(cli("experiment", "arms", copy, "t", "--format", "csv"))

    first = arms(1)
    assert first == arms(1) != arms(2)
    assert list(first[0]) == ["student", "arm"] and len(first) == 30


def test_power_starts_nothing(cli, path):
    assert "With 30 students, the smallest effect" in cli("experiment", "power", path)[1]
    assert rows(cli("experiment", "list", path, "--format", "csv")) == []


def test_analyse_finds_a_planted_gain_and_counts_who_is_missing(cli, path, trial, sheet):
    absent, out = trial.of["control"][:2]
    cli("experiment", "leave-out", path, "spring", out)
    scores = dict(exam(trial.arms())) | {absent: "absent", out: 999, "stranger": 3}
    result = cli("experiment", "analyse", path, "spring", sheet(scores.items()), "--format", "csv")
    found = rows(result)
    assert list(found[0])[:7] == ["segment", "arm", "against", "effect", "low", "high", "p"]
    assert {row["segment"] for row in found} == {"all", "weak", "middling", "strong"}
    for row, truth in zip(found[:4], (20, 20, 0, 10), strict=True):
        assert float(row["effect"]) == pytest.approx(truth, abs=3)
        assert (float(row["p"]) < 0.05) == bool(truth)
    assert "'stranger'" in result[2] and "biased" in result[2]
    assert "Too few students have a score" in cli("experiment", "analyse", path, "spring")[2]
    cli("experiment", "scores", path, "spring", sheet(scores.items()))
    assert rows(cli("experiment", "analyse", path, "spring", "--format", "csv")) == found
    control = json.loads(cli("experiment", "uptake", path, "spring", "--format", "json")[1])[2]
    assert (control["drawn"], control["left_out"], control["no_score"]) == (10, 1, 1)
    text = " ".join(cli("experiment", "analyse", path, "spring")[1].split())
    assert "Does advice raise exam scores? Scores were higher" in text


def test_an_arm_with_no_scores_leaves_the_other_pair(cli, path, trial, sheet):
    scores = sheet(row for row in exam(trial.arms()) if row[0] not in trial.of["standard"])
    found = rows(cli("experiment", "analyse", path, "spring", scores, "--format", "csv"))
    assert {(row["arm"], row["against"]) for row in found} == {("personalised", "control")}


def test_a_sheet_may_name_students_as_a_teacher_does(cli, path, trial, sheet):
    names = [("s01", "Ann Ek"), ("s02", "Bo Alm"), ("s03", "Bo Alm")]
    trial.course.add_students([Student(*pair) for pair in names])
    file = sheet([("ann ek", 7), ("Bo Alm", 8), ("S04", 9)], "Name,Points")
    assert "'Bo Alm'" in cli("experiment", "scores", path, "spring", file)[2]
    stored = {row["student"]: row["score"] for row in trial.course.table("trials").rows}
    assert {student: score for student, score in stored.items() if score} == {"s01": 7, "s04": 9}


def test_earlier_results_can_come_from_a_sheet(cli, path, taught, sheet):
    cli("experiment", "start", path, "t", "--earlier", sheet((f"s0{n}", n) for n in range(1, 10)))
    levels = [row["level"] for row in taught.table("trials").rows]
    assert levels == ["weak"] * 3 + ["middling"] * 3 + ["strong"] * 3 + [""] * 21


def test_a_survey_sheet_is_summed_up_by_arm(cli, path, trial, sheet):
    one, two, three = trial.of["standard"][:3]
    replies = [(one, 1, 1, ""), (three, "", "", ""), (two, "4/5", "", "Long"), (one, 5, 2, "")]
    header = "Student,How useful were the lists?,read,comment"
    assert cli("experiment", "survey", path, "spring", sheet(replies, header))[0] == 0
    row = rows(cli("experiment", "uptake", path, "spring", "--format", "csv"))[1]
    assert (row["replies"], row["mean_useful"], row["mean_read"]) == ("2", "4.5", "2.0")
    bad = sheet([(one, 7)], "student,useful")
    assert "line 2: '7' is no rating" in cli("experiment", "survey", path, "spring", bad)[2]


def test_a_round_is_printed_as_rows_and_sheets(cli, path, trial, tmp_path):
    command = "experiment", "round", path, "spring", "Exam", "--format", "csv"
    sent = rows(cli(*command, "--sheets", tmp_path / "out"))
    assert {trial.arms()[row["student"]] for row in sent} == {"personalised", "standard"}
    page = (tmp_path / f"out/sheets/{sent[0]['student']}.html").read_text("utf-8")
    assert sent[0]["title"] in page
    assert "arm's advice" in cli("recommend", path, "--student", trial.of["control"][0])[2]
    cli("experiment", "end", path, "spring")
    assert rows(cli(*command)) == sent
    assert "has ended" in cli("experiment", "round", path, "spring", "Resit")[2]


@pytest.mark.parametrize(("column", "students"), [("email", "30"), ("class", "60")])
def test_courses_are_pooled_with_each_student_counted_once(
    cli, path, sheet, tmp_path, column, students
):
    """An address is one student's in any course. An id alone is not."""
    listed = [(f"s{n:02}", f"s{n}@x.org" if column == "email" else "7A") for n in range(1, 31)]
    cli("add", path, "students", sheet(listed, f"id,{column}", "class.csv"))
    other = shutil.copy(path, tmp_path / "other.reread")
    for seed, course in enumerate((path, other)):
        cli("experiment", "start", course, "t", "--seed", seed)
        drawn = rows(cli("experiment", "arms", course, "t", "--format", "csv"))
        arms = dict(row.values() for row in drawn)
        cli("experiment", "scores", course, "t", sheet(exam(arms, seed=seed)))
    found = rows(cli("experiment", "pool", "t", path, other, "--format", "csv"))
    assert len({row["segment"] for row in found if row["segment"].startswith("course: ")}) == 2
    assert (found[3]["arm"], found[3]["students"]) == ("any-advice", students)
    assert float(found[1]["low"]) < 20 < float(found[1]["high"])
    assert "named twice" in cli("experiment", "pool", "t", path, path)[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["arms", "autumn"], "Choose one of: 'spring'"),
        (["start", " "], "a name of 1 to 100"),
        (["start", "t", "--arms", "control"], "two or three of"),
        (["start", "t", "--arms", "control,magic"], "two or three of"),
        (["leave-out", "spring", "nobody"], "no student 'nobody'"),
        (["analyse", "spring", [("x", 1)]], "use ids such as 's01'"),
        (["analyse", "spring", [("s01", 1)]], "at least two"),
    ],
)
def test_mistakes_get_one_clear_message(cli, path, trial, sheet, arguments, message):
    command, *rest = [sheet(a) if isinstance(a, list) else a for a in arguments]
    code, out, err = cli("experiment", command, path, *rest)
    assert code != 0 and out == "" and message in err


def test_a_trial_needs_a_student_for_each_arm(cli, file_course, tmp_path):
    file_course.add_students([Student("a"), Student("b")])
    path = tmp_path / "test.reread"
    assert "at least 3 students" in cli("experiment", "start", path, "t")[2]
    assert "too few" in cli("experiment", "start", path, "t", "--arms", "default,control")[2]
    with Course.open(path) as course:
        assert {row["arm"] for row in course.table("trials").rows} == {"personalised", "control"}
