"""The contract that every student model keeps."""

import json
import math
import subprocess
import sys
from datetime import datetime, timedelta
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reread import stats
from reread.content import Answer, Reading, Topic
from reread.errors import InputError
from reread.evaluation.simulation import simulate_class
from reread.evaluation.students import predict, study_of
from reread.students import METHODS, Curriculum, Tags, fit, load

pytestmark = pytest.mark.parametrize("method", METHODS)

CURRICULUM = Curriculum(
    [Topic("ch", "Chapter"), *(Topic(f"t{n}", "", parent="ch") for n in range(4))],
    {
        f"q{n}": Tags({f"t{n % 4}": 0.8, f"t{(n + 1) % 4}": 0.2}, {f"k{n % 8}": 1}, guess=0.25)
        for n in range(32)
    },
)
CLASS = simulate_class(CURRICULUM, 40, seed=1, spread=0.7).sit()
OWN = [answer for answer in CLASS if answer.student == "s01"]
READINGS = [Reading(a.student, "t1", 60, a.time - timedelta(seconds=1)) for a in CLASS[::7]]


@cache
def fitted(method):
    return fit(CLASS[: 25 * 32], READINGS, CURRICULUM, method)


def test_new_students_are_predicted_better_than_by_chance(method):
    later = CLASS[25 * 32 :]
    area = stats.auc(fitted(method).forecast(later), [a.score for a in later])
    assert area > (0.65 if method == "default" else 0.55)


def test_parameters_survive_json_and_name_no_student(method):
    text = json.dumps(fitted(method).parameters(), allow_nan=False)
    shuffled = Curriculum(CURRICULUM.topics[::-1], dict(reversed(CURRICULUM.exercises.items())))
    again = load(json.loads(text), shuffled)
    assert again.forecast(OWN) == pytest.approx(fitted(method).forecast(OWN), abs=1e-5)
    assert "s01" not in text


@pytest.mark.parametrize("place", [0, 1, 14, 31])
def test_the_state_predicts_what_the_evaluation_measures(method, place):
    model = fitted(method)
    read = [r for r in READINGS if r.student == "s01" and r.time < OWN[place].time]
    chance = model.state(OWN[:place], read).predict(OWN[place].exercise).probability
    assert chance == pytest.approx(model.forecast(OWN, READINGS)[place], abs=1e-5)


@pytest.mark.parametrize("answers", [[], OWN, [Answer("new", "unseen", 0.5)], OWN * 40])
def test_any_skill_has_a_mastery_that_its_terms_explain(method, answers):
    state = fitted(method).state(answers)
    for one in *map(state.topic, ["ch", "t0", "?"]), *map(state.concept, ["k1", "?"]):
        assert 0 <= one.low < one.value < one.high <= 1
        assert sum(one.terms.values()) == pytest.approx(math.log(one.value / (1 - one.value)))
    assert 0 < state.predict("never seen").probability < 1


@pytest.mark.parametrize("scores", [[], [1], [0], [1] * 64, [0] * 64])
def test_empty_tiny_and_uniform_classes_can_be_fitted(method, scores):
    answers = [a._replace(score=score) for a, score in zip(CLASS, scores, strict=False)]
    chances = fit(answers, [], CURRICULUM, method).forecast(answers)
    assert len(chances) == len(scores)
    assert ((chances >= 0) & (chances <= 1)).all()
    if len(scores) > 1:
        assert abs(chances.mean() - scores[0]) < 0.35


@pytest.mark.parametrize("score", [-0.1, 7, math.nan])
def test_a_score_out_of_range_is_refused(method, score):
    with pytest.raises(InputError, match="ann's score on q1"):
        fit([Answer("ann", "q1", score)], [], CURRICULUM, method)


def test_reading_and_success_with_the_key_open_leave_mastery_alone(method):
    later = OWN[-1].time + timedelta(days=90)
    extra = [Answer("s01", "q0", 1, later, kind="after-key")]
    read = [Reading("s01", "t0", 600, later - timedelta(hours=1))] * 3
    before, after = fitted(method).state(OWN), fitted(method).state(OWN + extra * 5, read)
    assert after.topic("t0")[:3] == pytest.approx(before.topic("t0")[:3], abs=1e-5)


def test_a_state_needs_no_heavy_library(method):
    code = (
        "import sys; from reread.students import Curriculum, load;"
        f"load({{'method': '{method}'}}, Curriculum()).state([]).topic('t');"
        "sys.exit(any(name in sys.modules for name in ('scipy', 'sklearn')))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@settings(max_examples=8, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10**6))
def test_a_prediction_sees_only_training_rows_and_its_students_past(method, seed):
    random = np.random.default_rng(seed)

    def event(student):
        time = datetime(2025, 1, 1) + timedelta(hours=int(random.integers(500)))
        if random.random() < 0.2:
            return Reading(student, f"k{random.integers(3)}", 5, time)
        number = int(random.integers(6))
        return Answer(student, f"q{number}", random.random(), time, concepts=(f"k{number % 3}",))

    events = [event(str(random.integers(6))) for _ in range(120)]
    tests = [e.student in "01" or (e.student == "2" and n > 40) for n, e in enumerate(events)]
    row = int(
        random.choice([n for n, e in enumerate(events) if tests[n] and isinstance(e, Answer)])
    )
    changed = [
        event(e.student) if tests[n] and (n > row or e.student != events[row].student) else e
        for n, e in enumerate(events)
    ]
    changed[row] = events[row]._replace(score=1 - events[row].score, time=datetime(2030, 1, 1))
    one, other = (predict(study_of(log, range(120), tests), method) for log in (events, changed))
    assert one.probabilities[one.rows.index(row)] == pytest.approx(
        other.probabilities[other.rows.index(row)], abs=1e-5
    )
