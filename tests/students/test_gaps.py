from datetime import datetime, timedelta
from random import Random
from statistics import pstdev
from types import SimpleNamespace

import pytest

from reread.content import Answer, Exercise, Reading, Topic
from reread.errors import InputError
from reread.evaluation.simulation import simulate_class
from reread.students import (
    Curriculum,
    Tags,
    find_gaps,
    fit,
    item_statistics,
    load,
    published_gaps,
)

TOPICS = [Topic("1", "One"), Topic("2", "Two")] + [
    Topic(name, name, parent="1" if name in "ab" else "2") for name in "abcdef"
]
TAGS = {f"{t}{n}": Tags({t: 1}, guess=0.25) for t in "abcdef" for n in range(12)}
CURRICULUM = Curriculum(TOPICS, TAGS | {"u1": Tags({"a": 0.5}, sure=False), "x": Tags()})


def did(student="ann", **scores):
    return [
        Answer(student, f"{topic}{n}", int(score))
        for topic, own in scores.items()
        for n, score in enumerate(own)
    ]


def classmates(**scores):
    """Twenty students, who each get a different one of each topic's questions wrong."""
    usual = dict.fromkeys("abcd", "1110") | scores
    return [
        answer
        for n in range(20)
        for answer in did(f"s{n}", **{t: (s * 2)[n % len(s) :][: len(s)] for t, s in usual.items()})
    ]


def statuses(own, others=None, readings=()):
    model = load(None, CURRICULUM) if others is None else fit(others + own, [], CURRICULUM)
    return {s.topic: s.status for s in find_gaps(CURRICULUM, model.state(own, readings), own)}


@pytest.mark.parametrize("others", [None, [], classmates()], ids=["no fit", "alone", "in a class"])
def test_a_missed_topic_is_a_gap_and_rolls_up(others):
    found = statuses(did(a="0100", b="1111", c="1110", d="1111", e="0"), others)
    assert [found[t] for t in "abcdef12"] == "gap ok ok ok unknown unknown gap ok".split()  # noqa: SIM905


@pytest.mark.parametrize(("score", "status"), [("00", "gap"), ("11", "ok"), ("0000", "gap")])
def test_a_uniform_class(score, status):
    scores = dict.fromkeys("abcd", score)
    assert {statuses(did(**scores), classmates(**scores))[t] for t in "abcd12"} == {status}


def test_a_topic_that_the_whole_class_fails_is_a_gap():
    assert statuses(did(a="1000", b="1110", c="1110", d="1110"), classmates(a="1000"))["a"] == "gap"


def test_a_student_who_is_weak_everywhere_has_gaps():
    found = statuses(did(**dict.fromkeys("abcd", "0100")), classmates())
    assert {found[t] for t in "abcd"} == {"gap"}


def test_missing_hard_questions_counts_for_less():
    model = load({"exercises": {"a0": [-2.5, 1], "a1": [2.5, 1]}}, CURRICULUM)
    hard, easy = (model.state([Answer("ann", q, 0)]).topic("a").value for q in ("a0", "a1"))
    assert easy + 0.15 < hard


def test_an_answer_that_can_be_guessed_counts_for_less():
    tags = {"coin": Tags({"a": 1}, guess=0.5), "typed": Tags({"a": 1})}
    model = load(None, Curriculum(TOPICS, tags))
    coin, typed = (model.state([Answer("ann", q, 1)]).topic("a").value for q in tags)
    assert coin < typed


def test_doubtful_links_make_no_gap():
    found = statuses([Answer("ann", exercise, 0) for exercise in ["u1", "x"] * 6])
    assert set(found.values()) == {"unknown"}


@pytest.mark.parametrize("others", [None, classmates()], ids=["no fit", "in a class"])
def test_only_real_answers_close_a_gap(others):
    before = did(a="0000", b="1110", c="1111", d="0111")
    retries = [Answer("ann", f"a{n}", 1) for n in range(4, 10)]
    assert statuses(before + retries[:1], others)["a"] == "gap"
    assert statuses(before + retries, others)["a"] == "ok"
    for kind in "self-marked", "after-key":
        helped = [answer._replace(kind=kind) for answer in retries]
        assert statuses(before + helped, others, [Reading("ann", "a", 900)])["a"] == "gap"


def test_old_misses_fade_once_there_are_new_answers():
    start, model = datetime(2025, 1, 1), load(None, CURRICULUM)
    old = [answer._replace(time=start) for answer in did(a="0000")]
    soon, late = (
        model.state([*old, Answer("ann", "a9", 1, start + timedelta(days))]).topic("a").value
        for days in (1, 200)
    )
    assert soon + 0.1 < late


def test_the_published_rule():
    own = did(a="1100", b="1111111111", c="1110", d="1")
    found = {s.topic: s for s in published_gaps(CURRICULUM, own)}
    assert [found[t].status for t in "abde12"] == ["gap", "ok", "ok", "unknown", "gap", "ok"]
    assert (found["1"].mastery, found["1"].answers, found["1"].missed) == (12 / 14, 14, 2)


def test_planted_gaps_are_found_with_fewer_errors_than_by_the_rule():
    curriculum, ours, theirs = Curriculum(TOPICS, TAGS), 0, 0
    pupils = simulate_class(curriculum, 50, seed=3)
    answers = pupils.sit()
    model = fit(answers, [], curriculum)

    def errors(student, found):
        return sum((s.status == "gap") != ((student, s.topic) in pupils.gaps) for s in found[2:])

    for student in pupils.abilities:
        own = [answer for answer in answers if answer.student == student]
        ours += errors(student, find_gaps(curriculum, model.state(own), own))
        theirs += errors(student, published_gaps(curriculum, own))
    assert ours < 0.8 * theirs


def test_tags_from_links():
    def links(status):
        shares = {"a": 0.7, "b": 0.2, "c": 0.02}
        return [SimpleNamespace(section=s, confidence=c, status=status) for s, c in shares.items()]

    question = Exercise("q", "?", ("w", "x", "y", "z"), kind="choice")
    assert Tags.from_links(links("linked"), question) == Tags({"a": 0.7, "b": 0.2}, {}, True, 0.25)
    assert not Tags.from_links(links("unsure")).sure
    assert Tags.from_links(links("not-in-book"), None, {"k": 1}) == Tags(sure=False)


def test_a_loop_of_topics_is_refused():
    with pytest.raises(InputError, match="under itself"):
        load(None, Curriculum([Topic("a", "", parent="b"), Topic("b", "", parent="a")]))


def test_a_miskeyed_question_is_flagged_and_few_others_are():
    questions = {name: Exercise(name, "?", ("w", "x", "y", "z"), ("w",)) for name in TAGS}
    curriculum, caught, alarms = Curriculum(TOPICS, TAGS), 0, 0
    for seed in range(10):
        answers = simulate_class(curriculum, seed=seed, miskeyed=["a1"]).sit(questions=questions)
        flagged = {item.exercise for item in item_statistics(answers, curriculum) if item.flag}
        caught, alarms = caught + ("a1" in flagged), alarms + len(flagged - {"a1"})
    assert caught >= 8
    assert alarms <= 5


def test_a_miskeyed_question_is_set_aside_unless_its_whole_topic_went_badly():
    def tempted(answers, names):
        return [a._replace(score=0, response="x") if a.exercise in names else a for a in answers]

    model = fit(tempted(classmates(), {"a0"}), [], CURRICULUM)
    kept = load(model.parameters(), CURRICULUM).curriculum
    own = did(a="0011", b="1111")
    (found,) = [s for s in find_gaps(kept, model.state(own), own) if s.topic == "a"]
    assert (kept.set_aside, found.answers, found.missed) == ({"a0"}, 3, 1)
    stuck = fit(tempted(classmates(), {"a0", "a1", "a2"}), [], CURRICULUM)
    assert not stuck.curriculum.set_aside


def test_a_missed_topic_has_low_mastery_even_in_a_class_that_is_always_right():
    own, perfect = did(a="00000", b="11111", c="11111"), dict.fromkeys("abcd", "11111")
    state = fit(classmates(**perfect) + own, [], CURRICULUM).state(own)
    assert state.topic("a").value < 0.5 < 0.9 < state.topic("b").value


def test_five_right_in_a_row_close_a_gap():
    assert statuses(did(a="0000011111", b="1111", c="1111"), [])["a"] == "ok"


def test_questions_that_are_alike_are_not_told_apart_by_luck():
    dice = Random(0)
    answers = [Answer(f"s{n}", q, int(dice.random() < 0.75)) for n in range(25) for q in TAGS]
    eases = fit(answers, [], CURRICULUM).parameters()["exercises"]
    assert pstdev(eases[name][0] for name in TAGS) < 0.3


def test_too_few_students_flag_nothing():
    (item,) = item_statistics([Answer("ann", "q", 0, response="x")])
    assert (item.share_right, item.discrimination, item.flag) == (0, None, "")


def test_a_near_unanimous_wrong_choice_is_flagged_even_if_a_strong_student_hit_the_key():
    others = [a for n in range(24) for a in did(f"s{n}", b="1110" if n % 2 else "1000")]
    keyed = [Answer(f"s{n}", "a0", int(n == 1), response="C" if n == 1 else "B") for n in range(24)]
    [item] = [i for i in item_statistics(others + keyed, CURRICULUM) if i.exercise == "a0"]
    assert item.flag == "miskeyed"
    assert item.discrimination > 0.15
