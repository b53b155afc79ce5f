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
    priorities,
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
def test_a_missed_section_is_a_gap_and_each_chapter_goes_by_its_own_marks(others):
    found = statuses(did(a="0100", b="1111", c="1110", d="1111", e="0"), others)
    assert [found[t] for t in "abcdef"] == ["gap", "ok", "ok", "ok", "unknown", "unknown"]
    assert [found[t] for t in "12"] == ["ok", "ok"]


@pytest.mark.parametrize(("score", "status"), [("00", "gap"), ("11", "ok"), ("0000", "gap")])
def test_a_uniform_class(score, status):
    scores = dict.fromkeys("abcd", score)
    assert {statuses(did(**scores), classmates(**scores))[t] for t in "abcd12"} == {status}


def test_a_topic_that_the_whole_class_fails_is_a_gap():
    assert statuses(did(a="1000", b="1110", c="1110", d="1110"), classmates(a="1000"))["a"] == "gap"


def test_a_student_who_is_weak_everywhere_has_gaps():
    found = statuses(did(**dict.fromkeys("abcd", "0100")), classmates())
    assert {found[t] for t in "abcd"} == {"gap"}


def standing(topic, own, others=()):
    model = fit([*others, *own], [], CURRICULUM)
    return next(s for s in find_gaps(CURRICULUM, model.state(own), own) if s.topic == topic)


def on_day(day, answers):
    return [answer._replace(time=datetime(2025, 1, 1) + timedelta(day)) for answer in answers]


@pytest.mark.parametrize("marks", ["0", "00", "10"])
def test_thin_evidence_against_a_sound_student_is_only_worth_checking(marks):
    others = classmates(a=marks.replace("0", "1"))
    found = standing("a", did(a=marks, b="1111", c="1111", d="1111"), others)
    assert (found.status, found.worth_checking) == ("unknown", len(marks) > 1)


def test_two_misses_are_a_gap_where_the_class_is_stuck_too():
    assert standing("a", did(a="00", b="1110"), classmates(a="00")).status == "gap"


def test_two_doubtful_links_make_no_gap():
    found = standing("a", [Answer("ann", exercise, 0) for exercise in ["u1", "x"] * 2])
    assert (found.status, found.worth_checking, found.answers) == ("unknown", True, 2)


def test_a_weak_start_is_a_gap_only_if_what_is_to_come_looks_worse():
    own = did(a="110", b="1000", c="1100")
    assert standing("a", own, classmates(a="110")).status == "ok"
    assert standing("a", own, classmates(a="100000100")).status == "gap"


@pytest.mark.parametrize("others", [None, classmates()], ids=["no fit", "in a class"])
def test_reading_and_retries_with_the_key_close_no_gap(others):
    before = did(a="0000", b="1110", c="1111", d="0111")
    retries = [Answer("ann", f"a{n}", 1) for n in range(4, 12)]
    assert statuses(before + retries[:1], others)["a"] == "gap"
    assert statuses(before + retries, others)["a"] == "ok"
    helped = [answer._replace(kind="after-key") for answer in retries]
    assert statuses(before + helped, others, [Reading("ann", "a", 900)])["a"] == "gap"


@pytest.mark.parametrize(("misses", "hits"), [(4, 3), (4, 4), (12, 4)])
def test_right_answers_on_a_later_day_close_a_gap(misses, hits):
    before, later = on_day(0, did(a="0" * misses)), on_day(7, did(a="1" * hits))
    assert standing("a", before + later[:1], classmates()).status == "gap"
    assert standing("a", before + later, classmates()).status == "ok"


def test_a_retake_that_goes_fairly_well_leaves_a_topic_worth_checking():
    own = on_day(0, did(a="0000")) + on_day(7, did(a="1101"))
    found = standing("a", own, classmates(a="1000"))
    assert (found.status, found.worth_checking) == ("unknown", True)


@pytest.mark.parametrize(
    ("marks", "status"), [("100", "gap"), ("1010", "unknown"), ("10100", "gap"), ("10" * 5, "gap")]
)
def test_good_work_elsewhere_makes_no_pass_of_poor_marks(marks, status):
    own = did(a=marks, b="1111", c="1111")
    assert standing("a", own, classmates(a="1" * (len(marks) - 1) + "0")).status == status


def test_a_retake_without_dates_closes_a_gap():
    first = [answer._replace(quiz="Quiz") for answer in did(a="0000")]
    again = [answer._replace(quiz="Retake") for answer in did(a="1111")]
    assert standing("a", first + again, classmates(a="1000")).status == "ok"


def test_a_failed_quiz_opens_a_gap_but_one_later_slip_does_not():
    before = on_day(0, did(a="1" * 12))
    assert standing("a", before + on_day(30, did(a="0000"))).status == "gap"
    assert standing("a", before + on_day(30, did(a="0"))).mastery > 0.8


def test_self_marked_answers_count_both_ways():
    own = [answer._replace(kind="self-marked") for answer in did(a="11011101011")]
    found = standing("a", own)
    assert (found.right, found.answers, found.status) == (8, 11, "ok")
    assert found.mastery == pytest.approx(8 / 11, abs=0.04)


def test_the_published_rule():
    own = did(a="1100", b="1111111111", c="1110", d="1")
    found = {s.topic: s for s in published_gaps(CURRICULUM, own)}
    assert [found[t].status for t in "abde12"] == ["gap", "ok", "ok", "unknown", "gap", "ok"]
    assert (found["1"].mastery, found["1"].answers, found["1"].missed) == (12 / 14, 14, 2)


def test_planted_gaps_are_found_with_fewer_errors_than_by_the_published_rule():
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


@pytest.mark.parametrize(("confidence", "main"), [(0.3, ("b",)), (1.0, ("b", "a", "c"))])
def test_only_a_teachers_links_share_a_question(confidence, main):
    links = [SimpleNamespace(section=s, confidence=confidence, status="unsure") for s in "bac"]
    assert Tags.from_links(links).main == main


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


@pytest.mark.parametrize(
    ("second", "status"),
    [
        (Answer("ann", "a1", 0, quiz="Test"), "unknown"),
        (Answer("ann", "a1", 1, quiz="Follow-up"), "ok"),
        (Answer("ann", "a1", 0, quiz="Follow-up"), "gap"),
        (Answer("ann", "a1", 0, datetime(2025, 1, 1)), "gap"),
    ],
)
def test_a_miss_on_a_follow_up_question_confirms_a_gap(second, status):
    own = [answer._replace(quiz="Test") for answer in did(a="0", b="1111", c="1111")] + [second]
    verdicts = find_gaps(CURRICULUM, fit(own, [], CURRICULUM).state(own), own)
    assert next(verdict.status for verdict in verdicts if verdict.topic == "a") == status
    listed = [gap.topic for gap in priorities(CURRICULUM, verdicts).gaps]
    assert listed == ["a"] * (status == "gap")


def test_other_students_follow_up_questions_are_not_to_come():
    followed_up = [Answer(f"s{n}", f"a{1 + n % 11}", 0) for n in range(20)]
    own = did(a="0", b="1000", c="1100")
    model = fit([*classmates(a="1"), *followed_up, *own], [], CURRICULUM)
    assert model.state(own).forecast("a") is None


def test_a_few_strong_students_slips_flag_no_easy_question():
    others = [a for n in range(25) for a in did(f"s{n}", b="1111" if n < 4 else "1100")]
    easy = [Answer(f"s{n}", "a0", n >= 3) for n in range(25)]
    [item] = [item for item in item_statistics(others + easy) if item.exercise == "a0"]
    assert item.discrimination < -0.5 and not item.flag
