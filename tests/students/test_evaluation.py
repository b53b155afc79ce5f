import csv
import json
from random import Random

import numpy as np
import pytest
from sklearn import metrics

from reread import stats
from reread.cli import main
from reread.content import Answer
from reread.evaluation.students import predict, study_of
from reread.students.history import Groups


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["evaluate", "students", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


def write_log(path, students=10, split=True):
    lines = ["student,exercise,concepts,correct" + ",split" * split]
    for s in range(students):
        end = (",test" if s < 2 else ",train") * split
        lines += [f"s{s},q{q},k{q % 2},{int(q < 4)}{end}" for q in range(6)]
    path.write_text("\n".join(lines))
    return path


def test_figures_and_predictions(tmp_path, capsys):
    log, saved = write_log(tmp_path / "log.csv"), tmp_path / "p.csv"
    code, out, _ = run(capsys, log, "--predictions", saved, "--format", "json")
    rows = list(csv.DictReader(saved.read_text("utf-8-sig").splitlines()))
    assert code == 0
    assert json.loads(out)[0]["auc"] == 1
    assert [int(row["row"]) for row in rows] == list(range(12))
    assert [float(row["probability"]) > 0.5 for row in rows] == ([True] * 4 + [False] * 2) * 2


def test_a_log_with_no_split_holds_out_whole_students(tmp_path, capsys):
    log = write_log(tmp_path / "log.csv", split=False)
    _, out, _ = run(capsys, log, "--method", "pfa", "--method", "bkt", "--format", "json")
    assert [(r["method"], r["test_answers"]) for r in json.loads(out)] == [("pfa", 12), ("bkt", 12)]


@pytest.mark.parametrize(
    ("students", "method", "message"), [(1, "default", "two students"), (9, "elo", "one of")]
)
def test_mistakes_are_named(tmp_path, capsys, students, method, message):
    code, _, err = run(capsys, write_log(tmp_path / "log.csv", students), "--method", method)
    assert code == 1
    assert message in err


def test_metrics_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    stated = random.integers(1, 10, 200) / 10
    happened = random.random(200) < stated
    assert stats.auc(stated, happened) == pytest.approx(metrics.roc_auc_score(happened, stated))
    assert stats.log_loss(stated, happened) == pytest.approx(metrics.log_loss(happened, stated))
    assert stats.auc([0.2, 0.9], [1, 1]) is None


@pytest.mark.parametrize("size", [0, 1, 2, 77, 2049, 9001])
def test_running_sums_agree_with_a_loop(size):
    random = np.random.default_rng(size)
    keys, values, kept = random.integers(5, size=size), random.random(size), random.random(size)
    held, expected = {}, []
    for key, value, share in zip(keys, values, kept, strict=True):
        held[key] = held.get(key, 0) * share + value
        expected.append(held[key])
    assert Groups(keys).sums(values, kept).tolist() == pytest.approx(expected)


def test_questions_never_seen_before_follow_their_topics_learning_curve():
    dice = Random(0)
    chances = {"learnt": [0.3, 0.5, 0.7, 0.8, 0.9], "harder": [0.9, 0.8, 0.7, 0.5, 0.3]}
    answers = [
        Answer(f"s{student}", f"{student} {topic} {n}", int(dice.random() < p), concepts=(topic,))
        for student in range(300)
        for topic, own in chances.items()
        for n, p in enumerate(own)
    ]
    tests = [row >= 2000 for row in range(3000)]
    said = predict(study_of(answers, range(3000), tests)).probabilities.reshape(-1, 10).mean(axis=0)
    assert said[4] - said[0] > 0.3
    assert said[5] - said[9] > 0.3
